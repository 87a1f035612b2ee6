"""The parts of AutoGen's client interface that all of figloop's clients answer in the same way."""

import re
from collections.abc import AsyncGenerator, Sequence
from typing import Any

from autogen_core import Image
from autogen_core.models import ChatCompletionClient, CreateResult, LLMMessage, RequestUsage
from autogen_core.tools import Tool, ToolSchema

from figloop.records import Usage

CHARACTERS_A_TOKEN = 4
_TOKENS_A_PICTURE = 800
_ASSUMED_CONTEXT = 128_000


def agent_name(name: str) -> str:
    """AutoGen wants an ASCII identifier, and people write `image-explainer`."""
    plain = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")[:60]
    return plain if plain.isidentifier() else f"agent_{plain}"


def count_pictures(messages: Sequence[LLMMessage]) -> int:
    parts = [part for message in messages if isinstance(message.content, list) for part in message.content]
    return sum(isinstance(part, Image) for part in parts)


class SimpleClient(ChatCompletionClient):
    """A subclass gives `create` and `model_info`."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._usage = Usage()

    async def create_stream(self, messages: Sequence[LLMMessage], **options: Any) -> AsyncGenerator[str | CreateResult]:
        """One piece, since half a reply could be neither retried nor cached."""
        yield await self.create(messages, **options)

    async def close(self) -> None:
        """Nothing is held open."""

    def total_usage(self) -> RequestUsage:
        return RequestUsage(self._usage.prompt_tokens, self._usage.completion_tokens)

    def actual_usage(self) -> RequestUsage:
        return self.total_usage()

    def count_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        """An estimate. AutoGen's own count downloads a tokenizer."""
        characters = sum(len(str(message.content)) for message in messages)
        return characters // CHARACTERS_A_TOKEN + _TOKENS_A_PICTURE * count_pictures(messages)

    def remaining_tokens(self, messages: Sequence[LLMMessage], *, tools: Sequence[Tool | ToolSchema] = ()) -> int:
        return _ASSUMED_CONTEXT - self.count_tokens(messages)

    @property
    def capabilities(self) -> Any:
        return self.model_info
