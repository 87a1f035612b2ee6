"""Compatible servers bend the format of a reply in ways on which AutoGen raises or warns."""

import json
import uuid
from typing import Any

from openai.types.chat import ChatCompletion

from figloop.models.failures import ReportedError


def tidied(reply: dict[str, Any], model: str) -> ChatCompletion:
    if error := reply.get("error") or reply["choices"][0].get("error"):
        raise ReportedError(error)
    choice = reply["choices"][0]
    message, finish = choice["message"], choice.get("finish_reason")
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    if message.get("refusal"):
        content, finish = message["refusal"], "content_filter"
    if finish == "error":
        raise ValueError
    # Calls that were cut off are not whole, and AutoGen would hide the cut behind them.
    calls = [] if finish == "length" else [_tidy_call(call) for call in message.get("tool_calls") or []]
    usage = {name: int((reply.get("usage") or {}).get(name) or 0) for name in ("prompt_tokens", "completion_tokens")}
    finish = "tool_calls" if calls else finish if finish in ("length", "content_filter") else "stop"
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
