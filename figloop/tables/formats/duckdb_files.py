"""Reads a DuckDB file without changing it. Its views reach no other file, and no address."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import duckdb
import pandas as pd

from figloop.errors import InputError
from figloop.tables.formats.database import Database, identifier, private_copy, time_limit
from figloop.tables.reading.origin import ForeignKey, Origin
from figloop.text import one_line

Found = TypeVar("Found")


def read_duckdb(path: Path, read: Callable[[Database], Found]) -> Found:
    path = path.resolve()
    try:
        with ExitStack() as stack:
            try:
                connection = _connect(path)
            except (duckdb.IOException, duckdb.ConnectionException):  # A writer lets no reader in.
                connection = _connect(stack.enter_context(private_copy(path, ".wal")))
            with closing(connection), time_limit(path, connection.interrupt):
                return read(_DuckDB(connection))
    except duckdb.Error as error:
        cause = one_line(str(error).partition("\n")[0], 160)
        raise InputError(f"{path.name} cannot be read ({cause}). Save the rows as a table, or as Parquet.") from None


def _connect(path: Path) -> duckdb.DuckDBPyConnection:
    config: dict[str, str | bool | int | float | list[str]] = {
        "temp_directory": "",
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
    }
    connection = duckdb.connect(path, read_only=True, config=config)
    connection.execute("SET enable_external_access = false; SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    return connection


@dataclass(frozen=True)
class _DuckDB:
    connection: duckdb.DuckDBPyConnection

    def names(self) -> dict[str, bool]:
        return {name: kind == "VIEW" for name, (_, _, kind) in self._places.items()}

    def execute(self, sql: str) -> duckdb.DuckDBPyConnection:
        return self.connection.execute(sql)

    def frame(self, sql: str) -> pd.DataFrame:
        return self.execute(sql).df()

    def columns(self, name: str) -> dict[str, bool]:
        rows = self.execute(f"DESCRIBE {self.in_sql(name)}").fetchall()
        return {column: kind.startswith(("BLOB", "GEOMETRY")) for column, kind, *_ in rows}

    def origin(self, name: str) -> Origin:
        schema, table, _ = self._places[name]
        sql = """SELECT constraint_type, constraint_column_names, referenced_table, referenced_column_names
            FROM duckdb_constraints() WHERE schema_name = ? AND table_name = ? ORDER BY constraint_index"""
        rows = self.connection.execute(sql, [schema, table]).fetchall()
        primary_key = next((columns for kind, columns, _, _ in rows if kind == "PRIMARY KEY"), ())
        foreign_keys = tuple(
            ForeignKey(columns=columns, table=_name(schema, other), other_columns=other_columns)
            for kind, columns, other, other_columns in rows
            if kind == "FOREIGN KEY"
        )
        return Origin(table=name, primary_key=primary_key, foreign_keys=foreign_keys)

    def in_sql(self, name: str) -> str:
        schema, table, _ = self._places[name]
        (catalog,) = self.execute("SELECT current_database()").fetchall()[0]
        return ".".join(map(identifier, (catalog, schema, table)))

    @cached_property
    def _places(self) -> dict[str, tuple[str, str, str]]:
        sql = "SELECT table_schema, table_name, table_type FROM information_schema.tables ORDER BY ALL"
        return {_name(schema, table): (schema, table, kind) for schema, table, kind in self.execute(sql).fetchall()}


def _name(schema: str, table: str) -> str:
    return table if schema == "main" else f"{schema}.{table}"
