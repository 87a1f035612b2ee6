"""Carries out a Chart's steps, and then its flat fields, which stand for further steps."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from figloop.charts.bounds import bound_groups, top_of
from figloop.charts.chart import Chart, error_column
from figloop.charts.comparisons.subjects import average_each_subject, doubts_about_error_bars, paired_by, subject_of
from figloop.charts.coverage import note_partial_periods
from figloop.charts.level_order import order_levels
from figloop.charts.marks import mark_of
from figloop.charts.names import Name
from figloop.charts.once import take_once
from figloop.charts.plot import Mark, Observations, Plot
from figloop.charts.readings import keep_whole_periods
from figloop.charts.rows import Rows, cell
from figloop.charts.sql import without_nan
from figloop.charts.steps.aggregate import Aggregate, Reduction, Statistic, counted_thing
from figloop.charts.steps.derive import PERIODS, DatePart
from figloop.charts.steps.select import Keep, Sort, Top
from figloop.charts.steps.window import WindowStep, fill_periods
from figloop.charts.validation import validate
from figloop.charts.wholes import separate_wholes, texts_in
from figloop.errors import InputError
from figloop.tables.table import Table, holds_text
from figloop.text import count_of, listing, literal, quoted

_SQL_PERIOD_NAMES = {
    "month": "strftime({0}, '%Y-%m')",
    "quarter": "year({0}) || 'Q' || quarter({0})",
    "year": "strftime({0}, '%Y')",
}


def after_steps(chart: Chart, table: Table, tables: Sequence[Table] = ()) -> Rows:
    rows = Rows(table, tables, {**table.conventions.labels, **chart.labels})
    for step in chart.steps:
        if isinstance(step, Aggregate):
            is_summed = all(measure.how == "sum" for measure in step.measures)
            separate_wholes(rows, step.by, _named_in(chart), is_summed=is_summed, is_divided=False)
            take_once(rows, step.by, (measure.column for measure in step.measures))
        elif isinstance(step, DatePart):
            keep_whole_periods(chart, rows, step.column)
        elif isinstance(step, Top | WindowStep):
            keys = [step.column] if isinstance(step, Top) else [*(step.within or ()), *filter(None, [step.along])]
            separate_wholes(rows, keys, _named_in(chart), is_summed=False, is_divided=True)
        step.apply(rows)
        if isinstance(step, WindowStep):  # As a step, it is documented to count rows.
            rows.disclosed.add("window-of-rows")
    return rows


def _named_in(chart: Chart) -> set[str]:
    return {*texts_in(chart.model_dump(include={"where", "steps", "layers"}))}


def prepared(chart: Chart, table: Table, tables: Sequence[Table], whole: Chart | None = None) -> Plot:
    """`whole` is the Chart that an answer changes, where this is one of the panels that it was split into."""
    rows, mark = after_steps(chart, table, tables), mark_of(chart.kind)
    validate(chart, rows)
    chart = chart.changed(aggregate=None) if mark.values == "rows" or chart.x is None else chart
    if chart.where:
        Keep(do="filter", where=chart.where).apply(rows)
    _separate_wholes(chart, rows)
    if chart.x and chart.time_unit:
        keep_whole_periods(chart, rows, chart.x)
    note_partial_periods(chart, rows)
    chart = mark.arranged(chart, rows)
    _drop_incomplete(chart, rows, mark)
    order_levels(chart, rows)
    if chart.time_unit and chart.x:
        DatePart(do="date_part", column=chart.x, part=chart.time_unit).apply(rows)
    is_ranked_late = bool(chart.window or chart.having or chart.per)
    _take_once(chart, rows, mark)
    bound_groups(chart, rows, mark, with_top=not is_ranked_late)
    if rows.rest:  # One thing may be in several of the groups that became one.
        _take_once(chart, rows, mark)
    average_each_subject(chart, rows)
    plot = Plot(chart, rows, list(chart.measures))
    rows.doubts += doubts_about_error_bars(plot, whole or chart)
    if chart.aggregate and (chart.layers_that_add("compare") or chart.layers_that_add("points")):
        _keep_observations(plot)
    _summarize(plot, mark)
    if chart.top and is_ranked_late:
        top_of(chart, mark, plot.measures[0], "sum").apply(rows)
    size = len(rows.frame)
    _drop_undrawable(plot, mark)
    if mark.values == "rows" and len(rows.frame) < size:  # Its quartiles and its n are then of the rest.
        rows.footnotes.append(f"Without {count_of(size - len(rows.frame), 'value')} of zero or less.")
    _put_in_order(plot, mark)
    if paired_by(chart) and not plot.observations:
        _keep_observations(plot)
    return plot


def _keep_observations(plot: Plot) -> None:
    subject = paired_by(plot.chart)
    plot.rows.lines.append(f"observations = df.set_index({literal(subject)})" if subject else "observations = df")
    plot.observations = Observations(plot.rows.frame, plot.shown("points", plot.measures[0]))


def _separate_wholes(chart: Chart, rows: Rows) -> None:
    if not (chart.aggregate or chart.top) and (chart.kind == "point" or chart.layers_that_add("error_bars")):
        return  # The overall estimate belongs beside those of its subgroups.
    keys = [key for key in (chart.x, chart.color, chart.facet, chart.pair) if key]
    is_divided = bool(
        chart.top or chart.stacked or chart.kind in ("pie", "area") or (chart.window and chart.window.how == "share")
    )
    separate_wholes(rows, keys, _named_in(chart), is_summed=chart.aggregate == "sum", is_divided=is_divided)


def _take_once(chart: Chart, rows: Rows, mark: Mark) -> None:
    on_x = [chart.x] if "measure_on_x" in mark.takes else []
    keys = [key for key in (chart.x, chart.color, chart.facet, chart.pair) if key and key not in on_x]
    on_the_right = [layer.y for layer in chart.layers_that_add("second_axis")]
    if chart.x and chart.aggregate != "count":
        take_once(rows, keys, [*on_x, *chart.measures, chart.per, *on_the_right])


def _drop_incomplete(chart: Chart, rows: Rows, mark: Mark) -> None:
    """A row needs its place and its groups. A missing measure only leaves a gap."""
    measures = () if chart.aggregate == "count" else chart.measures
    is_a_place = not ("measure_on_x" in mark.takes and measures)
    places = [name for name in (chart.x if is_a_place else None, chart.color, chart.facet, subject_of(chart)) if name]
    for name in dict.fromkeys([*filter(None, [chart.x]), *places, *measures]):
        cells = rows.frame[name]
        if not cells.count():
            raise InputError(f"The column {quoted(name)} has no values to draw. Choose another.")
        if cells.dtype == float and np.isinf(cells).any():
            _drop_infinite(rows, name, f"where {quoted(name)} is infinite")
        if name in places:
            rows.leave_out(f"{cell(name)}.notna()", rows.sql_has_values([name]), f"with no {quoted(name)}")
        elif not (chart.per and name in measures) and (missing := int(rows.frame[name].isna().sum())):
            is_made = chart.pair and name not in rows.table.kinds
            what = (
                count_of(missing, "missing value") if is_made else f"{count_of(missing, 'row')} with no {quoted(name)}"
            )
            rows.notes.append(f"Not drawn: {what}.")
    if chart.per:  # Both totals must be of the same rows.
        with_blanks = [quoted(column) for column in (*measures, chart.per) if rows.frame[column].hasnans]
        rows.leave_out(
            f"df[{literal([*measures, chart.per])}].notna().all(axis=1)",
            rows.sql_has_values([*measures, chart.per]),
            f"with no {' or no '.join(with_blanks)}",
        )
    periods = {step.name or step.column: step.part for step in chart.steps if step.do == "date_part"}
    for name in filter(None, {chart.color, chart.facet} - {chart.x}):
        rows.drop_zone(name)
        if rows.kind(name) == "date" and periods.get(name) in _SQL_PERIOD_NAMES:
            rows.sql.assign({name: _SQL_PERIOD_NAMES[periods[name]].format(rows.sql.name(name))})
            rows.run(f'{cell(name)} = {cell(name)}.dt.to_period("{PERIODS[periods[name]]}").astype(str)')
        elif rows.kind(name) == "date" or (rows.frame[name].dtype == object and not holds_text(rows.frame[name])):
            if rows.kind(name) == "date":
                rows.sql.assign({name: rows.sql_text(name)})
            rows.run(f"{cell(name)} = {cell(name)}.astype(str)")


def _drop_infinite(rows: Rows, column: str, reason: str, unit: str = "row") -> None:
    rows.leave_out(f"~np.isinf({cell(column)})", f"isinf({rows.sql.name(column)}) IS NOT TRUE", reason, unit)


def _summarize(plot: Plot, mark: Mark) -> None:
    chart, rows = plot.chart, plot.rows
    names = {column: rows.name(column) for column in chart.columns}
    how = chart.aggregate or ("sum" if mark.values == "one" and chart.x in rows.rest else None)
    if how:
        _aggregate(plot, how)
    elif mark.values == "one" and chart.x and rows.frame.duplicated(plot.keys).any():
        fix = (
            "Error bars need one row for each"
            if chart.layers_that_add("error_bars")
            else "Choose an aggregate, such as the mean"
        )
        raise InputError(f"Several rows share one {quoted(chart.x)}. {fix}.")
    if chart.per:
        _divide(plot, chart.per, names)
    if chart.having:
        Keep(do="filter", where=chart.having).apply(rows)
    is_stepwise = chart.window is not None and chart.window.how in ("rolling", "change", "growth")
    counts = plot.measures if how in ("count", "distinct") else []
    if (
        chart.time_unit in PERIODS
        and not (chart.having or chart.top or chart.sort)
        and (is_stepwise or (counts and not mark.most_categories))
    ):
        fill_periods(rows, plot.x, str(chart.time_unit), plot.keys[1:], counts)
    if chart.window:
        _window(plot)


def _aggregate(plot: Plot, how: Statistic) -> None:
    chart, rows = plot.chart, plot.rows
    if how == "count":
        drawn = [Reduction(how=how, name=rows.free_name("count") if "count" in plot.keys else "count")]
    else:
        drawn = [Reduction(how=how, column=column) for column in chart.measures]
    plot.measures = [measure.result for measure in drawn]
    measures = _with_those_needed(plot, how, drawn)
    thing = counted_thing(rows)
    counted = Name(f"{rows.name(thing).words.removesuffix(' ID')} count" if thing else "Count")
    error_bars = {error_column(column) for column in chart.measures if chart.error} - _tested_by(chart)
    Aggregate(do="aggregate", by=tuple(plot.keys), measures=tuple(measures)).apply(
        rows, in_order=_keeps_row_order(chart, rows), has_window=bool(chart.window), not_in_sql=error_bars
    )
    rows.names |= {measure.result: counted for measure in measures if measure.how == "count"}


def _with_those_needed(plot: Plot, how: Statistic, drawn: list[Reduction]) -> list[Reduction]:
    """For error bars, sizes, `having`, a ratio, sorting and a second axis."""
    chart, measures = plot.chart, list(drawn)
    if chart.error:
        measures += [Reduction(how=chart.error, column=column, name=error_column(column)) for column in chart.measures]
    if chart.size and chart.size not in (*chart.measures, *plot.keys):
        measures.append(Reduction(how=how, column=chart.size))
    if how != "count" and "count" not in plot.rows.frame and "count" in _tested_by(chart):
        measures.append(Reduction(how="count", name="count"))
    if chart.per:
        measures.append(Reduction(how=how, column=chart.per))
    if chart.sort_by not in (None, *plot.keys, *(measure.result for measure in measures)):
        measures.append(Reduction(how="sum" if how == "sum" else "mean", column=chart.sort_by))
    for layer in chart.layers_that_add("second_axis"):
        own = layer.aggregate or (how if layer.y else "count")
        measures.append(Reduction(how=own, column=None if own == "count" else layer.y, name=layer.column(True)))
    return measures


def _tested_by(chart: Chart) -> set[str]:
    return {column for condition in chart.having for column in condition.columns}


def _divide(plot: Plot, per: str, names: dict[str, Name]) -> None:
    rows = plot.rows
    divisor = rows.sql.name(per)
    rows.leave_out(f"{cell(per)} != 0", f"{divisor} IS DISTINCT FROM 0", "that would divide by zero", "value")
    rows.sql.assign({measure: f"{rows.sql.name(measure)} / {divisor}" for measure in plot.measures})
    for measure in plot.measures:
        rows.run(f"{cell(measure)} = {cell(measure)} / {cell(per)}")
        units = [names[column].unit for column in (measure, per)]
        unit = "" if units[0] == units[1] else units[0] if not units[1] else f"{units[0] or 1}/{units[1]}"
        ratio = Name(f"{names[measure].words} ÷ {names[per].lower}", unit)
        rows.names[measure] = names[measure] if measure in plot.chart.labels else ratio
        rows.labels = {column: label for column, label in rows.labels.items() if column != measure}


def _window(plot: Plot) -> None:
    chart, rows, window = plot.chart, plot.rows, plot.chart.window
    assert window is not None
    groups, unit = plot.keys[1:], chart.time_unit if chart.time_unit in PERIODS else None
    if window.how == "share":
        if chart.aggregate not in (None, "count", "sum", "distinct"):
            raise InputError(f"Each {chart.aggregate} is no part of a whole. Take the share of a sum or a count.")
        if chart.stacked and plot.measures[1:] and window.within is None:
            columns, names = f"df[{literal(plot.measures)}]", {y: rows.sql.name(y) for y in plot.measures}
            whole = " + ".join(f"coalesce({name}, 0)" for name in names.values())
            rows.sql.assign({y: without_nan(f"100 * {name} / ({whole})") for y, name in names.items()})
            rows.run(f"{columns} = 100 * {columns}.div({columns}.sum(axis=1), axis=0)")
            rows.names |= {measure: Name(rows.name(measure).words, "%") for measure in plot.measures}
            return
        groups = [key for key in plot.keys if key != (chart.color or chart.x)]
    if not rows.is_ordered(plot.x) and window.how == "cumulative":
        _put_in_order(plot, mark_of(chart.kind), before_window=True)
    fields = window.model_dump(exclude={"overlay"}) | {"within": groups if window.within is None else window.within}
    if window.overlay:
        smooth = rows.free_name("smoothed")
        WindowStep(do="window", column=plot.measures[0], along=plot.x, name=smooth, **fields).apply(rows, unit)
        _require_values(rows, [smooth], window.how)
        rows.names[smooth] = Name(f"{window.size}-{unit or 'point'} rolling mean", rows.name(plot.measures[0]).unit)
        plot.measures.append(smooth)
        return
    for measure in plot.measures:
        WindowStep(do="window", column=measure, along=plot.x, **fields).apply(rows, unit)
    if window.how in ("rolling", "change", "growth"):
        _require_values(rows, plot.measures, window.how)
        if rows.is_ordered(plot.x) and not chart.layers_that_add("second_axis"):
            # The first places have no value to draw.
            rows.run(f"df = df[df[{literal(plot.measures)}].notna().any(axis=1).cummax()]")
    for measure in plot.measures if window.how == "index" and groups else ():
        if lacking := [str(name) for name, count in rows.frame.groupby(groups)[measure].count().items() if not count]:
            listed = listing(map(quoted, lacking))
            raise InputError(f"There is no value for {listed} at the base of the index. Choose a base that all have.")


def _require_values(rows: Rows, measures: list[str], how: str) -> None:
    if not rows.frame[measures].count().any():
        raise InputError(f"There are too few values for that {how} window. Make it smaller.")


def _drop_undrawable(plot: Plot, mark: Mark) -> None:
    chart, rows, unit = plot.chart, plot.rows, "value" if plot.chart.aggregate or plot.chart.window else "row"
    on_x = [*filter(None, [chart.x]), *(plot.measures if "measure_on_x" in mark.takes else [])]
    on_y = [] if "measure_on_x" in mark.takes else plot.measures
    for name in plot.measures:
        if chart.window and np.isinf(rows.frame[name].astype(float)).any():
            _drop_infinite(rows, name, "that would divide by zero", unit)
    for name in [*(on_x if chart.log in ("x", "both") else []), *(on_y if chart.log in ("y", "both") else [])]:
        if rows.kind(name) == "number" and not (name == chart.x and mark.has_categories):
            rows.leave_out(
                f"~({cell(name)} <= 0)",
                rows.sql_or_blank(f"{rows.sql.name(name)} > 0", name),
                f"where {quoted(name)} is zero or negative, which a log scale cannot show",
                unit,
            )
    if plot.measures and not rows.frame[plot.measures].count().any():
        raise InputError("No value is left to draw. Change the filters or the columns.")


def _keeps_row_order(chart: Chart, rows: Rows) -> bool:
    """A step has sorted them, or the table's own order means something: that of a control and its treatments."""
    is_as_listed = chart.kind == "point" or chart.layers_that_add("compare")
    if is_as_listed and chart.x and not (rows.is_ordered(chart.x) or chart.sort or chart.sort_by or chart.top):
        return True
    return any(isinstance(step, Sort) for step in chart.steps) and not chart.sort


