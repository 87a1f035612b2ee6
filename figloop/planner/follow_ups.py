"""Carries out a follow-up on the last Chart: its filters, what it measures, what it groups by, and its kind."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from figloop.charts.chart import Chart
from figloop.charts.marks import mark_of
from figloop.errors import InputError
from figloop.planner.clauses import Condition, GroupBy, Hint, Kind, Measure, Removal, Role, Undo
from figloop.planner.columns import (
    OF_ROWS,
    OF_SAMPLES,
    counted,
    dated,
    labels_of,
    period_step,
    second_axis,
    steps_that_derive,
)
from figloop.planner.compared import keeps_periods_apart
from figloop.planner.earlier_filters import with_room_for_filters
from figloop.planner.edits import edited, with_edits, with_look
from figloop.planner.forks import Fork
from figloop.planner.lexicon import Lexicon
from figloop.planner.parser import ParsedRequest
from figloop.planner.patterns import Context
from figloop.planner.repeats import things_counted_once
from figloop.planner.statistics import one_statistic, with_a_readable_unit, with_a_statistic
from figloop.tables.reading.parser import TABLE_COLUMN, stacked
from figloop.tables.table import Table
from figloop.text import quoted

_MADE_OF = {"bar": ("bar", "histogram"), "line": ("line", "area", "density", "ecdf", "paired", "band")}


def changed(parsed: ParsedRequest, tables: Sequence[Table], earlier: Sequence[Chart]) -> Chart:
    context, last = parsed.context, earlier[-1]
    if not parsed.clauses and parsed.unknown:
        raise InputError("It names no change that can be made without a model.")
    if parsed.has(Undo) and len(earlier) == 1:
        raise InputError("There is no earlier change to undo.")
    chart = earlier[-2] if parsed.has(Undo) else last
    chart = _with_new_steps(chart, last, context.lexicon)
    chart = with_room_for_filters(chart, parsed)
    chart = _with_removals(chart, parsed)
    chart = _with_other_columns(chart, parsed)
    kind = _kind_asked_for(chart, parsed)
    if kind != chart.kind and not (parsed.hints("adding") and kind in ("bar", "line")):
        chart = _as_kind(chart, "bar" if kind == "histogram" and not chart.measures else kind)
    _require_something_to_draw(chart, last)
    if parsed.hints("panels") and chart.color and not chart.facet:
        chart = chart.changed(facet=chart.color, color=None)
    chart = _with_an_added_table(chart, tables, context)
    chart = _without_spare_bins(with_edits(chart, parsed), last)
    chart = with_a_statistic(chart, context)
    return with_a_readable_unit(chart, context, is_named=False) if parsed.hints("trend") else chart


def _with_new_steps(chart: Chart, last: Chart, lexicon: Lexicon) -> Chart:
    """The joins and columns that the follow-up needs come after the Chart's own, and before its other steps."""
    new = [step for step in lexicon.steps if step not in last.steps]
    if not new:
        return chart
    shaping = list(takewhile(lambda step: step in lexicon.steps, chart.steps))
    return chart.changed(steps=(*shaping, *new, *chart.steps[len(shaping) :]), table=lexicon.title or chart.table)


def _with_removals(chart: Chart, parsed: ParsedRequest) -> Chart:
    for removal in parsed.all(Removal):
        measures_before = chart.measures
        chart = edited(removal, chart, parsed.context)
        if chart.measures and chart.measures != measures_before:
            parsed.clauses.append(Hint("adding"))  # "B instead of A" leaves the other measures as they are.
    return chart


def _require_something_to_draw(chart: Chart, last: Chart) -> None:
    has_lost_its_x = last.x and not chart.x and chart.kind == last.kind
    has_values = chart.measures or chart.aggregate == "count" or chart.kind in OF_ROWS
    if has_lost_its_x or not has_values:
        raise InputError("That would leave nothing to draw. Say what to show instead.")


def _with_an_added_table(chart: Chart, tables: Sequence[Table], context: Context) -> Chart:
    """One like the first is stacked under it, and told apart from it."""
    is_of_one = chart.table is None and TABLE_COLUMN not in (*chart.columns, *(test.column for test in chart.where))
    if not (is_of_one and (together := stacked(tables))):
        return chart
    context.lexicon = replace(context.lexicon, table=together)
    role = "facet" if chart.color or len(chart.measures) > 1 else "color"
    return chart.changed(**{role: TABLE_COLUMN})


def _kind_asked_for(chart: Chart, parsed: ParsedRequest) -> str:
    """ "Green bars" on a line chart asks for bars. "The line" may be one that is drawn over the marks."""
    if named := [kind for kind in parsed.all(Kind) if not kind.is_passing]:
        return parsed.context.one_of([kind for kind in named if kind.name not in ("bar", "line")] or named[:1]).name
    kind = next((kind.name for kind in parsed.all(Kind)), chart.kind)
    if chart.kind in _MADE_OF.get(kind, (kind,)):
        return chart.kind
    readings = {f"Make it a {kind} chart": kind}
    if chart.layers or kind == "line":
        readings = {f"Keep the {chart.kind} chart": chart.kind, **readings}
    return parsed.context.choose(Fork("which-kind", f"The chart is not made of {kind}s. What is meant?"), readings)


