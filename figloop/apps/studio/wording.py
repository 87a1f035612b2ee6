"""figloop's messages as the page gives them: with no command-line options, and no temporary paths."""

import re
import tempfile

_COMMAND_LINE = r"(?:(?<![\w-])--[a-z][a-z-]+|`figloop \w+|#SHEET|#FILE)"
_SCRATCH = re.compile(re.escape(tempfile.gettempdir()) + r"[/\\]figloop-(?!runs)[^\s'\"]*[/\\]")


def without_paths(text: str) -> str:
    return _SCRATCH.sub("", text)


def for_the_page(text: str) -> str:
    text = re.sub(r"Settle it with --read-as .*?\.(?=\s|$)", "Answer that under its table, in New figure.", text)
    text = re.sub(rf" \([^()]*{_COMMAND_LINE}[^()]*\)", "", without_paths(text))
    text = re.sub(rf"(?:,? or|, as with|, as in) [^.]*{_COMMAND_LINE}.*?(?=\.(?:\s|$)|$)", "", text)
    text = re.sub(r"^--([a-z-]+)", r"The \1", text)
    return " ".join(each for each in re.split(r"(?<=[.!?])\s+", text) if not re.search(_COMMAND_LINE, each))
