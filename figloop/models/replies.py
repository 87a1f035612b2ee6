"""Reads the text of a model's reply."""

import json
import re
from typing import Any

from markdown_it import MarkdownIt

_THINKING = r"think|thinking|thought|reasoning"


def without_thinking(reply: str) -> str:
    """Some servers drop the opening tag, and a cut-off reply lacks the closing one."""
    reply = re.split(rf"</(?:{_THINKING})>", reply, flags=re.IGNORECASE)[-1]
    return re.split(rf"<(?:{_THINKING})>", reply, flags=re.IGNORECASE)[0].strip()


def fenced_blocks(reply: str) -> list[tuple[str, str]]:
    """The language and the content of each fenced block."""
    # Models start a fence in the middle of a line, and close one right after the code. Markdown allows neither.
    reply = re.sub(r"(?m)^([^`\n#'\"]*[^`\s#'\"]) *(```+[A-Za-z]\w*)[ \t]*$", r"\1\n\2", reply.replace("\r\n", "\n"))
    reply = re.sub(r"(?m)(?<=\))```[ \t]*$", "\n```", reply)
    tokens = MarkdownIt("commonmark").disable(["html_block", "code"]).parse(reply)
    return [((token.info.split() or [""])[0].lower(), token.content) for token in tokens if token.type == "fence"]


def first_json_object(reply: str) -> dict[str, Any] | None:
    """The first one in a text, whatever fences or prose surround it."""
    brace = re.search(r"\{\s*[\"}]", reply)
    try:
        found: dict[str, Any] | None = (
            json.JSONDecoder(strict=False).raw_decode(reply, brace.start())[0] if brace else None
        )
    except (ValueError, RecursionError):
        return None  # Not an inner object of a broken one, which would mean something else.
    return found
