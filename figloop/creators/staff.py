"""Finds the models for a run. AutoGen is imported only when there are some."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from figloop.configs.model_list import LIST_NAME, find_entries
from figloop.creators.options import Options
from figloop.critics.critic import Critic

if TYPE_CHECKING:
    from figloop.models.client import ModelClient

NO_MODEL = (
    f"No model took part. To add a model coder and a vision critic, list one in {LIST_NAME}, "
    "or set OPENAI_API_KEY and pass --model."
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
