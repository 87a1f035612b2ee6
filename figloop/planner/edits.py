"""Carries out one clause on a Chart, and leaves the rest of it as it is."""

from functools import singledispatch
from typing import Any

from figloop.charts.chart import Chart
from figloop.charts.conditions import Filter
from figloop.charts.look import Look
from figloop.charts.marks import mark_of
from figloop.errors import InputError
from figloop.planner.clauses import Condition, Layer, Measure, Order, Removal, Setting, Top, Window, Wish
from figloop.planner.columns import OF_ROWS
from figloop.planner.compared import ask_about_pooled_values
from figloop.planner.forks import Fork
from figloop.planner.parser import ParsedRequest
from figloop.planner.patterns import Context
from figloop.planner.row_filters import as_steps
from figloop.planner.statistics import has_repeats, rows_of
from figloop.planner.vocabulary import UNITS_OF_TIME
from figloop.text import quoted

_PER_YEAR = {"month": 12, "quarter": 4, "week": 52}
_IN_PERCENT = ("share", "growth")

# Later clauses depend on what earlier ones set: a label on which way the bars lie, an order on the top few.
_IN_ORDER = (Condition, Window, Top, Order, Setting, Layer, Wish)


def with_edits(chart: Chart, parsed: ParsedRequest) -> Chart:
    context = parsed.context
    for clause in sorted(_edits_that_go_together(parsed), key=_place_in_order):
        chart = edited(clause, chart, context)
    ask_about_pooled_values(chart, context)
    for total in (term.value for term in parsed.terms if term.tag == "TOTAL"):
        if not chart.aggregate and total.how != "count":
            chart = chart.changed(aggregate=total.how)
        if total.how not in (chart.aggregate, "count") or total.column not in (None, *chart.measures):
            raise InputError(f"It keeps groups by their {total.how}, which is not what the chart shows.")
    return chart


def _place_in_order(clause: object) -> tuple[bool, int]:
    turns_the_bars = isinstance(clause, Setting) and clause.name == "horizontal"
    return not turns_the_bars, _IN_ORDER.index(type(clause))


def _edits_that_go_together(parsed: ParsedRequest) -> list[object]:
    """A Chart has one window and one top few."""
    edits: list[object] = [clause for clause in parsed.clauses if isinstance(clause, _IN_ORDER)]
    windows = {window.how: window for window in reversed(parsed.all(Window))}
    tops = {(top.count, top.smallest): top for top in parsed.all(Top)}
    is_a_change_in_percent = windows.keys() in ({"share", "change"}, {"share", "growth"})
    for rivals in ([] if is_a_change_in_percent else list(windows.values()), list(tops.values())):
        if len(rivals) > 1:
            kept = parsed.context.one_of(rivals)
            edits = [clause for clause in edits if clause == kept or type(clause) is not type(kept)]
    return edits


@singledispatch
def edited(clause: object, chart: Chart, context: Context) -> Chart:
    return chart


def with_look(chart: Chart, **fields: Any) -> Chart:
    return chart.changed(look=Look.model_validate(dict(chart.look) | fields))


def _role_on(side: str | None, chart: Chart) -> str:
    """The Chart's x or y, for an axis of the page. With none named, it is that of the values."""
    if side is None:
        return "x" if chart.kind in OF_ROWS else "y"
    return {"x": "y", "y": "x"}.get(side, side) if chart.horizontal else side


@edited.register
def _filtered(clause: Condition, chart: Chart, context: Context) -> Chart:
    test = clause.filter
    if clause.is_on_totals:
        if mark_of(chart.kind).values == "rows":
            raise InputError(f"A {chart.kind} chart has no totals to keep groups by.")
        if chart.color not in (None, chart.x):
            context.pass_over(clause, f"each {quoted(chart.color or '')} is tested alone", "having", "color")
        measure = "count" if chart.aggregate == "count" else chart.measures[0]
        return chart.changed(having=(*chart.having, _renamed(test, measure)))
    made_already = {getattr(step, "name", None) for step in chart.steps}
    made = [step for step in clause.steps if step["name"] not in made_already]
    for place, step in enumerate(chart.steps):
        # After such a step, the table's own rows are gone by the time that `where` is applied.
        if step.do in ("aggregate", "filter") or (step.do == "date_part" and not step.name):
            keep = {"do": "filter", "where": [test]}
            return chart.changed(steps=(*chart.steps[:place], *made, keep, *chart.steps[place:]))
    where = chart.where if test in chart.where else (*chart.where, test)
    return chart.changed(steps=(*chart.steps, *made), where=where)


