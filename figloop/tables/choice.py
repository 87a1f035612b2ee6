"""Finds one of a run's tables by its name."""

from collections.abc import Sequence

from figloop.errors import InputError
from figloop.tables.table import Table


def table_named(tables: Sequence[Table], name: str | None, *, exactly: bool = False) -> Table:
    """Unless `exactly`, any name finds the only table."""
    matching = [
        table
        for table in tables
        if name in (table.name, table.title, table.name.rpartition(".")[0], None) or (len(tables) == 1 and not exactly)
    ]
    if len(matching) != 1:
        raise InputError(f"Give `table` as one of: {', '.join(table.title for table in tables) or 'there are none'}.")
    return matching[0]
