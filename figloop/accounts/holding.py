"""Holds a drawn series against what a Query gives. Claims, Charts and recognition are all judged here."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from figloop.accounts import binned
from figloop.accounts.account import Account, Basis
from figloop.accounts.comparison import SCALES, Comparison, compare, tolerance
from figloop.accounts.differences import differences, stray_points
from figloop.accounts.drawn import Drawn
from figloop.accounts.keys import REST, Places
from figloop.accounts.recomputed import Recomputed
from figloop.accounts.slices import Axis, axes_of, slices_of
from figloop.accounts.times import MILLISECONDS_A_DAY
from figloop.render.scene import Floats


def readings(drawn: Drawn, result: Recomputed, basis: Basis, *, by_name: bool = True) -> Iterator[Account]:
    """One for each part of the result that the series may stand for. Those that differ have a refutation."""
    plain = Account(drawn, result, basis)
    if not len(result.values) or not result.gives_numbers:
        return
    with np.errstate(all="ignore"):
        # A Chart's histogram may count the groups that one of its steps made.
        counts_groups = basis == "chart" and drawn.cell_y is None
        if binned.is_binned(drawn) and (counts_groups or not result.query.combines_rows):
            yield from _as_counts(plain, result, by_name=by_name)
        if drawn.cell_y is not None:
            return
        if not result.key_places:
            yield from _as_a_list(plain, result)
        for axis in axes_of(drawn, result, result.key_places if basis == "claim" else result.key_places[:1]):
            for part in slices_of(drawn, result, axis, by_name=by_name):
                account = replace(plain, fixed=part.fixed, part=part.rows, along=axis.grouping, is_named=part.is_named)
                has_repeats = np.bincount(axis.grouping.codes[part.rows]).max() > 1
                is_a_cloud = drawn.shape == "points" and drawn.labels is None and axis.grouping.key.kind == "number"
                if has_repeats or (is_a_cloud and not result.query.combines_rows):
                    yield _as_points(account, result, axis, part.rows)
                else:
                    yield _key_by_key(account, result, axis, part.rows)


def _as_counts(plain: Account, result: Recomputed, *, by_name: bool) -> Iterator[Account]:
    drawn, across = plain.drawn, None
    if drawn.cell_y is not None and result.key_places:
        across = Axis(result.keys[result.key_places[0]], (result.key_places[0],), np.empty(0, dtype=np.intp))
    for part in slices_of(drawn, result, across, by_name=by_name):
        values = result.values[part.rows]
        if across is None:
            scale = next((scale for scale in SCALES[:-1] if binned.counts(drawn, values * scale)), None)
        else:
            column = result.answer.columns[across.places[0]]
            x = column.numbers[part.rows] / (MILLISECONDS_A_DAY if column.kind == "date" else 1)
            scale = 1 if binned.counts(drawn, x, values) else None
        account = replace(plain, fixed=part.fixed, part=part.rows, is_named=part.is_named, is_a_histogram=True)
        account = replace(account, shown=part.rows[np.isfinite(values)], along=across.grouping if across else None)
        if scale is not None:
            yield replace(account, verified=True, row_scale=scale)
        else:
            yield replace(account, refutation=f"it does not count the {np.isfinite(values).sum():,} values given")


def _as_a_list(plain: Account, result: Recomputed) -> Iterator[Account]:
    """A Query with no key gives one level, or values in a row."""
    drawn, rows = plain.drawn, np.flatnonzero(np.isfinite(result.values))
    if len(rows) == 1 or len(rows) == len(drawn.values):
        shown = np.resize(rows, len(drawn.values))
        in_any_order = np.empty_like(shown)
        in_any_order[np.argsort(drawn.values)] = shown[np.argsort(result.values[shown])]
        for scale in SCALES:
            if (np.abs(result.values[in_any_order] * scale - drawn.values) <= tolerance(drawn.values)).all():
                has_no_other_axis = len(rows) == 1 or np.ptp(drawn.x) <= 1 or (np.diff(drawn.x) == 1).all()
                is_verified = bool(has_no_other_axis and len(set(drawn.labels or ())) <= 1)
                yield replace(plain, verified=is_verified, part=rows, shown=in_any_order, row_scale=scale)
                return


def _key_by_key(account: Account, result: Recomputed, axis: Axis, rows: Places) -> Account:
    drawn, key = account.drawn, axis.grouping.key
    row_of_key = np.full(len(key), -1)
    row_of_key[axis.grouping.codes[rows]] = rows
    expected = np.where(row_of_key >= 0, result.values[row_of_key], np.nan)
    total = np.nansum(expected)
    may_be_shares = account.basis == "claim" and result.query.value.statistic in ("count", "sum") and total
    scales = (*_scales(account), *((1 / total, 100 / total) if may_be_shares else ()))
    comparison = _compared(drawn, axis, expected, scales)
    shown = np.where(comparison.true >= 0, row_of_key[comparison.true.clip(0)], -1)
    is_rest = comparison.labelled == REST
    account = replace(account, shown=shown, expected=expected, comparison=comparison, has_a_rest=bool(is_rest.any()))
    if comparison.outcome in ("misplaced", "differs"):
        return replace(account, refutation=differences(account, f"the {account.basis}"))
    totals = _totals_of_the_rest(result, np.setdiff1d(rows, shown)) * comparison.scale if is_rest.any() else np.empty(0)
    slack = tolerance(drawn.values)
    adds_up = all((np.abs(totals - drawn.values[place]) <= slack[place]).any() for place in np.flatnonzero(is_rest))
    return replace(account, verified=comparison.outcome == "agrees" and adds_up)


def _scales(account: Account) -> tuple[float, ...]:
    return (1.0,) if account.basis == "chart" else SCALES


def _compared(drawn: Drawn, axis: Axis, expected: Floats, scales: tuple[float, ...]) -> Comparison:
    """A step curve may start from an origin of its own, and carry its last value on."""
    labelled = axis.labelled
    is_added = np.zeros(len(labelled), dtype=bool)
    if drawn.is_stepped and len(labelled) > 2:
        has_no_value = (labelled < 0) | np.isnan(expected[labelled.clip(0)])
        is_added[0] = has_no_value[0] or drawn.x[0] == drawn.x[1]
        is_added[-1] = has_no_value[-1] and drawn.values[-1] == drawn.values[-2]
    if not is_added.any():
        return compare(drawn, axis.grouping.key, labelled, expected, scales)
    own = replace(drawn, x=drawn.x[~is_added], values=drawn.values[~is_added])
    inner = compare(own, axis.grouping.key, labelled[~is_added], expected, scales)
    true, wrong = np.full(len(labelled), -1), np.zeros(len(labelled), dtype=bool)
    true[~is_added], wrong[~is_added] = inner.true, inner.wrong
    return replace(inner, labelled=labelled, true=true, wrong=wrong)


def _totals_of_the_rest(result: Recomputed, rest: Places) -> Floats:
    """An "Other" is the other keys' values together, or the same statistic of their rows."""
    values, sizes = result.values[rest], result.detail("n")
    is_known = np.isfinite(values)
    if not is_known.any():
        return np.zeros(1)
    values, statistic = values[is_known], result.query.value.statistic
    if statistic == "mean" and sizes is not None:
        return np.array([values.mean(), np.average(values, weights=sizes[rest][is_known])])
    if statistic in ("max", "min"):
        return np.array([values.max() if statistic == "max" else values.min()])
    return np.array([values.sum()])


