"""Turns a file's bytes into a Table. The format is told from the content, since names mislead."""

import re
from collections.abc import Sequence

import pandas as pd

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.columns import settle_columns
from figloop.tables.delimited import encoding_of, read_delimited
from figloop.tables.load_steps import LoadSteps
from figloop.tables.structured import read_excel, read_json, read_parquet
from figloop.tables.table import FRAME, Format, Table
from figloop.text import literal


def format_of(content: bytes) -> Format:
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return "excel"
    if content.startswith(b"PAR1"):
        return "parquet"
    start = content[:400].decode(encoding_of(content[:40]), errors="ignore").lstrip("\ufeffï»¿")
    return "json" if re.match(r'\s*(\{\s*["}]|\[\s*[{\[\]])', start) else "delimited"


def parse_table(name: str, content: bytes, sheet: str | None, settings: Settings) -> Table:
    is_meant_as_json = name.lower().endswith((".json", ".jsonl")) and content.lstrip().startswith((b"`", b"/"))
    format = "json" if is_meant_as_json else format_of(content)
    if sheet is not None and format != "excel":
        raise InputError(f"{name} is no workbook, so it has no sheet {sheet!r}. Leave out the #.")
    loading: LoadSteps = {
        "excel": lambda: read_excel(name, content, sheet),
        "parquet": lambda: read_parquet(name, content),
        "json": lambda: read_json(name, content),
        "delimited": lambda: read_delimited(name, content, settings),
    }[format]()
    if loading.frame.dropna(how="all").empty:
        raise InputError(f"{name} has a header but no rows. Give a table with data in it.")
    settle_columns(loading, settings)
    notes = (f"In {name}, figloop {'; '.join(loading.notes)}.",) if loading.notes else ()
    return Table(
        name,
        loading.frame,
        content,
        tuple(loading.lines),
        None,
        format,
        loading.sheet,
        loading.header_rows,
        notes,
        loading.doubts,
        loading.units,
    )


TABLE_COLUMN = "Table"


def stacked(tables: Sequence[Table]) -> Table | None:
    """Tables with the same columns as one, with a column that says where each row is from."""
    first = tables[0]
    names = [table.sheet or table.name.rpartition(".")[0] for table in tables]
    if (
        len(set(names)) < max(2, len(tables))
        or any(table.kinds != first.kinds for table in tables)
        or TABLE_COLUMN in first.kinds
    ):
        return None
    lines = [line for place, table in enumerate(tables) for line in table.load_lines(f"part{place + 1}")]
    parts = ", ".join(f"part{place + 1}.assign(Table={literal(name)})" for place, name in enumerate(names))
    frame = pd.concat(
        [table.frame.assign(Table=name) for table, name in zip(tables, names, strict=True)], ignore_index=True
    )
    doubts = {column: doubt for table in tables for column, doubt in table.doubts.items()}
    template = (*lines, f"{FRAME} = pd.concat([{parts}], ignore_index=True)")
    return Table(" and ".join(table.title for table in tables), frame, b"", template, doubts=doubts, units=first.units)
