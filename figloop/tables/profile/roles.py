"""What part each column is fit to play: an identifier, a time, a measure or a category."""

import re
from collections.abc import Callable
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
import pandas as pd

from figloop.tables import column_names
from figloop.tables.column_names import stems_in

if TYPE_CHECKING:
    from figloop.tables.table import Table

FEW_LEVELS = 10
FEWEST_THINGS = 5
MOST_COLUMNS = 30
"""Facts that relate columns to each other are sought among this many."""
_MOST_CATEGORIES = 100
_BLOCKS, _BLOCK_ROWS = 10, 2000
_SPARSEST_RUN = 1.25  # Its span, over the count of its numbers.
_YEARS, _NAMED_YEARS = (1751, 2100), (1501, 2100)
_PERIOD = re.compile(r"\d{4}\W?[QHWKST]|[QH]\d\W?\d{4}|^\dQ ?\d\d|^\d{4}[-/–]\d\d|^FY")
_SERIAL_CODE = r"[A-Za-z]{1,8}[-_ ]?\d{2,}"
_FLAGS = ({"0", "1"}, {"0.0", "1.0"}, {"false", "true"}, {"no", "yes"}, {"n", "y"}, {"f", "t"})


Method = TypeVar("Method", bound=Callable[..., Any])


def remembered(method: Method) -> Method:
    """Works a fact out once for each table. `functools.cache` would keep the table alive."""

    @wraps(method)
    def recall(roles: "Roles", *arguments: object) -> object:
        key = (method.__name__, *arguments)
        if key not in roles.known:
            roles.known[key] = method(roles, *arguments)
        return roles.known[key]

    return cast(Method, recall)


