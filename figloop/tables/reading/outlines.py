"""Labels that are written once for a group of rows, as in a pivot table or a field notebook."""

import math

import numpy as np
import pandas as pd

from figloop.tables.reading.load_steps import CELLS, LoadSteps, cell, named
from figloop.tables.table import kind_of
from figloop.text import quoted

_LEVELS, _MOST_COLUMNS, _MOST_FIELDS = 3, 30, 100
_FIRST_ROWS = 1000
_OFTEN, _USUALLY = 0.3, 0.9  # Shares of the rows.
_FEW_ROWS, _ODDS = 5, 20


def fill_outline(loading: LoadSteps) -> None:
    """Fills the labels down where the layout is plain, and asks where blanks may also mean "none"."""
    names = list(map(str, loading.frame.columns))
    _fill_first_row_fields(loading, names)
    filled: list[pd.Series[bool]] = []
    doubted: list[pd.Series[bool]] = []
    for place, name in enumerate(names):
        said = loading.said(name, "fill-down", "as-is")
        if name in loading.first_row_fields:
            continue
        if said == "as-is" or not (said or (place < _MOST_COLUMNS and _is_sparse(loading, name))):
            continue
        blanks, has_labels = loading.frame[name].isna(), _has_labels(loading, name)
        # A site's habitat stands beside the site. An order's total does too, but would then count many times.
        is_beside = any(map(blanks.equals, filled))
        if said or (has_labels if is_beside else _is_an_outline(loading, names, place)):
            _fill_down(loading, name)
            filled.append(blanks)
            continue
        follows_another = any(blanks[rows].all() for rows in (*filled, *doubted))
        may_be_outermost = place == 0 and _inner_columns(loading, names, place)
        if follows_another or may_be_outermost or (has_labels and _starts_groups(loading, name)):
            heads_groups = has_labels and (any(map(blanks.equals, doubted)) or _comes_regularly(loading, name))
            _ask_about_blanks(loading, name, is_likely_a_heading=place == 0 or heads_groups)
            doubted.append(blanks)


def _ask_about_blanks(loading: LoadSteps, name: str, is_likely_a_heading: bool) -> None:
    shown = named(map(str, loading.frame[name].dropna()), 2)
    question = f"The column {quoted(name)} is often blank, which may mean the label above, such as {shown}."
    readings = ["fill-down", "as-is"] if is_likely_a_heading else ["as-is", "fill-down"]
    if loading.ask(name, "blank-labels", question, readings) == "fill-down":
        _fill_down(loading, name)


def _fill_first_row_fields(loading: LoadSteps, names: list[str]) -> None:
    """An order's status holds for all of its lines. Its total stays on the first, so that it counts once."""
    frame = loading.frame
    plain = [name for name in names[:_MOST_FIELDS] if name not in loading.shapes]
    gapped = [name for name in plain if frame[name].hasnans]
    for key in (name for name in plain[:_MOST_COLUMNS] if gapped and name not in gapped):
        if _first_row_fields(frame[:_FIRST_ROWS], key, gapped) and (fields := _first_row_fields(frame, key, gapped)):
            loading.first_row_fields = dict.fromkeys(fields, key)
            usual = {name: "as-is" if kind_of(frame[name]) == "number" else "fill-down" for name in fields}
            filled = [name for name in fields if (loading.said(name, "fill-down", "as-is") or usual[name]) != "as-is"]
            if filled:
                loading.convert(filled, f"{CELLS}.groupby({cell(key)}, observed=True).ffill()")
                loading.notes.append(f"filled {named(filled)} from the first row of each {quoted(key)}")
            return


def _first_row_fields(frame: pd.DataFrame, key: str, gapped: list[str]) -> list[str]:
    """At least one must be given for nearly all, and vary. A mere `start` on each first row holds for no other."""
    is_first = (frame[key] != frame[key].shift()).to_numpy(bool)
    rarer = min(is_first.sum(), (~is_first).sum(), _FEW_ROWS)
    if math.comb(len(frame), rarer) < _ODDS:  # The blanks might fall on the other rows by chance.
        return []
    fields = {name: frame[name][is_first] for name in gapped if not frame[name][~is_first].count()}
    is_borne_out = any(cells.notna().mean() >= _USUALLY and cells.nunique() > 1 for cells in fields.values())
    if not is_borne_out or not frame[key][is_first].is_unique:
        return []
    return [name for name, cells in fields.items() if cells.count()]


def _fill_down(loading: LoadSteps, name: str) -> None:
    loading.do(f"{cell(name)} = {cell(name)}.ffill()")
    loading.notes.append(f"filled the blank cells of {quoted(name)} from above")


def _is_sparse(loading: LoadSteps, name: str) -> bool:
    blanks = loading.frame[name].isna()
    return bool(loading.row_counts) and (~blanks).sum() >= 2 and blanks.mean() >= _OFTEN and not blanks.iloc[0]


def _has_labels(loading: LoadSteps, name: str) -> bool:
    cells = loading.frame[name]
    if cells.dtype.kind == "O":
        return all(str(label)[:1].isalpha() for label in cells.dropna()[:100])
    return cells.dtype.kind == "M"


def _starts_groups(loading: LoadSteps, name: str) -> bool:
    cells = loading.frame[name]
    return cells.notna().mean() <= 0.5 and (cells.dropna().is_unique or _comes_regularly(loading, name))


def _comes_regularly(loading: LoadSteps, name: str) -> bool:
    """Its labels come at even steps, or where another column starts again."""
    frame, is_given = loading.frame, loading.frame[name].notna()
    steps = np.diff(np.flatnonzero(is_given))
    others = (frame[other] for other in frame.columns[:_MOST_COLUMNS] if other != name and not frame[other].hasnans)
    return np.ptp(steps) == 0 or any(
        is_given.equals(cells.astype(str) != cells.astype(str).shift()) for cells in others
    )


def _inner_columns(loading: LoadSteps, names: list[str], place: int) -> list[str]:
    """Those that tell a group's rows apart. There are none if this column cannot be the outer level of an outline."""
    frame, outer = loading.frame, loading.frame[names[place]]
    is_label = outer.dtype.kind != "f" or bool(outer.dropna().between(1600, 2200).all())
    if place >= _LEVELS or not is_label or not (outer.dropna().is_unique or place > 0):
        return []
    later = [name for name in names[place + 1 : _MOST_COLUMNS] if frame[name][outer.isna()].count()]
    if len(later) < 2 or frame[later[0]][outer.isna()].hasnans or frame[later[0]].dtype.kind == "f":
        return []
    return later[:2]


def _is_an_outline(loading: LoadSteps, names: list[str], place: int) -> bool:
    """Its labels come once each, and the inner ones recur from group to group, but not within one."""
    frame, outer, inner = loading.frame, loading.frame[names[place]], _inner_columns(loading, names, place)
    if not inner or not outer.dropna().is_unique or frame[inner[0]].duplicated().mean() < _OFTEN:
        return False
    return not pd.concat([outer.notna().cumsum(), frame[inner]], axis=1).duplicated().any()
