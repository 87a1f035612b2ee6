"""The intervals around means that are more than one SD or SEM: other levels, multiples and percentiles."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from figloop.accounts.account import Account
from figloop.accounts.models.bands import (
    BOOTSTRAP,
    LEVELS,
    Band,
    around,
    intervals_with,
    multiples,
    normal_level,
    normal_quantile,
)
from figloop.accounts.models.curve import Estimate, Match
from figloop.accounts.models.model import Interval, Model
from figloop.render.scene import Floats

_FEWEST_RESAMPLED = 4
_SHORT_BY = 3  # In points of percent. 1.96 standard errors then pass for 95% from 11 rows on.
_MOST_RANKED = 500_000
_DRAWS = re.compile(r"(?i)bootstrap|posterior|simulat|resampl|credible|iteration")
"""Where the rows are draws of an estimate, their percentiles are its interval."""


def intervals_of_means(account: Account) -> list[Interval]:
    ends = account.drawn.ends
    if ends is None or not _has_averages(account):
        return []
    return intervals_with(*ends, _bands(account)) or intervals_with(*ends, _resampled_bands(account))


def as_a_centre(account: Account) -> Match | None:
    """For the lines and the bands in its panel that may be its limits."""
    if account.drawn.shape not in ("line", "points") or not _has_averages(account):
        return None
    order = np.argsort(account.drawn.x)

    def bands(x: Floats) -> Iterator[Band]:
        for interval, low, high in _bands(account) if np.array_equal(x, account.drawn.x[order]) else ():
            yield Band(interval, low[order], high[order])

    plain = Account(account.drawn, account.result, account.basis, True, account.fixed, account.part, account.shown)
    return Match(plain, Estimate(Model("limit", "interval", len(order)), bands))


def _has_averages(account: Account) -> bool:
    own = account.query.value.statistic if account.query and account.comparison and not account.form else None
    return account.verified and own in ("mean", "median")


def _bands(account: Account) -> Iterator[Band]:
    sd, count = account.for_each_value("std"), account.for_each_value("n")
    if sd is None or count is None:
        return
    centre, sd = account.drawn.values, sd * abs(account.scale)
    biased = sd * np.sqrt((count - 1) / count)
    for spread in (sd, biased):
        error = spread / np.sqrt(count)
        for band in (*around(centre, error, "CI", count - 1), *multiples(centre, error, "SEM")):
            yield _for_the_fewest_rows(band, error, count)
        yield from multiples(centre, spread, "SD")
        yield Band(Interval("SD", 1.96), centre - 1.96 * spread, centre + 1.96 * spread)
    if not account.spreads:
        yield from _percentiles(account)


def _for_the_fewest_rows(band: Band, error: Floats, count: Floats) -> Band:
    """1.96 standard errors are a 95% interval of many rows. Of four, they are one of 86%."""
    from scipy.special import stdtr

    if not (error > 0).any():
        return band
    fewest = np.argmin(np.where(error > 0, count, np.inf))
    multiple = float((band.high - band.low)[fewest] / 2 / error[fewest])
    coverage = float(200 * stdtr(count[fewest] - 1, multiple) - 100)
    usual = band.interval.size if band.interval.has_a_level else normal_level(multiple)
    if usual - coverage < _SHORT_BY:
        return band
    return band._replace(interval=Interval("SEM", round(multiple, 2), coverage=coverage))


def _resampled_bands(account: Account) -> Iterator[Band]:
    sd, count, centre = account.for_each_value("std"), account.for_each_value("n"), account.drawn.values
    if sd is None or count is None or np.nanmin(count) < _FEWEST_RESAMPLED or not _may_be_resampled(account):
        return
    for level in LEVELS:
        reach = normal_quantile(level) * abs(account.scale) * sd * np.sqrt(count - 1) / count
        yield Band(Interval("CI", level, BOOTSTRAP), centre - reach, centre + reach)


def _may_be_resampled(account: Account) -> bool:
    """Such an interval lies unevenly around its mean."""
    if account.drawn.ends is None or "mean" not in account.statistics:
        return False
    middle = np.mean(account.drawn.ends, axis=0)
    is_uneven = not np.allclose(middle, np.where(np.isfinite(middle), account.drawn.values, np.nan), 1e-9, 0, True)
    return is_uneven and account.view is not None and account.view.mentions("seaborn|boot")


def _percentiles(account: Account) -> Iterator[Band]:
    view, grouping, rows, comparison = account.view, account.grouping, account.rows, account.comparison
    if not (view and grouping and comparison and account.measure) or rows is None or rows.sum() > _MOST_RANKED:
        return
    groups = pd.Series(view.numbers(account.measure)[rows] * account.scale).groupby(grouping.codes[rows])

    def percentile(percent: float) -> Floats:
        return np.asarray(groups.quantile(percent / 100).reindex(comparison.true), dtype=float)

    are_draws = _DRAWS.search(" ".join([view.table.title, *view.table.kinds, view.script]))
    for level in LEVELS:
        low, high = percentile(50 - level / 2), percentile(50 + level / 2)
        yield Band(Interval("percentiles", level), low, high)
        yield from [Band(Interval("CI", level, "percentiles"), low, high)] if are_draws else ()
