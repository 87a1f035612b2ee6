"""Finds a hierarchy in one column by its arithmetic: a country, its regions and their districts."""

import math
from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from figloop.tables.rounding import common_step, is_the_sum

_MOST_ROWS, _TRIES = 50, 3
_ROUNDING = 0.012  # Of the whole.
_MOST_MISSING = 0.4  # Of the labels, in the fullest row.
_LEAST_NESTED = 0.2  # Of the labels. In a long list, one group will add up by chance.
_AGREEING = 0.8  # Of the rows.
_TELLING, _SURE = 0.005, 1e-4
"""How probable by chance all the groups of a list may be together, and one group on its own."""


class Group(NamedTuple):
    """A label with everything below it."""

    place: int
    below: tuple["Group", ...] = ()
    chance: float = 1

    def members(self) -> list["Group"]:
        return [self, *(member for group in self.below for member in group.members())]


def parts_of_wholes(grid: pd.DataFrame) -> dict[str, frozenset[str]]:
    """`grid` has the labels across, in the file's order. Codes such as DE, DE1 and DE11 nest in the alphabet's."""
    grid = grid.iloc[np.argsort(grid.isna().sum(axis=1), kind="stable")].drop_duplicates()[:_MOST_ROWS]
    if (grid < 0).any(axis=None) or grid.iloc[0].isna().mean() > _MOST_MISSING:
        return {}
    listed = list(map(str, grid))
    orders = [listed[::-1], listed]  # A whole stands above its parts, or below them.
    are_codes = any(later.startswith(label) for label, later in pairwise(sorted(listed)))
    if are_codes:
        orders.append(sorted(listed, reverse=True))
    best = max((_wholes_after_parts(grid[labels].to_numpy().T, labels) for labels in orders), key=len)
    return best if len({*best}.union(*best.values())) >= _LEAST_NESTED * len(listed) else {}


def _wholes_after_parts(values: np.ndarray, labels: list[str]) -> dict[str, frozenset[str]]:
    """Groups that are weak alone count if they cover the whole list. Otherwise each must be sure by itself."""
    tops = _groups(values, likeliest=0.5)
    are_all_groups = len(tops) < len(labels) / 2 and all(top.below for top in tops)
    chances = [member.chance for top in tops for member in top.members()]
    if not (are_all_groups and np.prod(chances) < _TELLING) and any(top.below for top in tops):
        tops = _groups(values, likeliest=_SURE)
    trees = [top.members() for top in tops if any(len(member.below) > 1 for member in top.members())]
    wholes = [member for tree in trees for member in tree if member.below]
    return {labels[whole.place]: frozenset(labels[part.place] for part in whole.members()[1:]) for whole in wholes}


def _groups(values: np.ndarray, likeliest: float) -> list[Group]:
    """Each label takes in the groups just before it, if they add up to it. Gives those that none took in."""
    gaps = np.isnan(values).sum(axis=0)
    step, sizes = common_step(values), [float(size) for size in np.nansum(values[:, gaps == gaps.min()], axis=1)]
    tops, running = list[Group](), [0.0]
    for place, size in enumerate(sizes):
        group, rest = Group(place), running[-1] - size
        slack = min(_ROUNDING * size, step * math.sqrt(len(tops) * values.shape[1]))
        first, last = bisect_left(running, rest - slack), bisect_right(running, rest + slack)
        misses = {start: abs(running[start] - rest) for start in range(first, min(last, len(tops))) if size}
        for start in sorted(misses, key=misses.__getitem__)[:_TRIES]:
            chance = _chance(values[place], values[[top.place for top in tops[start:]]], step)
            if chance <= (likeliest if tops[start + 1 :] else min(likeliest, _TELLING)):  # Neighbours may be equal.
                group = Group(place, tuple(tops[start:]), chance)
                del tops[start:], running[start + 1 :]
                break
        tops.append(group)
        running.append(running[-1] + size)
    return tops


def _chance(whole: np.ndarray, parts: np.ndarray, step: float) -> float:
    """How easily they would add up to it so well by accident. 1 if they do not."""
    sums = np.nansum(parts, axis=0)
    matches = is_the_sum(whole, sums, len(parts), step)
    are_known = (whole > 0) & ~np.isnan(parts).any(axis=0)  # A cell may be suppressed.
    if not matches.any() or matches.sum() < _AGREEING * are_known.sum():
        return 1
    gaps = step + 2 * np.abs(whole - sums)[matches]
    return float(np.prod(np.clip(gaps / whole[matches], 0, 0.5)))