def _without_spare_bins(chart: Chart, last: Chart) -> Chart:
    """They would go on leaving out the rows that have no bin."""
    dropped = {*last.columns} - {*chart.columns, *(column for test in chart.where for column in test.columns)}
    return chart.changed(steps=[step for step in chart.steps if step.do != "bin" or step.name not in dropped])


def _with_other_columns(chart: Chart, parsed: ParsedRequest) -> Chart:
    profile, measures, groupings, periods = parsed.context.profile, parsed.all(Measure), [], []
    tested = {column for condition in parsed.all(Condition) for column in condition.filter.columns}
    for grouping in parsed.all(GroupBy):
        is_only_named = not grouping.link and grouping.role is None
        is_only_a_filter = grouping.link == "values" and bool(chart.color or len(chart.measures) > 1)
        is_only_a_filter |= not grouping.link and profile.names_things(grouping.column) and parsed.has(Condition)
        is_only_a_filter |= is_only_named and grouping.column in tested and not grouping.unit  # "Hired after 2020".
        if is_only_named and grouping.column in profile.measures and grouping.column != chart.x:
            measures.append(Measure(grouping.column))
        elif grouping.link == "values" and grouping.unit:
            periods.append(dated(grouping, parsed.context))
        elif not is_only_a_filter:
            groupings.append(dated(grouping, parsed.context))
    for grouping in groupings:
        chart = _grouped(chart, grouping, parsed, is_first=grouping is groupings[0])
    for compared in periods:  # Last, since the follow-up may have changed the axis.
        chart = _with_periods_apart(chart, compared, parsed)
    return _measured(chart, measures, parsed) if measures else chart


def _with_periods_apart(chart: Chart, periods: GroupBy, parsed: ParsedRequest) -> Chart:
    """They push no other key out, and need the dates as they were. Where they stay pooled, it is asked about."""
    is_a_calendar = periods.unit == "year" and chart.x == periods.column and chart.time_unit in ("month", "quarter")
    if is_a_calendar and not (chart.color or chart.window or len(chart.measures) > 1):
        chart = chart.changed(time_unit=f"{chart.time_unit}_of_year")  # A line for each year, as in a first request.
    if keeps_periods_apart(chart, periods.column, periods.unit) and not parsed.hints("panels"):
        return chart
    role = _role_for(periods, chart, parsed, is_first=False)
    are_dates_grouped = any(step.do == "date_part" and not step.name for step in chart.steps)
    if getattr(chart, role) or are_dates_grouped:
        return chart
    return _grouped(chart, replace(periods, role=role), parsed, is_first=False)


def _grouped(chart: Chart, grouping: GroupBy, parsed: ParsedRequest, *, is_first: bool) -> Chart:
    column, lexicon = grouping.column, parsed.context.lexicon
    if column in chart.columns and grouping.role is None and not parsed.hints("panels"):
        return chart.changed(time_unit=grouping.unit) if grouping.unit and column == chart.x else chart
    role = grouping.role or _role_for(grouping, chart, parsed, is_first=is_first)
    if grouping.unit and role != "x":
        step = period_step(column, grouping.unit)
        chart, column = chart.changed(steps=(*chart.steps, step)), step["name"]
    freed = {old_role: None for old_role in ("color", "facet", "size") if getattr(chart, old_role) == column}
    if role != "x":
        return chart.changed(**freed | {role: column})
    if chart.kind == "scatter" and column in chart.measures:
        return chart.changed(x=column, y=chart.x)
    kind = chart.kind
    if kind in ("line", "area") and column in lexicon.values:
        kind = "bar"
    elif kind == "bar" and parsed.hints("trend") and not chart.stacked:
        kind = "line"
    if column != chart.x:
        chart = with_look(chart, x_label=None, x_range=None, x_format=None)
    sort_by = column if chart.sort_by == chart.x else chart.sort_by
    return chart.changed(**freed, x=column, time_unit=grouping.unit, kind=kind, sort_by=sort_by)


def _role_for(grouping: GroupBy, chart: Chart, parsed: ParsedRequest, *, is_first: bool) -> Role:
    """A new key takes the place of x, unless it is meant to split what is drawn."""
    if parsed.hints("panels"):
        return "facet"
    says_instead = any(term.stem == "instead" for term in parsed.terms)
    if says_instead and is_first and grouping.link == "split" and not chart.color:
        return "x"
    is_added = grouping.link in ("split", "values") or parsed.hints("adding") or not is_first
    is_a_number = parsed.context.profile.is_number(grouping.column)
    cannot_be_x = chart.kind in OF_ROWS or (chart.kind == "scatter" and not is_a_number)
    if not (is_added or cannot_be_x):
        return "x"
    takes_no_color = len(chart.measures) > 1 or chart.kind in ("pie", *OF_SAMPLES)
    if takes_no_color or (chart.color and (parsed.hints("adding") or grouping.link == "values")):
        return "facet"
    return "color" if chart.x else "x"


