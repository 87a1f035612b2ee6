"""One writer for a folder. The lock is the system's own, so it ends with its process."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from figloop.errors import InputError

LOCK = ".figloop.lock"
_WAIT_SECONDS = 0.1  # The holder may only be `is_locked`.


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / LOCK, timeout=_WAIT_SECONDS, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another figloop is working in {folder}. Wait for it, or stop it.") from None
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Choose another --out.") from None
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / LOCK).unlink()
        lock.release()


def is_locked(folder: Path) -> bool:
    try:
        if (folder / LOCK).exists():
            with FileLock(folder / LOCK, blocking=False):
                pass
    except OSError as error:
        return isinstance(error, Timeout)
    return False
