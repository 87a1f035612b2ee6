"""Reads a SQLite file without changing it, and without leaving a file beside it."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TypeVar

import pandas as pd

from figloop.errors import InputError
from figloop.tables.extracts.database_files import open_sqlite
from figloop.tables.formats.database import Database, identifier, private_copy, state_of, time_limit
from figloop.tables.reading.origin import ForeignKey, Origin
from figloop.text import one_line

Found = TypeVar("Found")
_BESIDE = ("-wal", "-shm", "-journal")


def read_sqlite(path: Path, read: Callable[[Database], Found]) -> Found:
    """Even a read-only connection creates the two files of WAL mode, and cannot remove them."""
    path = path.resolve()
    has_log, has_index, has_journal = (os.path.exists(f"{path}{suffix}") for suffix in _BESIDE)
    try:
        if has_log and not has_index:
            with private_copy(path, "-wal") as copy:
                return _read(copy, "immutable=0", read)
        if not has_log and not has_journal:  # Nobody is writing, so it needs no lock, unless somebody starts to.
            before = state_of(path, *_BESIDE)
            try:
                found = _read(path, "immutable=1", read)
                if state_of(path, *_BESIDE) == before:
                    return found
            except sqlite3.Error:
                if state_of(path, *_BESIDE) == before:
                    raise
        return _read(path, "immutable=0", read)
    except sqlite3.Error as error:
        is_busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        advice = "Try again once its writer has finished." if is_busy else "Check it with the program that made it."
        raise InputError(f"{path.name} cannot be read ({one_line(str(error), 120)}). {advice}") from None


def _read(path: Path, mode: str, read: Callable[[Database], Found]) -> Found:
    with closing(open_sqlite(path, mode)) as connection, time_limit(path, connection.interrupt):
        connection.execute("BEGIN")  # All tables are read as of one moment.
        return read(_SQLite(connection))


@dataclass(frozen=True)
class _SQLite:
    connection: sqlite3.Connection

    def names(self) -> dict[str, bool]:
        rows = self.execute("SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') ORDER BY 1")
        kinds = dict(rows.fetchall())
        # Newer versions tell a search index and the tables behind it from plain ones.
        kinds |= {name: kind for _, name, kind, *_ in self.execute("PRAGMA main.table_list")}
        return {name: kind != "table" for name, kind in kinds.items() if not name.startswith("sqlite_")}

    def execute(self, sql: str) -> sqlite3.Cursor:
        return self.connection.execute(sql)

    def frame(self, sql: str) -> pd.DataFrame:
        """As objects, so that a blank does not round a column of long whole numbers."""
        cursor = self.execute(sql)
        return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description], dtype=object)

    def columns(self, name: str) -> dict[str, bool]:
        rows = self.connection.execute("SELECT name, type FROM pragma_table_xinfo(?) WHERE hidden <> 1", [name])
        return {column: "BLOB" in kind.upper() for column, kind in rows}

    def origin(self, name: str) -> Origin:
        sql = 'SELECT id, "table", "from", "to" FROM pragma_foreign_key_list(?) ORDER BY id, seq'
        keys = []
        for _, rows in groupby(self.connection.execute(sql, [name]).fetchall(), key=lambda row: row[0]):
            _, tables, columns, others = zip(*rows, strict=True)
            referred = others if all(others) else self._primary_key(tables[0])
            keys.append(ForeignKey(columns=columns, table=tables[0], other_columns=referred))
        return Origin(table=name, primary_key=self._primary_key(name), foreign_keys=tuple(keys))

    def in_sql(self, name: str) -> str:
        return identifier(name)

    def _primary_key(self, name: str) -> tuple[str, ...]:
        rows = self.connection.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [name])
        return tuple(column for (column,) in rows)
