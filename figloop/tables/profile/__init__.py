"""The Profile: what is true of a table. Each fact is worked out when it is first asked for."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from figloop.configs.table_options import Reading, last_said
from figloop.tables import column_names
from figloop.tables.profile.across import Across, find_across
from figloop.tables.profile.blanks import may_be_zero
from figloop.tables.profile.dates import Dates
from figloop.tables.profile.links import Link, find_links
from figloop.tables.profile.roles import FEW_LEVELS, FEWEST_THINGS, Roles, remembered
from figloop.tables.profile.rows import Copies, find_copies, find_row_key
from figloop.tables.profile.running import Course, find_course, is_a_running_total
from figloop.tables.profile.things import Pairs, find_owner, is_constant_within, pairs_sharing
from figloop.tables.profile.units import find_unit_column
from figloop.tables.profile.weights import find_denominator, find_sample_size

if TYPE_CHECKING:
    from figloop.tables.table import Totals


class Profile(Roles):
    @cached_property
    def _copies(self) -> Copies | None:
        return find_copies(self)

    @cached_property
    def _sample_without_copies(self) -> pd.DataFrame:
        return self.sample.drop_duplicates() if self._copies else self.sample

    @property
    def repeated_by(self) -> str | None:
        """The identifier that shows some rows to be entered twice, whole."""
        return self._copies.identifier if self._copies else None

    @property
    def repeated_rows(self) -> int:
        return int(self._copies.rows.sum()) if self._copies else 0

    @cached_property
    def row_key(self) -> tuple[str, ...]:
        """The columns that tell the rows apart, but for those entered twice. Empty if none do."""
        return find_row_key(self, self._sample_without_copies, self._copies)

    @cached_property
    def things(self) -> Sequence[str]:
        """Columns each of whose values is one thing, such as an order or a patient, with several rows."""
        named = [key for key in self.keys if self.names_things(key) and self._has_several_rows(key)]
        return list(dict.fromkeys([*self.first_row_fields.values(), *named]))

    @property
    def first_row_fields(self) -> Mapping[str, str]:
        return self.table.first_row_fields

    @remembered
    def varies_within(self, thing: str, column: str) -> bool:
        return column != thing and not is_constant_within(self.sample, thing, column)

    @cached_property
    def across(self) -> Across | None:
        return find_across(self)

    def _has_several_rows(self, thing: str) -> bool:
        rows = len(self.table.frame) - self.blanks(thing) - self.repeated_rows
        fewest = FEWEST_THINGS if self.is_identifier(thing) or column_names.is_a_subject(thing) else FEW_LEVELS
        return fewest <= self.distinct(thing) < rows

    @cached_property
    def _pairs(self) -> dict[str, Pairs]:
        return {key: pairs_sharing(self._sample_without_copies[key]) for key in self.keys}

    @remembered
    def fixed_by(self, column: str) -> str | None:
        """The thing on all of whose rows this measure, or this yes or no, is repeated beyond chance."""
        if not self.is_measure(column) and self.yes_in(column) is None:
            return None
        return find_owner(self, self._sample_without_copies, self._pairs, column)

    @remembered
    def _repeats(self, *columns: str) -> bool:
        if len(columns) == 1:
            return not self.is_unique(columns[0])
        return bool(self.table.frame[list(columns)].dropna().duplicated().any())

    def repeats(self, columns: Sequence[str]) -> bool:
        """Several rows share these keys, so a join on them multiplies the other table's rows."""
        return self._repeats(*dict.fromkeys(columns))

    def adds_up(self, column: str) -> bool | None:
        """Whether the sum of its rows means something. None where nothing tells, as for a mass or a duration."""
        if self.is_identifier(column) or self.is_year(column) or self.table.units.get(column) == "%":
            return False
        by_name = column_names.adds_up(column)
        return False if by_name is None and self._denominator_of(column) else by_name

    @cached_property
    def course(self) -> Course | None:
        return find_course(self, self.row_key)

    @remembered
    def is_a_running_total(self, column: str) -> bool:
        if self.course is None or not self.is_measure(column) or column in self.course.series:
            return False
        return self.said(column, "running-total") is not None or is_a_running_total(self.course, column)

    @remembered
    def _denominator_of(self, column: str) -> str | None:
        return find_denominator(self, column) if self.is_measure(column) else None

    @remembered
    def weight_of(self, column: str) -> str | None:
        """For a column of ratios or means: its denominator, or its n."""
        return self._denominator_of(column) or (find_sample_size(self, column) if self.is_measure(column) else None)

    @remembered
    def unit_column(self, column: str) -> str | None:
        """The column that gives each row's unit or currency for this measure, if it has several values."""
        return find_unit_column(self, column) if self.is_measure(column) else None

    @remembered
    def blanks_may_be_zero(self, column: str) -> bool:
        were_not_blank = column in self.table.doubts or self.said(column, "codes-missing", "limits-missing")
        if column in self.first_row_fields:
            return False
        return self.is_measure(column) and not were_not_blank and may_be_zero(self, column)

    @remembered
    def dates(self, column: str) -> Dates:
        """A column that holds no dates has none, and no step."""
        return Dates.of(self.table.frame[column]) if self.is_date(column) else Dates(pd.DatetimeIndex([]))

    def is_daily(self, column: str | None) -> bool:
        """It has one row for each day."""
        if column is None or not self.is_date(column) or not self.is_unique(column):
            return False
        return self.dates(column).step == "day"

    @remembered
    def links_to(self, other: "Profile") -> list[Link]:
        return find_links(self, other)

    @property
    def totals(self) -> Mapping[str, "Totals"]:
        return self.table.totals

    def said(self, column: str, *readings: Reading) -> str | None:
        """Which of these the user stated for this file and column."""
        return last_said(self.table.read_as, column, readings)
