"""The values that a claim or a Chart says are drawn, held against what is drawn."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from figloop.accounts.account import Account
from figloop.accounts.comparison import SCALES, Comparison, compare, tolerance
from figloop.accounts.differences import differences
from figloop.accounts.drawn import Drawn
from figloop.accounts.keys import REST, UNKNOWN, Key, Places
from figloop.accounts.table_view import Grouping, Rows, TableView
from figloop.render.scene import Floats
from figloop.text import one_line

_MOST_SLICES = 200


@dataclass(frozen=True, eq=False)
class Reference:
    basis: Literal["chart", "claim"]
    description: str
    keys: Sequence[Grouping]
    values: Floats
    view: TableView | None
    scope: Rows | None
    statistic: str | None = None
    measure: str | None = None
    form: str = ""
    shape: str | None = None
    letter: str = ""
    """A Chart knows the mark and the lettered panel in which its values are."""
    sizes: Floats | None = None
    """The number of rows behind each value."""

    @classmethod
    def of(
        cls,
        basis: Literal["chart", "claim"],
        description: str,
        names: Sequence[str],
        keys: Sequence["pd.Series[Any]"],
        values: Floats,
        view: TableView | None,
        scope: Rows | None,
    ) -> Self:
        groupings = [_grouping(name, cells, view) for name, cells in zip(names, keys, strict=True)]
        return cls(basis, description, groupings, values, view, scope)

    def readings(self, drawn: Drawn) -> Iterator[Account]:
        """The series held against each part of the values that it may stand for."""
        if self.shape not in (None, drawn.shape):
            return
        with np.errstate(all="ignore"):
            if not self.keys and len(self.values) == 1 == len({*drawn.values[:3]}):
                is_same = np.abs(self.values[0] * np.array(SCALES) - drawn.values[0]) <= tolerance(drawn.values)[0]
                yield from [self._account(drawn, verified=True)] if is_same.any() else []
            for along in (each for each in self.keys[: 1 if self.shape else None] if len(each.key)):
                others = [each for each in self.keys if each is not along]
                labelled = along.key.places(drawn)
                for chosen, is_named in _slices(drawn, others):
                    kept = np.logical_and.reduce(
                        [along.codes >= 0, *(e.codes == p for e, p in zip(others, chosen, strict=True))]
                    )
                    if not kept.any():
                        continue
                    part = self._narrowed(others, chosen)
                    if len(np.unique(along.codes[kept])) < kept.sum():
                        rows = pd.DataFrame({"key": along.codes[kept].astype(np.intp), "value": self.values[kept]})
                        yield from part._as_points(drawn, along.key, labelled, rows, is_named=is_named)
                        continue
                    expected = np.full(len(along.key), np.nan)
                    expected[along.codes[kept]] = self.values[kept]
                    shares = (
                        (1 / np.nansum(expected), 100 / np.nansum(expected))
                        if self.statistic in ("count", "sum")
                        else ()
                    )
                    comparison = compare(drawn, along.key, labelled, expected, (*SCALES, *shares))
                    account = part._keyed(drawn, along.key, expected, comparison, is_named=is_named)
                    if self.sizes is not None:
                        sizes = np.bincount(along.codes[kept], self.sizes[kept], len(along.key))
                        account = replace(account, sizes=sizes.astype(float))
                    yield account

    def _narrowed(self, others: Sequence[Grouping], chosen: Sequence[int]) -> Self:
        scope, words = self.scope, self.description
        for grouping, place in zip(others, chosen, strict=True):
            words += f", for {grouping.key.text(place)}" if len(grouping.key) > 1 else ""
            rows = self._rows_with(grouping.key, [place])
            scope = None if scope is None or rows is None else scope & rows
        return replace(self, scope=scope, description=words)

    def _rows_with(self, key: Key, places: Sequence[int]) -> Rows | None:
        """None if the key is worked out from the table in some way that is not known here."""
        for own in self.view.groupings_of(key.column) if self.view and key.column else ():
            found = own.key.places_named([key.text(place) for place in places], loosely=False)
            is_same_kind = (own.key.kind, own.key.period) == (key.kind, key.period) or key.kind != "time"
            if is_same_kind and (found >= 0).all() and (key.name == key.column) == (own.key.name == key.column):
                return own.rows_with(found)
        return None

    def _as_points(
        self, drawn: Drawn, key: Key, labelled: Places, rows: pd.DataFrame, *, is_named: bool
    ) -> Iterator[Account]:
        """Several values to a key, as in a scatter. Each point is held against the nearest at its key."""
        if drawn.shape not in ("points", "line") or (labelled >= 0).mean() < 0.9 or not len(rows := rows.dropna()):
            return
        points = pd.DataFrame({"key": labelled, "value": drawn.values}).sort_values("value")
        tried = []
        for scale in SCALES:
            scaled = rows.assign(nearest=rows["value"], value=rows["value"] * scale).sort_values("value")
            found = pd.merge_asof(points, scaled, on="value", by="key", direction="nearest").set_axis(points.index)
            nearest = found["nearest"].sort_index().to_numpy()
            tried.append((~(np.abs(nearest * scale - drawn.values) <= tolerance(drawn.values)), scale, nearest))
        wrong, scale, nearest = min(tried, key=lambda each: each[0].sum())
        is_whole = len(rows) == len(drawn.values)
        if not wrong.any():
            account = replace(self._account(drawn, verified=is_named), row_scale=scale)
            yield account if is_whole else replace(account, rows=None)
        elif is_whole and drawn.labels is None:
            expected = np.full(len(key), np.nan)
            expected[labelled[wrong & (labelled >= 0)][::-1]] = nearest[wrong & (labelled >= 0)][::-1]
            comparison = Comparison("differs", scale, labelled, np.full(len(labelled), UNKNOWN), wrong, 1)
            yield self._keyed(drawn, key, expected, comparison, is_named=is_named)

    def _account(self, drawn: Drawn, *, verified: bool) -> Account:
        rows = self.scope
        if rows is not None and self.view and self.measure:
            rows = rows & np.isfinite(self.view.numbers(self.measure))
        statistics = frozenset(filter(None, [self.statistic]))
        return Account(
            drawn,
            one_line(self.description, 400),
            self.basis,
            verified,
            self.view,
            self.measure,
            statistics,
            self.form,
            scope=self.scope,
            rows=rows,
        )

    def _keyed(self, drawn: Drawn, key: Key, expected: Floats, comparison: Comparison, *, is_named: bool) -> Account:
        is_rest = comparison.labelled == REST
        rest = np.nansum(np.delete(expected, comparison.true[comparison.true >= 0])) * comparison.scale
        adds_up = bool((np.abs(drawn.values - rest) <= tolerance(drawn.values))[is_rest].all())
        account = self._account(drawn, verified=comparison.outcome == "agrees" and is_named and adds_up)
        account = replace(account, key=key, expected=expected, comparison=comparison, has_a_rest=bool(is_rest.any()))
        if comparison.outcome in ("misplaced", "differs"):
            return replace(account, refutation=differences(account, f"the {self.basis}"))
        if comparison.scale not in SCALES and drawn.shape != "wedge":
            account = replace(account, form="share")
        is_cut = re.search(r"(?i)\b(limit|having|qualify)\b", self.description) and self.basis == "claim"
        is_a_part = (comparison.true >= 0).sum() < np.isfinite(expected).sum() and not is_rest.any()
        if account.rows is not None and (is_cut or is_a_part):
            shown = (
                self._rows_with(key, comparison.true[comparison.true >= 0].tolist())
                if len(drawn.values) < 500
                else None
            )
            account = replace(account, rows=None if shown is None else account.rows & shown)
        return account


def _grouping(name: str, cells: "pd.Series[Any]", view: TableView | None) -> Grouping:
    columns = (
        [each for each in view.table.kinds if re.search(rf"(?i)(?<!\w){re.escape(each)}(?!\w)", name)] if view else []
    )
    column = max(
        columns, key=lambda each: (each.lower() == name.lower(), name.lower().rfind(each.lower())), default=None
    )
    name = column if column and column.lower() == name.lower() else name
    if (re.search(r"(?i)\b(isodow|dow|dayofweek|weekday)\b.*[(,]", name)) and cells.dtype == float:
        key, codes = Key.of(name, column, (cells - 1) % 7)  # DuckDB gives Monday 1, and Sunday 0 or 7.
        return Grouping(replace(key, kind="weekday"), codes)
    return Grouping(*Key.of(name, column, cells))


def _slices(drawn: Drawn, others: Sequence[Grouping]) -> Iterator[tuple[tuple[int, ...], bool]]:
    """Each choice of the other keys that the series' name and its panel's title allow, and whether they settle it."""
    panel = drawn.series[0].panel
    is_untitled = panel.isdecimal() and len(panel) < 3
    names = [name for name in (drawn.name, *([] if is_untitled else panel.split(" | "))) if name]
    options: list[Sequence[int]] = []
    for each in others:
        places = [int(each.key.places_named([name])[0]) for name in names]
        first = next((n for n, place in enumerate(places) if place >= 0), None)
        options.append(range(len(each.key)) if first is None else [places[first]])
        names = [name for n, name in enumerate(names) if n != first]
    is_named = all(len(each) == 1 for each in options)
    if np.prod([len(each) for each in options]) <= _MOST_SLICES:
        yield from ((chosen, is_named) for chosen in product(*options))
