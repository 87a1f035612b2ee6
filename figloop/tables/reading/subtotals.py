"""Drops the rows of a report that add up other rows."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from figloop.tables.column_names import holds_labels, is_a_firm, is_time
from figloop.tables.reading.load_steps import LoadSteps, cell, named
from figloop.tables.reading.total_words import AVERAGE, PARTIAL, SUMMARY
from figloop.tables.rounding import Floats, is_the_sum, last_digit
from figloop.tables.table import FRAME, text_columns
from figloop.text import literal

_MOST_LABELS, _MOST_ROWS, _MOST_MEASURES = 5000, 2000, 8


def label_columns(frame: pd.DataFrame) -> list[str]:
    return text_columns(frame)[:8]


def measure_columns(frame: pd.DataFrame) -> list[str]:
    """Of a wide table, the first and the last."""
    numbers = [str(name) for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]
    numbers = numbers if len(numbers) <= _MOST_MEASURES else numbers[:4] + numbers[-4:]
    return [each for each in numbers if not (is_time(each) or holds_labels(each)) and frame[each].count()]


def drop_subtotals(loading: LoadSteps) -> None:
    frame = loading.frame
    labels = [each for each in label_columns(frame) if not loading.said(each, "as-is")]
    measures = measure_columns(frame)
    if not labels or not measures or len(frame) < 3:
        return
    _drop_average(loading, labels[0], measures[0])
    frame = loading.frame
    worded = {name: _worded(frame[name]) for name in labels}
    is_worded = np.any([frame[name].isin(found) for name, found in worded.items()], axis=0)
    is_blank = np.any([frame[name].isna() for name in labels], axis=0) & ~is_worded
    if not (is_worded.any() or is_blank.any()):
        return
    values = [frame[each].to_numpy(float, na_value=np.nan) for each in measures]
    sums = np.zeros(len(frame), bool)
    if 0 < is_blank.sum() <= min(_MOST_ROWS, len(frame) / 3):
        # With no word to go by, every such row must add up, and one alone must be last and have no label at all.
        found = _sums_among(values, is_worded | is_blank, least=2)
        is_last = bool(frame[labels].iloc[-1].isna().all()) and np.abs(values[0][-1]) >= 10
        if found[is_blank].all() and (is_blank.sum() > 1 or is_last):
            sums = found
    if not sums.any() and 0 < is_worded.sum() <= _MOST_ROWS:
        sums = _sums_among(values, is_worded, least=1)
    dropped = {
        name: [e for e in found if _is_a_report_row(frame, labels, name, e, sums)] for name, found in worded.items()
    }
    for name in worded:  # In a list of films, one of the titles with "All" will add up by chance.
        if (rows := frame[name].isin(worded[name])).any() and sums[rows].mean() < 0.8:
            dropped[name] = list(filter(SUMMARY.fullmatch, dropped[name]))
    tests = [f"{cell(name)}.isin({literal(found)})" for name, found in dropped.items() if found]
    if (sums & is_blank).any():
        tests += [f"{cell(name)}.isna()" for name in labels if frame[name][is_blank].hasnans]
    if tests:
        shown = [each for found in dropped.values() for each in found]
        test = f"({' | '.join(tests)})" if tests[1:] else tests[0]
        loading.skip(f"{FRAME} = {FRAME}[~{test}].copy()", "total", named(shown) if shown else "with no label")


def _drop_average(loading: LoadSteps, column: str, measure: str) -> None:
    labels, values = loading.frame[column], loading.frame[measure].astype(float)
    for label in filter(AVERAGE.fullmatch, labels[-3:].dropna()):
        others = values[(labels != label) & ~labels.isin(_worded(labels))]
        own, unit = values[labels == label], last_digit(np.asarray(values, np.float64))
        if (
            len(own) == 1
            and len(others) > 2
            and abs(own.iloc[0] - others.mean()) <= max(unit, 0.005 * abs(others.mean()))
        ):
            loading.skip(f"{FRAME} = {FRAME}[{cell(column)} != {literal(label)}].copy()", "average", named([label]))


def _worded(cells: "pd.Series[str]") -> list[str]:
    distinct = cells.dropna().unique()
    few = distinct if len(distinct) <= _MOST_LABELS else cells.dropna().iloc[[0, -1]]
    return [each for each in few if len(each) < 80 and (SUMMARY.fullmatch(each) or PARTIAL.fullmatch(each))]


def _sums_among(measures: list[Floats], is_candidate: NDArray[np.bool_], least: int) -> NDArray[np.bool_]:
    """The candidates that add up the other rows from an earlier candidate on, or up to a later one."""
    places, found = np.flatnonzero(is_candidate), np.zeros(len(is_candidate), bool)
    edges = np.array([0, *places, len(is_candidate)])
    for values in measures:
        is_part, unit = ~is_candidate & np.isfinite(values), last_digit(values)
        totals, counts = (np.concatenate([[0], np.cumsum(each)]) for each in (np.where(is_part, values, 0), is_part))
        for place in places:
            parts = np.append((totals[edges] - totals[place]) * np.sign(edges - place), totals[-1])
            sizes = np.append(np.abs(counts[edges] - counts[place]), counts[-1])
            is_enough = sizes >= (least if len(places) > 1 else 2)
            found[place] |= (is_the_sum(values[place], parts, sizes, unit) & is_enough).any()
    return found


def _is_a_report_row(frame: pd.DataFrame, labels: list[str], column: str, label: str, sums: NDArray[np.bool_]) -> bool:
    """A "Total" that recurs as its parts do is a category, which a user may ask for."""
    rows = (frame[column] == label).to_numpy()
    if not sums[rows].all():
        return False
    if is_a_firm(column) and label == "Total" and rows.sum() == 1 and not rows[-1]:
        return False
    return bool(
        rows.sum() == 1
        or "sub" in label.lower()
        or frame[labels][rows].isna().any(axis=None)
        or frame[labels[0]].hasnans
    )
