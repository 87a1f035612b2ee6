"""Gives tables a place on disk, for a script to read."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from figloop.tables.table import Table


@contextmanager
def staged(tables: Sequence["Table"]) -> Iterator[dict[str, Path]]:
    """Each table's file by its name. A download or a DataFrame gets a temporary one."""
    with tempfile.TemporaryDirectory(prefix="figloop-") as folder:
        files = {table.name: table.path or Path(folder, table.name) for table in tables}
        for table in tables:
            if table.path is None:
                files[table.name].write_bytes(table.content)
        yield files