def _put_in_order(plot: Plot, mark: Mark, *, before_window: bool = False) -> None:
    chart, rows = plot.chart, plot.rows
    if chart.x is None or mark.values == "any" or "measure_on_x" in mark.takes:
        return
    is_named = mark.has_categories or rows.kind(plot.x) == "text"
    is_ordered = rows.is_ordered(plot.x) and plot.x not in rows.rest
    if is_named and (
        _keeps_row_order(chart, rows)
        or (not is_ordered and not before_window and chart.window and chart.window.how == "cumulative")
    ):
        return
    is_ranked = (
        mark.has_categories
        and mark.values == "one"
        and "mixed_units" not in mark.takes
        and (chart.top or not is_ordered)
    )
    by_value = is_named and chart.sort_by != plot.x and (chart.sort or chart.sort_by or is_ranked)
    if not by_value:
        descending = is_named and chart.sort == "descending"
        is_as_listed = not is_ordered and not chart.sort_by and not (mark.has_categories and chart.pair is None)
        if not is_as_listed and (descending or not pd.Index(rows.frame[plot.x]).is_monotonic_increasing):
            Sort(do="sort", by=plot.x, descending=descending).apply(rows)
        return
    by, descending = [chart.sort_by] if chart.sort_by else plot.measures, chart.sort != "ascending"
    if mark.values == "rows":
        rows.run(
            f'medians = {rows.grouped([plot.x])}[{literal(by[0])}].transform("median")',
            f'df = df.loc[medians.sort_values(ascending={not descending}, kind="stable").index]',
        )
    elif len(plot.keys) == len(by) == 1:
        Sort(do="sort", by=by[0], descending=descending).apply(rows)
    elif chart.window and chart.window.how == "share" and chart.color and not (chart.sort or chart.sort_by):
        Sort(do="sort", by=plot.x).apply(rows)  # Every total is 100.
    else:
        Sort(do="sort", by=tuple(by), descending=descending, groups=plot.x).apply(rows)
