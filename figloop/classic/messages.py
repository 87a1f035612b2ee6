"""Classic messages, which are OpenAI-style dicts, and their translation for a model client."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from autogen_core import FunctionCall, Image
from autogen_core.models import (
    AssistantMessage,
    FunctionExecutionResult,
    FunctionExecutionResultMessage,
    LLMMessage,
    SystemMessage,
    UserMessage,
)
from PIL import Image as Pillow

from figloop.group_chats.tags import PLACEHOLDER, with_pictures
from figloop.models.call_extras import CallExtras, WholeCall
from figloop.models.images import ModelImage
from figloop.render.picture_sources import load_picture

Message = dict[str, Any]


class ModelText(str):
    """Words that came from a model or from its code. Their tags attach nothing outside the working folder."""

    __slots__ = ()


def refuse(where: str, unsupported: Mapping[str, object]) -> None:
    if unsupported:
        raise TypeError(f"figloop.classic does not support {min(unsupported)!r} in {where}. See docs/classic.md.")


def as_dict(message: Message | str | list[Any]) -> Message:
    return {"content": message} if isinstance(message, str | list) else dict(message)


def text_of(content: str | list[Any] | None) -> str:
    if not isinstance(content, list):
        return content or ""
    return "".join(part["text"] if part["type"] == "text" else PLACEHOLDER for part in content)


async def with_images(content: str | list[Any], folders: Sequence[Path]) -> list[Any]:
    """The content as parts, with each picture loaded."""
    if isinstance(content, str):
        pieces = await with_pictures(content, folders=folders if isinstance(content, ModelText) else None)
    else:
        pieces = [
            each["text"] if each["type"] == "text" else await load_picture(each["image_url"]["url"]) for each in content
        ]
    return [
        {"type": "text", "text": piece}
        if isinstance(piece, str)
        else {"type": "image_url", "image_url": {"url": piece}}
        for piece in pieces
    ]


async def for_model(messages: Sequence[Message], *, named: bool) -> list[LLMMessage]:
    """With `named`, each message says who wrote it, as a group needs."""
    converted: list[LLMMessage] = []
    for message in messages:
        content = message.get("content")
        if isinstance(content, list) and any(
            not isinstance(each.get("image_url", {}).get("url"), Pillow.Image | None) for each in content
        ):
            content = await with_images(content, [])
        converted += _converted(message | {"content": content}, named=named)
    return converted


def _converted(message: Message, *, named: bool) -> Iterator[LLMMessage]:
    role, content = message.get("role", "user"), message["content"]
    responses = message.get("tool_responses") or ([message] if role == "tool" else [])
    if responses:
        results = [
            FunctionExecutionResult(call_id=each["tool_call_id"], name="", content=text_of(each["content"]))
            for each in responses
        ]
        yield FunctionExecutionResultMessage(content=results)
    if calls := message.get("tool_calls"):
        listed = [_call(each) for each in calls]
        yield AssistantMessage(content=listed, thought=text_of(content) or None, source="assistant")
    elif role == "system":
        yield SystemMessage(content=text_of(content))
    elif role == "assistant":
        yield AssistantMessage(content=text_of(content), source="assistant")
    elif role != "tool":
        speaker = f"{message['name']}: " if named and "name" in message else ""
        yield UserMessage(content=_parts(content, speaker), source="user")


def _call(call: Message) -> FunctionCall:
    extras = CallExtras(**call["extras"]) if "extras" in call else None
    return WholeCall(call["id"], call["function"]["arguments"], call["function"]["name"], extras)


def _parts(content: str | list[Any] | None, speaker: str) -> str | list[str | Image]:
    if not isinstance(content, list) or all(part["type"] == "text" for part in content):
        return speaker + text_of(content)
    parts = [part["text"] if part["type"] == "text" else ModelImage(part["image_url"]["url"]) for part in content]
    return [part for part in (speaker, *parts) if not isinstance(part, str) or part.strip()]
