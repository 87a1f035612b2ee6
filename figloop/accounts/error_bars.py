"""Recognises what a series' error bars measure."""

from dataclasses import replace

import numpy as np

from figloop.accounts.account import Account
from figloop.accounts.summaries import statistic_of

_RESAMPLING_NOISE = 0.2


def with_spreads(account: Account) -> Account:
    drawn, view, grouping, comparison = account.drawn, account.view, account.grouping, account.comparison
    if (
        not (drawn.ends and view and grouping and comparison and account.measure)
        or account.rows is None
        or account.form
    ):
        return account
    from scipy.special import stdtrit

    size, values = len(grouping.key), view.numbers(account.measure)
    codes = np.where(account.rows & (grouping.codes >= 0), grouping.codes, size)
    has_ends = np.isfinite(drawn.ends[0]) & (comparison.true >= 0)
    sd, count, least, most = (
        statistic_of(values, codes, size, name)[comparison.true[has_ends]] for name in ("std", "count", "min", "max")
    )
    low, high = (each[has_ends] / comparison.scale for each in drawn.ends)
    half, sem, biased = np.abs(high - low) / 2, sd / np.sqrt(count), np.sqrt((count - 1) / count)
    widths = {
        "SD": [sd, sd * biased],
        "SEM": [sem, sem * biased],
        "CI": [sem * factor * each for factor in (1.96, 1.959964, stdtrit(count - 1, 0.975)) for each in (1, biased)],
        "range": [(most - least) / 2],
    }
    known = np.isfinite(sd) & (sd > 0)
    found = {name for name, each in widths.items() if any(np.allclose(half[known], one[known], 2e-3) for one in each)}
    # A bootstrap interval lies near the normal one, and unevenly around the mean.
    is_uneven = not np.allclose((low + high) / 2, drawn.values[has_ends] / comparison.scale, 1e-9)
    if (
        not found
        and is_uneven
        and "mean" in account.statistics
        and view.mentions("seaborn|boot")
        and not view.mentions("[\"']pi[\"']|quantile")
    ):
        ratios = half[known] / (1.96 * sem * biased)[known]
        found = {"CI"} if known.any() and abs(np.median(ratios) - 1) < _RESAMPLING_NOISE else found
    return replace(account, spreads=frozenset(found if known.any() else ()))
