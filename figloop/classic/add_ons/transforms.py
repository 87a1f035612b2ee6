"""Changes the messages that an agent answers, and leaves its history as it is."""

import copy
from collections.abc import Sequence
from typing import Protocol

from figloop.classic.add_ons.capability import AgentCapability
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message


class MessageTransform(Protocol):
    def apply_transform(self, messages: list[Message]) -> list[Message]: ...

    def get_logs(self, before: list[Message], after: list[Message], /) -> tuple[str, bool]:
        """What it did, and whether it did anything."""


class TransformMessages(AgentCapability):
    def __init__(self, *, transforms: Sequence[MessageTransform] = (), verbose: bool = True) -> None:
        self._transforms, self._verbose = list(transforms), verbose

    def add_to_agent(self, agent: ConversableAgent) -> None:
        agent.register_hook("process_all_messages_before_reply", self._transform_messages)

    def _transform_messages(self, messages: list[Message]) -> list[Message]:
        system = [first for first in messages[:1] if first.get("role") == "system"]
        messages = messages[len(system) :]
        for transform in self._transforms:
            before, messages = messages, transform.apply_transform(copy.deepcopy(messages))
            report, had_effect = transform.get_logs(before, messages) if self._verbose else ("", False)
            if had_effect:
                transcript.say(report)
        return system + messages


class MessageHistoryLimiter:
    def __init__(self, max_messages: int | None = None, keep_first_message: bool = False) -> None:
        if max_messages is not None and max_messages < 1:
            raise ValueError("max_messages must be at least 1, or None.")
        self._limit, self._first = max_messages, int(keep_first_message)

    def apply_transform(self, messages: list[Message]) -> list[Message]:
        if self._limit is None or len(messages) <= self._limit:
            return messages
        newest = messages[len(messages) - self._limit + self._first :]
        while newest and newest[0].get("role") == "tool":  # A result is refused without its call.
            newest = newest[1:]
        return messages[: self._first] + newest

    def get_logs(self, before: list[Message], after: list[Message], /) -> tuple[str, bool]:
        return f"The last {len(after)} of {len(before)} messages are kept.", len(after) < len(before)
