"""Where a printed n comes from. It may count the rows, the groups, one group's rows, or distinct subjects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from figloop.accounts.account import Account, rows_behind
from figloop.accounts.printed.sourced import WRONG_COUNT, Sourced
from figloop.accounts.printed.statements import Statement
from figloop.accounts.statistics.figure import Figure
from figloop.accounts.statistics.groups import Group
from figloop.accounts.statistics.subjects import subjects_of
from figloop.accounts.table_view import Rows, TableView
from figloop.accounts.words import plain, short_name, stems
from figloop.charts.comparisons.subject_names import is_named_for_subjects
from figloop.tables import column_names
from figloop.tables.table import Table

_OF_EACH = re.compile(r"(?i)\b(per|each)\b|^[\w\s]*/\s?[^\W\d]")
_OF_OTHER_ROWS = re.compile(
    r"(?i)exclu|missing|remov|omit|outlier|lost|censor|event|death|died|not shown|significant|enrol|screen|randomi[sz]"
    r"|resampl|bootstrap|permutation|iteration|simulat|technical|experiment"
)
_MOST_COLUMNS, _MOST_SETS = 30, 60


class _Count(NamedTuple):
    size: float
    column: str = ""
    """Whose distinct values it counts, in place of rows."""


def source_of_count(figure: Figure, statement: Statement) -> Sourced:
    stated, (sets, is_complete) = statement.number.value, _sets_of_rows(figure, statement)
    if of_a_subgroup := _of_a_subgroup(figure, statement):
        return of_a_subgroup
    groups = _groups_at(figure, statement)
    unchecked = statement.sourced("unchecked", "the rows that it counts are not known")
    partitions = list(_partitions(figure, statement)) if _OF_EACH.search(statement.after) else []
    if partitions:
        counts = chain.from_iterable(map(_common_counts, partitions))
    else:
        of_the_sets = (count for view, rows in sets[:_MOST_SETS] for count in _counts_of(view, rows))
        counts = chain(of_the_sets, _subjects_with_blanks(figure, statement))
    if found := next((count for count in counts if count.size == stated), None):
        if found.column:
            sourced = statement.sourced("recomputed", f"the distinct values of {found.column}")
            return replace(sourced, counted=found.column if _are_its_subjects(figure, statement, found.column) else "")
        own_rows = [(group.account.view, group.rows) for group in groups]
        return _of_subjects(statement, own_rows) or statement.sourced("recomputed", "the drawn rows")
    if not partitions and stated in _drawn_counts(figure, statement, groups):
        return statement.sourced("drawn", "the number of drawn values")
    if not sets or not is_complete or statement.is_cited or _may_count_other_rows(figure, statement):
        return _by_its_label(figure, statement) or unchecked
    if not partitions and not _is_at_a_group(figure, statement) and _counts_a_category(statement, sets):
        return unchecked
    sizes = sorted({int(rows.sum()) for _, rows in (partitions[0] if partitions else sets[:1])})
    rows = f"{sizes[0]:,}" if len(sizes) == 1 else f"{sizes[0]:,} to {sizes[-1]:,}"
    return statement.faulty(WRONG_COUNT, f"{rows} rows are drawn {'in each group' if partitions else 'there'}")


def _of_a_subgroup(figure: Figure, statement: Statement) -> Sourced | None:
    """In the label of a forest plot's row."""
    label = statement.passage.text.content if statement.passage.text else ""
    for account in _accounts_at(figure, statement):
        if account.verified and account.model and (size := account.model.sizes.get(label)) is not None:
            if size == statement.number.value:
                return statement.sourced("recomputed", "the rows of that subgroup")
            if not statement.after.strip(" )]"):
                return statement.faulty(WRONG_COUNT, f"that subgroup has {size:,} rows")
    return None


def _noun_of(statement: Statement) -> set[str]:
    return stems(" ".join(statement.after.split()[:1]))


def _are_its_subjects(figure: Figure, statement: Statement, column: str) -> bool:
    """And not a column that has so many values by chance."""
    tables = [view.table for view in figure.views if column in view.table.kinds]
    if not tables or _gives_an_n(tables[0], column):
        return False
    return bool(_noun_of(statement) & stems(column)) or tables[0].profile.names_things(column)


def _accounts_at(figure: Figure, statement: Statement) -> list[Account]:
    text = statement.passage.text
    accounts = figure.accounts_at(statement)
    if text and text.role == "legend":
        return [account for account in figure.accounts if account.drawn.name == text.content] or accounts
    return accounts


