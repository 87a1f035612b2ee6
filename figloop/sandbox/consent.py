"""The gate that a model's script passes before it runs: a sandbox, the user's trust, or their yes to that script."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from figloop.errors import SandboxError
from figloop.sandbox.selection import backend_for, is_guarded

Asker = Callable[[str], Awaitable[bool]]
"""Shows a script to the user, and gives whether it may run."""
_asker: ContextVar[Asker | None] = ContextVar("asker", default=None)
_allowed: set[str] = set()


class DeclinedError(SandboxError):
    pass


@contextmanager
def asking(asker: Asker | None) -> Iterator[None]:
    token = _asker.set(asker)
    try:
        yield
    finally:
        _asker.reset(token)


def may_run_code(python: Path | None = None, *, trusted: bool) -> bool:
    return trusted or is_guarded(python) or _asker.get() is not None


def no_sandbox(python: Path | None = None) -> str:
    return f"This system cannot sandbox a model's code ({backend_for(python).shortfall})"


async def permit(script: str, python: Path | None = None, *, trusted: bool) -> None:
    if trusted or is_guarded(python) or script in _allowed:
        return
    if (ask := _asker.get()) is None:
        raise SandboxError(f"A model wrote this script. {no_sandbox(python)}. Read it, then pass --trust-code.")
    if not await ask(_with_nothing_hidden(script)):
        raise DeclinedError("The user chose not to run this script.")
    _allowed.add(script)


def extend_permission(script: str, edited: str) -> None:
    """To what figloop itself made of a script, such as a mechanical fix."""
    if script in _allowed:
        _allowed.add(edited)


def _with_nothing_hidden(script: str) -> str:
    """A carriage return or a right-to-left mark could make it look like other code than it is."""
    return "".join(
        character if character.isprintable() or character in "\n\t" else ascii(character)[1:-1] for character in script
    )
