"""What SQLite and DuckDB files have in common: tables that are read as of one moment, within limits."""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from figloop.errors import InputError
from figloop.tables.reading.origin import Origin

MAX_SECONDS = 60
MAX_COPIED_BYTES = 2 * 2**30


class Database(Protocol):
    def names(self) -> dict[str, bool]:
        """Its tables and views, and whether each is read only by name, as a view is."""

    def execute(self, sql: str) -> Any: ...

    def frame(self, sql: str) -> pd.DataFrame: ...

    def columns(self, name: str) -> dict[str, bool]:
        """With whether each is declared to hold bytes."""

    def origin(self, name: str) -> Origin: ...

    def in_sql(self, name: str) -> str: ...


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def state_of(path: Path, *suffixes: str) -> list[tuple[int, int] | None]:
    """Of the file and of those beside it. It changes with any write."""
    files = [f"{path}{suffix}" for suffix in ("", *suffixes)]
    try:
        stats = [os.stat(file) if os.path.exists(file) else None for file in files]
    except FileNotFoundError:
        return []
    return [stat and (stat.st_size, stat.st_mtime_ns) for stat in stats]


@contextmanager
def private_copy(path: Path, log_suffix: str) -> Iterator[Path]:
    """Of a database and its log, for when it cannot be opened in place without a write or a lock."""
    in_use = f"{path.name} is in use by another program. Close that, or give a backup of the database."
    before = state_of(path, log_suffix)
    if sum(state[0] for state in before if state) > MAX_COPIED_BYTES:
        raise InputError(in_use)
    with tempfile.TemporaryDirectory(prefix="figloop-") as folder:
        copy = Path(folder, path.name)
        try:
            for suffix in ("", log_suffix):
                if os.path.exists(f"{path}{suffix}"):
                    shutil.copyfile(f"{path}{suffix}", f"{copy}{suffix}")
        except OSError:
            raise InputError(in_use) from None
        if state_of(path, log_suffix) != before:
            raise InputError(in_use)
        yield copy


@contextmanager
def time_limit(path: Path, interrupt: Callable[[], None]) -> Iterator[None]:
    """A view is a query, and may never end."""
    is_over = threading.Event()

    def stop() -> None:
        is_over.set()
        interrupt()

    timer = threading.Timer(MAX_SECONDS, stop)
    timer.daemon = True
    timer.start()
    try:
        yield
    except Exception:
        if not is_over.is_set():
            raise
        raise InputError(
            f"Reading {path.name} took more than {MAX_SECONDS} seconds, the limit. Save the rows as a table first."
        ) from None
    finally:
        timer.cancel()
