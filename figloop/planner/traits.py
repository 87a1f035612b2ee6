"""What the rows of a table are, and what part each column is fit to play."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from figloop.charts.names import Name
from figloop.charts.steps.derive import unit_of
from figloop.planner import vocabulary
from figloop.planner.terms import stems_of
from figloop.tables.table import Table

FEW_LEVELS = 10
_TIME_WORDS = {"time", "date", "day", "week", "month", "quarter", "hour", "period", "epoch", "step", "t", "timepoint"}
_SMALL_WORDS = {"of", "in", "the", "is", "a", "to"}
_NO_THINGS = {*stems_of("top bottom best worst highest lowest total average mean median cumulative by per")}
_MOST_VALUES = 5000
_FUSED = {"lname": "last name", "fname": "first name", "bdate": "birth date", "dob": "birth date"}
_FLAGS = ({"0", "1"}, {"0.0", "1.0"}, {"false", "true"}, {"no", "yes"}, {"n", "y"}, {"f", "t"})


@dataclass
class Traits:
    table: Table
    """As its steps leave it."""
    steps: Sequence[Any] = ()
    title: str | None = None
    """What a Chart calls it, if there are several."""
    notes: Sequence[str] = ()
    implied: str | None = None
    """The measure that goes without saying, as in a table with a column for each year."""

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """The telling words of each column's name, without its unit."""
        found = {}
        for column in self.table.kinds:
            stems = stems_of(Name.of(column).words) or stems_of(column)
            stems = [part for each in stems for part in _FUSED.get(each, each).split()]
            found[column] = [each for each in stems if each not in _SMALL_WORDS] or stems
        return found

    def units(self, column: str) -> set[str]:
        own = {*self.words[column]} - {"second", "minute", "hour", "day", "week"}
        return {*stems_of(column), *stems_of(self.table.units.get(column, ""))} - own - _SMALL_WORDS

    def is_number(self, column: str | None) -> bool:
        return self.table.kinds.get(column or "") == "number"

    def is_date(self, column: str | None) -> bool:
        return self.table.kinds.get(column or "") == "date"

    def distinct(self, column: str | None) -> int:
        return self.table.distinct(column) if column in self.table.kinds else 0

    def is_year(self, column: str | None) -> bool:
        if column is None or not self.is_number(column):
            return False
        cells, words = self.table.frame[column], self.words[column]
        if words in (["year"], ["yr"], ["yyyy"], ["model", "year"]):
            return True
        is_named = bool({"year", "yr", "season"} & {*words})
        could_be = is_named or not (self.usual_statistic(column) or self.is_identifier(column))
        return could_be and (1500 if is_named else 1750) < cells.min() <= cells.max() < 2101 and not (cells % 1).any()

    def is_time(self, column: str | None) -> bool:
        if column not in self.words:
            return False
        is_ordered = self.is_number(column) or isinstance(self.table.frame[column].dtype, pd.CategoricalDtype)
        words = {*self.words[column]}
        cells = self.table.frame[column]
        if isinstance(cells.dtype, pd.CategoricalDtype) and re.search(
            r"\d{4}\W?[QHW]|[QH]\d\W?\d{4}", str(cells.iloc[0])
        ):
            return True
        is_the_only_number = [*self.table.kinds.values()].count("number") == 1 and self.is_number(column)
        if column in self.table.units or (is_the_only_number and re.search(r"(?i)(hour|day|week|month)s$", column)):
            return False  # A length of time.
        return self.is_date(column) or self.is_year(column) or (is_ordered and bool(words) and words <= _TIME_WORDS)

    def is_daily(self, column: str | None) -> bool:
        """It has one row for each day."""
        if column is None or not self.is_date(column) or not self.is_unique(column):
            return False
        return unit_of(self.table.frame[column].dropna()) == "day"

    def is_discrete(self, column: str | None) -> bool:
        """Numbers that take so few values that they are really categories."""
        return self.is_number(column) and self.distinct(column) <= min(FEW_LEVELS, len(self.table.frame) / 3)

    def is_identifier(self, column: str | None) -> bool:
        *owner, last = self.words.get(column or "") or [""]
        is_named = last in vocabulary.IDENTIFIERS and (bool(owner) or last not in ("number", "num"))
        return is_named or bool(re.search("[a-z]ID$", column or "")) or column in self._numberings

    @cached_property
    def _numberings(self) -> set[str]:
        """Such as `Respondent` with 1, 2, 3: a thing in the singular, whose numbers leave next to no gap."""
        things = vocabulary.ROWS | vocabulary.PEOPLE | vocabulary.NUMBERED | {*stems_of(self.table.name)}
        return {
            column
            for column, words in self.words.items()
            if len(words) == 1
            and words[0] in things - vocabulary.AVERAGES - _TIME_WORDS
            and not column.lower().endswith("s")
            and self.is_a_run(column)
        }

    def names_things(self, column: str | None) -> bool:
        """Each value is one order or one mouse, and no group of them."""
        if self.is_identifier(column):
            return True
        return column in self.values and self.is_a_subject(column) and self.distinct(column) >= FEW_LEVELS / 2

    def is_a_subject(self, column: str | None) -> bool:
        """It is named for what the table is about, or for what is often numbered."""
        owner = {*self.words.get(column or "", ())} - vocabulary.IDENTIFIERS
        return owner <= vocabulary.PEOPLE | vocabulary.NUMBERED | {*stems_of(self.table.name)}

    def is_a_run(self, column: str) -> bool:
        """Whole numbers that come in order and leave next to no gap, as serial numbers do."""
        if not self.is_number(column) or self.distinct(column) < 5:
            return False
        cells = self.table.frame[column].dropna()
        is_in_order = cells.is_monotonic_increasing or (cells.is_unique and len(cells) >= FEW_LEVELS)
        return bool(is_in_order and cells.max() - cells.min() < 1.25 * self.distinct(column) and not (cells % 1).any())

    def is_unique(self, column: str | None, share: float = 1) -> bool:
        return column in self.table.kinds and self.distinct(column) >= share * self.table.frame[column].count()

    def is_a_thing(self, column: str | None) -> bool:
        """Its name says what a row is, as Company does in a table of companies."""
        if column not in self.values or self.words[column] == ["name"] or column in self.table.not_numbers:
            return False
        is_named = {*self.words[column]} <= self.row_words and self.is_unique(column, 0.6)
        return is_named or (len(self.words[column]) == 1 and self.is_unique(column))

    def names_rows(self, column: str | None) -> bool:
        """Such as a title, or a column with one value: there is nothing to group by."""
        return self.table.kinds.get(column or "") == "text" and not 1 < self.distinct(column) <= 100

    def yes_in(self, column: str | None) -> Any:
        """The cell that means yes, if the column holds yes and no."""
        cells = self.table.frame[column].dropna().unique() if column and self.distinct(column) == 2 else ()
        if {str(each).lower() for each in cells} not in _FLAGS or self.is_identifier(column):
            return None
        return 1 if self.is_number(column) else max(map(str, cells), key=str.lower)

    def usual_statistic(self, column: str | None) -> str | None:
        """None where its name does not tell whether its rows add up."""
        words = {*stems_of(column or "")}
        words -= {"mm", "cm"} if words & vocabulary.TOTALS else set()  # Rain adds up.
        if words & vocabulary.AVERAGES or self.table.units.get(column or "") == "%":
            return "mean"
        return "sum" if words & vocabulary.TOTALS else None

    def is_a_tally(self, column: str) -> bool:
        """Each cell counts things, as in `Visits` or `n_birds`, but not in `Order value`."""
        words = self.words.get(column) or [""]
        is_named = words[-1] in vocabulary.TALLIES or words[0] in ("n", "num", "number", "count")
        return is_named and self.is_number(column) and not (self.table.frame[column] % 1).any()

    def is_a_plan(self, column: str | None) -> bool:
        """Or what came of one: such columns are set side by side."""
        return bool(vocabulary.PLANS & {*self.words.get(column or "", ())})

    def as_stored(self, column: str, value: float) -> float:
        """Some tables write 1975 as 75."""
        is_short = self.is_year(column) and self.table.frame[column].max() < 100 and 1900 <= value < 2100
        return value - 1900 if is_short else value

    @cached_property
    def values(self) -> dict[str, list[str]]:
        texts = [name for name, kind in self.table.kinds.items() if kind == "text"]
        few = [name for name in texts if self.table.distinct(name) <= _MOST_VALUES]
        return {name: [str(each) for each in self.table.frame[name].dropna().unique()] for name in few}

    @cached_property
    def constant_words(self) -> set[str]:
        """Those of a column that has one value, which is true of every row."""
        return {word for values in self.values.values() if len(values) == 1 for word in stems_of(values[0])}

    @cached_property
    def times(self) -> list[str]:
        """Dates first."""
        return sorted(filter(self.is_time, self.table.kinds), key=lambda column: not self.is_date(column))

    @cached_property
    def calendars(self) -> list[str]:
        return [each for each in self.times if self.is_date(each) or self.is_year(each)]

    @cached_property
    def measures(self) -> list[str]:
        numbers = [name for name in self.table.kinds if self.is_number(name) and not self.is_time(name)]
        return [
            name for name in numbers if not (self.is_identifier(name) or {"column", "index"} & {*self.words[name][:1]})
        ]

    @cached_property
    def categories(self) -> list[str]:
        texts = [name for name, kind in self.table.kinds.items() if kind == "text" and not self.is_time(name)]
        return [name for name in texts if 1 < self.table.distinct(name) <= 100]

    @cached_property
    def naming_column(self) -> str | None:
        """The one that tells the rows apart for a reader."""
        unique = [name for name, kind in self.table.kinds.items() if kind != "date" and self.is_unique(name)]
        named = [name for name in unique if not self.is_number(name) or self.is_identifier(name)]
        return min(named, key=lambda name: ("name" not in self.words[name], self.is_number(name)), default=None)

    @cached_property
    def row_words(self) -> set[str]:
        """What one row is: by the file's name, and by a column that identifies it."""
        words = {each for each in stems_of(re.sub(r"\.\w+$", "", self.table.name)) if each.isalpha()}
        words = (words | {*stems_of(self.table.sheet or "")}) - _NO_THINGS
        for column, own in self.words.items():
            words |= {*own[:-1]} if own[-1:] == ["id"] and self.is_unique(column) else set()
        known = words | {word for own in self.words.values() for word in own}
        return words | vocabulary.ROWS | (vocabulary.PEOPLE if known & vocabulary.SIGNS_OF_PEOPLE else set())