def _renamed(test: Filter, measure: str) -> Filter:
    parts = {name: tuple(_renamed(part, measure) for part in getattr(test, name)) for name in ("any_of", "all_of")}
    return test.model_copy(update=parts | {"column": measure if test.column == "*" else test.column})


@edited.register
def _ordered(clause: Order, chart: Chart, context: Context) -> Chart:
    x = chart.x
    is_a_scale = not mark_of(chart.kind).has_categories and x not in context.lexicon.values
    said = _sort_key(clause, chart, context)
    by = x if said is None and (chart.sort_by == x or is_a_scale) else said or None
    is_by_value = by is None or by in chart.measures
    descending = is_by_value if clause.descending is None else clause.descending
    if chart.kind in OF_ROWS and clause.by == Measure(x):
        context.pass_over(clause, f"a {chart.kind} ranks nothing, but 'top 10 by {x}' does", "kind")
    elif is_a_scale and by == x and descending and x and chart.kind not in OF_ROWS:
        ends = rows_of(chart, context).frame[x].agg(["max", "min"])
        return with_look(chart, x_range=tuple(map(str if context.profile.is_date(x) else float, ends)))
    elif is_a_scale and by != x and chart.kind in ("line", "area"):
        context.pass_over(clause, "a line cannot be sorted by its values, but bars can", "kind")
    elif chart.top and by is None and chart.sort and (chart.sort == "descending") != descending:
        context.pass_over(clause, "the top few are shown in their own order", "sort", "sort_by", "top")
    elif not is_a_scale:
        return _without_listed_order(chart).changed(sort="descending" if descending else "ascending", sort_by=by)
    return chart


def _sort_key(clause: Order, chart: Chart, context: Context) -> str | None:
    """A column, or "" for the drawn values. None if the request does not say."""
    by = clause.by
    if isinstance(by, Measure):
        is_drawn = (by.how or by.column in chart.measures) and not (len(chart.measures) > 1 and by.column)
        return "" if is_drawn else by.column
    if by == "bars" and not context.previous:
        fork = Fork("sort-by-value-or-name", "Should the bars be sorted by value or by name?")
        return context.choose(fork, {"By value": "", "By name": chart.x})
    if by is None:
        return None
    is_by_name = by == "label" or (by in ("x", "y") and _role_on(by, chart) == "x")
    return chart.x if is_by_name else ""


def _without_listed_order(chart: Chart) -> Chart:
    others = {column: values for column, values in (chart.look.order or {}).items() if column != chart.x}
    return with_look(chart, order=others or None)


@edited.register
def _cut(clause: Top, chart: Chart, context: Context) -> Chart:
    ranked = chart.x if chart.kind == "bar" else chart.color or chart.x
    within = [term for term in context.terms if term.tag == "GROUPBY" and term.value.link == "each"]
    if clause.column not in (None, ranked) or any(term.value.column not in (clause.column, None) for term in within):
        context.pass_over(clause, f"they are those of {quoted(ranked or '')} in the whole table", "x", "color", "top")
    sort = "ascending" if clause.smallest else "descending"
    return _without_listed_order(chart).changed(top=clause.count, sort=sort, sort_by=None)


@edited.register
def _windowed(clause: Window, chart: Chart, context: Context) -> Chart:
    if clause.how == "share" and (chart.kind == "pie" or chart.aggregate == "rate"):
        return chart
    if clause.how == "share" and chart.window and chart.window.how in ("change", "growth"):  # "In percent".
        return chart.changed(window=chart.window.model_copy(update={"how": "growth"}))
    if reason := _misfit(clause, chart, context):
        context.pass_over(clause, reason, "x", "window")
    unit, size = chart.time_unit, clause.size
    if clause.unit and not context.profile.is_date(chart.x):
        if clause.unit not in context.lexicon.words.get(chart.x or "", ()):
            raise InputError(f"It compares each {clause.unit} with others, and has no dates on its x axis.")
    elif clause.unit and unit in (None, clause.unit):
        unit = clause.unit  # type: ignore[assignment]
    elif clause.unit == "year" and clause.how != "rolling" and unit in _PER_YEAR:
        size = _PER_YEAR[unit]
    elif clause.unit:
        raise InputError(f"It asks for both each {unit} and a window of {clause.unit}s. Give one unit.")
    stacked = chart.stacked or (clause.how == "share" and _stacks_its_shares(chart, context))
    is_overlaid = clause.overlay and clause.how == "rolling"
    window = {"how": clause.how, "size": size, "base": clause.base, "overlay": is_overlaid}
    return chart.changed(window=window, time_unit=unit, stacked=stacked)


