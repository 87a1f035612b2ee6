"""How a column's dates are spaced, and which periods they cover only in part."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Step = Literal["second", "hour", "day", "week", "month", "quarter", "year"]

_DAYS_IN: dict[Step, float] = {"year": 365.25, "quarter": 91.31, "month": 30.44, "week": 7, "day": 1, "hour": 1 / 24}
_FREQUENCIES = {"week": "W", "month": "M", "quarter": "Q", "year": "Y"}
_JITTER = 0.15  # Of a step: months differ in length, and a holiday moves a weekly reading.
_GAP = 1.5  # Times the usual spacing.
_LEAST_MISSING = 0.15  # Of a period.
_MANY_DAYS = 30


@dataclass(frozen=True, eq=False)
class Dates:
    moments: pd.DatetimeIndex
    """Distinct and in order."""

    @classmethod
    def of(cls, cells: "pd.Series[Any]") -> Self:
        return cls(pd.DatetimeIndex(cells.dropna().unique()).tz_localize(None).sort_values())

    @property
    def first(self) -> pd.Timestamp:
        """NaT where there are no dates."""
        return self.moments.min()

    @property
    def last(self) -> pd.Timestamp:
        return self.moments.max()

    @cached_property
    def _spacings(self) -> NDArray[np.float64]:
        """In days."""
        return np.asarray(np.diff(self.moments.to_numpy()) / np.timedelta64(1, "D"), float)

    @cached_property
    def step(self) -> Step | None:
        """The longest unit of which the dates are whole numbers apart. One date has none."""
        if not len(self._spacings):
            return None
        shortest = self._spacings.min()
        for step, days in _DAYS_IN.items():
            if shortest >= (1 - _JITTER) * days:
                steps = self._spacings / days
                if np.abs(steps - steps.round()).max() <= _JITTER:
                    return step
        return "second"

    @cached_property
    def has_gaps(self) -> bool:
        """Over the whole column. One group's dates may have gaps where this has none."""
        return bool(len(self._spacings) and self._spacings.max() > _GAP * self._spacings.min())

    def incomplete(self, period: str) -> list[pd.Period]:
        """The first week, month, quarter or year if the dates start well into it, and the last if they stop short."""
        days = self._days
        periods = days.to_period(_FREQUENCIES[period])
        if periods.nunique() in (1, len(days)):
            return []
        first, last = periods[0], periods[-1]
        if self.step in ("month", "quarter") and not self.has_gaps:
            whole = round(_DAYS_IN["quarter" if period == "quarter" else "year"] / np.median(self._spacings))
            return [end for end in (first, last) if (periods == end).sum() < whole]
        allowed = max(self._usual_pause, (last.end_time - last.start_time) * _LEAST_MISSING)
        missing = {first: days[0] - first.start_time, last: last.end_time - days[-1]}
        return [end for end, length in missing.items() if length > allowed]

    @cached_property
    def _days(self) -> pd.DatetimeIndex:
        return self.moments.normalize().unique()

    @cached_property
    def _usual_pause(self) -> pd.Timedelta:
        """Orders do not come every day, so so long a silence at an end means nothing."""
        pauses = np.diff(self._days.to_numpy()) / np.timedelta64(1, "D")
        are_many = len(self._days) >= _MANY_DAYS and (self._days.day != 1).any()
        longest = 2 * np.quantile(pauses, 0.95) if are_many else pauses.max()
        return pd.Timedelta(days=1.1 * float(longest))
