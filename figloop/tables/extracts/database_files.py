"""Tells a database from any other file, whatever its name."""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from figloop.tables.reading.file_kinds import DUCKDB, START

DATABASE_SUFFIXES = (".db", ".sqlite", ".sqlite3", ".duckdb")
_SMALLEST_FILE = 512


def is_a_database(path: Path) -> bool:
    return os.path.isfile(path) and (is_sqlite(path) or _is_duckdb(path))


def is_sqlite(path: Path) -> bool:
    """SQLite is asked, since opening and closing the file in any other way drops the locks that this process has."""
    try:
        with closing(open_sqlite(path, "immutable=1")) as connection:
            connection.execute("PRAGMA schema_version")
    except sqlite3.Error as error:  # Without its log, a database that is in use may look damaged.
        return error.sqlite_errorcode == sqlite3.SQLITE_CORRUPT
    return path.stat().st_size >= _SMALLEST_FILE


def open_sqlite(path: Path, mode: str) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro&{mode}", uri=True, isolation_level=None)


def _is_duckdb(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return DUCKDB.starts(file.read(START))
    return False
