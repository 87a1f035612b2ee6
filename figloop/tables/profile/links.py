"""How two tables relate: the columns on which they can be joined."""

from dataclasses import dataclass

from figloop.tables.column_names import stems_in
from figloop.tables.profile.roles import Roles

_LEAST_FOUND = 0.5


@dataclass(frozen=True)
class Link:
    column: str
    other_column: str
    found: float
    """The share of this table's cells that the other has."""


def find_links(roles: Roles, other: Roles) -> list[Link]:
    """Columns of one name and kind, as `customer_id` is with the `id` of customers, whose values mostly agree.

    What a database declares outranks that.
    """
    if declared := _declared(roles, other):
        return declared
    table_name = stems_in(other.table.name.rpartition(".")[0])
    namesakes: dict[tuple[str, ...], list[str]] = {}
    for theirs in other.table.kinds:
        for words in {stems_in(theirs), (*table_name, *stems_in(theirs))}:
            namesakes.setdefault(words, []).append(theirs)
    links = []
    for column in roles.table.kinds:
        for theirs in namesakes.get(stems_in(column), ()) if stems_in(column) != ("id",) else ():
            if (link := _link(roles, column, other, theirs)) and link.found > _LEAST_FOUND:
                links.append(link)
    return links


def _declared(roles: Roles, other: Roles) -> list[Link]:
    table, links = roles.table, []
    for key in table.origin.foreign_keys:
        if key.table.casefold() != other.table.origin.table.casefold() or key.columns[1:] or not key.other_columns:
            continue
        column = key.columns[0]
        theirs = next((name for name in other.table.kinds if name.casefold() == key.other_columns[0].casefold()), "")
        if column in table.kinds and (link := _link(roles, column, other, theirs)):
            links.append(link)
    return links


def _link(roles: Roles, column: str, other: Roles, theirs: str) -> Link | None:
    cells = roles.sample[column].dropna()
    if cells.empty or roles.table.kinds[column] != other.table.kinds.get(theirs):
        return None
    return Link(column, theirs, float(cells.isin(other.table.frame[theirs]).mean()))
