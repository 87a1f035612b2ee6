"""A table while it is being worked out: the frame so far, and the lines that lead to it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from figloop.configs.settings import Settings
from figloop.configs.table_options import OF_CELLS, Reading, for_file, for_whole_file, last_said
from figloop.doubts import Doubt
from figloop.tables.doubts import LIMITS, NOT_NUMBERS, column_doubt
from figloop.tables.reading.origin import Origin
from figloop.tables.table import FRAME
from figloop.text import count_of, listing, literal, quoted

CELLS = "\1"
"""Stands for a column in the code that converts it. No literal can hold it unescaped."""
_FEW_COLUMNS, _MOST_LISTED = 3, 12


@dataclass
class LoadSteps:
    frame: pd.DataFrame
    lines: list[str]
    settings: Settings
    header_rows: int = 1
    header: Sequence[Sequence[str]] = ()
    """Its cells as they stand in the file."""
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    encoding: str = "utf-8"
    separator: str | None = None
    remarks: str = ""
    """The file's text above and below the table."""
    titles: tuple[tuple[str, ...], ...] = ()
    row_counts: Counter[str] = field(default_factory=Counter)
    """How many of the file's lines are `header`, `data` and `skipped`."""
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, Doubt] = field(default_factory=dict)
    accepted: set[str] = field(default_factory=set)
    """The columns whose `as-is` accepted a flaw, and so does not stop the rest of the reading."""
    not_numbers: dict[str, Doubt] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    first_row_fields: dict[str, str] = field(default_factory=dict)
    shapes: dict[str, str] = field(default_factory=dict)
    origin: Origin = field(default_factory=Origin)

    def do(self, *lines: str, **variables: Any) -> dict[str, Any]:
        """Runs the very lines that the script gets, so the two cannot differ. Users' text is in them as literals."""
        scope = {"pd": pd, "df": self.frame, **variables}
        exec("\n".join(lines).replace(FRAME, "df"), scope)
        self.frame = scope["df"]
        self.lines += lines
        return scope

    def evaluated(self, code: str) -> Any:
        return eval(code.replace(FRAME, "df"), {"pd": pd, "df": self.frame})

    def convert(self, columns: Sequence[str], code: str) -> None:
        """`code` works on `CELLS`. Many columns share one line."""
        if len(columns) <= _FEW_COLUMNS:
            self.do(*(f"{cell(name)} = {code.replace(CELLS, cell(name))}" for name in columns))
            return
        chosen = self.chosen(columns)
        converted = f"{{name: {code.replace(CELLS, 'cells')} for name, cells in {FRAME}[{chosen}].items()}}"
        self.do(f"{FRAME} = pd.DataFrame(dict({FRAME}.items()) | {converted})")

    def mask(self, columns: Sequence[str], values: Sequence[object]) -> None:
        """Makes these values missing."""
        self.convert(columns, f"{CELLS}.mask({CELLS}.isin({literal(list(values))}))")

    def chosen(self, columns: Sequence[str]) -> str:
        """Code for their names."""
        names = list(self.frame.columns)
        start = names.index(columns[0])
        is_a_run = len(columns) > _MOST_LISTED and names[start : start + len(columns)] == list(columns)
        return f"{FRAME}.columns[{start}:{start + len(columns)}]" if is_a_run else literal(list(columns))

    def skip(self, line: str, what: str, example: str = "") -> None:
        """Runs a line that drops rows, and accounts for them."""
        before = len(self.frame)
        self.do(line)
        count = before - len(self.frame)
        if self.row_counts:
            self.row_counts.update(data=-count, skipped=count)
        self.notes.append(f"skipped {count_of(count, what)}{f' ({example})' if example else ''}")

    def skip_where(self, test: str, what: str, example: str = "") -> None:
        """`test` is code that is true of the rows to drop."""
        self.skip(f"{FRAME} = {FRAME}[~{test}].copy()", what, example)

    def said(self, column: str, *readings: Reading) -> str | None:
        """Which of these the user chose for the column."""
        wanted = {*readings} - {"as-is"} if column in self.accepted else readings
        return last_said(self.settings.read_as, column, wanted)

    def has_a_reading(self, column: str) -> bool:
        """The user has said how its cells are to be read."""
        return bool(self.settings.missing or last_said(self.settings.read_as, column, OF_CELLS))

    def columns_said(self, reading: Reading, *, rather_than: Reading) -> list[str]:
        columns = map(str, self.frame.columns) if self.settings.read_as else ()
        return [column for column in columns if self.said(column, reading, rather_than) == reading]

    def ask(self, column: str, code: str, question: str, readings: Sequence[str], advice: str = "") -> str:
        """Gives the reading to follow: the one that the user chose, or else the first, which leaves a Doubt.

        A column has one Doubt at a time, and the next comes up once that is answered. Limits wait for the others.
        """
        if said := last_said(self.settings.read_as, column, readings):
            return said
        if column not in self.doubts or self.doubts[column].code == LIMITS:
            self.doubts[column] = column_doubt(code, column, question, readings, advice)
        return readings[0]

    def report_flaw(self, column: str, code: str, question: str) -> None:
        """No reading mends it, so the question says what would. The user can only accept it."""
        self.ask(column, code, question, ["as-is"])
        if self.said(column, "as-is"):
            self.accepted.add(column)

    def keep_as_text(self, column: str, question: str, *readings: Reading, advice: str = "") -> None:
        """Says why a column that looks like numbers is text."""
        if not self.said(column, "text"):
            doubt = column_doubt(NOT_NUMBERS, column, question, ("text", *readings), advice)
            self.not_numbers.setdefault(column, doubt)

    def name_the_file(self, title: str) -> None:
        for doubts in (self.doubts, self.not_numbers):
            doubts.update({column: doubt.model_copy(update={"file": title}) for column, doubt in doubts.items()})


def settings_for(settings: Settings, title: str, more: Sequence[str] = ()) -> Settings:
    """What was stated for this file or sheet alone is now stated for its columns."""
    own = {
        "read_as": (*for_file(settings.read_as, title), *more),
        "missing": for_whole_file(for_file(settings.missing, title), title),
        "header_row": for_whole_file(settings.header_row, title),
        "encoding": for_whole_file(settings.encoding, title),
    }
    return settings.model_copy(update=own)


def cell(column: str) -> str:
    return f"{FRAME}[{literal(column)}]"


def named(texts: Iterable[str], limit: int = 3) -> str:
    return listing(map(quoted, texts), limit)
