"""Turns a request into a Chart, or a follow-up into edits of the last one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise

from pydantic import ValidationError

from figloop.charts.chart import Chart
from figloop.charts.names import Name
from figloop.charts.rows import columns_of
from figloop.charts.validation import validate
from figloop.errors import InputError
from figloop.planner import clauses
from figloop.planner.edits import edited, with_room_for
from figloop.planner.follow_ups import as_kind, with_other_columns
from figloop.planner.kinds import kind_for, named_kind
from figloop.planner.overview import telling_columns
from figloop.planner.parser import ParsedRequest, parse
from figloop.planner.parts import parts_of
from figloop.planner.places import placed
from figloop.planner.reading import reading_of
from figloop.planner.sources import sources_of
from figloop.planner.statistics import has_repeats, readable_unit, rows_of, with_a_statistic
from figloop.planner.terms import terms_of
from figloop.planner.traits import Traits
from figloop.tables.parser import TABLE_COLUMN, stacked
from figloop.tables.table import Table
from figloop.text import listing, one_line, quoted

MAX_REQUEST = 2000
# Later clauses depend on what earlier ones set: a label on which way the bars lie, an order on the top few.
_TURNS = (clauses.Condition, clauses.Window, clauses.Top, clauses.Order, clauses.Setting, clauses.Layer, clauses.Wish)


@dataclass(frozen=True)
class Plan:
    chart: Chart
    reading: str
    unknown: Sequence[str] = ()
    """The words of the request that had no effect."""
    doubts: Sequence[str] = ()
    """Where it could be read in more than one way."""
    notes: Sequence[str] = ()


def plan(tables: Sequence[Table], request: str, earlier: Sequence[Chart] = ()) -> Plan:
    """With `earlier` Charts, oldest first, the request is a change to the last."""
    if len(request) > MAX_REQUEST:
        raise InputError(f"Without a model, a request may have {MAX_REQUEST:,} characters. Shorten it.")
    if earlier and earlier[-1].panels:
        raise InputError("Without a model, a figure of several Charts cannot be changed by a remark. Change its Chart.")
    plans, failures = [], []
    for traits in sources_of(tables, earlier[-1] if earlier else None):
        parsed = None
        try:
            parsed = parse(request, traits, earlier[-1] if earlier else None)
            plans.append(_planned(parsed, tables, earlier))
            if not plans[-1].unknown and not plans[-1].doubts:
                break
        except ValidationError as error:
            failures.append((parsed, traits, f"{error.errors()[0]['loc'][-1]}: {error.errors()[0]['msg']}."))
        except InputError as error:
            failures.append((parsed, traits, str(error)))
    best = min(plans, key=lambda each: (len(each.unknown), len(each.doubts)), default=None)
    failure = min(failures, key=lambda each: len(each[0].unknown) if each[0] else 0, default=None)
    if best and not (failure and failure[0] and len(failure[0].unknown) < len(best.unknown)):
        return best
    assert failure is not None
    raise InputError(_refusal(request, *failure, is_a_follow_up=bool(earlier)))


def _planned(parsed: ParsedRequest, tables: Sequence[Table], earlier: Sequence[Chart]) -> Plan:
    context, traits = parsed.context, parsed.context.traits
    compared = TABLE_COLUMN if stacked(tables) and TABLE_COLUMN in traits.table.kinds else None
    chart = _changed(parsed, tables, earlier) if earlier else _new(parsed, compared)
    if any(step.do == "aggregate" for step in chart.steps) or not earlier or chart != earlier[-1]:
        rows = rows_of(chart._changed(where=(), time_unit=None), context)
        validate(chart, rows)
    reading = reading_of(chart, rows_of(chart._changed(time_unit=None), context))
    return Plan(chart, reading, parsed.unknown, list(dict.fromkeys(context.doubts)), [*traits.notes, *context.notes])


def _new(parsed: ParsedRequest, compared: str | None) -> Chart:
    context, traits = parsed.context, parsed.context.traits
    names_nothing = not (parsed.has(clauses.Measure, clauses.Grouping, clauses.Kind))
    if names_nothing and not parsed.unknown and not traits.implied:
        parsed.clauses += [clauses.Grouping(each, link="") for each in telling_columns(traits)]
    parts = parts_of(parsed, named_kind(parsed), compared)
    chart = placed(parts, kind_for(parts))
    named = {each.name for each in parsed.all(clauses.Kind) if not each.is_passing} - {parts.kind, chart.kind}
    if named - {"bar", "line"} or (named and chart.kind in ("bar", "line") and not chart.layers):
        context.doubts.append(f"it names more than one kind of chart, and a {chart.kind} chart is drawn")
    if (
        parsed.hints("proportion")
        and chart.kind != "pie"
        and chart.aggregate in (None, "count", "sum")
        and not parsed.all(clauses.Window)
    ):
        parsed.clauses.append(clauses.Window("share"))
    chart = _with_edits(chart, parsed)
    if traits.implied and not chart.aggregate and not chart.color and not chart.measures[1:] and traits.categories:
        is_mixed = has_repeats(rows_of(chart, context).frame, (chart.x, chart.facet))
        chart = chart._changed(color=traits.categories[0]) if is_mixed and traits.categories[0] != chart.x else chart
    grouping = next((each for each in parts.groups if each.column == chart.x), None)
    is_listed = all(each.link == "" for each in parts.groups) and not chart.aggregate
    chart = with_a_statistic(chart, context, is_counted=any(each.is_counted for each in parts.measures))
    if is_listed and chart.aggregate and chart.x and traits.is_unique(chart.x, 0.4) and not chart.time_unit:
        context.doubts.append(
            f"some rows share a {quoted(chart.x)}, and their {chart.aggregate} is drawn: say 'average' or 'total'"
        )
    if traits.is_date(chart.x) and chart.aggregate and not chart.time_unit and chart.kind != "scatter":
        is_named = any(each.column == chart.x for each in parsed.all(clauses.Grouping))
        chart = chart._changed(time_unit=readable_unit(chart, context, is_named=is_named))
    _doubt_an_average_of_periods(chart, parsed, grouping)
    return chart._changed(labels=_own_words(chart, context.text, traits))


def _doubt_an_average_of_periods(chart: Chart, parsed: ParsedRequest, grouping: clauses.Grouping | None) -> None:
    """The "average monthly sales" is of the months' totals, and the mean of each month's rows is something else."""
    terms, traits = parsed.terms, parsed.context.traits
    is_inside = any(
        a.tag == "GROUPING" and a.value.link == "adjective" and b.tag == "MEASURE" and b.start < a.start
        for a, b in pairwise(terms)
    )
    if (
        is_inside
        and chart.aggregate == "mean"
        and chart.time_unit
        and any(traits.usual_statistic(each) == "sum" for each in chart.measures)
    ):
        parsed.context.doubts.append(
            f"it could be the mean of each {chart.time_unit}'s rows, as drawn, "
            f"or the mean of the {chart.time_unit}s' totals"
        )


def _with_edits(chart: Chart, parsed: ParsedRequest) -> Chart:
    def turn(clause: object) -> tuple[bool, int]:
        return getattr(clause, "name", None) != "horizontal", _TURNS.index(type(clause))

    for clause in sorted((each for each in parsed.clauses if isinstance(each, _TURNS)), key=turn):
        chart = edited(clause, chart, parsed.context)
    for term in (each for each in parsed.terms if each.tag == "TOTAL"):
        if term.value.how != chart.aggregate or term.value.column not in (None, *chart.measures):
            raise InputError(f"It keeps groups by their {term.value.how}, which is not what the chart shows.")
    return chart


def _changed(parsed: ParsedRequest, tables: Sequence[Table], earlier: Sequence[Chart]) -> Chart:
    context, chart = parsed.context, earlier[-1]
    if parsed.has(clauses.Undo):
        if not earlier[1:]:
            raise InputError("There is no earlier change to undo.")
        chart = earlier[-2]
    if not parsed.clauses and parsed.unknown:
        raise InputError("It names no change that can be made without a model.")
    traits = context.traits
    new_steps = [step for step in traits.steps if step not in earlier[-1].steps]
    chart = chart._changed(steps=(*new_steps, *chart.steps), table=traits.title or chart.table) if new_steps else chart
    is_added = parsed.hints("adding")
    for clause in parsed.all(clauses.Removal):
        chart = edited(clause, chart, context)
    is_replaced = chart.measures != earlier[-1].measures and any(
        each.what == "column" for each in parsed.all(clauses.Removal)
    )
    parsed.clauses += [clauses.Hint("adding")] if is_replaced and chart.measures else []
    for place, clause in enumerate(parsed.clauses):
        if isinstance(clause, clauses.Condition):
            before, (chart, parsed.clauses[place]) = chart, with_room_for(clause, chart, is_added=is_added)
            column = clause.filter.column
            is_compared = (
                is_added and clause.filter.op == "==" and column in traits.values and column not in chart.columns
            )
            parsed.clauses += (
                [clauses.Grouping(column, link="values")]
                if is_compared and before != chart and not parsed.clauses[place]
                else []
            )
    kinds = [each.name for each in parsed.all(clauses.Kind) if not each.is_passing]
    chart = with_other_columns(chart, parsed)
    if kinds and kinds[0] != chart.kind and not (is_added and kinds[0] in ("bar", "line")):
        chart = as_kind(chart, "bar" if kinds[0] == "histogram" and not chart.measures else kinds[0])
    if (chart.x is None and earlier[-1].x) or not (
        chart.measures or chart.aggregate == "count" or chart.kind in ("histogram", "density", "ecdf")
    ):
        raise InputError("That would leave nothing to draw. Say what to show instead.")
    if parsed.hints("panels") and chart.color and not chart.facet:
        chart = chart._changed(facet=chart.color, color=None)
    if (
        (together := stacked(tables))
        and TABLE_COLUMN not in chart.columns
        and chart.table is None
        and not any(each.column == TABLE_COLUMN for each in chart.where)
    ):
        chart = chart._changed(**{"facet" if chart.color or chart.measures[1:] else "color": TABLE_COLUMN})
        context.traits = replace(traits, table=together)
    return with_a_statistic(_with_edits(chart, parsed), context)


def _own_words(chart: Chart, request: str, traits: Traits) -> dict[str, str]:
    """Where a column's name abbreviates a word that the user spelled out, the figure spells it out too."""
    typed, spelled = [term.stem for term in terms_of(request)], dict[str, str]()
    for column in (each for each in chart.columns if each in traits.words):
        name = str(Name.of(column))
        for part in (each for each in traits.words[column] if len(each) > 3 and each not in typed):
            for word in (each for each in typed if each.startswith(part) and len(each) > len(part) + 2):
                if not word.endswith(("ing", "ed", "able", "ability", "ate", "ly", "ion")):
                    name = name.replace(part, word, 1) if part in name else name.replace(part.title(), word.title(), 1)
                break
        spelled |= {column: name} if name != str(Name.of(column)) else {}
    return spelled


