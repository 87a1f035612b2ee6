"""Chooses the kind of chart, and gives each named column its part."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from figloop.charts.chart import Aggregate, Chart
from figloop.charts.planner.listening import Said
from figloop.charts.planner.traits import FEW_LEVELS, Traits
from figloop.charts.plot import MOST_SERIES
from figloop.charts.steps.derive import TimeUnit
from figloop.errors import InputError
from figloop.text import listing, quoted

_GROUPING = ("by", "per", "across", "over", "each", "against", "vs", "versus", "on", "with", "to")


@dataclass
class _Parts:
    measures: list[str]
    groups: list[str]
    time: str | None


def arrange(said: Said, traits: Traits) -> tuple[Chart, list[str]]:
    """The chart, and the named columns that have no part in it."""
    counts_over_time = said.aggregate == "count" and (said.time_unit or said.hint == "line")
    if not said.columns and not counts_over_time and said.kind != "heatmap":
        raise InputError("It names no column.")
    parts = _parts(said, traits)
    if not parts.measures and said.aggregate not in (None, "count"):
        _refuse_text_as_a_measure(said, traits)
    kind = _kind(said, traits, parts)
    x, measures, groups = _places(said, traits, parts, kind)
    color, facet = _color_and_facet(said, traits, groups, kind, several=len(measures) > 1)
    has_dates = x is not None and traits.table.kinds[x] == "date"
    if said.time_unit and not has_dates and kind not in ("scatter", "histogram"):
        raise InputError(f"It asks for each {said.time_unit}, and this chart has no dates on its x axis.")
    layouts = said.layouts
    choices: dict[str, Any] = {
        "time_unit": (said.time_unit or ("year" if kind in ("box", "pie", "heatmap") else None)) if has_dates else None,
        "stacked": "stacked" in layouts,
        "horizontal": True if "horizontal" in layouts else False if "vertical" in layouts else None,
        "sort": next((each for each in ("ascending", "descending") if each in layouts), None),
        "log": ("x" if kind == "histogram" or "log x" in layouts else "both" if "log both" in layouts else "y")
        if any("log" in each for each in layouts)
        else None,
    }
    chart = Chart(
        kind=kind,
        x=x,
        y=tuple(measures),
        color=color,
        facet=facet,
        where=said.where,
        title=said.title,
        top=said.top,
        error=said.error,
        **choices,
    )
    chart = chart.model_copy(update={"aggregate": _aggregate(said, chart, traits)})
    if has_dates and chart.aggregate and not chart.time_unit:
        chart = chart.model_copy(
            update={"time_unit": _readable_unit(traits.table.frame[x], 300 if kind == "line" and not color else 100)}
        )
    return chart, [name for name in said.columns if name not in chart.columns and not traits.names_rows(name)]


def _refuse_text_as_a_measure(said: Said, traits: Traits) -> None:
    for name in said.columns:
        if odd := traits.spoiling_cell(name):
            raise InputError(f"The column {quoted(name)} holds {quoted(odd)} among its numbers. Correct that cell.")
    if said.aggregate in ("mean", "median"):
        raise InputError(f"It asks for a {said.aggregate}, and names no column of numbers.")


def _readable_unit(dates: "pd.Series[Any]", most: int) -> TimeUnit | None:
    """Where rows are combined anyway, hundreds of points would show noise and hide the course."""
    if dates.nunique() <= most:
        return None
    days = (dates.max() - dates.min()).days
    return "hour" if days < 5 else "day" if days < 120 else "week" if days < 500 else "month" if days < 5000 else "year"


def _parts(said: Said, traits: Traits) -> _Parts:
    time = next(filter(traits.is_time, said.columns), None)
    others = [name for name in said.columns if name != time]
    numbers = [name for name in others if traits.table.kinds[name] == "number"]
    groups = [name for name in others if name not in numbers]
    # Names of rows say what a point or a count is of. They group only when nothing else could.
    if (
        any(not traits.names_rows(name) for name in groups)
        or len(numbers) > 1
        or time
        or (numbers and said.aggregate == "count")
        or said.kind == "histogram"
    ):
        groups = [name for name in groups if not traits.names_rows(name) or said.top]
    discrete = [name for name in numbers if traits.is_discrete(name)] if said.kind != "scatter" else []
    if discrete and len(discrete) == len(numbers):  # One of them is the measure, unless rows are counted.
        is_measured = len(numbers) > 1 or said.aggregate not in (None, "count") or time or said.kind == "box"
        discrete = discrete[1:] if is_measured else discrete if groups else []
    measures = [name for name in numbers if name not in discrete]
    groups = [name for name in others if name in (*groups, *discrete)]
    is_timeless = said.kind in ("histogram", "scatter", "box", "pie") or said.hint == "histogram"
    related = len(measures) > 1 and (
        said.hint == "scatter" or any(said.follows(name, _GROUPING) for name in measures[1:])
    )
    wants_time = said.time_unit or said.hint == "line" or (said.kind in ("line", "area") and not related)
    by_default = (
        not groups
        and not related
        and said.kind is None
        and said.aggregate is None
        and "date" in traits.table.kinds.values()
    )
    if time is None and traits.times and not is_timeless and (wants_time or (by_default and said.hint is None)):
        time = traits.times[0]
    return _Parts(measures, groups, time)


def _kind(said: Said, traits: Traits, parts: _Parts) -> str:
    measures, groups = parts.measures, parts.groups
    if said.kind == "histogram" and not measures:
        return "bar"  # Of categories, people mean their counts.
    is_alone = len(measures) == 1 and not groups and not parts.time
    if is_alone and said.kind in (None, "bar") and not _naming_column(traits):
        return "histogram" if traits.table.distinct(measures[0]) > FEW_LEVELS else "bar"
    if said.kind:
        return said.kind
    if said.hint == "pie" and groups and not parts.time and len(groups) == 1 and traits.table.distinct(groups[0]) <= 5:
        return "pie"
    if parts.time and not (len(measures) == 2 and said.hint == "scatter" and not said.aggregate):
        return "bar" if said.top or (traits.table.distinct(parts.time) <= 2 and not said.time_unit) else "line"
    if len(measures) > 1:
        related = said.hint == "scatter" or any(said.follows(name, _GROUPING) for name in measures[1:]) or said.axes
        return "scatter" if related or not groups else "bar"
    if said.hint == "histogram" and measures and not said.aggregate:
        return "box" if groups and traits.table.distinct(groups[0]) > 3 else "histogram"
    return "bar"


def _naming_column(traits: Traits) -> str | None:
    """In a small table, the column that gives each row a name."""
    table = traits.table
    return next((name for name in traits.categories if table.distinct(name) == len(table.frame) <= 50), None)


def _places(said: Said, traits: Traits, parts: _Parts, kind: str) -> tuple[str | None, list[str], list[str]]:
    """x, the measures, and the groups that remain."""
    measures, groups, time = parts.measures, parts.groups, parts.time
    stated = said.axes.get("x")
    if kind == "histogram":
        return measures[0], [] if groups else measures[1:], groups
    if kind == "scatter" and len(measures) > 1:
        x = (
            stated
            if stated in measures
            else next(name for name in (measures[1], measures[0]) if name != said.axes.get("y"))
        )
        y, *rest = (name for name in measures if name != x)
        return x, [y], (groups or rest)[:2]
    if kind == "heatmap" and not groups and not time:
        return None, measures if len(measures) > 1 else traits.measures[:MOST_SERIES], []
    if stated in groups or time or groups:
        asked = {said.nearest(groups, said.layouts[cue]) for cue in ("color", "facet") if cue in said.layouts}
        ranked = sorted(groups, key=lambda name: (name in asked, traits.table.distinct(name) <= MOST_SERIES))
        x = stated if stated in groups else time or ranked[0]
        return x, measures, [name for name in (*groups, *filter(None, [time])) if name != x]
    if kind == "box" or len(measures) == 1:
        name = None if kind == "box" else _naming_column(traits)
        return (name, measures, []) if name or kind == "box" else (measures[0], [], [])
    if not measures:
        raise InputError("It names nothing to draw.")
    x = (
        stated
        if stated in measures
        else next(
            (name for name in measures[1:] if said.follows(name, _GROUPING)), _naming_column(traits) or measures[-1]
        )
    )
    return x, [name for name in measures if name != x], []


def _color_and_facet(
    said: Said, traits: Traits, groups: list[str], kind: str, *, several: bool
) -> tuple[str | None, str | None]:
    has_no_color = several or kind in ("pie", "box")
    if len(groups) > (1 if has_no_color or kind == "heatmap" else 2):
        raise InputError(f"It groups by more than one chart can show ({listing(map(quoted, groups))}).")
    if has_no_color:
        return None, next(iter(groups), None)
    facet = said.nearest(groups, said.layouts["facet"]) if "facet" in said.layouts and kind != "heatmap" else None
    rest = [name for name in groups if name != facet]
    color = (said.nearest(rest, said.layouts["color"]) if "color" in said.layouts else None) or next(iter(rest), None)
    return color, facet or next((name for name in rest if name != color), None)


def _aggregate(said: Said, chart: Chart, traits: Traits) -> Aggregate | None:
    if chart.kind in ("histogram", "box", "scatter") or chart.x is None:
        return None
    if not chart.measures:
        return "count"
    if said.error or said.aggregate not in (None, "count"):
        return "mean" if said.error else said.aggregate
    keys = [name for name in (chart.x, chart.color, chart.facet) if name]
    if not chart.time_unit and not traits.table.frame.duplicated(keys).any():
        return None
    # "The number of visitors" adds a column up, and so do shares of a whole.
    counts_it = said.aggregate == "count" and said.follows(chart.measures[0], ("number", "many"))
    return (
        "sum"
        if counts_it or chart.kind in ("pie", "area") or chart.stacked or traits.adds_up(chart.measures[0])
        else "mean"
    )
