"""Notes for the user, from parts that several runs share. Each goes to the run whose task wrote it, else to the log."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_receiver: ContextVar[Callable[[str], None]] = ContextVar("notes", default=logging.getLogger("figloop").warning)


def tell_user(note: str) -> None:
    _receiver.get()(note)


@contextmanager
def notes_to(receiver: Callable[[str], None]) -> Iterator[None]:
    token = _receiver.set(receiver)
    try:
        yield
    finally:
        _receiver.reset(token)
