"""Reads the text of a model's reply."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

_THINKING = r"think|thinking|thought|reasoning"
_OPENING = re.compile(r"[\s>*+\-\d.)]*(```++(?!.*`)|~~~+).*")
_LATE_OPENING = re.compile(r"([^`#'\"]*[^`\s#'\"]) *(```+[A-Za-z]\w*)[ \t]*")


def text_of_content(content: str | list[dict[str, str]] | None) -> str:
    """Some services give a message's content as a list of parts."""
    return "".join(part.get("text", "") for part in content) if isinstance(content, list) else content or ""


def without_thinking(reply: str) -> str:
    """Some servers drop the opening tag, and a cut-off reply lacks the closing one."""
    reply = re.split(rf"</(?:{_THINKING})>", reply, flags=re.IGNORECASE)[-1]
    return re.split(rf"<(?:{_THINKING})>", reply, flags=re.IGNORECASE)[0].strip()


def fenced_blocks(reply: str) -> list[tuple[str, str]]:
    """The language and the content of each fenced block."""
    from markdown_it import MarkdownIt  # The first request does not wait for it.

    tidied = "\n".join(_with_fences_apart(reply.replace("\r\n", "\n").split("\n")))
    tokens = MarkdownIt("commonmark").disable(["html_block", "code"]).parse(tidied)
    return [((token.info.split() or [""])[0].lower(), token.content) for token in tokens if token.type == "fence"]


def script_in(reply: str) -> str | None:
    """Models quote fragments before and after the script itself, and small ones leave out the fence."""
    blocks = fenced_blocks(reply) or ([("python", reply.strip() + "\n")] if _is_a_script(reply.strip()) else [])
    scripts = [code for language, code in blocks if language.startswith("py") or (not language and "import " in code)]
    return max(reversed(scripts), key=_signs_of_a_whole_script, default=None)


def _signs_of_a_whole_script(code: str) -> tuple[bool, bool]:
    return "import " in code, "savefig" in code or "show(" in code


def _is_a_script(text: str) -> bool:
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    has_imports = any(isinstance(node, ast.Import | ast.ImportFrom) for node in statements)
    return has_imports or (len(statements) > 1 and bool(re.search(r"\b(plt|plot)[.(]", text)))


def prose_in(reply: str) -> str:
    """Its words outside any fenced block."""
    return " ".join(re.sub(r"(?s)```.*?(```|$)", " ", without_thinking(reply)).split())


def questions_in(reply: str) -> str:
    """Its words outside any code, if they hold a question."""
    prose = prose_in(reply)
    return prose if re.search(r"\w[)\"'`*]*[?？]([\s*)]|$)", prose) else ""


def _with_fences_apart(lines: list[str]) -> Iterator[str]:
    """Models start a fence in the middle of a line, and close one beside code or words. Markdown allows neither."""
    fence = ""
    for line in lines:
        bare = line.strip()
        if not fence:
            if late := _LATE_OPENING.fullmatch(line):
                yield late[1]
                line = late[2]
            fence = opening[1] if (opening := _OPENING.fullmatch(line)) else ""
        elif bare.endswith(f"){fence}"):
            yield line.rstrip().removesuffix(fence)
            line, fence = fence, ""
        elif bare.startswith(fence) and not bare.strip(fence[0]):
            fence = ""
        elif closing := re.fullmatch(rf"(\s*{fence}+)((?:\s+[A-Z]{{4}}|[.,;:!)]).*)", line):  # As in "``` TERMINATE".
            yield closing[1]
            line, fence = closing[2], ""
        yield line


def first_json_object(reply: str) -> dict[str, Any] | None:
    """The first one in a text, whatever fences or prose surround it."""
    brace = re.search(r"\{\s*[\"}]", reply)
    if brace is None:
        return None
    try:
        found: dict[str, Any] = json.JSONDecoder(strict=False).raw_decode(reply, brace.start())[0]
    except (ValueError, RecursionError):
        return None  # Not an inner object of a broken one, which would mean something else.
    return found
