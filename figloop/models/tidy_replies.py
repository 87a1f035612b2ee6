"""Compatible servers bend the format of a reply in ways on which AutoGen raises or warns."""

import json
import re
import uuid
from typing import Any

from autogen_core.models import RequestUsage
from openai.types.chat import ChatCompletion

from figloop.models.failures import MalformedCallError, ReportedError
from figloop.models.replies import text_of_content

_ENDINGS = {
    "malformed": r"function_call_filter|malformed|unexpected_tool_call",
    "content_filter": r"content_filter|safety|prohibited|recitation|blocklist|spii|refusal",
    "length": r"length|max_tokens",
    "error": r"error|abort|insufficient",
}
"""Services add to OpenAI's reasons, as in `content_filter: RECITATION`, or pass on their own."""


def tidied(reply: dict[str, Any], model: str) -> ChatCompletion:
    if error := reply.get("error") or reply["choices"][0].get("error"):
        raise ReportedError(error)
    choice, usage = reply["choices"][0], _usage(reply.get("usage") or {})
    finish = _ending(choice.get("finish_reason") or "")
    if finish == "malformed":
        raise MalformedCallError(choice["finish_reason"], RequestUsage(**usage))
    if finish == "error":
        raise ReportedError({"message": f"it broke off its reply: {choice['finish_reason']}"})
    message = choice["message"] if finish == "stop" else choice.get("message") or {}
    content = text_of_content(message.get("content"))
    if message.get("refusal"):
        content, finish = message["refusal"], "content_filter"
    calls = [_tidy_call(call) for call in message.get("tool_calls") or []]
    if finish != "stop":  # Calls that were cut off are mere text. AutoGen would hide the cut behind them.
        content, calls = content + "".join(call["function"]["arguments"] for call in calls), []
    finish = "tool_calls" if calls else finish
    said = {"role": "assistant", "content": content.encode(errors="replace").decode(), "tool_calls": calls or None}
    return ChatCompletion.model_validate(
        {
            "id": "",
            "object": "chat.completion",
            "created": 0,
            "model": model,
            "choices": [{"index": 0, "finish_reason": finish, "message": said}],
            "usage": usage | {"total_tokens": sum(usage.values())},
        }
    )


def _ending(reason: str) -> str:
    return next((ending for ending, words in _ENDINGS.items() if re.search(words, reason, re.IGNORECASE)), "stop")


def _usage(reported: dict[str, Any]) -> dict[str, int]:
    """Thinking is billed as output, and Gemini counts it only in the total."""
    prompt, completion, total = (int(reported.get(f"{part}_tokens") or 0) for part in ("prompt", "completion", "total"))
    return {"prompt_tokens": prompt, "completion_tokens": max(completion, total - prompt)}


def _tidy_call(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call["function"].get("arguments") or {}
    return {
        "id": call.get("id") or f"call_{uuid.uuid4().hex[:12]}",
        "type": "function",
        "function": {
            "name": call["function"].get("name") or "unnamed",
            "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
        },
    }