def _measured(chart: Chart, measures: list[Measure], parsed: ParsedRequest) -> Chart:
    context = parsed.context
    measures = [counted(measure, [chart.x, chart.color, chart.facet], context) for measure in measures]
    for measure in measures:
        if measure.role == "right":
            on_the_left = tuple(name for name in chart.measures if name != measure.column)
            chart = chart.changed(y=on_the_left, layers=(*chart.layers, second_axis(measure, context.lexicon)))
    measures = [measure for measure in measures if measure.role != "right"]
    names = [measure.column for measure in measures if measure.column]
    is_added = _adds_a_measure(chart, names, parsed)
    stated = _stated_statistic(chart, measures, parsed, is_added=is_added)
    steps = (*chart.steps, *steps_that_derive(measures))
    if chart.kind in OF_ROWS and names and not stated:
        x, *y = [chart.x, *chart.measures, *names] if is_added else names
        return with_look(chart, x_label=None).changed(x=x, y=tuple(y), steps=steps)

    if stated == "count":
        drawn: tuple[str, ...] = ()
    else:
        drawn = (*chart.measures, *names) if is_added else tuple(names) or chart.measures
    is_replaced = bool(names) and not is_added and {*drawn} != {*chart.measures}
    how = stated or (_statistic_carried_over(chart, names, context) if is_replaced else chart.aggregate)
    if is_replaced:  # These were about the last measure.
        layers = [layer for layer in chart.layers if layer.add != "error_bars"]
        chart = chart.changed(layers=layers, having=(), per=None)
    if (is_replaced or stated == "count") and chart.y_label:
        context.notes.append(f"The label {quoted(chart.y_label)} was that of the last measure, so it is dropped.")
        chart = chart.changed(y_label=None)
    return chart.changed(
        labels=chart.labels | labels_of(measures),
        y=drawn,
        aggregate=how,
        per=measures[0].per if measures and measures[0].per else chart.per,
        steps=steps,
        error=chart.error if how == "mean" else None,
    )


def _adds_a_measure(chart: Chart, names: list[str], parsed: ParsedRequest) -> bool:
    """In "use the mean and add value labels", what is added is the labels."""
    if not (parsed.hints("adding") and (chart.measures or chart.aggregate)):
        return False
    periods = [grouping for grouping in parsed.all(GroupBy) if grouping.link == "adjective"]  # "The monthly average".
    return bool(names) or all(isinstance(clause, Measure | Hint) or clause in periods for clause in parsed.clauses)


def _stated_statistic(chart: Chart, measures: list[Measure], parsed: ParsedRequest, *, is_added: bool) -> str | None:
    """It raises if the Chart cannot show it."""
    hows = {measure.how for measure in measures if measure.how}
    is_in_stages = any(step.do == "aggregate" for step in chart.steps) and not things_counted_once(chart)
    if hows and (chart.kind in (*OF_ROWS, *OF_SAMPLES) or is_in_stages) and not parsed.has(Kind):
        raise InputError(f"This {chart.kind} chart has no one statistic to change. Ask for it afresh.")
    differs_from_the_drawn = chart.aggregate == "count" or (chart.aggregate and hows - {chart.aggregate})
    if len(hows) > 1 or (is_added and measures and differs_from_the_drawn):
        raise InputError("One axis shows one statistic. Put the other 'on a second axis'.")
    how = next(iter(hows), None)
    if how not in (None, "count") and not (chart.measures or any(measure.column for measure in measures)):
        raise InputError(f"The chart counts rows. Say which column's {how} is wanted.")
    return how


def _statistic_carried_over(chart: Chart, names: list[str], context: Context) -> str | None:
    """To the columns that replace the Chart's measures."""
    if chart.aggregate in ("count", "distinct", "rate"):
        return None
    if chart.aggregate == "sum" and context.lexicon.usual_statistic(names[0]) == "mean":
        return one_statistic(["mean", "sum"], names, context)
    return chart.aggregate


def _as_kind(chart: Chart, kind: str) -> Chart:
    """What the new kind has no use for is dropped, and its columns take their parts in it."""
    mark = mark_of(kind)
    fields: dict[str, object] = {
        name: False if name == "stacked" else None
        for name in ("stacked", "horizontal", "bins", "bin_width", "size", "pair", "error")
        if name not in mark.takes
    }
    if kind in OF_ROWS and chart.kind not in OF_ROWS and chart.measures:
        group = chart.x if mark_of(chart.kind).has_categories and not chart.time_unit else chart.color
        fields |= {"x": chart.measures[0], "y": chart.measures[1:], "color": group, "time_unit": None, "sort": None}
    elif chart.kind in OF_ROWS and kind not in OF_ROWS:
        fields |= {"x": chart.color, "y": (chart.x, *chart.measures), "color": None}
    fields |= {"aggregate": None} if mark.values == "rows" else {}
    return chart.changed(kind=kind, **fields)
