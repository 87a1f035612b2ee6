"""Measures that carry all their earlier rows, as a meter's reading or the cases so far do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from figloop.tables.profile.roles import Roles

_FEWEST_RISES = 20  # In one series. An amount that merely grows has a bad day sooner.
_MOST_FALLS = 0.05  # For each rise. Counts are corrected, and meters are replaced.
_DIGITS = 6


class Course(NamedTuple):
    """How a table's rows follow each other."""

    times: Sequence[str]
    series: Sequence[str]
    """The columns that tell one meter or country from another."""
    rows: pd.DataFrame
    """In the order of time."""


def find_course(roles: Roles, row_key: Sequence[str]) -> Course | None:
    in_the_key = [time for time in dict.fromkeys([*roles.calendars, *roles.times]) if time in row_key]
    if not (times := in_the_key or roles.times[:1]):
        return None
    series = [key for key in row_key if key not in times] if in_the_key else []
    return Course(times, series, roles.sample.dropna(subset=times).sort_values(times, kind="stable"))


def is_a_running_total(course: Course, column: str) -> bool:
    rows = course.rows[[*course.series, column]].dropna()
    series = rows.groupby(list(course.series), observed=True).ngroup() if course.series else np.zeros(len(rows))
    steps = rows[column].astype(float).groupby(series).diff().round(_DIGITS)
    rises = steps > 0
    rises_for_long = (rises.groupby(series).sum() >= _FEWEST_RISES).any()
    if not rises_for_long or (steps < 0).sum() > _MOST_FALLS * rises.sum():
        return False
    bends = steps.groupby(series).diff()
    return bool((bends > 0).any() and (bends < 0).any())  # A plan or a formula rises evenly, or ever faster.
