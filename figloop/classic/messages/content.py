"""Classic messages, which are OpenAI-style dicts whose content is text or a list of parts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from figloop.classic.exceptions import MisuseError
from figloop.classic.messages.model_text import ModelText, joined, marked_like, users_words
from figloop.group_chats.tags import with_pictures
from figloop.render.picture_sources import load_picture
from figloop.turns import PLACEHOLDER

Message = dict[str, Any]


def as_dict(message: Message | str | list[Any]) -> Message:
    return {"content": message} if isinstance(message, str | list) else dict(message)


def content_str(content: str | list[Any] | None) -> str:
    """The text of a message's content, with `<image>` for each picture."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list) or not all(isinstance(part, dict) for part in content):
        raise TypeError("A message's content must be None, text, or a list of dicts.")
    for part in content:
        if part.get("type") not in ("text", "image_url"):
            raise MisuseError(f"A part's type must be 'text' or 'image_url', and not {part.get('type')!r}.")
    return joined(part["text"] if part["type"] == "text" else PLACEHOLDER for part in content)


def text_part(text: str) -> Message:
    return {"type": "text", "text": text}


def image_part(picture: Any) -> Message:
    return {"type": "image_url", "image_url": {"url": picture}}


def calls_in(message: Message) -> list[Message]:
    """The name and arguments of each function that it calls, in either style."""
    calls = [call["function"] for call in message.get("tool_calls") or []]
    return [message["function_call"], *calls] if message.get("function_call") else calls


def filled_in(template: Any, context: Message | None = None, allow_format_str_template: bool = False) -> Any:
    """Content may be a function of the message's `context`, or a format string where that is allowed."""
    if context and callable(template):
        return template(context)
    if context and allow_format_str_template and type(template) is str:  # A model's braces are no template.
        return template.format(**context)
    return template


async def with_images(content: str | list[Any], folders: Sequence[Path]) -> list[Message]:
    """The content as parts, with each picture loaded."""
    if isinstance(content, list):
        content_str(content)  # Raises if a part is malformed.
        return [part if part["type"] == "text" else await _loaded(part) for part in content]
    confined = folders if isinstance(content, ModelText) else None
    pieces = await with_pictures(content, folders=confined, users_words=users_words(content))
    return [text_part(marked_like(content, piece)) if isinstance(piece, str) else image_part(piece) for piece in pieces]


async def _loaded(part: Message) -> Message:
    return part | {"image_url": part["image_url"] | {"url": await load_picture(part["image_url"]["url"])}}
