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

Mask = NDArray[np.bool_]
_MOSTLY, _NEAR_THE_MEAN, _SMALLEST_LONE_TOTAL = 0.8, 0.005, 10
_MOST_LABELS, _MOST_ROWS, _MOST_MEASURES = 5000, 2000, 8


def label_columns(frame: pd.DataFrame) -> list[str]:
    return text_columns(frame)[:8]


def measure_columns(frame: pd.DataFrame) -> list[str]:
    """Of a wide table, the first and the last."""
    numbers = [str(name) for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"]
    numbers = numbers if len(numbers) <= _MOST_MEASURES else numbers[:4] + numbers[-4:]
    return [name for name in numbers if not (is_time(name) or holds_labels(name)) and frame[name].count()]


def drop_subtotals(loading: LoadSteps) -> None:
    frame = loading.frame
    labels = [name for name in label_columns(frame) if not loading.said(name, "as-is")]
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
    sums = _rows_that_add_up(frame, labels, measures, is_worded, is_blank)
    dropped = {name: _labels_to_drop(frame, labels, name, found, sums) for name, found in worded.items()}
    tests = [f"{cell(name)}.isin({literal(found)})" for name, found in dropped.items() if found]
    if (sums & is_blank).any():
        tests += [f"{cell(name)}.isna()" for name in labels if frame[name][is_blank].hasnans]
    if tests:
        shown = [label for found in dropped.values() for label in found]
        test = f"({' | '.join(tests)})" if tests[1:] else tests[0]
        loading.skip_where(test, "total", named(shown) if shown else "with no label")


def _rows_that_add_up(
    frame: pd.DataFrame, labels: list[str], measures: list[str], is_worded: Mask, is_blank: Mask
) -> Mask:
    values = [frame[measure].to_numpy(float, na_value=np.nan) for measure in measures]
    if 0 < is_blank.sum() <= min(_MOST_ROWS, len(frame) / 3):
        # With no word to go by, every such row must add up, and one alone must be last and have no label at all.
        found = _sums_among(values, is_worded | is_blank, least=2)
        is_last = bool(frame[labels].iloc[-1].isna().all()) and np.abs(values[0][-1]) >= _SMALLEST_LONE_TOTAL
        if found[is_blank].all() and (is_blank.sum() > 1 or is_last):
            return found
    if 0 < is_worded.sum() <= _MOST_ROWS:
        return _sums_among(values, is_worded, least=1)
    return np.zeros(len(frame), bool)


def _labels_to_drop(frame: pd.DataFrame, labels: list[str], column: str, worded: list[str], sums: Mask) -> list[str]:
    found = [label for label in worded if _is_a_report_row(frame, labels, column, label, sums)]
    # In a list of films, one of the titles with "All" will add up by chance.
    may_be_chance = found and sums[frame[column].isin(worded)].mean() < _MOSTLY
    return list(filter(SUMMARY.fullmatch, found)) if may_be_chance else found


def _drop_average(loading: LoadSteps, column: str, measure: str) -> None:
    labels, values = loading.frame[column], loading.frame[measure].astype(float)
    for label in filter(AVERAGE.fullmatch, labels[-3:].dropna()):
        own, others = values[labels == label], values[(labels != label) & ~labels.isin(_worded(labels))]
        slack = max(last_digit(np.asarray(values, np.float64)), _NEAR_THE_MEAN * abs(others.mean()))
        if len(own) == 1 and len(others) > 2 and abs(own.iloc[0] - others.mean()) <= slack:
            loading.skip(f"{FRAME} = {FRAME}[{cell(column)} != {literal(label)}].copy()", "average", named([label]))


def _worded(cells: "pd.Series[str]") -> list[str]:
    distinct = cells.dropna().unique()
    few = distinct if len(distinct) <= _MOST_LABELS else cells.dropna().iloc[[0, -1]]
    return [label for label in few if len(label) < 80 and (SUMMARY.fullmatch(label) or PARTIAL.fullmatch(label))]


def _sums_among(measures: list[Floats], is_candidate: Mask, least: int) -> Mask:
    """The candidates that add up the other rows from an earlier candidate on, or up to a later one."""
    places, found = np.flatnonzero(is_candidate), np.zeros(len(is_candidate), bool)
    edges = np.array([0, *places, len(is_candidate)])
    for values in measures:
        is_part, unit = ~is_candidate & np.isfinite(values), last_digit(values)
        totals = np.append(0, np.cumsum(np.where(is_part, values, 0)))  # Of the parts above each row.
        counts = np.append(0, np.cumsum(is_part))
        for place in places:
            parts = np.append((totals[edges] - totals[place]) * np.sign(edges - place), totals[-1])
            sizes = np.append(np.abs(counts[edges] - counts[place]), counts[-1])
            is_enough = sizes >= (least if len(places) > 1 else 2)
            found[place] |= (is_the_sum(values[place], parts, sizes, unit) & is_enough).any()
    return found


def _is_a_report_row(frame: pd.DataFrame, labels: list[str], column: str, label: str, sums: Mask) -> bool:
    """A "Total" that recurs as its parts do is a category, which a user may ask for."""
    rows = (frame[column] == label).to_numpy()
    if not sums[rows].all():
        return False
    if is_a_firm(column) and label == "Total" and rows.sum() == 1 and not rows[-1]:
        return False
    is_in_an_outline = frame[labels][rows].isna().any(axis=None) or frame[labels[0]].hasnans
    return bool(rows.sum() == 1 or "sub" in label.lower() or is_in_an_outline)
