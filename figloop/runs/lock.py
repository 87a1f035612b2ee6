"""One writer for a folder. The lock is the system's own, so it leaves no file and ends with its process."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from figloop.errors import InputError

_mine: ContextVar[frozenset[Path]] = ContextVar("held_folders", default=frozenset())


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Raises BlockingIOError if another holds it. Windows and some network disks have no such lock."""
    with ExitStack() as closing:
        if sys.platform != "win32":
            import fcntl

            try:
                descriptor = os.open(folder, os.O_RDONLY)
                closing.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise
            except OSError:
                pass
        yield


def is_held(folder: Path) -> bool:
    with suppress(BlockingIOError), _locked(folder):
        return False
    return True


@contextmanager
def held(folder: Path) -> Iterator[None]:
    folder = folder.resolve()
    with ExitStack() as holding:
        for attempt in range(3) if folder not in _mine.get() else ():
            try:
                holding.enter_context(_locked(folder))
                break
            except BlockingIOError:
                if attempt == 2:
                    raise InputError(f"Another figloop is working in {folder}. Wait for it, or stop it.") from None
                time.sleep(0.02)  # It may only have been `is_held`.
        holding.callback(_mine.reset, _mine.set(_mine.get() | {folder}))
        yield
