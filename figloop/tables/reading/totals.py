"""Finds the categories that stand for several others, as "World" does among countries."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from figloop.doubts import Doubt
from figloop.tables.column_names import adds_up, is_a_firm, is_a_place, is_time, words_of
from figloop.tables.doubts import column_doubt
from figloop.tables.reading.load_steps import LoadSteps, named
from figloop.tables.reading.nesting import parts_of_wholes
from figloop.tables.reading.subtotals import label_columns, measure_columns
from figloop.tables.reading.total_words import ALL, EVERYWHERE, PARTIAL, REGIONS, SUMMARY
from figloop.tables.rounding import common_step, is_the_sum, last_digit
from figloop.tables.table import Totals
from figloop.text import quoted

_MOST_LABELS, _MOST_ROWS, _MOST_CELLS = 4000, 50_000, 5_000_000
_MOST_COLUMNS, _MOST_KEYS = 40, 10
_FEWEST_NESTED, _DEEPEST = 6, 6
_UNLISTED = 0.1  # The share of a country that may lie in none of its regions.
_MANY_LABELS, _FAIR_SHARE = 100, 0.05
_OVERLAP = 1.03  # Times a total. Parts that come to more are not just rounded.
_NEAR = 0.02  # Of a total.
_MOSTLY = 0.9  # Of the rows.
_SURE, _LIKELY = 1e-3, 0.02
"""How probable a match may be by chance."""


def totals_in(loading: LoadSteps, title: str) -> dict[str, Totals]:
    frame, found = loading.frame.drop(columns=list(loading.shapes)), dict[str, Totals]()
    measures = measure_columns(frame)
    for column in label_columns(frame) if measures else ():
        labels = frame[column].dropna().unique()
        if not 2 <= len(labels) <= _MOST_LABELS or loading.said(column, "as-is"):
            continue
        if any(_is_its_twin(frame, column, other) for other in found):
            continue
        totals = _totals_of(frame, column, list(labels), measures)
        if totals is None:
            continue
        if loading.said(column, "without-totals"):
            totals = replace(totals, doubt=None, has_more=False, may_be_compared=False)
        if totals.doubt is None:
            found[column] = totals
            loading.notes.append(f"took {named(totals.labels)} in {quoted(column)} as adding up other rows")
        elif column not in loading.accepted:  # Its as-is answers this too.
            found[column] = replace(totals, doubt=totals.doubt.model_copy(update={"file": title}))
    return found


def _doubt(column: str, question: str) -> Doubt:
    """The rows stay in the frame under either reading. It is a figure that leaves a total out."""
    return column_doubt("total-row", column, question, ["without-totals", "as-is"])


def _worded(column: str, labels: Sequence[str]) -> list[str]:
    """The likeliest to stand for all comes first."""
    found = [label for label in labels if SUMMARY.fullmatch(label) or ALL.fullmatch(label)]
    if is_a_place(column):
        found += filter(EVERYWHERE.fullmatch, labels)
    for label in filter(PARTIAL.fullmatch, labels):
        group = re.sub(r"(?i)\W*(sub-?)?total\W*", "", label)
        if group != label and group in labels:  # As "North Total" beside "North".
            found.append(label)
    are_sexes = {*labels} == {"T", "M", "F"}
    found = [label for label in dict.fromkeys(found) if label.upper() != "T" or are_sexes]
    return sorted(found, key=lambda label: not _may_be_grand(label))


def _has_a_giant(frame: pd.DataFrame, column: str, measures: Sequence[str]) -> bool:
    """A total, even of a continent, is a fair share of everything."""
    sums = frame[list(measures)].abs().groupby(frame[column]).sum()
    return bool((sums.max() > _FAIR_SHARE * sums.sum()).any()) or any(map(REGIONS.fullmatch, sums.index))


def _may_be_grand(label: str) -> bool:
    return "sub" not in label.lower() and any(pattern.fullmatch(label) for pattern in (SUMMARY, ALL, EVERYWHERE))


def goes_with(frame: pd.DataFrame, column: str, other: str) -> bool:
    """Each value of the column has one of the other, as a country has its code or its continent."""
    return column == other or len(frame[[column, other]].drop_duplicates()) == frame[column].nunique(dropna=False)


def _is_its_twin(frame: pd.DataFrame, column: str, other: str) -> bool:
    return goes_with(frame, other, column) and 2 * frame[column].nunique() > frame[other].nunique()


def _grids(frame: pd.DataFrame, column: str, measures: Sequence[str]) -> tuple[dict[str, pd.DataFrame], bool]:
    """For each measure, the other keys down and the labels across; and whether each of those cells is one row."""
    frame = frame.dropna(subset=column) if frame[column].hasnans else frame
    label_places, labels = frame[column].factorize(sort=True)
    keys = _other_keys(frame, column)
    groups = frame.groupby(keys, dropna=False, observed=True).ngroup().to_numpy() if keys else np.zeros(len(frame), int)
    is_kept = groups < _MOST_CELLS // len(labels)
    places = (groups * len(labels) + label_places)[is_kept]
    sums = frame.loc[is_kept, list(measures)].groupby(places).sum(min_count=1)
    down, across = np.divmod(sums.index.to_numpy(), len(labels))
    cells = np.full((len(measures), down.max() + 1, len(labels)), np.nan)
    cells[:, down, across] = sums.to_numpy(float, na_value=np.nan).T
    cells[np.isinf(cells)] = np.nan
    present = np.unique(across)
    grids = {
        name: pd.DataFrame(grid[:, present], columns=labels[present])
        for name, grid in zip(measures, cells, strict=True)
    }
    return grids, len(sums) == len(places)


def _other_keys(frame: pd.DataFrame, column: str) -> list[str]:
    """Those that tell the rows of one label apart. Times are tried first, so that flags or notes are not needed."""
    kinds = {str(name): dtype.kind for name, dtype in frame.dtypes[:_MOST_COLUMNS].items()}
    possible = [name for name, kind in kinds.items() if kind not in "iufb" or is_time(name)][:_MOST_KEYS]
    keys, repeats = list[str](), len(frame) - frame[column].nunique()
    for key in sorted(possible, key=lambda name: not is_time(name)):
        if repeats and key != column and (fewer := frame.duplicated([column, *keys, key]).sum()) < repeats:
            keys.append(key)
            repeats = fewer
    return keys


def _totals_of(frame: pd.DataFrame, column: str, labels: list[str], measures: Sequence[str]) -> Totals | None:
    worded = _worded(column, labels)
    if not worded and len(frame) > _MOST_ROWS:
        return None
    if not worded and len(labels) > _MANY_LABELS and not _has_a_giant(frame, column, measures):
        return None
    grids, is_crossed = _grids(frame, column, measures)
    regions = [label for label in labels if REGIONS.fullmatch(label) and label not in worded]
    is_among_countries = is_a_place(column) and 0 < len(regions) < (len(labels) - len(worded)) / 2
    for grid in grids.values():
        if totals := _by_its_sum(grid, column, labels, worded, regions):
            return totals
    if nested := _nested_amounts(grids, column, labels, worded):
        return nested
    if worded and not _may_be_grand(worded[0]):
        return Totals(tuple(worded))
    may_go_by_its_word = worded and len(labels) > 2 and not is_a_firm(column)
    if may_go_by_its_word and (is_crossed or SUMMARY.fullmatch(worded[0]) or is_a_place(column)):
        return _by_its_word(grids, column, worded, regions if 2 * len(regions) < len(labels) else [])
    return Totals(tuple(regions)) if is_among_countries and _outweigh(grids, regions) else None


def _by_its_sum(
    grid: pd.DataFrame, column: str, labels: list[str], worded: list[str], regions: list[str]
) -> Totals | None:
    """A label that is worded as a total, or else the largest, which the others add up to."""
    sizes = np.nansum(np.abs(grid.to_numpy()), axis=0)
    largest = [grid.columns[sizes.argmax()]] if len(sizes) else []
    candidates = dict.fromkeys([*worded, *largest])
    subtotals = dict.fromkeys([(), tuple(regions), (*regions, *filter(PARTIAL.fullmatch, labels))])
    for grand, groups in product(candidates, subtotals):
        wholes = tuple(dict.fromkeys([grand, *worded, *groups]))
        is_named = grand in worded or bool(PARTIAL.fullmatch(grand) or EVERYWHERE.fullmatch(grand))
        chance = _chance_of_the_sum(grid, grand, wholes)
        if chance is None or (chance >= _LIKELY and (is_a_firm(column) or not is_named)):
            continue
        question = f"In the column {quoted(column)}, {quoted(grand)} equals the sum of the others."
        doubt = None if is_named or chance < _SURE else _doubt(column, question)
        may_be_compared = not (is_named or (is_a_place(column) and not doubt))
        return Totals(wholes, grand, is_the_sum=True, may_be_compared=may_be_compared, doubt=doubt)
    return None


def _chance_of_the_sum(grid: pd.DataFrame, grand: str, wholes: Sequence[str]) -> float | None:
    """How easily the others would add up to it so well by accident. None if they do not."""
    if grand not in grid:
        return None
    cells = grid.to_numpy(float)
    totals = grid[grand].to_numpy(float)
    parts = np.nan_to_num(cells[:, [label not in wholes for label in grid.columns.tolist()]])
    sums = parts.sum(axis=1)
    can_tell = ~np.isnan(totals) & (totals != 0) & (np.count_nonzero(parts, axis=1) > 1)
    comes_near = np.abs(sums - totals) <= _NEAR * np.abs(totals)
    if not (can_tell.any() and comes_near.any()):
        return None
    totals, sums = totals[can_tell], sums[can_tell]
    matches = is_the_sum(totals, sums, parts.shape[1], last_digit(cells.ravel()))
    if matches.mean() < _MOSTLY:
        return None
    misses = common_step(cells[can_tell]) + 2 * np.abs(totals - sums)
    return float(np.prod(np.clip(misses / np.abs(totals), 0, 0.5)[matches]))


def _nested_amounts(grids: dict[str, pd.DataFrame], column: str, labels: list[str], worded: list[str]) -> Totals | None:
    """By all the measures that add up, or else by the first alone."""
    if len(labels) < _FEWEST_NESTED:
        return None
    amounts = [grid.reindex(columns=labels) for measure, grid in grids.items() if adds_up(measure) is not False]
    trials = [pd.concat(amounts), amounts[0]] if len(amounts) > 1 else amounts
    return next(filter(None, (_nested(grid, column, worded) for grid in trials)), None)


def _nested(grid: pd.DataFrame, column: str, worded: list[str]) -> Totals | None:
    """Wholes within wholes. `grid` has the labels across, in the file's order."""
    sizes = grid.mean().fillna(0)
    if sizes.max() < 2 * sizes.median() or sizes.max() <= 0:
        return None
    parts, largest = parts_of_wholes(grid), str(sizes.idxmax())
    wholes = tuple(dict.fromkeys([*worded, *filter(parts.get, sizes.index)]))
    tops, rest = {*sizes.index}.difference(*parts.values()), sizes.index.difference([largest, *wholes])
    with_grand = Totals(tuple(dict.fromkeys([largest, *wholes])), largest)
    below_it = {**parts, largest: frozenset(sizes.index) - {largest}}
    # In whatever order they come, each level adds up to the largest once more.
    levels = sizes[rest].sum() / sizes.max() if (sizes == sizes.max()).sum() == 1 else 0
    holds_nearly_all = bool(parts) and largest not in parts and abs(levels - 1) < _UNLISTED
    if len(tops) == 1 or holds_nearly_all:
        return replace(with_grand, is_the_sum=len(tops) == 1 and bool(grid.notna().all(axis=None)), parts=below_it)
    has_levels = 1 < round(levels) <= _DEEPEST and abs(levels / round(levels) - 1) < _LIKELY
    scaled = pd.concat([grid[rest], grid[largest] * round(levels)], axis=1)
    if has_levels and (_chance_of_the_sum(scaled, largest, [largest]) or 1) < _SURE:
        return replace(with_grand, has_more=True)
    is_ranked = sizes.is_monotonic_decreasing or sizes.is_monotonic_increasing
    heads_the_list = largest in sizes.index[[0, -1]] and not is_ranked
    may_hold_levels = levels > 1 if parts else has_levels and is_a_place(column)
    if heads_the_list and largest not in parts and may_hold_levels:
        question = f"In the column {quoted(column)}, {quoted(largest)} may stand for all the others, on several levels."
        return replace(with_grand, has_more=True, doubt=_doubt(column, question))
    may_be_compared = not (tops <= {*wholes} or is_a_place(column))
    return Totals(wholes, next(iter(worded), None), may_be_compared=may_be_compared, parts=parts) if parts else None


