"""Notices that Ollama has dropped part of a prompt.

Past its context length it drops the oldest messages, or cuts the only one, and answers as if all were well
(`server/prompt.go`). Its OpenAI endpoint can neither raise that length nor turn the cutting off.
"""

import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from openai import AsyncOpenAI, OpenAIError

from figloop.models.failures import PromptCutError
from figloop.models.quirks import Request

FINGERPRINT = "fp_ollama"
_DEFAULT_CONTEXT = 4096
_MOST_TOKENS_A_PICTURE = 3000
_SHORT_TOKEN = re.compile(rb"[A-Za-z]{1,4}|\S")
_PADDING = " and so on"

Completion = dict[str, Any]


async def require_whole_prompt(
    service: AsyncOpenAI, request: Request, reply: Completion, send: Callable[[Request], Awaitable[Completion]]
) -> None:
    """Only Ollama can count its tokens. So a prompt that may be too long is sent again, with a few more words in its
    oldest message: if the count stays the same, that message was not read whole."""
    usage = reply.get("usage") or {}
    if not (read := usage.get("prompt_tokens")):
        return
    stated = await _context_length(service, request["model"])
    has_run_over = stated is not None and read + (usage.get("completion_tokens") or 0) > stated
    if has_run_over:  # It makes room for a long reply in the same way.
        raise PromptCutError(stated)
    if _most_tokens([request["messages"], request.get("tools")]) < (stated or _DEFAULT_CONTEXT):
        return
    recount = await send(_padded(request))
    if recount["usage"]["prompt_tokens"] == read:
        raise PromptCutError(stated)


async def _context_length(service: AsyncOpenAI, model: str) -> int | None:
    """Of the loaded model. None from an older Ollama, or through a proxy that serves only /v1."""
    with suppress(OpenAIError, ValueError, LookupError, TypeError):
        running: Any = await service.get(str(service.base_url.join("../api/ps")), cast_to=object)
        lengths = {loaded["name"].removesuffix(":latest"): loaded["context_length"] for loaded in running["models"]}
        return int(lengths[model.removesuffix(":latest")])
    return None


def _most_tokens(prompt: object) -> int:
    """A generous count, in which each digit and sign is a token."""
    text, pictures = re.subn(r'"data:image/[^"]*"', "", json.dumps(prompt, ensure_ascii=False, default=str))
    return len(_SHORT_TOKEN.findall(text.encode(errors="replace"))) + pictures * _MOST_TOKENS_A_PICTURE


def _padded(request: Request) -> Request:
    """For a reply of one token. System messages are never dropped, so they would show nothing."""
    messages = list(request["messages"])
    oldest = next((place for place, message in enumerate(messages) if message["role"] != "system"), 0)
    content = messages[oldest].get("content") or ""
    if isinstance(content, str):
        padded: object = content + _PADDING
    else:  # Ollama makes a message of each part, so the first is the oldest.
        padded = [{"type": "text", "text": _PADDING}, *content]
    messages[oldest] = {**messages[oldest], "content": padded}
    return {**request, "messages": messages, "max_tokens": 1}
