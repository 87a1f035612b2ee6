"""A table as one script may have used it: its measures, the ways to group it, and the rows that it may have kept."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from figloop.accounts.keys import Key
from figloop.accounts.script_filters import ATTRIBUTES, TESTS, ScriptFilter, filters_in
from figloop.accounts.times import days_of, period_starts, times_of
from figloop.queries import dates
from figloop.render.scene import Floats
from figloop.tables.table import Table

Rows = NDArray[np.bool_]
PERIODS = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D", "hour": "h"}
_MOST_COLUMNS, _MOST_GROUPS, _MOST_KEYS = 40, 60, 5000
_MOST_NUMBERED_GROUPS = 12
_SAMPLE = 20_000
_MOST_DATES = 1_000_000
"""With more, they are grouped in only one way."""
_CYCLES: dict[str, Literal["month", "weekday", "number"]] = {
    dates.CALENDAR_MONTH: "month",
    dates.WEEKDAY: "weekday",
    dates.QUARTER_OF_THE_YEAR: "number",
    dates.HOUR_OF_THE_DAY: "number",
}
_WORK = 40_000_000  # Cells that recognition may read for one figure: a third of a second, or so.
_CALL_COST = 30_000


@dataclass(frozen=True, eq=False)
class Grouping:
    key: Key
    codes: NDArray[np.integer]
    """Each row's place in the key, or -1."""

    def values_in(self, rows: Rows) -> NDArray[np.intp]:
        return np.flatnonzero(np.bincount(self.codes[rows & (self.codes >= 0)], minlength=len(self.key)))


@dataclass(frozen=True, eq=False)
class Subset:
    rows: Rows
    filters: tuple[ScriptFilter, ...] = ()


