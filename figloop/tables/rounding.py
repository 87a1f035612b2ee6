"""Numbers that were rounded before they were written down."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def last_digit(values: Floats) -> float:
    """The unit to which they were rounded."""
    known = values[np.isfinite(values)][:2000]
    return next((10.0**-places for places in range(7) if np.allclose(known, known.round(places), 0, 1e-9)), 1e-7)


def common_step(values: Floats) -> float:
    """Of which they are all multiples, as of 5 in a census."""
    unit = last_digit(values.ravel())
    multiples = np.nan_to_num(values.ravel()[:5000] / unit).clip(-1e17, 1e17).round().astype(int)
    return unit * max(1, int(np.gcd.reduce(multiples)))


def is_the_sum(total: Any, parts: Any, count: Any, unit: float) -> Any:
    """Each part may have been rounded, but small whole numbers are counts."""
    slack = np.minimum(unit * (np.sqrt(count) + 1) / 2, 0.012 * np.abs(total))
    return (np.abs(total - parts) <= slack + 1e-9 * np.abs(total)) & (total != 0)
