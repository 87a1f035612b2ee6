"""Takes tables out of a database file."""

from functools import partial
from pathlib import Path

import pandas as pd

from figloop.errors import InputError
from figloop.tables import formats
from figloop.tables.extracts.database_files import is_sqlite
from figloop.tables.formats.database import Database, identifier
from figloop.tables.formats.parquet import as_parquet
from figloop.text import listing, one_line, quoted

MAX_CELLS = 20_000_000
MAX_TABLES = 30


def tables_in(path: Path, wanted: str | None, *, only_one: bool = False) -> dict[str, bytes]:
    """As Parquet, by their names: the table or view that is `wanted`, or else every table that has rows."""
    read = formats.read_sqlite if is_sqlite(path) else formats.read_duckdb
    return read(path, partial(_extracted, path.name, wanted, only_one))


def _extracted(file: str, wanted: str | None, only_one: bool, database: Database) -> dict[str, bytes]:
    names = [_named(file, wanted, database)] if wanted else _with_rows(database)
    if not names and not database.names():
        raise InputError(f"{file} is a database with no tables. Give one with data in it.")
    if not 0 < len(names) <= (1 if only_one else MAX_TABLES):
        raise InputError(f"Name the table that you mean, as in {file}#TABLE. {_contents(file, database)}")
    left = MAX_CELLS
    for name in names:
        width = len(database.columns(name))
        left -= width * _rows(database, name, at_most=left // width + 1)
        if left < 0:
            what = f"{file}#{one_line(name)}" if wanted else file
            advice = "Name a view that filters or aggregates it" if wanted else "Name the tables that you need"
            raise InputError(f"{what} has more than {MAX_CELLS:,} cells, the limit. {advice}, as in {file}#NAME.")
    return {name: _parquet_of(database, name) for name in names}


def _named(file: str, wanted: str, database: Database) -> str:
    names = database.names()
    alike = [wanted] if wanted in names else [name for name in names if name.casefold() == wanted.casefold()]
    if not alike:
        raise InputError(f"There is no table {quoted(wanted)}. {_contents(file, database)} Name one of them.")
    if not _rows(database, alike[0], at_most=1):
        raise InputError(f"{file}#{one_line(wanted)} has no rows. Give a table with data in it.")
    return alike[0]


def _contents(file: str, database: Database) -> str:
    return f"{file} has {listing(map(quoted, database.names()), 60) or 'no tables'}."


def _with_rows(database: Database) -> list[str]:
    return [name for name, is_a_view in database.names().items() if not is_a_view and _rows(database, name, at_most=1)]


def _rows(database: Database, name: str, at_most: int) -> int:
    sql = f"SELECT count(*) FROM (SELECT 1 FROM {database.in_sql(name)} LIMIT {at_most})"
    return int(database.execute(sql).fetchall()[0][0])


def _parquet_of(database: Database, name: str) -> bytes:
    """Pictures and other bytes cannot be drawn from, and may be most of the file. Keys that are bytes go as hex."""
    origin, columns = database.origin(name), database.columns(name)
    keys = {*origin.primary_key, *(column for key in origin.foreign_keys for column in key.columns)}
    left_out = [column for column, holds_bytes in columns.items() if holds_bytes and column not in keys]
    kept = [column for column in columns if column not in left_out] or list(columns)
    frame = database.frame(f"SELECT {', '.join(map(identifier, kept))} FROM {database.in_sql(name)}")
    for column, cells in frame.items():
        if cells.dtype == object and pd.api.types.infer_dtype(cells) in ("bytes", "mixed", "mixed-integer"):
            frame[column] = cells.map(lambda cell: cell.hex() if isinstance(cell, bytes | bytearray) else cell)
    notes = (f"left out the binary data in {listing(map(quoted, left_out))}",) if len(kept) < len(columns) else ()
    return as_parquet(frame, origin.model_copy(update={"notes": notes}))
