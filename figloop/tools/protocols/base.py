"""What the tool loop and a protocol tell each other."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from autogen_core.models import ChatCompletionClient, LLMMessage
from autogen_core.tools import TextResultContent, ToolResult, ToolSchema

from figloop.models.call_extras import CallExtras
from figloop.text import shorten

ProtocolName = Literal["native", "react", "line"]
_RESULT_CHARACTERS = 8000


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Any
    """As the model gave them, which may be anything."""
    id: str = ""
    extras: CallExtras | None = None

    @property
    def identity(self) -> str:
        return json.dumps([self.name, self.arguments], sort_keys=True)


@dataclass(frozen=True)
class Step:
    call: ToolCall
    result: ToolResult

    @property
    def text(self) -> str:
        parts = [part.content for part in self.result.result if isinstance(part, TextResultContent)]
        return ("Error: " if self.result.is_error else "") + shorten("\n".join(parts), _RESULT_CHARACTERS)


@dataclass
class ParsedReply:
    """One reply of the model. With no calls and no end, the loop goes on after the `remark`."""

    said: str = ""
    thought: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    answer: str | None = None
    end: Literal["answered", "cut-off"] | None = None
    remark: str = ""


class CallProtocol(ABC):
    """One instance serves one run of the loop."""

    default_steps = 20

    @abstractmethod
    async def ask(
        self, client: ChatCompletionClient, messages: Sequence[LLMMessage], tools: list[ToolSchema]
    ) -> ParsedReply: ...

    @abstractmethod
    def record(self, turn: ParsedReply, steps: list[Step]) -> list[LLMMessage]:
        """The messages that add a turn and its results to the conversation."""

    def refusal(self, call: ToolCall, earlier: Sequence[Step]) -> str | None:
        """Why a call may not run, if the protocol has a rule against it."""
        return None
