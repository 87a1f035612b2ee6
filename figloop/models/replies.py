"""Reads the text of a model's reply."""

import re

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
