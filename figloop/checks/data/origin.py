"""What is known of where a figure's values come from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from figloop.tables.table import Table


@dataclass(frozen=True)
class Origin:
    description: str
    """Such as `temp_max as is`, or `mean of Profit by Region`."""
    table: "Table"
    column: str | None = None
    """The column that the values along y measure."""
    x_column: str | None = None
    aggregate: str | None = None
    grouped_by: tuple[str, ...] = ()
    whole: bool = True
    """False when only some of the rows or groups are drawn, as would also be so if they were typed in."""


@dataclass(frozen=True)
class Tracing:
    origins: Sequence[Origin | None]
    """One for each of the evidence's series."""
    still: frozenset[int] = frozenset()
    """The series that stayed the same when the tables changed."""
    ignores_tables: bool = False

    def describe(self, index: int) -> str:
        origin = self.origins[index]
        return "not from the table" if index in self.still else origin.description if origin else "computed"
