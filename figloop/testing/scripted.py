"""A model that gives the replies it was handed, and no others."""

import json
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autogen_core import FunctionCall, Image
from autogen_core.models import CreateResult, LLMMessage, ModelInfo, RequestUsage
from autogen_core.tools import Tool, ToolSchema

from figloop.models.base import SimpleClient

Reply = str | FunctionCall | list[FunctionCall] | CreateResult | Exception


def tool_call(name: str, /, **arguments: object) -> FunctionCall:
    """A reply that calls a tool. A list of them is one turn."""
    return FunctionCall(f"call_{uuid.uuid4().hex[:8]}", json.dumps(arguments), name)


def cut_off(text: str) -> CreateResult:
    """A reply that ran into the token limit."""
    return CreateResult(finish_reason="length", content=text, usage=RequestUsage(0, 0), cached=False)


@dataclass(frozen=True)
class Call:
    """What the model was sent."""

    messages: list[LLMMessage]
    tools: list[str]

    @property
    def _parts(self) -> list[object]:
        return [
            part
            for message in self.messages
            for part in ([message.content] if isinstance(message.content, str) else message.content)
        ]

    @property
    def text(self) -> str:
        return "\n".join(str(getattr(part, "content", part)) for part in self._parts if not isinstance(part, Image))

    @property
    def images(self) -> list[Image]:
        return [part for part in self._parts if isinstance(part, Image)]


class ScriptedModel(SimpleClient):
    """An AutoGen model client. A call too many fails the test; `assert_complete` fails on one too few.

    A reply is text, a `tool_call`, a list of those, a `cut_off`, or an exception to raise.
    It plays only the role that it is given, and never stands in as the analyst or the critic.
    """

    is_scripted = True

    def __init__(
        self, replies: Sequence[Reply], *, name: str = "scripted", vision: bool = True, tools: bool = True
    ) -> None:
        super().__init__(name)
        self.calls: list[Call] = []
        self._replies = [replies] if isinstance(replies, str) else list(replies)
        self._info = ModelInfo(
            vision=vision, function_calling=tools, json_output=False, structured_output=False, family="unknown"
        )

    @property
    def model_info(self) -> ModelInfo:
        return self._info

    async def create(
        self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = (), **_: Any
    ) -> CreateResult:
        call = Call(list(messages), [tool.name if isinstance(tool, Tool) else tool["name"] for tool in tools])
        self.calls.append(call)
        if len(self.calls) > len(self._replies):
            raise AssertionError(f"{self.name} has no reply for call {len(self.calls)}, which ends: {call.text[-300:]}")
        if call.images and not self._info["vision"]:
            raise AssertionError(f"{self.name} cannot see, and was sent a picture")
        reply = self._replies[len(self.calls) - 1]
        if isinstance(reply, Exception):
            raise reply
        if isinstance(reply, CreateResult):
            return reply
        content = [reply] if isinstance(reply, FunctionCall) else reply
        finish: Any = "stop" if isinstance(content, str) else "function_calls"
        return CreateResult(finish_reason=finish, content=content, usage=RequestUsage(0, 0), cached=False)

    def assert_complete(self) -> None:
        if len(self.calls) != len(self._replies):
            raise AssertionError(
                f"{self.name} was called {len(self.calls)} times, and has {len(self._replies)} replies"
            )
