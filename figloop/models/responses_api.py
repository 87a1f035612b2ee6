"""Translates between chat completions, which AutoGen speaks, and OpenAI's Responses API."""

from collections.abc import Iterator
from typing import Any

_SAME = ("model", "temperature", "top_p", "extra_body")
_ONLY_IN_A_CHAT = ("seed", "frequency_penalty", "presence_penalty", "stop", "logit_bias")
_REASONING = "reasoning_items"
_FINISH = {"max_output_tokens": "length", "content_filter": "content_filter"}


def responses_request(chat: dict[str, Any]) -> dict[str, Any]:
    """The service is asked to store nothing, so its reasoning travels with the conversation, encrypted."""
    request = {name: chat[name] for name in _SAME if name in chat} | {"store": False}
    request["input"] = [item for message in chat["messages"] for item in _items(message)]
    if chat.get("tools"):
        request["tools"] = [{"type": "function", "strict": False, **tool["function"]} for tool in chat["tools"]]
        request["include"] = ["reasoning.encrypted_content"]
        choice = chat.get("tool_choice") or "auto"
        request["tool_choice"] = choice if isinstance(choice, str) else {"type": "function", **choice["function"]}
    if limit := chat.get("max_completion_tokens") or chat.get("max_tokens"):
        request["max_output_tokens"] = limit
    if effort := chat.get("reasoning_effort"):
        request["reasoning"] = {"effort": effort}
    if shape := chat.get("response_format"):
        request["text"] = {"format": {"type": shape["type"], **shape.get("json_schema", {})}}
    return request


def settings_left_out(chat: dict[str, Any]) -> list[str]:
    return [name for name in _ONLY_IN_A_CHAT if chat.get(name) is not None]


def _items(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    role, content = message["role"], message.get("content")
    if role == "tool":
        yield {"type": "function_call_output", "call_id": message["tool_call_id"], "output": content}
        return
    yield from message.get(_REASONING, [])
    if content:
        yield {"role": role, "content": content if isinstance(content, str) else [_part(part) for part in content]}
    for call in message.get("tool_calls", []):
        yield {"type": "function_call", "call_id": call["id"], **call["function"]}


def _part(part: dict[str, Any]) -> dict[str, Any]:
    if part["type"] == "text":
        return {"type": "input_text", "text": part["text"]}
    picture = part["image_url"]
    return {"type": "input_image", "image_url": picture["url"], "detail": picture.get("detail", "auto")}


def chat_reply(response: dict[str, Any]) -> dict[str, Any]:
    if response.get("error"):
        return response
    output, usage = response["output"], response.get("usage") or {}
    parts = [part for item in output if item["type"] == "message" for part in item["content"]]
    message = {
        "content": "".join(part.get("text", "") for part in parts),
        "refusal": "".join(part.get("refusal", "") for part in parts),
        "tool_calls": [{"id": item["call_id"], "function": item} for item in output if item["type"] == "function_call"],
        _REASONING: [item for item in output if item["type"] == "reasoning" and item.get("encrypted_content")] or None,
    }
    reason = (response.get("incomplete_details") or {}).get("reason")
    finish = _FINISH.get(reason or "", "length") if response.get("status") == "incomplete" else "stop"
    return {
        "choices": [{"message": message, "finish_reason": finish}],
        "usage": {"prompt_tokens": usage.get("input_tokens"), "completion_tokens": usage.get("output_tokens")},
    }