def _by_its_word(grids: dict[str, pd.DataFrame], column: str, worded: list[str], regions: list[str]) -> Totals | None:
    """The parts do not add up to it: some are missing or overlap, they are rates, or it is only a name."""
    grand, wholes = worded[0], (*worded, *regions)
    is_vague = grand.lower() in ("total", "all", "both") and not (is_a_place(column) or _is_a_breakdown(column))
    adding: list[bool | None] = []  # Whether each measure that can be compared adds up.
    overlaps: list[bool] = []  # For each in which it is the largest, whether the parts come to more.
    for measure, grid in grids.items():
        total, parts = grid[grand].dropna(), grid.drop(columns=list(wholes), errors="ignore")[grid[grand].notna()]
        if total.empty or not parts.count().any():
            continue
        is_the_largest = (total.abs() >= parts.abs().max(axis=1).fillna(0)).mean() >= _MOSTLY
        if is_the_largest and adds_up(measure) is not False:
            overlaps.append(bool((parts.sum(axis=1) > _OVERLAP * total).mean() > 0.5))
        elif is_vague and adds_up(measure) and not (parts < 0).any(axis=None):
            return None  # An amount that is smaller than one of the others is not their total.
        adding.append(adds_up(measure))
    if not adding:
        return None
    if overlaps and not (is_vague and all(overlaps)):
        return Totals(wholes, grand, has_more=overlaps[0])
    is_an_overall_rate = False in adding and not overlaps and grand.lower() == "total"
    if not is_vague or is_an_overall_rate:
        return Totals(wholes, grand)
    question = (
        f"In the column {quoted(column)}, {quoted(grand)} may stand for all the others, though it is not their sum."
    )
    return Totals(wholes, grand, doubt=_doubt(column, question))


def _is_a_breakdown(column: str) -> bool:
    return bool(words_of(column) & {"sex", "gender", "age", "race", "ethnicity", "sector", "industry"})


def _outweigh(grids: dict[str, pd.DataFrame], regions: Sequence[str]) -> bool:
    """As a continent does most countries. Rates cannot tell, so there the names decide."""
    return any(
        adds_up(measure) is False or grid[list(regions)].sum().max() > grid.drop(columns=list(regions)).sum().max()
        for measure, grid in grids.items()
    )
