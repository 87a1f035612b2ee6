"""A blank may mean that nothing is known, or that there was nothing. A mean depends on which."""

from collections.abc import Iterator

from sqlglot import exp

from figloop.configs.table_options import Reading
from figloop.queries.hazards.once import combined_in
from figloop.queries.hazards.rival import Rival, doubt
from figloop.queries.nodes import argument_of, bare, column, filled, number_in
from figloop.queries.query import Query, TableColumn
from figloop.queries.rewriting import on_rows
from figloop.text import quoted

_CHOICES: dict[Reading, str] = {"blanks-left-out": "Leave them out", "blanks-zero": "Count them as zero"}


def rivals(query: Query) -> Iterator[Rival]:
    for stage, aggregate, statistic, columns in combined_in(query):
        argument = bare(stage.resolved(argument_of(aggregate) or aggregate))
        if statistic != "count" and isinstance(argument, exp.Add | exp.Sub):
            # One blank takes the whole row out, of a total too.
            for measure in filter(None, map(query.column_of, _terms_of(argument))):
                yield from _as_zeros(query, measure, statistic)
        elif statistic in ("mean", "median") and len(columns) == 1:
            (measure,) = columns
            may_be_zero = measure.table.profile.blanks_may_be_zero(measure.name)
            if _is_filled(argument) and query.column_of(argument.this) and not may_be_zero:
                choices = doubt(
                    "blank-values", measure, _question(measure, statistic), dict(reversed(_CHOICES.items()))
                )
                yield from Rival(choices, _unfilled(query, measure)).unless_answered(measure)
            elif query.column_of(argument):
                yield from _as_zeros(query, measure, statistic)


def _question(measure: TableColumn, statistic: str) -> str:
    return f"{quoted(measure.name)} has blanks. How do they count in the {statistic}?"


def _as_zeros(query: Query, measure: TableColumn, statistic: str) -> Iterator[Rival]:
    if measure.table.profile.blanks_may_be_zero(measure.name):
        zeros = exp.alias_(filled("coalesce($cell, 0)", cell=column(measure.name)), measure.name, quoted=True)
        rival = on_rows(query, measure.variable, exp.select(exp.Star(replace=[zeros])))
        choices = doubt("blank-values", measure, _question(measure, statistic), _CHOICES)
        yield from Rival(choices, rival).unless_answered(measure)


def _terms_of(node: exp.Expr) -> list[exp.Expr]:
    node = bare(node)
    return [*_terms_of(node.this), *_terms_of(node.expression)] if isinstance(node, exp.Add | exp.Sub) else [node]


def _is_filled(node: exp.Expr) -> bool:
    return isinstance(node, exp.Coalesce) and number_in(node.expressions[-1]) == 0


def _unfilled(query: Query, measure: TableColumn) -> Query:
    rival = query.copy()
    for stage in rival.stages:
        for node in [node for projection in stage.select.expressions for node in projection.find_all(exp.Coalesce)]:
            if _is_filled(node) and rival.column_of(stage.resolved(node.this)) == measure:
                node.replace(node.this)
    return rival.copy()
