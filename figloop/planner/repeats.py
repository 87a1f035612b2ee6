"""Tables in which one thing has several rows, such as a patient's visits or an order's lines."""

import pandas as pd

from figloop.charts.chart import Chart
from figloop.charts.marks import mark_of
from figloop.charts.one_row_each import with_one_row_each, with_the_mean_of_each
from figloop.errors import InputError
from figloop.planner.clauses import Once
from figloop.planner.forks import Fork
from figloop.planner.parser import ParsedRequest
from figloop.planner.patterns import Context
from figloop.planner.statistics import rows_of
from figloop.tables.profile.things import is_constant_within
from figloop.text import listing, quoted


def with_each_thing_once(chart: Chart, parsed: ParsedRequest) -> Chart:
    """Carries out "once per order", and "the age of patients" where each patient's age is on several rows."""
    context = parsed.context
    for once in parsed.all(Once):
        frame, thing = rows_of(chart.changed(time_unit=None), context).frame, once.column
        if thing is None or thing not in frame or frame[thing].is_unique:
            continue
        repeated = [chart.per] if chart.per else [column for column in _numbers_of(chart) if column in frame]
        if chart.aggregate == "count":
            chart = chart.changed(y=(thing,), aggregate="distinct")
        elif all(is_constant_within(frame, thing, column) for column in repeated):
            keys = filter(None, (chart.x, chart.color, chart.facet))
            split = [key for key in keys if not is_constant_within(frame, thing, key)]
            if split and chart.aggregate == "sum" and not chart.per:
                context.pass_over(once, f"one is counted under each {quoted(split[0])} that it has", "x", "y")
            chart = _on_one_row_each(chart, thing, frame)
        elif not once.is_implied:
            chart = _on_the_mean_of_each(chart, thing, repeated, frame, context)
        elif chart.aggregate == "rate":
            context.pass_over(once, f"the rows of one {quoted(thing)} differ, and the rate is of the rows", "y")
    return chart


def things_counted_once(chart: Chart) -> list[str]:
    things = []
    for step in (step for step in chart.steps if step.do == "aggregate"):
        is_of_their_means = step.by[0] not in chart.columns and all(measure.how == "mean" for measure in step.measures)
        if is_of_their_means or {*_numbers_of(chart), chart.per} & {*step.by[1:]}:
            things.append(step.by[0])
    return things


def _numbers_of(chart: Chart) -> list[str]:
    has_them_on_x = "measure_on_x" in mark_of(chart.kind).takes and not chart.measures
    return [chart.x] if has_them_on_x and chart.x else list(chart.measures)


def _on_one_row_each(chart: Chart, thing: str, frame: pd.DataFrame) -> Chart:
    if chart.time_unit and chart.x and not is_constant_within(frame, thing, chart.x):
        raise InputError(f"One {quoted(thing)} has several dates, so it has no one {chart.time_unit}.")
    return with_one_row_each(chart, thing, frame, "sum", chart.measures if chart.per else ())


def _on_the_mean_of_each(chart: Chart, thing: str, repeated: list[str], frame: pd.DataFrame, context: Context) -> Chart:
    """It is always asked, since the first or the last row may be meant."""
    problem = (
        f"It asks for each {quoted(thing)} once, but {listing(map(quoted, repeated))} differs among the rows of one."
    )
    if (averaged := with_the_mean_of_each(chart, thing, frame, repeated)) is None:
        raise InputError(problem)
    fork = Fork("which-row", f"{problem} What stands for it?", thing, is_always_asked=True, parts=("y",))
    return context.choose(fork, {f"The mean of each {thing}": averaged})
