"""What a file that is no table holds."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_ARRAYS = 60
MAX_VALUES = 50_000_000
"""Of one file. Beyond them, an array has a name and a shape, but no range, and verifies nothing."""


@dataclass(frozen=True)
class Array:
    name: str
    """Empty if it is the whole file."""
    shape: tuple[int, ...]
    dtype: str
    read: Callable[[], Any] = field(repr=False)
    dimensions: tuple[str, ...] = ()
    attributes: dict[str, str] = field(default_factory=dict)
    """Those that say what its values mean, such as `units`."""


@dataclass(frozen=True)
class Contents:
    what: str
    load_line: str = ""
    arrays: tuple[Array, ...] = ()
    values: dict[str, NDArray[Any]] = field(default_factory=dict)
    """Of the arrays of numbers, by name. A missing value is NaN."""
    remarks: tuple[str, ...] = ()

    @classmethod
    def of(cls, what: str, load_line: str, arrays: Iterable[Array], *remarks: str) -> "Contents":
        listed, values, left = list(islice(arrays, MAX_ARRAYS + 1)), {}, MAX_VALUES
        for array in listed[:MAX_ARRAYS]:
            size, holds_numbers = math.prod(array.shape), array.dtype.startswith(("bool", "int", "uint", "float"))
            if holds_numbers and 0 < size <= left:
                cells = np.ma.asarray(array.read())
                values[array.name] = np.ma.filled(cells.astype(float), np.nan) if np.ma.is_masked(cells) else cells.data
                left -= size
        more = ("It has more arrays than these.",) if listed[MAX_ARRAYS:] else ()
        return cls(what, load_line, tuple(listed[:MAX_ARRAYS]), values, (*remarks, *more))
