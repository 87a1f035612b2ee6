"""A table as one script may have used it: its measures, the ways to group it, and the rows that it may have kept."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from figloop.accounts.keys import Key
from figloop.accounts.script_filters import TESTS, filters_in
from figloop.accounts.times import days_of, period_starts, times_of
from figloop.render.scene import Floats
from figloop.tables.table import Table

Rows = NDArray[np.bool_]
PERIODS = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D", "hour": "h"}
_MOST_COLUMNS, _MOST_GROUPS, _MOST_KEYS = 40, 60, 5000
_SAMPLE = 20_000
_WORK = 40_000_000  # Cells that recognition may read for one figure: a third of a second, or so.
_CALL_COST = 30_000


@dataclass(frozen=True, eq=False)
class Grouping:
    key: Key
    codes: NDArray[np.integer]
    """Each row's place in the key, or -1."""

    def rows_with(self, places: NDArray[np.intp]) -> Rows:
        rows: Rows = np.append(np.isin(np.arange(len(self.key)), places), False)[self.codes]
        return rows

    def values_in(self, rows: Rows) -> NDArray[np.intp]:
        return np.flatnonzero(np.bincount(self.codes[rows & (self.codes >= 0)], minlength=len(self.key)))


@dataclass(frozen=True, eq=False)
class Subset:
    rows: Rows
    conditions: tuple[str, ...] = ()

    @property
    def where(self) -> str:
        return f" where {' and '.join(self.conditions)}" if self.conditions else ""


