"""An agent's list of reply functions, and the triggers that select them."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from figloop.classic.core.async_bridge import is_async_chat, resolved
from figloop.classic.messages.content import Message

Reply = str | Message | None
ReplyOutcome = tuple[bool, Reply]
"""Whether a reply function has the final word, and its reply."""
ReplyFunction = Callable[..., Any]
"""Takes the agent, `messages`, `sender` and `config`, and gives a ReplyOutcome."""


class Agent:
    """The base of all classic agents. As a trigger it matches any sender."""

    def __init__(self, name: str) -> None:
        self._name = name

    @property
    def name(self) -> str:
        return self._name


@dataclass
class ReplyHandler:
    trigger: Any
    function: ReplyFunction
    first_config: Any
    reset_config: Callable[[Any], None] | None
    async_only: bool

    def __post_init__(self) -> None:
        if not (callable(self.trigger) or isinstance(self.trigger, str | Agent | list | None)):
            raise ValueError("A trigger must be a class, a name, an agent, a function, or a list of those.")
        self.config = copy.copy(self.first_config)

    def reset(self) -> None:
        if self.reset_config is None:
            self.config = copy.copy(self.first_config)
        else:
            self.reset_config(self.config)

    def __call__(self, agent: Agent, messages: list[Message], sender: Agent | None) -> ReplyOutcome:
        sits_out = self.async_only and inspect.iscoroutinefunction(self.function) and not is_async_chat()
        if sits_out or not _matches(self.trigger, sender):
            return False, None
        final, reply = resolved(self.function(agent, messages=messages, sender=sender, config=self.config))
        return final, reply


def _matches(trigger: Any, sender: Agent | None) -> bool:
    if isinstance(trigger, list):
        return any(_matches(alternative, sender) for alternative in trigger)
    if isinstance(trigger, str):
        return sender is not None and sender.name == trigger
    if isinstance(trigger, type):
        return isinstance(sender, trigger)
    return bool(trigger(sender)) if callable(trigger) else trigger is sender
