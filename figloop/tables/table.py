"""A table of the user's, with the pandas lines that load it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import pandas as pd

ColumnKind = Literal["number", "date", "text"]
Format = Literal["delimited", "excel", "json", "parquet"]

FRAME = "\0"
"""Stands for the variable in a table's load lines. No literal can hold it unescaped."""


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    """The bare file name under which scripts find it."""
    frame: pd.DataFrame
    content: bytes
    """The file, unchanged."""
    template: tuple[str, ...]
    path: Path | None = None
    format: Format = "delimited"
    sheet: str | None = None
    header_rows: int = 1
    """How many rows lie above the data."""
    notes: tuple[str, ...] = ()
    """What was skipped or converted."""
    doubts: Mapping[str, str] = field(default_factory=dict)
    """For each column that can be read in two ways, the message that says how to settle it."""
    units: Mapping[str, str] = field(default_factory=dict)
    """The currency or percent sign that a column's cells carried."""

    @property
    def title(self) -> str:
        return f"{self.name}#{self.sheet}" if self.sheet else self.name

    def load_lines(self, variable: str = "df") -> list[str]:
        """Plain pandas that gives `frame` from the file."""
        return [line.replace(FRAME, variable) for line in self.template]

    def start_of_file(self, size: int) -> str:
        """Titles and cells as the user wrote them, with their units and currency signs."""
        text = self.content[:size].decode(errors="ignore") if self.format in ("delimited", "json") else ""
        return " ".join([text, *self.units.values()])

    @cached_property
    def kinds(self) -> dict[str, ColumnKind]:
        return {str(name): kind_of(column) for name, column in self.frame.items()}

    @cached_property
    def _distinct(self) -> dict[str, int]:
        return {}

    def distinct(self, column: str) -> int:
        if column not in self._distinct:
            self._distinct[column] = self.frame[column].nunique()
        return self._distinct[column]


def kind_of(column: "pd.Series[float]") -> ColumnKind:
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    is_number = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    return "number" if is_number else "text"
