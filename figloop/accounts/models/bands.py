"""Recognises a band or error bars among the intervals that an estimate might have."""

from collections.abc import Iterable, Iterator
from math import erf, sqrt
from typing import NamedTuple

import numpy as np

from figloop.accounts.models.model import Interval, IntervalKind
from figloop.render.scene import Floats

USUAL_LEVEL = 95
LEVELS = (USUAL_LEVEL, 90, 99, 68, 80, 50)
_MULTIPLES = (1, 2, 3)
_ROUNDING = 3e-3
"""As a share of the half width. 1.96 and 2.58 pass for the quantiles that they round."""
_RESAMPLING_NOISE = 0.2
BOOTSTRAP = "bootstrap"


class Band(NamedTuple):
    interval: Interval
    low: Floats
    high: Floats


def normal_quantile(level: float) -> float:
    from scipy.special import ndtri

    return float(ndtri(0.5 + level / 200))


def normal_level(multiple: float) -> float:
    return 100 * erf(multiple / sqrt(2))


def around(centre: Floats, error: Floats, kind: IntervalKind, freedom: Floats | float = np.inf) -> Iterator[Band]:
    """At each level, by Student's distribution and by the normal one."""
    from scipy.special import stdtrit

    for level in LEVELS:
        for quantile in (stdtrit(freedom, 0.5 + level / 200), normal_quantile(level)):
            yield Band(Interval(kind, level), centre - quantile * error, centre + quantile * error)


def multiples(centre: Floats, error: Floats, kind: IntervalKind) -> Iterator[Band]:
    for size in _MULTIPLES:
        yield Band(Interval(kind, size), centre - size * error, centre + size * error)


def intervals_with(low: Floats, high: Floats, bands: Iterable[Band]) -> list[Interval]:
    """Those that have these ends, the closest first. Either end may be all NaN, for a limit that is drawn alone."""
    found: dict[Interval, float] = {}
    for band in bands:
        gaps = np.abs([band.low - low, band.high - high]) / ((band.high - band.low) / 2)
        gaps = gaps[np.isfinite(gaps)]
        if not len(gaps) or len(gaps) < np.isfinite([low, high]).sum() / 2:
            continue
        if band.interval.method == BOOTSTRAP and gaps.mean() <= _RESAMPLING_NOISE:
            found[band.interval] = gaps.mean()
        elif gaps.max() <= _ROUNDING:
            found[band.interval] = 0
    return sorted(found, key=lambda interval: found[interval])
