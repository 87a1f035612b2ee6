"""Reads a small text file as editors really save it, and words a validation error."""

import io
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

from figloop.configs.encoding import encoding_of
from figloop.errors import InputError
from figloop.streams import read_until_past
from figloop.text import one_line

if TYPE_CHECKING:
    from pydantic import ValidationError


def read_bytes(path: Path, megabytes: int, advice: str = "Check the path.") -> bytes:
    """`advice` is for a file past the limit."""
    try:
        with path.open("rb") as file:
            content = read_until_past(file, megabytes * 2**20)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check the path.") from None
    if len(content) > megabytes * 2**20:
        raise InputError(f"{path} is larger than {megabytes} MB, the limit for such a file. {advice}")
    return content


def read_text(path: Path, megabytes: int = 1) -> str:
    content = read_bytes(path, megabytes)
    return content.decode(encoding_of(content), errors="replace").removeprefix("\ufeff")


def load_dotenv(path: Path = Path(".env")) -> None:
    """Variables that are set already win over the file."""
    if path.is_file():
        import dotenv

        dotenv.load_dotenv(stream=io.StringIO(read_text(path), newline=None))


def first_problem(error: "ValidationError", known_fields: Iterable[str]) -> str:
    """Names the field and never its value, which may be a key."""
    problem = error.errors(include_input=False)[0]
    message = problem["msg"].removeprefix("Value error, ")
    if not problem["loc"]:
        return message
    name = one_line(str(problem["loc"][0]), 24)
    if problem["type"] == "missing":
        return f'the field "{name}" is missing. Add it.'
    if problem["type"] == "extra_forbidden":
        close = get_close_matches(name.lower(), known := list(known_fields), n=1)
        advice = f'Did you mean "{close[0]}"?' if close else f"The fields are {', '.join(known)}."
        return f'the field "{name}" is not known. {advice}'
    return f'the field "{name}" is wrong: {message[0].lower()}{message[1:]}.'