class Roles:
    """A question about a column that the table lacks is answered with no."""

    def __init__(self, table: "Table") -> None:
        self.table = table
        self.known: dict[tuple[object, ...], object] = {}

    @cached_property
    def sample(self) -> pd.DataFrame:
        """Blocks of rows from all over a large table. Blocks keep the rows of one order together."""
        frame = self.table.frame
        if len(frame) <= _BLOCKS * _BLOCK_ROWS:
            return frame
        starts = np.linspace(0, len(frame) - _BLOCK_ROWS, _BLOCKS).astype(int)
        return frame.take(np.add.outer(starts, np.arange(_BLOCK_ROWS)).ravel())

    def is_number(self, column: str | None) -> bool:
        return self.table.kinds.get(column or "") == "number"

    def is_date(self, column: str | None) -> bool:
        return self.table.kinds.get(column or "") == "date"

    def is_text(self, column: str | None) -> bool:
        return self.table.kinds.get(column or "") == "text"

    @remembered
    def is_whole(self, column: str) -> bool:
        if not self.is_number(column):
            return False
        cells = self.table.frame[column]
        return cells.dtype.kind in "iu" or not ((self.sample[column] % 1).any() or (cells % 1).any())

    def distinct(self, column: str | None) -> int:
        return self.table.distinct(column) if column in self.table.kinds else 0

    @remembered
    def blanks(self, column: str) -> int:
        return int(self.table.frame[column].isna().sum()) if column in self.table.kinds else 0

    def is_unique(self, column: str | None, share: float = 1) -> bool:
        if column not in self.table.kinds:
            return False
        return self.distinct(column) >= share * (len(self.table.frame) - self.blanks(column))

    def is_discrete(self, column: str | None) -> bool:
        """Numbers that take so few values that they are really categories."""
        return self.is_number(column) and self.distinct(column) <= min(FEW_LEVELS, len(self.table.frame) / 3)

    def is_a_tally(self, column: str) -> bool:
        """Each cell counts things."""
        return column_names.is_a_tally(column) and self.is_whole(column)

    def names_rows(self, column: str | None) -> bool:
        """Such as a title, or a column with one value: there is nothing to group by."""
        return self.is_text(column) and not 1 < self.distinct(column) <= _MOST_CATEGORIES

    def yes_in(self, column: str | None) -> Any:
        """The cell that means yes, if the column holds yes and no."""
        if column is None or self.distinct(column) != 2 or self.is_identifier(column):
            return None
        cells = [str(cell) for cell in self.table.frame[column].dropna().unique()]
        if {cell.lower() for cell in cells} not in _FLAGS:
            return None
        return 1 if self.is_number(column) else max(cells, key=str.lower)

    @remembered
    def is_a_run(self, column: str) -> bool:
        """Whole numbers that come in order and leave next to no gap, as serial numbers do."""
        if not self.is_whole(column) or self.distinct(column) < FEWEST_THINGS:
            return False
        cells = self.table.frame[column].dropna()
        is_in_order = cells.is_monotonic_increasing or (self.is_unique(column) and len(cells) >= FEW_LEVELS)
        return bool(is_in_order and cells.max() - cells.min() < _SPARSEST_RUN * self.distinct(column))

    @remembered
    def is_identifier(self, column: str | None) -> bool:
        """Its cells are labels, even where they are numbers. `Respondent` with 1, 2, 3 is one too."""
        if column not in self.table.kinds or self.is_date(column):
            return False
        if column_names.is_an_identifier(column):
            is_measured = self.is_number(column) and not self.is_whole(column)  # NO is also a gas.
            return not is_measured or "code" in stems_in(column)
        return column_names.may_number_things(column, self.table.name) and self.is_a_run(column)

    def is_a_subject(self, column: str | None) -> bool:
        """It is named for what the table is about, or for what is often numbered."""
        return column_names.is_a_subject(column or "", self.table.name)

    @remembered
    def names_things(self, column: str | None) -> bool:
        """Each value is one order or one mouse, and no group of them."""
        if self.is_identifier(column):
            return True
        if column is None or not self.is_text(column) or self.is_time(column) or self.distinct(column) < FEWEST_THINGS:
            return False
        return self.is_a_subject(column) or self._has_serial_codes(column)

    def _has_serial_codes(self, column: str) -> bool:
        """Such as P01 and P02."""
        codes = pd.Series(self.sample[column].dropna().unique()[:_MOST_CATEGORIES]).astype(str)
        is_of_times = bool(column_names.TIMES & {*stems_in(column)})
        return len(codes) >= FEW_LEVELS and not is_of_times and bool(codes.str.fullmatch(_SERIAL_CODE).all())

    @remembered
    def is_year(self, column: str | None) -> bool:
        if column is None or not self.is_number(column):
            return False
        words = stems_in(column)
        if words in (("year",), ("yr",), ("yyyy",), ("model", "year")):
            return True
        is_named = bool({"year", "yr", "season"} & {*words})
        if not is_named and (column_names.is_a_quantity(column) or self.is_identifier(column)):
            return False
        cells, (earliest, latest) = self.table.frame[column].dropna(), _NAMED_YEARS if is_named else _YEARS
        return bool(len(cells) and earliest <= cells.min() and cells.max() <= latest and self.is_whole(column))

    @remembered
    def is_time(self, column: str | None) -> bool:
        if column not in self.table.kinds:
            return False
        cells = self.table.frame[column]
        has_levels = isinstance(cells.dtype, pd.CategoricalDtype)
        if has_levels and len(cells) and _PERIOD.search(str(cells.iloc[0])):
            return True
        if self._is_a_length_of_time(column):
            return False
        is_ordered = has_levels or self.is_number(column)
        return self.is_date(column) or self.is_year(column) or (is_ordered and column_names.is_a_time_step(column))

    def _is_a_length_of_time(self, column: str) -> bool:
        if column in self.table.units:
            return True
        return bool(re.search(r"(?i)(hour|day|week|month)s$", column)) and self.numbers == [column]

    @cached_property
    def numbers(self) -> list[str]:
        return [column for column in self.table.kinds if self.is_number(column)]

    @cached_property
    def times(self) -> list[str]:
        """Dates first."""
        return sorted(filter(self.is_time, self.table.kinds), key=lambda column: not self.is_date(column))

    @cached_property
    def calendars(self) -> list[str]:
        return [column for column in self.times if self.is_date(column) or self.is_year(column)]

    def is_measure(self, column: str) -> bool:
        is_unnamed = stems_in(column)[:1] in (("column",), ("index",))
        return self.is_number(column) and not (is_unnamed or self.is_time(column) or self.is_identifier(column))

    @cached_property
    def measures(self) -> list[str]:
        return list(filter(self.is_measure, self.numbers))

    @cached_property
    def categories(self) -> list[str]:
        texts = [column for column in self.table.kinds if self.is_text(column) and not self.is_time(column)]
        return [column for column in texts if not self.names_rows(column)]

    @cached_property
    def keys(self) -> list[str]:
        """Those that may tell rows or groups apart. Whole numbers may, such as a dose or a leaf's number."""
        columns = [column for column in list(self.table.kinds)[:MOST_COLUMNS] if column not in self.table.shapes]
        return [column for column in columns if not self.is_measure(column) or self._has_levels(column)]

    def _has_levels(self, column: str) -> bool:
        cells = self.sample[column]
        return not column_names.adds_up(column) and 2 * cells.nunique() <= len(cells) and self.is_whole(column)

    @cached_property
    def naming_column(self) -> str | None:
        """The one that tells the rows apart for a reader."""
        labels = [column for column in self.table.kinds if self.is_text(column) or self.is_identifier(column)]
        unique = filter(self.is_unique, labels)
        return min(
            unique, key=lambda column: (not column_names.is_a_name(column), self.is_number(column)), default=None
        )
