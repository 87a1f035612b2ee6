"""Recognises a series that is drawn row by row, and a histogram."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from figloop.accounts.account import Account
from figloop.accounts.comparison import SCALES
from figloop.accounts.drawn import Drawn
from figloop.accounts.table_view import Rows, Subset, TableView, one_slice, slice_codes
from figloop.render.scene import Floats


def as_rows(view: TableView, drawn: Drawn) -> Account | None:
    """Verified if each point is a row's pair of values."""
    fallback = None
    for measure, values, scale in _columns_holding(view, view.measures, drawn.values) if len(drawn.values) > 1 else ():
        plain = Account(drawn, f"{measure} as is", "recognition", True, view, measure, row_scale=scale)
        for x_column, x, drawn_x in _places(view, drawn, measure):
            if not view.may_spend(view.size):
                break
            usable, pairs, own = (
                np.isfinite(values) & np.isfinite(x),
                _hashed(drawn_x, drawn.values),
                _hashed(x, values),
            )
            is_drawn = usable & pd.Series(own).isin(pairs).to_numpy()
            if not pd.Series(pairs).isin(own[is_drawn]).all():
                continue
            along = x_column if x_column and view.table.kinds[x_column] == "number" and drawn.labels is None else None
            words = f"{plain.description} against {along}" if along and drawn.shape == "points" else plain.description
            if whole := _slice_with(view, usable, is_drawn, len(pairs)):
                rows = whole.rows & usable
                return replace(plain, description=words + whole.where, x_column=along, scope=whole.rows, rows=rows)
            # A few small whole numbers would be found in a table by chance.
            if len(np.unique(drawn.values[:1000])) > 2 and len(pairs) <= is_drawn.sum() and (drawn.values % 1).any():
                exact, words = is_drawn if is_drawn.sum() == len(pairs) else None, f"{words}, for some rows"
                fallback = fallback or replace(
                    plain, description=words, x_column=along, scope=exact, rows=exact, has_unexplained_rows=True
                )
        known = values[np.isfinite(values)]
        if len(known) == len(drawn.values) and np.allclose(np.sort(known), np.sort(drawn.values), 1e-6, 0):
            words = f"{plain.description}, at places that the table does not give"
            fallback = fallback or replace(plain, description=words, verified=False)
    return fallback


def _columns_holding(view: TableView, columns: list[str], values: Floats) -> Iterator[tuple[str, Floats, float]]:
    """Each column that has a few of the values, at the scale at which it has them."""
    samples = values[[int(np.argmax(np.abs(values))), 0, len(values) // 2, -1]]
    for column in columns:
        cells = view.numbers(column)
        low, high = np.nanmin(cells, initial=np.inf), np.nanmax(cells, initial=-np.inf)
        for scale in SCALES[:-1]:
            slack = 1e-6 * np.abs(samples / scale)
            if ((low - slack <= samples / scale) & (samples / scale <= high + slack)).all() and all(
                (np.abs(cells - each / scale) <= room).any() for each, room in zip(samples, slack, strict=True)
            ):
                yield column, cells * scale if scale != 1 else cells, scale


def _places(view: TableView, drawn: Drawn, measure: str) -> Iterator[tuple[str | None, Floats, Floats]]:
    """What may be along x: its column, each row's place, and each drawn value's."""
    if drawn.labels is not None:
        for grouping in view.groupings:
            if ((places := grouping.key.places(drawn)) >= 0).all():
                yield grouping.key.column, np.where(grouping.codes < 0, np.nan, grouping.codes), places.astype(float)
    if drawn.is_dated:
        for column in (name for name in view.columns if view.table.kinds[name] == "date"):
            yield column, (view.numbers(column) * 86400).round(), (drawn.x * 86400).round()
    elif drawn.x_axis.kind != "category":
        others = [name for name in view.columns if view.table.kinds[name] == "number" and name != measure]
        yield from ((column, cells, drawn.x) for column, cells, _ in _columns_holding(view, others, drawn.x))
        if drawn.labels is None and not (drawn.x % 1).any():
            yield None, np.arange(view.size, dtype=float), drawn.x


def _hashed(x: Floats, y: Floats) -> NDArray[np.uint64]:
    """Equal for pairs that are equal but for the last bits. Whole numbers, such as seconds, keep every digit."""
    parts = [np.where(each % 1 == 0, each, each.astype(np.float32)) + 0.0 for each in (x, y)]
    return pd.util.hash_array(parts[0]) * np.uint64(31) + pd.util.hash_array(parts[1])


def _slice_with(view: TableView, usable: Rows, is_drawn: Rows, count: int) -> Subset | None:
    """The simplest slice of the table whose usable rows are all drawn, and are all that is drawn."""
    for subset, cuts in view.slicings():
        if not view.may_spend(view.size):
            break
        codes, size = slice_codes(subset, cuts)
        sizes, drawn = (np.bincount(codes[rows], minlength=size + 1)[:size] for rows in (usable, is_drawn))
        if len(fitting := np.flatnonzero((sizes == count) & (drawn == count))):
            return one_slice(subset, cuts, int(fitting[0]))
    return None


def as_histogram(view: TableView, drawn: Drawn) -> Account | None:
    if drawn.shape != "bars" or drawn.x_axis.names or len(drawn.x) < 3 or (drawn.values % 1).any():
        return None
    step = drawn.x[1] - drawn.x[0]
    if not (step > 0 and np.allclose(np.diff(drawn.x), step)):
        return None
    counted = drawn.values.cumsum()
    for column, scale in product(view.measures, SCALES[:-1]):
        values = view.numbers(column) * scale if scale != 1 else view.numbers(column)
        low, high = np.nanmin(values, initial=np.inf), np.nanmax(values, initial=-np.inf)
        if high < drawn.x[-1] / 30 or high < drawn.x[0] - step or low > drawn.x[-1] + step:
            continue
        for subset, cuts in view.slicings():
            if len(cuts) > 1 or not view.may_spend(view.size):
                break
            codes, size = slice_codes(subset, cuts)
            for place in np.flatnonzero(
                np.bincount(codes[np.isfinite(values)], minlength=size + 1)[:size] == counted[-1]
            ):
                scope = one_slice(subset, cuts, int(place))
                rows = scope.rows & np.isfinite(values)
                ordered = np.sort(values[rows])
                # A value on an edge may have fallen to either side.
                at_least, at_most = (np.searchsorted(ordered, drawn.x + step * (0.5 + side)) for side in (-1e-6, 1e-6))
                if np.all((at_least <= counted) & (counted <= at_most)):
                    return Account(
                        drawn,
                        f"histogram of {column}{scope.where}",
                        "recognition",
                        True,
                        view,
                        None,
                        frozenset({"count"}),
                        x_column=column,
                        scope=scope.rows,
                        rows=rows,
                        is_a_histogram=True,
                    )
    return None
