"""What part each column of a table is fit to play."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from figloop.charts.planner.mentions import words_of
from figloop.tables.numbers import is_number
from figloop.tables.table import Table

FEW_LEVELS = 10
_ADDITIVE = {"sale", "profit", "quantity", "amount", "count", "total", "unit", "spend", "expense", "visitor", "order"}
_TIME_WORDS = {"time", "date", "day", "week", "month", "quarter", "hour", "period", "epoch", "step", "t"}


@dataclass
class Traits:
    table: Table

    def _meanings(self, column: str) -> list[str]:
        return [word.meaning for word in words_of(column)]

    def is_year(self, column: str) -> bool:
        meanings = self._meanings(column)
        return (
            self.table.kinds[column] == "number"
            and "year" in meanings
            and (meanings[-1] == "year" or self.table.frame[column].min() > 1500)
        )

    def is_time(self, column: str) -> bool:
        if self.table.kinds[column] == "date" or self.is_year(column):
            return True
        is_ordered = (
            isinstance(self.table.frame[column].dtype, pd.CategoricalDtype) or self.table.kinds[column] == "number"
        )
        meanings = self._meanings(column)
        return is_ordered and bool(meanings) and set(meanings) <= _TIME_WORDS

    def is_discrete(self, column: str) -> bool:
        """Numbers that take so few values that they are really categories."""
        distinct = self.table.distinct(column)
        return self.table.kinds[column] == "number" and distinct <= FEW_LEVELS and len(self.table.frame) >= 3 * distinct

    def names_rows(self, column: str) -> bool:
        """Such as a title or an order number, or a column with one value: there is nothing to group by."""
        distinct = self.table.distinct(column)
        return self.table.kinds[column] == "text" and (distinct == 1 or distinct > 100)

    def spoiling_cell(self, column: str) -> str | None:
        """The word that keeps a column of numbers from being read as numbers."""
        cells = (
            map(str, self.table.frame[column].dropna().unique()[:1000]) if self.table.kinds[column] == "text" else ()
        )
        numeric = {each: is_number(each) for each in cells}
        return (
            next((each for each in numeric if not numeric[each]), None)
            if 2 * sum(numeric.values()) > len(numeric)
            else None
        )

    def adds_up(self, column: str) -> bool:
        meanings = set(self._meanings(column))
        return bool(meanings & _ADDITIVE) and not meanings & {"rate", "price", "percent", "average", "margin", "ratio"}

    @cached_property
    def times(self) -> list[str]:
        """Dates first."""
        return sorted(filter(self.is_time, self.table.kinds), key=lambda column: self.table.kinds[column] != "date")

    @property
    def calendar(self) -> str | None:
        """The column that a year in a request refers to."""
        return next((each for each in self.times if self.table.kinds[each] == "date" or self.is_year(each)), None)

    def as_stored(self, column: str, value: float) -> float:
        """Some tables write 1975 as 75."""
        return value % 100 if self.is_year(column) and self.table.frame[column].max() < 100 else value

    @cached_property
    def measures(self) -> list[str]:
        numbers = [name for name, kind in self.table.kinds.items() if kind == "number" and not self.is_time(name)]
        return [name for name in numbers if not {"id", "column", "index", "code", "zip"} & set(self._meanings(name))]

    @cached_property
    def categories(self) -> list[str]:
        texts = [name for name, kind in self.table.kinds.items() if kind == "text" and not self.is_time(name)]
        return [name for name in texts if not self.names_rows(name)]
