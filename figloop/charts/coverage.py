"""What a figure must not pass off as comparable: a part of a period, or a long gap."""

from collections import defaultdict

import pandas as pd

from figloop.charts.chart import Chart
from figloop.charts.plot import Plot
from figloop.charts.rows import Rows, cell
from figloop.tables.profile.dates import Dates
from figloop.text import count_of, literal

_LEAST_POINTS = 10
_LONG_PERIODS = ("week", "month", "quarter", "year")
_WITHIN_EACH = {"weekday", "part_of_week", "hour_of_day"}
"""These split a period's total, and leave it as incomplete as it was."""


def note_partial_periods(chart: Chart, rows: Rows) -> None:
    """Before the dates on x are grouped. Half a year's total looks like a fall."""
    if not _shows_totals(chart):
        return
    for column, parts in _parts_drawn(chart).items():
        keys = {part: key for key, part in parts.items() if part not in _WITHIN_EACH}
        if not keys or not keys.keys() <= {*_LONG_PERIODS}:
            continue
        unit = min(keys, key=_LONG_PERIODS.index)
        for dates, period in _incomplete(chart, rows, column, keys[unit], unit):
            rows.warn(f"The {incompleteness(dates, unit, period, is_on_the_figure=True)}.")
            rows.disclosed.add("partial-period")


def _shows_totals(chart: Chart) -> bool:
    made = [measure for step in chart.steps if step.do == "aggregate" for measure in step.measures]
    hows = [chart.aggregate] if chart.aggregate else [own.how for own in made if own.result in chart.measures]
    return not chart.per and any(how in ("sum", "count", "distinct") for how in hows)


def _parts_drawn(chart: Chart) -> dict[str, dict[str, str]]:
    """For each column of dates, the keys that are made of it, on x, in colours or in panels, each with its part."""
    steps = {step.name or step.column: step for step in chart.steps if step.do == "date_part"}
    parts = defaultdict[str, dict[str, str]](dict)
    for key in filter(None, (chart.x, chart.color, chart.facet)):
        column, part = (steps[key].column, steps[key].part) if key in steps else (key, "itself")
        parts[column][key] = chart.time_unit if key == chart.x and chart.time_unit else part
    return parts


def _incomplete(chart: Chart, rows: Rows, column: str, key: str, unit: str) -> list[tuple[Dates, pd.Period]]:
    """By the dates of the rows that are drawn. Where a step has done away with those, by the table's."""
    is_replaced = any(step.do == "date_part" and (step.name or step.column) == column for step in chart.steps)
    if column in rows.frame and not is_replaced:
        dates = Dates.of(rows.frame[column])
        return [(dates, period) for period in dates.incomplete(unit)]
    if rows.table.kinds.get(column) != "date":
        return []
    dates, drawn = rows.table.profile.dates(column), {*rows.frame[key]}
    return [(dates, period) for period in dates.incomplete(unit) if drawn & {period.start_time, period.year}]


def incompleteness(dates: Dates, unit: str, period: pd.Period, *, is_on_the_figure: bool = False) -> str:
    """Such as `last year is incomplete: the data end in 2025-04`. A figure spells the month out."""
    is_first = period.start_time <= dates.first
    end, verb, date = ("first", "start", dates.first) if is_first else ("last", "end", dates.last)
    if dates.step == "quarter":
        when = f"in Q{date.quarter} {date.year}"
    elif dates.step == "month":  # Such a date stands for its whole month.
        when = f"in {date:%b %Y}" if is_on_the_figure else f"in {date:%Y-%m}"
    else:
        when = f"on {date.day} {date:%b %Y}" if is_on_the_figure else f"on {date:%Y-%m-%d}"
    return f"{end} {unit} is incomplete: the {'data shown' if is_on_the_figure else 'data'} {verb} {when}"


def break_at_gaps(plot: Plot) -> None:
    """Where evenly spaced dates pause, a line must not run on. A row with no value breaks it."""
    rows, groups = plot.rows, plot.keys[1:]
    if rows.kind(plot.x) != "date" or (plot.chart.window and plot.chart.window.how == "cumulative"):
        return
    steps = f"{rows.grouped(groups)}[{literal(plot.x)}].diff()" if groups else f"{cell(plot.x)}.diff()"
    lengths = rows.evaluated(steps).dropna()
    if len(lengths) < _LEAST_POINTS or not pd.Timedelta(0) < lengths.quantile(0.9) <= 3 * lengths.median():
        return
    longest = (lengths.quantile(0.9) * 1.6).round("h" if lengths.median() >= pd.Timedelta(days=1) else "ms")
    if count := int((lengths > longest).sum()):
        rows.run(
            f"gaps = df.loc[{steps} > pd.Timedelta({literal(str(longest))}), {literal(plot.keys)}]",
            f"{cell(plot.x, 'gaps')} -= pd.Timedelta({literal(str(longest / 2))})",
            f'df = pd.concat([df, gaps], ignore_index=True).sort_values({literal(plot.x)}, kind="stable")',
        )
        rows.notes.append(f"The line is broken at {count_of(count, 'gap')} in the dates.")
