"""A running total, such as a meter's reading, is added up over time."""

from collections.abc import Iterator

from sqlglot import exp

from figloop.queries.hazards.once import Combined, combined_in, key_of
from figloop.queries.hazards.rival import Rival, doubt
from figloop.queries.nodes import argument_of, whole_call
from figloop.queries.query import Query, TableColumn
from figloop.text import listing, quoted


def rivals(query: Query) -> Iterator[Rival]:
    """The rival has the mean for one time, which is the same only where no two times are added."""
    summed = {column for combined in combined_in(query) if (column := _running_total_in(query, combined))}
    if len(summed) != 1:  # One may be taken from another, as the opening readings are from the closing ones.
        return
    (measure,) = summed
    course, rival = measure.table.profile.course, query.copy()
    assert course is not None
    for combined in [own for own in combined_in(rival) if _running_total_in(rival, own)]:
        if (time := key_of(combined.stage, measure.variable, course.times)) is None:
            return
        total, times = whole_call(combined.aggregate), exp.Count(this=exp.Distinct(expressions=[time]))
        count = exp.Filter(this=times, expression=total.expression.copy()) if isinstance(total, exp.Filter) else times
        total.replace(exp.paren(total.copy() / count))
    along = listing(map(quoted, course.times))
    question = f"{quoted(measure.name)} keeps rising with {along}, as a running total does. Are its rows added up?"
    other = "It is a running total, so take its last value or its rise"
    asked = doubt("running-total", measure, question, {"every-row": "Add them up", "running-total": other})
    keys = {column.name for key in query.keys if (column := query.column_of(key))}
    if {*course.series} <= keys:  # Of one series, the last value is the highest.
        to_the_last = asked.options[1].model_copy(update={"change": {"aggregate": "max"}})
        asked = asked.model_copy(update={"options": (asked.options[0], to_the_last)})
    yield from Rival(asked, rival.copy(), changes=("values",), only_weighs=True).unless_answered(measure)


def _running_total_in(query: Query, combined: Combined) -> TableColumn | None:
    argument = argument_of(combined.aggregate)
    column = query.column_of(combined.stage.resolved(argument)) if argument and combined.statistic == "sum" else None
    return column if column and column.table.profile.is_a_running_total(column.name) else None
