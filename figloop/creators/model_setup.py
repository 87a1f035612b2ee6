"""Finds the models for a run. AutoGen is imported only when there are some."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from figloop.configs.model_list import LIST_NAME, find_entries
from figloop.creators.options import Choices, Options
from figloop.creators.protocols import Coder
from figloop.critics import panel
from figloop.critics.critic import Critic
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.sandbox.workers import is_guarded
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


def hire(options: Options, *, coder: bool = True) -> Staff:
    critics = options.get("critics", ())
    staff = _models(options, critics, coder=coder)
    staff.critics += panel.own_critics(critics)
    return staff


def _models(options: Options, critics: panel.Critics, *, coder: bool) -> Staff:
    wants_a_panel = panel.asks_for_models(critics)
    if options.get("no_model"):
        if wants_a_panel:
            raise InputError("A panel of critics needs a model. Leave out --no-model, or the panel.")
        return Staff(notes=["No model took part, as asked. Leave out --no-model to use a configured one."])
    shared, for_coder, for_critic = options.get("model"), options.get("coder_model"), options.get("critic_model")
    choices = [for_critic or shared, *([for_coder or shared] if coder else [])]
    needs_list = wants_a_panel or any(choice is None or isinstance(choice, str) for choice in choices)
    entries = find_entries(options.get("config")) if needs_list else []
    if not (entries or any(choices) or wants_a_panel):
        return Staff(notes=[] if critics else [NO_MODEL])

    from figloop.models.roles import RoleModel, cast

    staff = Staff()

    def cast_as(role: str, own: Any) -> RoleModel | None:
        casting = cast(role, entries, own, shared)
        staff.clients += [casting.client] if casting else []
        return casting

    staff.coder = casting.client if coder and (casting := cast_as("coder", for_coder)) else None
    staff.critics = panel.vision_critics(critics, lambda named: cast_as("critic", named or for_critic))
    if staff.coder is None:
        staff.notes.append('No model has the role "coder", so no model drafts or revises the figure.')
    if not staff.critics and not critics:
        staff.notes.append('Only the measuring critic reviews the figure. Give a vision model the tag "critic".')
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
    coder = PlotCoder("coder", staff.coder, protocol=choices.protocol)
    coder._equip(tables, context, code_allowed=code_allowed, own_look=house.style is None)
    return coder