def _as_points(account: Account, result: Recomputed, axis: Axis, rows: Places) -> Account:
    """Several values to a key, as in a scatter. Each point is held against the nearest at its key."""
    drawn, codes = account.drawn, axis.grouping.codes
    rows = rows[np.isfinite(result.values[rows])]
    slack, tried = tolerance(drawn.values), []
    for scale in _scales(account):
        nearest = _nearest_rows(codes, result.values, rows, axis.labelled, drawn.values / scale)
        given = np.where(nearest >= 0, result.values[nearest] * scale, np.nan)
        is_wrong = ~(np.abs(given - drawn.values) <= slack)
        if not is_wrong.any() and len(nearest) <= len(rows) and drawn.shape != "box":
            shown = _with_their_equals(codes, result.values, rows, nearest)
            # A series may be one category's points, in a colour of its own.
            part = rows[np.isin(codes[rows], axis.labelled)] if drawn.labels is not None else rows
            return replace(account, verified=True, part=part, shown=shown, row_scale=scale)
        tried.append((is_wrong, given))
    if axis.fit < 0.5 and _has_the_values_elsewhere(drawn, codes[rows], result.values[rows]):
        return replace(account, shown=rows)
    is_wrong, given = min(tried, key=lambda attempt: attempt[0].sum())
    return replace(
        account, shown=np.where(is_wrong, -1, 0), refutation=stray_points(account, is_wrong, given, len(rows))
    )


def _with_their_equals(codes: np.ndarray, values: Floats, rows: Places, nearest: Places) -> Places:
    """Equal points are all nearest to one row, and each stands for a row of its own."""
    if len(nearest) == len(rows):
        return rows
    pairs = codes + 1j * values
    equals = rows[np.isin(pairs[rows], pairs[nearest])]
    return equals if len(equals) == len(nearest) else nearest


def _has_the_values_elsewhere(drawn: Drawn, codes: np.ndarray, values: Floats) -> bool:
    """Under labels that cannot be told, or at places in the keys' order, as their logarithms are."""
    if len(values) != len(drawn.values):
        return False
    if drawn.labels is not None:
        return bool(np.allclose(np.sort(values), np.sort(drawn.values)))
    return bool(np.allclose(values[np.lexsort((values, codes))], drawn.values[np.lexsort((drawn.values, drawn.x))]))


def _nearest_rows(codes: np.ndarray, values: Floats, rows: Places, labelled: Places, wanted: Floats) -> Places:
    if len(rows) == len(wanted) and (codes[rows] == labelled).all() and np.allclose(values[rows], wanted):
        return rows  # In the table's own order, as most are.
    rows = rows[np.isin(codes[rows], labelled)]
    given = pd.DataFrame({"key": codes[rows].astype(np.intp), "value": values[rows], "row": rows}).sort_values("value")
    points = pd.DataFrame({"key": labelled.astype(np.intp), "value": wanted}).sort_values("value")
    found = pd.merge_asof(points, given, on="value", by="key", direction="nearest").set_axis(points.index)
    return found["row"].sort_index().fillna(-1).to_numpy(np.intp)