class TableView:
    def __init__(self, table: Table, script: str) -> None:
        """The columns that the script names are tried; if it names none, the first few dozen."""
        self.table, self.script = table, script
        self.size = len(table.frame)
        named = [name for name in table.kinds if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", script)]
        self.measures = _likely_measures(table, named)[:_MOST_COLUMNS]
        self.columns = [*named, *_likely_besides(table, named)][:_MOST_COLUMNS]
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

    def statistic(self, column: str | None, name: str, grouping: Grouping, rows: Rows) -> Floats:
        """Of these rows, for each value of the key. With no column, the rows are counted."""
        size = len(grouping.key)
        codes = np.where(rows & (grouping.codes >= 0), grouping.codes, size)
        if column is not None and name == "nunique":  # Its cells may be text.
            return np.asarray(self.table.frame[column].groupby(codes).nunique().reindex(range(size)), dtype=float)
        return statistic_of(self.numbers(column) if column else np.zeros(self.size), codes, size, name)

    def groupings_of(self, column: str) -> list[Grouping]:
        if column not in self._groupings:
            self._groupings[column] = list(self._ways_to_group(column))
        return self._groupings[column]

    def _ways_to_group(self, column: str) -> Iterator[Grouping]:
        cells, holds = self.table.frame[column], self.table.kinds[column]
        try:
            distinct = cells[:_SAMPLE].nunique()
        except TypeError:  # Cells that hold lists.
            return
        if not distinct or (holds != "date" and distinct > (_MOST_KEYS if holds == "text" else 1000)):
            return
        own = Grouping(*Key.of(column, column, cells))
        yield own
        for key, places in _parts_of(own.key) if holds == "date" else ():
            codes = np.append(places, -1).astype(np.int16 if len(key) < 2**15 else np.int32)
            yield Grouping(key, codes[own.codes])

    @cached_property
    def correlations(self) -> Floats:
        return self.table.frame[[name for name, kind in self.table.kinds.items() if kind == "number"]].corr().to_numpy()

    @cached_property
    def groupings(self) -> list[Grouping]:
        return [grouping for column in self.columns for grouping in self.groupings_of(column)]

    @cached_property
    def splits(self) -> list[Grouping]:
        """The groupings that may tell one series or panel from another."""
        return [grouping for grouping in self.groupings if self._may_split(grouping)]

    @cached_property
    def splits_of_text(self) -> list[Grouping]:
        """Those by a column of text, for which no date need be taken apart."""
        texts = [column for column in self.columns if self.table.kinds[column] == "text"]
        return [grouping for column in texts for grouping in self.groupings_of(column) if self._may_split(grouping)]

    def _may_split(self, grouping: Grouping) -> bool:
        key = grouping.key
        if not 1 < len(key) <= min(_MOST_GROUPS, self.size - 1):
            return False
        if key.kind == "number":
            return len(key) <= _MOST_NUMBERED_GROUPS or key.is_years
        return key.kind != "time" or key.is_years or key.name == key.column

    @cached_property
    def subsets(self) -> list[Subset]:
        """All rows; then those that the script's filters keep, alone and together."""
        single = []
        for spelled in filters_in(self.script, self.table.kinds):
            with suppress(TypeError, ValueError, AttributeError, OverflowError):
                cells = self.table.frame[spelled.column]
                cells = getattr(cells.dt, ATTRIBUTES[spelled.part]) if spelled.part else cells
                kept = TESTS[spelled.test](cells, spelled.value)
                single.append(Subset(kept.to_numpy(bool, na_value=False), (spelled,)))
        mixes = [*combinations(single, 2), *([single] if len(single) > 2 else [])]
        joined = [
            Subset(np.logical_and.reduce([subset.rows for subset in mix]), tuple(subset.filters[0] for subset in mix))
            for mix in mixes
        ]
        return [
            Subset(np.ones(self.size, dtype=bool)),
            *(subset for subset in (*single, *joined) if 0 < subset.rows.sum() < self.size),
        ]

    def slicings(self, beside: Grouping | None = None) -> Iterator[tuple[Subset, tuple[Grouping, ...]]]:
        """Each subset, cut by up to two splits. The simplest come first."""
        own = beside.key if beside else None
        splits = [
            split
            for split in self.splits
            if own is None or split.key.column != own.column or (split.key.is_years and not own.is_years)
        ]
        for count in range(3):
            for subset in self.subsets:
                yield from ((subset, cuts) for cuts in combinations(splits, count))


def _likely_measures(table: Table, named: list[str]) -> list[str]:
    numbers = [name for name, kind in table.kinds.items() if kind == "number"]
    named_numbers = [name for name in numbers if name in named]
    may_draw_the_rest = not named_numbers or (len(named) == 1 and len(table.frame) < _SAMPLE)
    return list(dict.fromkeys([*named_numbers, *numbers])) if may_draw_the_rest else named_numbers


def _likely_besides(table: Table, named: list[str]) -> list[str]:
    """The columns that a script may use without naming them."""
    if named and len(table.frame) >= _SAMPLE:
        return []
    unnamed = [name for name in table.kinds if name not in named]
    if len(named) < 2:  # It may draw the rest against that one.
        return unnamed
    return [name for name in unnamed[:1] if table.kinds[name] != "number"]  # The first may be the index.


def _parts_of(days: Key) -> Iterator[tuple[Key, NDArray[np.intp]]]:
    """Each longer period and each cycle of these dates, with the place of each date in it."""
    letters = "YQMWDhs"
    longer = [part for part, letter in PERIODS.items() if letters.index(letter) < letters.index(days.period)]
    parts = [*longer, *_CYCLES]
    for part in parts if len(days) <= _MOST_DATES else parts[:1]:
        key = replace(days, name=f"{part} of {days.column}", part=part, period=PERIODS.get(part, "s"))
        if part in PERIODS:
            cells = period_starts(days.values, key.period)
        else:
            cells = np.asarray(getattr(times_of(days.values), ATTRIBUTES[part]), dtype=float)
            key = replace(key, kind=_CYCLES[part])
        values, places = np.unique(cells, return_inverse=True)
        if len(values) > 1 or part == "year":
            yield replace(key, values=values), places


def statistic_of(values: Floats, codes: NDArray[np.integer], size: int, statistic: str) -> Floats:
    """For each code below `size`."""
    known = np.isfinite(values)
    if statistic in ("sum", "mean", "count"):
        codes = codes if known.all() else np.where(known, codes, size)
        counts = np.bincount(codes, minlength=size + 1)[:size].astype(float)
        counts[counts == 0] = np.nan
        sums = np.bincount(codes, values, size + 1)[:size]
        return np.asarray({"sum": sums + 0 * counts, "mean": sums / counts, "count": counts}[statistic])
    grouped = pd.Series(values[known]).groupby(codes[known]).agg(statistic)
    return np.asarray(grouped.reindex(range(size)), dtype=float)


def slice_codes(subset: Subset, groupings: tuple[Grouping, ...]) -> tuple[NDArray[np.intp], int]:
    """Each row's cell in the grid of those groupings, and the number of cells. Other rows get that number."""
    codes, size, kept = np.zeros(len(subset.rows), dtype=np.intp), 1, subset.rows
    for grouping in groupings:
        codes *= len(grouping.key)
        codes += grouping.codes
        size, kept = size * len(grouping.key), kept & (grouping.codes >= 0)
    codes[~kept] = size
    return codes, size
