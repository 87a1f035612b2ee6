"""What a model is told of a table. Its size does not grow with the rows."""

import math
import re
from collections.abc import Sequence
from keyword import iskeyword

import pandas as pd

from figloop.tables.private_columns import private_columns, shape_of, with_shapes, withheld
from figloop.tables.profile import Profile
from figloop.tables.profile.roles import remembered
from figloop.tables.short_form import facts_of, relations_of
from figloop.tables.table import Table
from figloop.text import count_of, literal, one_line, shorten

MAX_COLUMNS = 60
_FEW_VALUES, _NOTES = 12, 10
_MOST_CATEGORIES = 500
_NOTE_CHARACTERS = 1500
_SAMPLE_ROWS, _SAMPLE_COLUMNS, _CELL = 3, 20, 40
_KEEP_THE_COMMENT = "Copy each `# assumes:` comment too. Only the user's answer settles that column."


def variables_for(tables: Sequence[Table]) -> list[str]:
    if len(tables) == 1:
        return ["df"]
    names = [*map(_stem_of, tables)]
    usable = len(set(names)) == len(names) and all(name.isidentifier() and not iskeyword(name) for name in names)
    return [f"df_{name}" if usable else f"df{number}" for number, name in enumerate(names, 1)]


def variable_among_several(table: Table) -> str:
    return f"df_{_stem_of(table)}"


def _stem_of(table: Table) -> str:
    return re.sub(r"[^a-z0-9]+", "_", (table.sheet or table.name.rpartition(".")[0]).lower()).strip("_")


def describe_tables(tables: Sequence[Table]) -> list[str]:
    """A paragraph for each, and one for how they relate."""
    return [*map(describe_table, tables, variables_for(tables)), *_relations(tables)]


def describe_for_queries(tables: Sequence[Table]) -> list[str]:
    """For a reader who writes SQL, and so loads nothing."""
    return [*map(_describe_for_a_query, tables, variables_for(tables)), *_relations(tables)]


def _relations(tables: Sequence[Table]) -> list[str]:
    """One paragraph, or none."""
    sentences = relations_of(tables)
    return ["\n".join(sentences)] if sentences else []


def _describe_for_a_query(table: Table, variable: str) -> str:
    heading = f"The SQL table {variable} is {table.title}, with {count_of(len(table.frame), 'row')}."
    return f"{heading}\n{_contents(table.profile)}"


def describe_table(table: Table, variable: str) -> str:
    heading = f"Table {table.title}: {count_of(len(table.frame), 'row')}. Load it with:"
    loading = table.load_lines(variable)
    keeping = [_KEEP_THE_COMMENT] if loading[len(table.template) :] else []
    return "\n".join([heading, *loading, *keeping, _contents(table.profile), *_look(table)])


def _look(table: Table) -> list[str]:
    """As much of the project's colours, labels and orders as is about this table."""
    conventions, colors = table.conventions, dict[str, str]()
    if conventions.colors or conventions.batch_colors:
        columns = [name for name, kind in table.kinds.items() if kind == "text" and name not in private_columns(table)]
        few = (name for name in columns if table.distinct(name) <= _MOST_CATEGORIES)
        categories = (str(value) for name in few for value in table.frame[name].dropna().unique())
        colors = {category: color for category in categories if (color := conventions.color_of(category))}
    rules = {
        "where colour tells these apart, use": colors,
        "label these columns": {name: label for name, label in conventions.labels.items() if name in table.kinds},
        "order these columns": {name: list(order) for name, order in conventions.order.items() if name in table.kinds},
    }
    return [f"In every figure, {rule} {literal(given)}" for rule, given in rules.items() if given]


@remembered
def _contents(profile: Profile) -> str:
    """The coder and the analyst are both told this."""
    table, frame = profile.table, profile.table.frame
    lines = ["Columns:", *(describe_column(table, name) for name in frame.columns[:MAX_COLUMNS])]
    lines += [f"Note from reading it: {_in_whole_steps(withheld(note, [table]))}" for note in table.notes[:_NOTES]]
    if (hidden := len(frame.columns) - MAX_COLUMNS) > 0:
        lines.append(f"- and {hidden:,} more, up to {_cell(frame.columns[-1])}")
    if facts := facts_of(table):
        lines += ["Facts:", *facts]
    sample = with_shapes(table, frame.iloc[:_SAMPLE_ROWS, :_SAMPLE_COLUMNS])
    lines += [
        "First rows, in that order of columns:",
        *(", ".join(_cell(value, 10) for value in row) for row in sample.itertuples(index=False)),
    ]
    return "\n".join(lines)


def _in_whole_steps(note: str) -> str:
    """A note that is too long ends after a step, and says that there are more."""
    line = one_line(note, len(note))
    if len(line) <= _NOTE_CHARACTERS:
        return line
    return f"{line[:_NOTE_CHARACTERS].rsplit('; ', 1)[0]}; and took more such steps, which the load lines show."


def describe_column(table: Table, name: str, values_shown: int | None = None) -> str:
    """All the values of a category are shown; of names and codes, three say enough."""
    column, kind = table.frame[name], table.kinds[name]
    missing = int(column.isna().sum())
    if name in table.shapes:
        facts = f"each cell is {shorten(table.shapes[name], 600)}"
    elif missing == len(column):
        facts = "empty"
    elif name in private_columns(table):
        facts = f"{kind}, {table.distinct(name):,} distinct, private: {shape_of(column.dropna().iloc[0])}"
    elif kind == "text":
        values_shown = values_shown or (_FEW_VALUES if table.distinct(name) <= _FEW_VALUES else 3)
        common = column.value_counts().index[:values_shown]
        more = ", ..." if table.distinct(name) > values_shown else ""
        facts = f"text, {table.distinct(name):,} distinct: {', '.join(map(_cell, common))}{more}"
    else:
        low, high = column.min(), column.max()
        digits = _digits_for(float(low), float(high)) if kind == "number" else 6
        facts = f"{kind}, {_cell(low, digits)} to {_cell(high, digits)}, {table.distinct(name):,} distinct"
    facts += f", {missing:,} missing" if missing else ""
    facts += f", in {table.units[name]}" if name in table.units else ""
    if name in table.totals and not table.totals[name].doubt:
        wholes = ", ".join(map(_cell, table.totals[name].labels[:60]))
        facts += f". These are totals of other rows, so never add them to those or rank them among those: {wholes}"
    return f"- {literal(shorten(name, 200))}: {facts}"


def _digits_for(low: float, high: float) -> int:
    """Enough to show three of the digits in which the ends differ."""
    if not 0 < high - low < math.inf:
        return 6
    return min(16, max(6, 3 + math.ceil(math.log10(max(abs(low), abs(high)) / (high - low)))))


def _cell(value: object, digits: int = 6) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return f"{value:.{digits}g}"
    return literal(shorten(withheld(value, []), _CELL)) if isinstance(value, str) else shorten(str(value), _CELL)
