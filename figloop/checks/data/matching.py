"""Recognises a drawn series as a column of a table, or a simple aggregate of one."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from figloop.checks.data.origin import Origin
from figloop.render.scene import Floats
from figloop.render.series import Series
from figloop.tables.table import Table

_AGGREGATES = ("mean", "sum", "median", "max", "min")
_PERIODS = {"year": "Y", "quarter": "Q", "month": "M", "week": "W", "day": "D", "hour": "h"}
_MOST_COLUMNS = 40
_TOLERANCE = 1e-9


class Matcher:
    def __init__(self, table: Table, script: str) -> None:
        """The columns that the script names are tried; if it names none, the first few dozen."""
        self._table = table
        named = [name for name in table.kinds if name in script]
        numbers = [name for name, kind in table.kinds.items() if kind == "number"]
        self._numbers = ([name for name in numbers if name in named] or numbers)[:_MOST_COLUMNS]
        self._keys = (named or list(table.kinds))[:_MOST_COLUMNS]
        self._subsets: dict[tuple[str, ...], _Rows] = {}

    def origin_of(self, series: Series) -> Origin | None:
        values = series.y[np.isfinite(series.y)]
        values = values[values != 0] if series.mark.kind == "bars" and values.any() else values
        if len(values) < 2 or series.mark.kind == "field":
            return None
        for rows in self._row_sets(series):
            found = rows.as_is(series, values) or rows.histogram(series) or rows.aggregate(series, values)
            if found:
                return found
        return None

    def _row_sets(self, series: Series) -> Iterator["_Rows"]:
        """All rows; then those of the group that the series or its panel is named after."""
        groups = {column: name for name in (series.panel, series.name) for column in self._columns_holding(name)}
        choices = [{}, *({column: name} for column, name in groups.items()), *([groups] if len(groups) > 1 else [])]
        for choice in choices:
            key = tuple(f"{column} is {name}" for column, name in choice.items())
            if key not in self._subsets:
                frame = self._table.frame
                for column, name in choice.items():
                    frame = frame[frame[column] == self._groups[column][name]]
                self._subsets[key] = _Rows(self._table, frame, self._numbers, self._keys, key)
            yield self._subsets[key]

    @cached_property
    def _groups(self) -> dict[str, dict[str, Any]]:
        few = [name for name in self._keys if self._table.frame[name][:2000].nunique() <= 50]
        return {name: {str(value): value for value in self._table.frame[name].unique()[:200]} for name in few}

    def _columns_holding(self, name: str) -> list[str]:
        return [column for column, values in self._groups.items() if name in values]


class _Rows:
    def __init__(
        self, table: Table, frame: pd.DataFrame, numbers: list[str], keys: list[str], conditions: tuple[str, ...]
    ) -> None:
        self._table, self._frame, self._numbers, self._keys = table, frame, numbers, keys
        self._where = f" where {' and '.join(conditions)}" if conditions else ""
        self._summaries: dict[tuple[str, str], pd.DataFrame] = {}

    def _floats(self, column: str) -> Floats:
        values = self._frame[column]
        if self._table.kinds[column] == "date":
            naive = values.dt.tz_convert(None) if values.dt.tz else values
            return np.asarray((naive - pd.Timestamp(0)) / pd.Timedelta(days=1), dtype=float)
        return values.to_numpy(dtype=float, na_value=np.nan)

    def _column_equal_to(self, values: Floats, *, zeros: bool = True) -> str | None:
        return next((name for name in self._numbers if _same_values(self._floats(name), values, zeros=zeros)), None)

    def as_is(self, series: Series, values: Floats) -> Origin | None:
        column = self._column_equal_to(values, zeros=series.mark.kind != "bars")
        if column:
            along_x = None if series.x_axis.names else self._column_equal_to(series.x[np.isfinite(series.x)])
            return Origin(f"{column} as is{self._where}", self._table, column, along_x)
        column = self._column_at_the_same_x(series) if len(values) > 2 else None
        return Origin(f"{column} as is, for some rows", self._table, column, whole=False) if column else None

    def _column_at_the_same_x(self, series: Series) -> str | None:
        if series.x_axis.names or len(series.y) >= len(self._frame):
            return None
        for key in (name for name in self._keys if self._table.kinds[name] == series.x_axis.kind):
            index = pd.Index(self._floats(key).round(6))
            places = index.get_indexer(pd.Index(series.x.round(6))) if index.is_unique else np.array([-1])
            for name in self._numbers if (places >= 0).all() else ():
                if name != key and np.allclose(self._floats(name)[places], series.y, _TOLERANCE, 0, equal_nan=True):
                    return name
        return None

    def histogram(self, series: Series) -> Origin | None:
        if series.mark.kind != "bars" or series.x_axis.names or len(series.x) < 3:
            return None
        step = series.x[1] - series.x[0]
        for name in self._numbers if step > 0 and np.allclose(np.diff(series.x), step) else ():
            values = self._floats(name)
            edges = np.append(series.x - step / 2, series.x[-1] + step / 2)
            # A value on an edge may have fallen to either side.
            at_most = np.searchsorted(np.sort(values), edges[1:] + step * 1e-6)
            at_least = np.searchsorted(np.sort(values), edges[1:] - step * 1e-6)
            counted = series.y.cumsum()
            if np.isfinite(values).sum() == counted[-1] and np.all((at_least <= counted) & (counted <= at_most)):
                return Origin(f"histogram of {name}{self._where}", self._table, x_column=name, aggregate="count")
        return None

    @cached_property
    def _groupings(self) -> dict[str, tuple[str, Any, int]]:
        """By its description: the column, the key of each row, and the number of groups."""
        keys: dict[str, tuple[str, Any]] = {}
        for name in self._keys:
            column = self._frame[name]
            if self._table.kinds[name] == "date":
                naive = column.dt.tz_localize(None)
                keys |= {f"{unit} of {name}": (name, naive.dt.to_period(code)) for unit, code in _PERIODS.items()}
                keys |= {
                    f"calendar month of {name}": (name, naive.dt.month),
                    f"weekday of {name}": (name, naive.dt.day_of_week),
                }
            if self._table.kinds[name] != "number" or column[:2000].nunique() < 1000:
                keys[name] = (name, column)
        return {words: (name, key, key.nunique()) for words, (name, key) in keys.items()}

    def aggregate(self, series: Series, values: Floats) -> Origin | None:
        possible = [
            (words, *rest) for words, rest in self._groupings.items() if len(values) <= rest[2] < len(self._frame)
        ]
        for words, name, key, groups in sorted(possible, key=lambda each: each[3])[:6]:
            for how in ("count", *_AGGREGATES):
                for column, summary in self._summary(words, name, key, how).items():
                    totals = summary.to_numpy(dtype=float, na_value=np.nan)
                    totals = totals / np.nansum(totals) if series.mark.kind == "wedge" and np.nansum(totals) else totals
                    whole = _same_values(totals, values, zeros=series.mark.kind != "bars")
                    if whole or (how in ("mean", "sum") and groups <= 20 * len(values) and _among(totals, values)):
                        measure = None if how == "count" else str(column)
                        description = f"{how} of {measure or 'rows'} by {words}{self._where}"
                        return Origin(description, self._table, measure, None, how, (name,), whole)
        return None

    def _summary(self, words: str, name: str, key: Any, how: str) -> pd.DataFrame:
        if (words, how) not in self._summaries:
            grouped = self._frame[[each for each in self._numbers if each != name]].groupby(key)
            has_values = how == "count" or self._numbers not in ([], [name])
            summary = (
                grouped.size().to_frame() if how == "count" else grouped.agg(how) if has_values else pd.DataFrame()
            )
            self._summaries[words, how] = summary
        return self._summaries[words, how]


def _same_values(column: Floats, values: Floats, *, zeros: bool) -> bool:
    """In any order. Bars stand in for a missing group with a zero, so they are compared without."""
    known = column[np.isfinite(column) & (zeros or column != 0)]
    if len(known) != len(values) or not np.isclose(known.sum(), values.sum(), 1e-6, 1e-9):
        return False
    return bool(np.allclose(np.sort(known), np.sort(values), 1e-6, 0))


def _among(totals: Floats, values: Floats) -> bool:
    """As for a top ten. Small whole numbers would match by chance."""
    telling = len(np.unique(values)) > 2 and (np.any(values % 1) or values.max() > 1000)
    return bool(telling and np.isin(values.astype(np.float32), totals.astype(np.float32)).all())
