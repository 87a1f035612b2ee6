"""The subjects of a study, whose rows are not independent of one another."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from figloop.accounts.table_view import Rows
from figloop.charts.comparisons.subject_names import is_named_for_subjects, is_named_for_units
from figloop.tables.table import Table


class Repeats(NamedTuple):
    column: str
    subjects: int
    values: int

    def __str__(self) -> str:
        return f"counts {self.values:,} values as independent, though {self.column} has only {self.subjects:,}"


def subjects_of(table: Table, counted: Iterable[str] = ()) -> list[str]:
    """The columns that are named for people or animals, and those that the figure's own n has `counted`."""
    named = [name for name in table.kinds if is_named_for_subjects(name)]
    return [name for name in dict.fromkeys([*named, *counted]) if name in table.kinds]


def units_within(table: Table, groups: Sequence[Rows]) -> list[str]:
    """The columns of things, such as tanks or cages, each of which is in only one of these groups."""
    named = [name for name in table.kinds if is_named_for_units(name)]
    found = []
    for name in dict.fromkeys([*named, *table.profile.things]) if len(groups) > 1 else ():
        own = [set(table.frame[name][rows].dropna()) for rows in groups]
        found += [name] if sum(map(len, own)) == len(set().union(*own)) else []
    return found


def repeats_in(table: Table, rows: Rows, counted: Iterable[str] = (), *, columns: int = 1) -> Repeats | None:
    """Of the values that these rows have in so many `columns`.

    One subject's own rows are no sample of subjects, and the user may have said that every row counts.
    """
    for column in subjects_of(table, counted):
        cells = table.frame[column][rows].dropna().astype(str)
        values = columns * len(cells)
        if 1 < cells.nunique() < values and table.profile.said(column, "once", "every-row") != "every-row":
            return Repeats(column, cells.nunique(), values)
    return None