def _is_at_a_group(figure: Figure, statement: Statement) -> bool:
    """As a tick's label is, or one of a row of notes."""
    role, place = statement.passage.role, figure.place_of(statement)
    return role.endswith("tick") or (role == "note" and bool(place.sides) and figure.is_one_of_a_row(statement))


def _groups_at(figure: Figure, statement: Statement) -> list[Group]:
    place = figure.place_of(statement)
    if _is_at_a_group(figure, statement):
        return [group for side in place.sides for group in side]
    accounts = _accounts_at(figure, statement)
    return [group for group in place.groups if group.account in accounts]


def _sets_of_rows(figure: Figure, statement: Statement) -> tuple[list[tuple[TableView, Rows]], bool]:
    """All the rows that are drawn there, then their parts; and whether nothing else is drawn there."""
    groups = _groups_at(figure, statement)
    own_rows = [(group.account.view, _rows_of(group)) for group in groups]
    parts = [(view, rows) for view, rows in own_rows if view and rows is not None]
    if _is_at_a_group(figure, statement):
        is_complete = len(parts) == len(groups) and not any(group.account.form for group in groups)
        return [*_together(own_rows), *parts], is_complete
    accounts = _accounts_at(figure, statement)
    whole = rows_behind(accounts)
    series = [(own.view, own.rows) for own in accounts if own.view and own.rows is not None]
    others = [part for parts in _partitions(figure, statement) for part in parts]
    is_complete = whole is not None and not any(own.form for own in accounts)
    return [*filter(None, [whole]), *series, *parts, *others], is_complete


def _subjects_with_blanks(figure: Figure, statement: Statement) -> Iterator[_Count]:
    """A subject still counts where its value is blank."""
    if _is_at_a_group(figure, statement):
        scopes = [(group.account.view, group.rows) for group in _groups_at(figure, statement)]
    else:
        scopes = [(account.view, account.scope) for account in _accounts_at(figure, statement)[:1]]
    for view, rows in _together(scopes):
        yield from (count for count in _counts_of(view, rows) if count.column and count.size < rows.sum())


def _rows_of(group: Group) -> Rows | None:
    """Without those whose value is blank."""
    return group.origin.rows if group.origin else group.rows


def _together(sets: Sequence[tuple[TableView | None, Rows | None]]) -> list[tuple[TableView, Rows]]:
    known = [(view, rows) for view, rows in sets if view and rows is not None]
    if len(known) < len(sets) or len({view for view, _ in known}) != 1:
        return []
    return [(known[0][0], np.logical_or.reduce([rows for _, rows in known]))]


def _partitions(figure: Figure, statement: Statement) -> Iterator[list[tuple[TableView, Rows]]]:
    """The ways to divide what is drawn there into groups: by mark, by series, by panel, or by a column."""
    accounts = _accounts_at(figure, statement)
    groups = [group for group in _groups_at(figure, statement) if not group.x]
    for panel in dict.fromkeys(group.drawn.panel for group in groups):
        own = [(group.account.view, _rows_of(group)) for group in groups if group.drawn.panel == panel]
        known = [(view, rows) for view, rows in own if view and rows is not None]
        yield from [known] if 1 < len(known) == len(own) else []
    if (whole := rows_behind(accounts)) is None or _is_at_a_group(figure, statement):
        return
    view, rows = whole
    series = [(view, account.rows) for account in accounts if account.rows is not None]
    yield from [series] if len(series) > 1 else []
    for split in view.splits:
        if len(levels := split.values_in(rows)) > 1 or not groups[1:]:
            yield [(view, rows & (split.codes == level)) for level in levels]


def _common_counts(parts: Sequence[tuple[TableView, Rows]]) -> Iterator[_Count]:
    for count in _counts_of(*parts[0]) if parts else ():
        if all(count.size in (rows.sum(), _size(view, rows, count.column)) for view, rows in parts[1:]):
            yield count


def _counts_of(view: TableView, rows: Rows) -> Iterator[_Count]:
    yield _Count(rows.sum())
    table = view.table
    for name, kind in list(table.kinds.items())[:_MOST_COLUMNS]:
        is_a_label = kind != "number" or table.profile.is_identifier(name) or name in subjects_of(table)
        if (is_a_label or _gives_an_n(table, name)) and view.may_spend(int(rows.sum())):
            yield _Count(_size(view, rows, name), name)