def _refusal(request: str, parsed: ParsedRequest | None, traits: Traits, reason: str, *, is_a_follow_up: bool) -> str:
    unknown = f"It does not understand {listing(map(quoted, parsed.unknown), 6)}. " if parsed and parsed.unknown else ""
    if is_a_follow_up:
        advice = "Try 'make it green', 'use the median', 'only where …' or 'undo', or use a model as the coder."
        return f"The planner cannot carry out {one_line(request, 80)!r}. {unknown}{reason} {advice}"
    nearby = _nearby_request(parsed, traits)
    advice = f"Try {nearby!r}, or use a model as the coder." if nearby else "Use a model as the coder."
    return f"The planner cannot draw {one_line(request, 80)!r}. {unknown}{reason} {columns_of(traits.table)} {advice}"


def _nearby_request(parsed: ParsedRequest | None, traits: Traits) -> str | None:
    """One that keeps the columns that were understood, and is known to work."""
    named = [
        each.column for each in (parsed.clauses if parsed else ()) if getattr(each, "column", None) in traits.words
    ]
    measure = next((each for each in (*named, *traits.measures) if each in traits.measures), None)
    key = next((each for each in (*named, *traits.categories, *traits.times) if each not in traits.measures), None)
    how = "total" if measure and traits.usual_statistic(measure) == "sum" else "average"
    options = [f"{how} {measure} by {key}"] if measure and key else []
    for request in (
        *options,
        *([f"histogram of {measure}"] if measure else []),
        *([f"number of rows by {key}"] if key else []),
    ):
        with suppress(InputError, ValidationError):
            tried = _planned(parse(request, traits), [traits.table], ())
            if not tried.unknown and not tried.doubts:
                return request
    return None
