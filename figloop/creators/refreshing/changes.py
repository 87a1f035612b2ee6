"""What is new: in a table, and in the values that a figure draws."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from figloop.tables.private_columns import private_columns
from figloop.tables.table import Table
from figloop.text import count_of, listing, one_line, quoted

_MOST_CATEGORIES = 100
"""A column with more values holds names or identifiers."""
_LISTED = 5
_DIGITS_SHOWN = 5
_SAME_WITHIN = 1e-9

_Key = tuple[str, str, str]
"""Panel, series and x."""


@dataclass(frozen=True)
class TableChange:
    table: str
    source: str
    """Where the new version was read from. Empty for a DataFrame."""
    rows_before: int | None
    """None if the earlier table is no longer there to compare."""
    rows_after: int
    new_columns: tuple[str, ...] = ()
    missing_columns: tuple[str, ...] = ()
    new_categories: dict[str, list[str]] = field(default_factory=dict)
    missing_categories: dict[str, list[str]] = field(default_factory=dict)

    @property
    def columns_in_words(self) -> str:
        gone, new = (listing(map(quoted, names), 12) for names in (self.missing_columns, self.new_columns))
        said = [*([f"no longer has {gone}"] if gone else []), *([f"now has {new}"] if new else [])]
        return f"{self.table} {', and '.join(said)}." if said else ""

    @property
    def _rows_in_words(self) -> str:
        if not self.rows_after:  # Only a file that is no table has none.
            return "changed"
        rows = count_of(self.rows_after, "row")
        if self.rows_before is None:
            return rows
        if self.rows_before == self.rows_after:
            return f"{rows} as before, with changes"
        return f"{rows}, was {self.rows_before:,}"

    @property
    def lines(self) -> list[str]:
        lines = [f"{self.source or self.table}: {self._rows_in_words}.", *filter(None, [self.columns_in_words])]
        for words, categories in (("New in", self.new_categories), ("Gone from", self.missing_categories)):
            for column, values in categories.items():
                lines.append(f"{words} {one_line(column)}: {listing(map(quoted, values), 6)}.")
        return lines


def change_of(old: Table | None, new: Table, source: str) -> TableChange:
    if old is None:
        return TableChange(new.title, source, None, len(new.frame))
    private = {*private_columns(old), *private_columns(new)}
    labels = [
        name
        for name, kind in new.kinds.items()
        if kind == old.kinds.get(name) == "text" and name not in private and old.distinct(name) <= _MOST_CATEGORIES
    ]
    return TableChange(
        new.title,
        source,
        len(old.frame),
        len(new.frame),
        new_columns=tuple(name for name in new.kinds if name not in old.kinds),
        missing_columns=tuple(name for name in old.kinds if name not in new.kinds),
        new_categories=_categories_only_in(new, old, labels),
        missing_categories=_categories_only_in(old, new, labels),
    )


def _categories_only_in(table: Table, other: Table, columns: Sequence[str]) -> dict[str, list[str]]:
    def values(version: Table, column: str) -> set[str]:
        return set(map(str, version.frame[column].dropna().unique()))

    found = {column: sorted(values(table, column) - values(other, column)) for column in columns}
    return {column: only for column, only in found.items() if 0 < len(only) <= _MOST_CATEGORIES}


@dataclass(frozen=True)
class Move:
    panel: str
    series: str
    """Like `panel`, it is empty where the figure has only one."""
    x: str
    before: float
    after: float

    def __str__(self) -> str:
        share = f" ({self.after / self.before - 1:+.1%})" if self.before > 0 and self.after >= 0 else ""
        name = _named(self.panel, self.series, self.x)
        return f"{name}: from {_written(self.before)} to {_written(self.after)}{share}"


@dataclass(frozen=True)
class DrawnValue:
    panel: str
    series: str
    x: str
    value: float

    def __str__(self) -> str:
        return f"{_named(self.panel, self.series, self.x)}: {_written(self.value)}"


def _named(*key: str) -> str:
    return one_line(", ".join(filter(None, key)), 80)


def _written(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 ** (_DIGITS_SHOWN - 1) else f"{value:,.{_DIGITS_SHOWN}g}"


@dataclass(frozen=True)
class ValueChanges:
    moved_most: tuple[Move, ...]
    """By their share of the largest value in their panel."""
    moved: int
    new: int
    gone: int
    first_new: tuple[DrawnValue, ...] = ()
    first_gone: tuple[DrawnValue, ...] = ()

    @property
    def lines(self) -> list[str]:
        counts = {"moved": self.moved, "new": self.new, "no longer drawn": self.gone}
        said = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
        values = [*map(str, self.moved_most), *(f"{value} (new)" for value in self.first_new)]
        values += [f"{value} (no longer drawn)" for value in self.first_gone]
        return [f"Drawn values: {said or 'the same as before'}.", *(f"  {value}" for value in values)]


def value_changes(old_csv: str, new_csv: str) -> ValueChanges:
    """Between two of a run's values.csv. Where one x has several values, as in a scatter, none can be said to move."""
    old, new = _alike(_points(old_csv), _points(new_csv))
    before, after = _by_key(old), _by_key(new)
    shared = [key for key in after if key in before]
    moves = [Move(*key, before[key], after[key]) for key in shared]
    moves = [move for move in moves if not math.isclose(move.before, move.after, rel_tol=_SAME_WITHIN)]
    largest: dict[str, float] = {}
    for (panel, _, _), value in (*old, *new):
        largest[panel] = max(largest.get(panel, 0), abs(value))
    moves.sort(key=lambda move: -abs(move.after - move.before) / largest[move.panel])
    paired = set(shared)
    was, now = (Counter(point for point in points if point[0] not in paired) for points in (old, new))
    added, gone = now - was, was - now
    return ValueChanges(tuple(moves[:_LISTED]), len(moves), added.total(), gone.total(), _first(added), _first(gone))


def _first(points: Iterable[tuple[_Key, float]]) -> tuple[DrawnValue, ...]:
    return tuple(DrawnValue(*key, value) for key, value in islice(points, _LISTED))


_Points = list[tuple[_Key, float]]


def _points(values_csv: str) -> _Points:
    points = []
    for row in csv.reader(io.StringIO(values_csv)):
        with suppress(ValueError):  # The header, and a y that is no number.
            panel, series, x, y = row
            if math.isfinite(value := float(y)):
                points.append(((panel, series, x), value))
    return points


def _alike(old: _Points, new: _Points) -> tuple[_Points, _Points]:
    """A title may name the period that is shown, so a lone panel or series is the same one whatever it is called."""

    def is_lone(part: int) -> bool:
        return all(len({key[part] for key, _ in points}) <= 1 for points in (old, new))

    has_panels, has_series = not is_lone(0), not is_lone(1)

    def renamed(points: _Points) -> _Points:
        return [((panel if has_panels else "", name if has_series else "", x), y) for (panel, name, x), y in points]

    return renamed(old), renamed(new)


def _by_key(points: _Points) -> dict[_Key, float]:
    counts = Counter(key for key, _ in points)
    return {key: value for key, value in points if counts[key] == 1}