def _gives_an_n(table: Table, column: str) -> bool:
    """As a table of summaries does. A column named `patient` numbers them, and one named `patients` counts them."""
    is_numbering = table.profile.is_identifier(column) or (column in subjects_of(table) and not column.endswith("s"))
    return table.kinds[column] == "number" and column_names.is_a_sample_size(column) and not is_numbering


def _size(view: TableView, rows: Rows, column: str) -> float:
    if column not in view.table.kinds:
        return float(rows.sum())
    cells = view.table.frame[column][rows]
    return float(cells.sum() if _gives_an_n(view.table, column) else cells.dropna().astype(str).nunique())


def _of_subjects(statement: Statement, sets: Sequence[tuple[TableView | None, Rows | None]]) -> Sourced | None:
    """It counts a group's rows, and calls them patients, though each patient has several."""
    if not is_named_for_subjects(" ".join(statement.after.split()[:1])):
        return None
    for view, rows in sets:
        if view and rows is not None and rows.sum() == statement.number.value:
            for column in subjects_of(view.table):
                if 1 < (size := _size(view, rows, column)) < rows.sum():
                    return statement.faulty(WRONG_COUNT, f"it counts rows, which are of {size:,.0f} values of {column}")
    return None


def _counts_a_category(statement: Statement, sets: Sequence[tuple[TableView, Rows]]) -> bool:
    """A note or a caption may count a part of the drawn rows, such as the responders of each arm."""
    lead = statement.passage.words[: statement.start]
    if statement.passage.role not in ("note", "caption") or not any(map(str.isalpha, lead)):
        return False
    parts = (split.codes[rows] for view, rows in sets[:_MOST_SETS] for split in view.splits)
    return any(statement.number.value in np.bincount(codes[codes >= 0]) for codes in parts)


def _drawn_counts(figure: Figure, statement: Statement, groups: Sequence[Group]) -> set[float]:
    counts = {size for group in groups for size in (len(group.values), group.summary)}
    counts.add(sum(len(group.values) for group in groups if not group.x))
    if not _is_at_a_group(figure, statement):
        accounts = _accounts_at(figure, statement)
        counts |= {len(accounts), *(len(account.drawn.values) for account in accounts)}
        counts |= {account.model.n for account in accounts if account.model}
        here = figure.by_standing(figure.results, figure.place_of(statement))["here"]
        counts |= {sample.size for result in here for sample in result.samples}
    return counts - {0}


def _may_count_other_rows(figure: Figure, statement: Statement) -> bool:
    """A note or a caption may count anything, as in `outliers (n = 3)`."""
    passage = statement.passage
    if _OF_OTHER_ROWS.search(statement.clause):
        return passage.role in ("note", "caption") or bool(_OF_OTHER_ROWS.search(statement.after))
    if passage.role == "legend":
        return not any(account.drawn.name == passage.text.content for account in figure.accounts if passage.text)
    if passage.role.endswith("title") or passage.text is None or _is_at_a_group(figure, statement):
        return False
    is_among_statistics = any(other.statistic not in ("", "n") for other in figure.statements[passage])
    return any(map(str.isalpha, statement.before)) and not is_among_statistics and not figure.place_of(statement).sides


def _by_its_label(figure: Figure, statement: Statement) -> Sourced | None:
    """For marks that say nothing of their rows: the size of the category that a tick names, or that of another."""
    passage = statement.passage
    if passage.text is None or not passage.role.endswith("tick"):
        return None
    stated = [
        own.number.value
        for other, statements in figure.statements.items()
        if (other.role, other.panels) == (passage.role, passage.panels)
        for own in statements
        if own.statistic == "n"
    ]
    label = plain(short_name(passage.text.content))
    for view, split in ((own, split) for own in figure.views for split in own.splits):
        sizes = np.bincount(split.codes[split.codes >= 0], minlength=len(split.key))
        for level in (level for level in range(len(split.key)) if plain(split.key.text(level)) == label):
            if sizes[level] == statement.number.value:
                found = statement.sourced("recomputed", f"the rows of that {split.key.name}")
                return _of_subjects(statement, [(view, split.codes == level)]) or found
            if sorted(sizes) == sorted(stated):
                return statement.faulty(WRONG_COUNT, f"it is another group's, and this one has {sizes[level]:,} rows")
    return None