def _stacks_its_shares(chart: Chart, context: Context) -> bool:
    if chart.color and chart.kind == "bar" and not context.previous:
        return True
    if len(chart.measures) > 1:
        wholes = {"Of the measures together": True, "Of each measure's own total": False}
        return context.choose(Fork("share-of-what", "What are they shares of?"), wholes)
    return False


def _misfit(window: Window, chart: Chart, context: Context) -> str | None:
    """Why the window, though it is drawn, may not be the one that was asked for."""
    lexicon, x = context.lexicon, chart.x or ""
    if window.how == "share":
        whole = chart.color or x
        is_narrowed = any((test.column, test.op) == (whole, "==") for test in chart.where) and whole != context.calendar
        return f"the shares are only among the chosen values of {quoted(whole)}" if is_narrowed else None
    is_named_as_a_time = not {"period", "date", *UNITS_OF_TIME}.isdisjoint(lexicon.words.get(x, ()))
    is_a_time = lexicon.profile.is_time(x) or is_named_as_a_time
    if window.how != "cumulative" and x in lexicon.values and not is_a_time:
        return f"it runs along {quoted(x)}, which is no time"
    has_two_ends = any((test.column, test.op) == (x, "between") for test in chart.where)
    if window.how in ("change", "growth") and has_two_ends and not (window.unit or chart.time_unit):
        return "each step's change is drawn, and not that from the first date to the last"
    return None


@edited.register
def _layered(clause: Layer, chart: Chart, context: Context) -> Chart:
    fields = dict(clause.fields)
    if clause.named and not _is_drawn(clause.named, chart, context):
        context.pass_over(clause, "the labels give the values that are drawn", "y", "aggregate", "layers")
    if "side" in fields:
        fields["axis"] = _role_on(fields.pop("side"), chart)
    column = fields.pop("column") if fields["add"] == "highlight" else None
    if column and column not in (chart.x, chart.color):
        if chart.color or len(chart.measures) > 1:
            raise InputError(f"To highlight one {quoted(column)}, the chart must be split by it.")
        chart = chart.changed(color=column)
    kept = [layer for layer in chart.layers if layer.add != fields["add"] or layer.add in ("line", "span", "note")]
    return chart.changed(layers=(*kept, fields))


def _is_drawn(named: Measure, chart: Chart, context: Context) -> bool:
    """A sum of calls is a count, but no count of tickets."""
    hows = {"count", "sum"} if chart.aggregate == "count" or chart.kind == "histogram" else {chart.aggregate or "sum"}
    is_a_tally = hows == {"distinct"} or (hows == {"sum"} and all(map(context.profile.is_a_tally, chart.measures)))
    if is_a_tally and (named.column or not named.is_counted):
        hows |= {"count", "sum"}
    is_in_percent = chart.window is not None and chart.window.how in _IN_PERCENT
    if is_in_percent or chart.aggregate == "rate" or chart.kind == "pie" or chart.per:
        hows = {"share"}
    return named.column in (None, *chart.measures) and named.how in (None, *hows)


