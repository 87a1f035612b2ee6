"""Finds the models for a run. AutoGen is imported only when there are some."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from figloop.configs.model_list import LIST_NAME, find_entries
from figloop.creators.options import Choices, Options
from figloop.creators.parts import Coder
from figloop.critics.critic import Critic
from figloop.critics.function_critic import FunctionCritic
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.render.workers import is_guarded
from figloop.tables.table import Table

if TYPE_CHECKING:
    from figloop.models.client import ModelClient

NO_MODEL = (
    f"No model took part. To add a model coder and a vision critic, list one in {LIST_NAME}, "
    "or set OPENAI_API_KEY and pass --model."
)

CHARTS_ONLY = (
    "This system cannot sandbox a model's code, so the coder works through charts alone. "
    "Pass --trust-code to let it run scripts with your own rights."
)


@dataclass
class Staff:
    coder: "ModelClient | None" = None
    critics: list[Critic] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    clients: list["ModelClient"] = field(default_factory=list)

    async def close(self) -> None:
        for client in self.clients:
            await client.close()


def hire(options: Options) -> Staff:
    staff = _models(options)
    staff.critics += [FunctionCritic(function) for function in options.get("critics", ())]
    return staff


def _models(options: Options) -> Staff:
    if options.get("no_model"):
        return Staff(notes=["No model took part, as asked. Leave out --no-model to use a configured one."])
    shared, for_coder, for_critic = options.get("model"), options.get("coder_model"), options.get("critic_model")
    needs_list = any(
        choice is None or isinstance(choice, str) for choice in (for_coder or shared, for_critic or shared)
    )
    entries = find_entries(options.get("config")) if needs_list else []
    if not entries and shared is None and for_coder is None and for_critic is None:
        return Staff(notes=[NO_MODEL])

    from figloop.critics.vision import VisionCritic
    from figloop.models.roles import cast

    coder, critic = cast("coder", entries, for_coder, shared), cast("critic", entries, for_critic, shared)
    staff = Staff(coder.client if coder else None, clients=[each.client for each in (coder, critic) if each])
    if coder is None:
        staff.notes.append('No model has the role "coder", so no model drafts or revises the figure.')
    if critic is None:
        staff.notes.append('Only the measuring critic reviews the figure. Give a vision model the tag "critic".')
    else:
        staff.critics.append(VisionCritic("critic", critic.client, optional=not critic.insisted))
    return staff


def hire_plot_coder(
    staff: Staff, tables: list[Table], choices: Choices, house: HouseStyle, context: list[str], notes: list[str]
) -> Coder:
    from figloop.creators.plot_coder import PlotCoder

    assert staff.coder is not None
    code_allowed = is_guarded() or choices.settings.trust_code
    if not code_allowed and not tables:
        raise InputError(f"{CHARTS_ONLY} A chart needs a table, and none was named.")
    notes += [] if code_allowed else [CHARTS_ONLY]
    context = [*context, *([f"House guide: {choices.settings.guide}"] if choices.settings.guide else [])]
    context += [f"The house style is applied for you: {house.describe()}. Do not undo it."] if house.describe() else []
    coder = PlotCoder("coder", staff.coder)
    coder._equip(tables, context, code_allowed=code_allowed, own_look=house.style is None)
    return coder
