"""What a column of ratios or means must be weighted by, for its rows to be combined."""

import numpy as np

from figloop.tables import column_names
from figloop.tables.column_names import words_of
from figloop.tables.profile.roles import MOST_COLUMNS, Roles, remembered
from figloop.tables.rounding import Floats, last_digit

_ROWS, _FEWEST_ROWS = 200, 4
_SCALES = (1, 100, 1000, 100_000, 1_000_000)
_LEAST_MATCHING = 0.9
_ROUNDING_OF_PARTS = 0.002  # The numerator and the denominator may be rounded too.
_LEAST_SPREAD = 5  # In last digits. Any small quotient would round to a column of zeros and ones.


def find_denominator(roles: Roles, column: str) -> str | None:
    """The column is another one divided by this one, row by row."""
    others = [other for other in roles.measures[:MOST_COLUMNS] if other != column]
    denominators = [other for other in others if _may_divide(roles, other, column)]
    if not denominators:
        return None
    ratios = _values(roles, column)
    rows = np.flatnonzero(~np.isnan(ratios) & (ratios != 0))
    rows = rows[:: len(rows) // _ROWS + 1]
    ratios = ratios[rows]
    unit = last_digit(ratios)
    if len(np.unique(ratios)) < _FEWEST_ROWS or np.ptp(ratios) < _LEAST_SPREAD * unit:
        return None
    values = np.array([_values(roles, other)[rows] for other in others])
    for denominator in denominators:
        place = others.index(denominator)
        if _divides(np.delete(values, place, axis=0), values[place], ratios, unit):
            return denominator
    return None


@remembered
def _values(roles: Roles, column: str) -> Floats:
    return roles.sample[column].to_numpy(float, na_value=np.nan)


def _may_divide(roles: Roles, denominator: str, ratio: str) -> bool:
    """Revenue is price times quantity, so the values alone would make the quantity a ratio too."""
    if column_names.adds_up(ratio) or column_names.adds_up(denominator) is False:
        return False
    is_named = column_names.adds_up(ratio) is False or roles.table.units.get(ratio) == "%"
    is_per_its_unit = column_names.stems_in(ratio)[-1:] == column_names.stems_in(denominator)[-1:]
    is_per_an_amount = column_names.adds_up(denominator) or roles.is_whole(denominator)
    return is_named or (not roles.is_whole(ratio) and bool(is_per_its_unit or is_per_an_amount))


def _divides(numerators: Floats, denominator: Floats, ratios: Floats, unit: float) -> bool:
    """Whether one of the numerators, over the denominator, gives the ratios."""
    if len(np.unique(denominator[~np.isnan(denominator)])) < 2:
        return False
    with np.errstate(all="ignore"):
        quotients = numerators / denominator
        slack = unit / 2 + _ROUNDING_OF_PARTS * np.abs(ratios)
        matches = (np.abs(scale * quotients - ratios) <= slack for scale in _SCALES)
        return any((match.mean(axis=1) >= _LEAST_MATCHING).any() for match in matches)


def find_sample_size(roles: Roles, column: str) -> str | None:
    """The count of what each row's mean or rate was taken over."""
    if not (column_names.is_a_summary(column) or roles.table.units.get(column) == "%"):
        return None
    counts = [other for other in roles.measures[:MOST_COLUMNS] if other != column and _may_be_a_size(roles, other)]
    if per := column_names.divisor_in(column):
        return next((other for other in counts if per in words_of(other)), None)
    # A count that shares the rate's word is what it counts, and not what it is out of.
    counts = [other for other in counts if not words_of(other) & words_of(column)]
    sizes = [other for other in counts if column_names.is_a_sample_size(other)]
    # Nothing has a mean over none. So `N_kg_ha` is a dose, with 0 for its controls.
    sizes = [size for size in sizes if not (np.abs(_values(roles, column))[_values(roles, size) == 0] > 0).any()]
    return sizes[0] if len(sizes) == 1 else None


def _may_be_a_size(roles: Roles, column: str) -> bool:
    cells = roles.sample[column]
    is_a_count = column_names.adds_up(column) is not False and roles.is_whole(column)
    return is_a_count and cells.nunique() > 1 and bool(cells.min() >= 0)