@edited.register
def _set(clause: Setting, chart: Chart, context: Context) -> Chart:
    name, value, role = clause.name, clause.value, _role_on(clause.axis, chart)
    match name:
        case "label":
            return chart.changed(y_label=value) if role == "y" else with_look(chart, x_label=value)
        case "range":
            return with_look(chart, **{f"{role}_range": value})
        case "order":
            (column,) = value
            if column not in (chart.x, chart.color, chart.facet):
                raise InputError(f"To put its values in order, the chart must be split by {quoted(column)}.")
            chart = chart.changed(sort=None, sort_by=None) if column == chart.x and not chart.top else chart
            return with_look(chart, order=(chart.look.order or {}) | value)
        case "log":
            if isinstance(value, str):  # The column that it is for.
                role = "x" if value == chart.x or chart.kind in OF_ROWS else "y"
                if value not in (chart.x, *chart.measures):
                    raise InputError(f"{quoted(value)} is on no axis, so it cannot have a log scale.")
            return chart.changed(log=role if chart.log in (None, role) else "both")
        case "stacked" if value and not (chart.color or len(chart.measures) > 1):
            context.pass_over(clause, "there is only one series", "color", "facet", "y", "stacked")
        case "stacked" if value and chart.kind == "line" and context.previous:
            return chart.changed(stacked=True, kind="bar")
        case "font_scale":
            return with_look(chart, font_size=round((chart.look.font_size or context.font_size) * value, 1))
        case "decimals":
            return with_look(chart, y_format=dict(chart.look.y_format or {}) | {"decimals": value})
        case "colors" if isinstance(value, dict) and isinstance(chart.look.colors, dict):
            return with_look(chart, colors=chart.look.colors | value)
        case "colors" if isinstance(value, str) and chart.color not in (None, chart.x):
            raise InputError(
                f"Each {quoted(chart.color or '')} has a colour of its own. Say which one is to be {value}."
            )
        case "colors" if isinstance(value, str) and chart.kind == "pie":
            raise InputError(f"Each slice has a colour of its own. Say which one is to be {value}.")
        case "swapped" if chart.kind == "scatter" and len(chart.measures) == 1 and not chart.aggregate:
            return _with_x_and_y_swapped(chart)
        case "swapped":
            return chart.changed(horizontal=not chart.horizontal)
        case "error":
            if chart.aggregate not in (None, "mean"):
                raise InputError(f"Error bars go on a mean, and this is a {chart.aggregate}.")
            if not has_repeats(rows_of(chart, context).frame, (chart.x, chart.color, chart.facet)):
                context.pass_over(clause, "they are worked out from a group's rows, and each has only one", "error")
                return chart
            return chart.changed(error=value, aggregate="mean")
    return with_look(chart, **{name: value}) if name in Look.model_fields else chart.changed(**{name: value})


def _with_x_and_y_swapped(chart: Chart) -> Chart:
    look = chart.look
    swapped = with_look(
        chart,
        x_label=chart.y_label,
        x_range=look.y_range,
        y_range=look.x_range,
        x_format=look.y_format,
        y_format=look.x_format,
    )
    log = {"x": "y", "y": "x"}.get(chart.log or "", chart.log)
    return swapped.changed(x=chart.y, y=chart.x, y_label=look.x_label, log=log)


@edited.register
def _removed(clause: Removal, chart: Chart, context: Context) -> Chart:
    match clause.what:
        case "field" if clause.name == "sort":
            return chart.changed(sort=None, sort_by=None)
        case "field":
            return chart.changed(**{str(clause.name): None})
        case "layer":
            return chart.changed(layers=tuple(layer for layer in chart.layers if layer.add != clause.name))
        case "filter":
            return _without_filters_on(clause.name, chart)
        case "column":
            return _without_column(clause.name, chart)


def _without_filters_on(column: str | None, chart: Chart) -> Chart:
    """With no column, all of them go."""

    def stays(test: Filter) -> bool:
        return column is not None and column not in test.columns

    steps: list[object] = []
    for step in chart.steps:
        steps += as_steps(list(filter(stays, step.where))) if step.do == "filter" else [step]
    return chart.changed(where=tuple(filter(stays, chart.where)), steps=steps)


def _without_column(column: str | None, chart: Chart) -> Chart:
    freed = {role: None for role in ("color", "facet", "size", "per") if getattr(chart, role) == column}
    layers = tuple(layer for layer in chart.layers if getattr(layer, "y", None) != column)
    if not freed and layers == chart.layers and column not in (chart.x, *chart.measures):
        raise InputError(f"{quoted(column or '')} is not in the chart.")
    measures = tuple(measure for measure in chart.measures if measure != column)
    return chart.changed(y=measures, x=None if chart.x == column else chart.x, layers=layers, **freed)


@edited.register
def _wished(clause: Wish, chart: Chart, context: Context) -> Chart:
    if not clause.is_to_keep:
        context.pass_over(clause, "that needs a model")
    return chart
