"""Translates classic messages for a model client, and its reply back."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from autogen_core import FunctionCall, Image
from autogen_core.models import (
    AssistantMessage,
    CreateResult,
    FunctionExecutionResult,
    FunctionExecutionResultMessage,
    LLMMessage,
    SystemMessage,
    UserMessage,
)

from figloop.classic.messages.content import Message, content_str, text_part, with_images
from figloop.models.call_extras import CallExtras, WholeCall, extras_of
from figloop.models.images import ModelImage


def with_speaker(message: Message) -> Message:
    """A group's model must know who wrote what. Services refuse many names in the `name` field, or ignore it."""
    if message.get("role", "user") != "user" or "name" not in message:
        return message
    speaker, content = f"{message['name']}: ", message.get("content")
    return message | {
        "content": [text_part(speaker), *content] if isinstance(content, list) else speaker + (content or "")
    }


async def for_model(messages: Sequence[Message]) -> list[LLMMessage]:
    converted: list[LLMMessage] = []
    for message in _in_tool_style(messages):
        content = message.get("content")
        content = await with_images(content, []) if isinstance(content, list) else content
        converted += _converted(message | {"content": content})
    return converted


def _in_tool_style(messages: Sequence[Message]) -> Iterator[Message]:
    """A `function_call` has no id, which services now require."""
    call_id = None
    for place, message in enumerate(messages):
        if message.get("function_call"):
            call_id = f"call{place:05}"
            yield message | {"tool_calls": [{"id": call_id, "function": message["function_call"]}]}
        elif message.get("role") == "function":
            yield message | {"role": "tool" if call_id else "user", "tool_call_id": call_id}
            call_id = None
        else:
            responses = [{"tool_call_id": call_id} | response for response in message.get("tool_responses") or []]
            yield message | {"tool_responses": responses}


def _converted(message: Message) -> Iterator[LLMMessage]:
    role, content = message.get("role", "user"), message["content"]
    responses = message.get("tool_responses") or ([message] if role == "tool" else [])
    if responses:
        results = [
            FunctionExecutionResult(call_id=response["tool_call_id"], name="", content=content_str(response["content"]))
            for response in responses
        ]
        yield FunctionExecutionResultMessage(content=results)
    has_pictures = isinstance(content, list) and any(part["type"] != "text" for part in content)
    if calls := message.get("tool_calls"):
        listed = [_call(call) for call in calls]
        yield AssistantMessage(content=listed, thought=content_str(content) or None, source="assistant")
    elif role == "system":
        yield SystemMessage(content=content_str(content))
        if has_pictures:  # Services take pictures from the user alone.
            pictures = [_part(part) for part in content if part["type"] != "text"]
            yield UserMessage(content=["The pictures of the system message:", *pictures], source="user")
    elif role == "assistant":
        yield AssistantMessage(content=content_str(content), source="assistant")
    elif has_pictures:
        parts = [_part(part) for part in content if part["type"] != "text" or part["text"].strip()]
        yield UserMessage(content=parts, source="user")
    elif role != "tool":
        yield UserMessage(content=content_str(content), source="user")


def _call(call: Message) -> FunctionCall:
    extras = CallExtras(**call["extras"]) if "extras" in call else None
    return WholeCall(call["id"], call["function"]["arguments"], call["function"]["name"], extras)


def _part(part: Message) -> str | Image:
    if part["type"] == "text":
        return str(part["text"])
    return ModelImage(part["image_url"]["url"], detail=part["image_url"].get("detail"))


def from_model(reply: CreateResult) -> Message:
    if isinstance(reply.content, str):
        return {"role": "assistant", "content": reply.content}
    calls = [
        {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}
        | ({"extras": asdict(extras)} if (extras := extras_of(call)) else {})
        for call in reply.content
    ]
    return {"role": "assistant", "content": reply.thought or None, "tool_calls": calls}