class TableView:
    def __init__(self, table: Table, script: str) -> None:
        """The columns that the script names are tried; if it names none, the first few dozen."""
        self.table, self.script = table, script
        self.size = len(table.frame)
        named = [name for name in table.kinds if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", script)]
        numbers = [name for name, kind in table.kinds.items() if kind == "number"]
        self.measures = ([name for name in numbers if name in named] or numbers)[:_MOST_COLUMNS]
        # The first column may be the index, and a script that names one column may draw the rest.
        unnamed = [name for name in table.kinds if name not in named] if self.size < _SAMPLE or not named else []
        self.columns = [*named, *(unnamed if len(named) < 2 else [n for n in unnamed[:1] if n not in numbers])][
            :_MOST_COLUMNS
        ]
        self._work = _WORK
        self._numbers: dict[str, Floats] = {}
        self._groupings: dict[str, list[Grouping]] = {}

    def may_spend(self, cells: int) -> bool:
        """Recognition gives up, and leaves a series unverified, rather than take long."""
        self._work -= cells + _CALL_COST
        return self._work + cells > 0

    def mentions(self, pattern: str) -> bool:
        """True of anything where there is no script."""
        return not self.script or bool(re.search(pattern, self.script))

    def numbers(self, column: str) -> Floats:
        if column not in self._numbers:
            cells = self.table.frame[column]
            is_date = self.table.kinds[column] == "date"
            self._numbers[column] = (
                days_of(cells.dt.tz_localize(None)) if is_date else cells.to_numpy(float, na_value=np.nan)
            )
        return self._numbers[column]

    def is_an_identifier(self, column: str) -> bool:
        values = self.numbers(column)[:_SAMPLE]
        counts_up = len(values) > 5 and (np.diff(values) > 0).all() and not (values % 1).any()
        return bool(counts_up or re.search(r"(?i)(?:^|[\W_])(id|no|nr|key|code)$|(?-i:[a-z]I[Dd])$", column))

    def groupings_of(self, column: str) -> list[Grouping]:
        if column not in self._groupings:
            self._groupings[column] = list(self._ways_to_group(column))
        return self._groupings[column]

    def _ways_to_group(self, column: str) -> Iterator[Grouping]:
        cells, kind = self.table.frame[column], self.table.kinds[column]
        try:
            distinct = cells[:_SAMPLE].nunique()
        except TypeError:  # Cells that hold lists.
            return
        if not distinct or (kind != "date" and distinct > (_MOST_KEYS if kind == "text" else 1000)):
            return
        own = Grouping(*Key.of(column, column, cells))
        if kind != "date":
            yield own
            return
        times = times_of(own.key.values)
        parts: dict[str, tuple[Any, Any]] = {
            f"{unit} of {column}": (code, lambda code=code: period_starts(own.key.values, code))
            for unit, code in PERIODS.items()
            if "YQMWDhs".index(code) < "YQMWDhs".index(own.key.period)
        }
        parts[f"calendar month of {column}"] = "month", lambda: times.month
        parts[f"weekday of {column}"] = "weekday", lambda: times.day_of_week
        parts[f"quarter of the year of {column}"] = "number", lambda: times.quarter
        parts[f"hour of the day of {column}"] = "number", lambda: times.hour
        yield own
        for name, (unit, values_of) in parts.items() if len(times) <= 50 * _SAMPLE else list(parts.items())[:1]:
            values, places = np.unique(np.asarray(values_of(), dtype=float), return_inverse=True)
            key = (
                Key(name, column, "time", values, unit) if unit in PERIODS.values() else Key(name, column, unit, values)
            )
            if len(values) > 1 or unit == "Y":
                yield Grouping(
                    key, np.append(places, -1).astype(np.int16 if len(values) < 2**15 else np.int32)[own.codes]
                )

    @cached_property
    def correlations(self) -> Floats:
        return self.table.frame[[name for name, kind in self.table.kinds.items() if kind == "number"]].corr().to_numpy()

    @cached_property
    def groupings(self) -> list[Grouping]:
        return [grouping for column in self.columns for grouping in self.groupings_of(column)]

    @cached_property
    def splits(self) -> list[Grouping]:
        """The groupings that may tell one series or panel from another."""
        few = [each for each in self.groupings if 1 < len(each.key) <= min(_MOST_GROUPS, self.size - 1)]
        few = [each for each in few if each.key.kind != "number" or len(each.key) <= 12 or each.key.is_years]
        return [
            each for each in few if each.key.kind != "time" or each.key.is_years or each.key.name == each.key.column
        ]

    @cached_property
    def subsets(self) -> list[Subset]:
        """All rows; then those that the script's filters keep, alone and together."""
        single = []
        for each in filters_in(self.script, self.table.kinds):
            with suppress(TypeError, ValueError, AttributeError, OverflowError):
                cells = self.table.frame[each.column]
                kept = TESTS[each.test](getattr(cells.dt, each.part) if each.part else cells, each.value)
                single.append(Subset(kept.to_numpy(bool, na_value=False), (str(each),)))
        mixes = [*combinations(single, 2), *([single] if len(single) > 2 else [])]
        joined = [
            Subset(np.logical_and.reduce([each.rows for each in mix]), tuple(each.conditions[0] for each in mix))
            for mix in mixes
        ]
        return [
            Subset(np.ones(self.size, dtype=bool)),
            *(each for each in (*single, *joined) if 0 < each.rows.sum() < self.size),
        ]

    def slicings(self, beside: Grouping | None = None) -> Iterator[tuple[Subset, tuple[Grouping, ...]]]:
        """Each subset, cut by up to two splits. The simplest come first."""
        own = beside.key if beside else None
        splits = [
            each
            for each in self.splits
            if own is None or each.key.column != own.column or (each.key.is_years and not own.is_years)
        ]
        for count in range(3):
            for subset in self.subsets:
                yield from ((subset, cuts) for cuts in combinations(splits, count))


def slice_codes(subset: Subset, groupings: tuple[Grouping, ...]) -> tuple[NDArray[np.intp], int]:
    """Each row's cell in the grid of those groupings, and the number of cells. Other rows get that number."""
    codes, size, kept = np.zeros(len(subset.rows), dtype=np.intp), 1, subset.rows
    for each in groupings:
        codes *= len(each.key)
        codes += each.codes
        size, kept = size * len(each.key), kept & (each.codes >= 0)
    codes[~kept] = size
    return codes, size


def one_slice(subset: Subset, cuts: tuple[Grouping, ...], place: int) -> Subset:
    rows, conditions = subset.rows, subset.conditions
    for cut, value in zip(cuts, np.unravel_index(place, [len(each.key) for each in cuts]) if cuts else (), strict=True):
        rows, conditions = rows & (cut.codes == value), (*conditions, f"{cut.key.name} is {cut.key.text(int(value))}")
    return Subset(rows, conditions)
