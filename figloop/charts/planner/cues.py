"""The words that choose a kind of chart, an aggregate or a unit of time."""

from collections.abc import Mapping
from typing import TypeVar

from figloop.charts.chart import Aggregate, Kind, TimeUnit
from figloop.charts.planner.words import Word, split

Meaning = TypeVar("Meaning")

NAMED_KINDS: dict[Kind, str] = {
    "histogram": "histogram, hist",
    "scatter": "scatter, scatterplot, scattergram, scatterchart, bubble, dot plot, point cloud",
    "bar": "bar, barchart, barplot, bargraph, column chart, column graph, column plot",
    "line": "line, linechart, lineplot, linegraph, curve, time series, timeseries, timeline",
}
HINTED_KINDS: dict[Kind, str] = {
    "histogram": "distribution, distributed, spread, binned, bin",
    "scatter": "correlation, correlate, correlated, relationship, relation, relate, related, versus, vs, against",
    "line": "over time, through time, trend, evolution, history, evolve, progression",
}
OTHER_KINDS = {
    name: name
    for name in (
        "pie", "donut", "doughnut", "box", "boxplot", "violin", "heatmap", "heat map", "area chart", "area plot", "map",
        "radar", "treemap", "sankey", "contour", "candlestick", "waterfall", "gantt", "funnel", "word cloud", "3d",
    )
}  # fmt: skip
AGGREGATES: dict[Aggregate, str] = {
    "mean": "average, avg, mean, averaged, typical",
    "sum": "sum, total, summed",
    "median": "median",
    "count": "count, how many, number of, frequency, how often, tally",
    "max": "max, maximum, highest, peak",
    "min": "min, minimum, lowest",
}
TIME_UNITS: dict[TimeUnit, str] = {
    "hour": "hourly, hour",
    "day": "daily, day",
    "week": "weekly, week",
    "month": "monthly, month",
    "quarter": "quarterly, quarter",
    "year": "yearly, annual, annually, year",
}
LAYOUTS = {
    "stacked": "stacked, stack",
    "grouped": "grouped, clustered, side by side",
    "horizontal": "horizontal, horizontally, sideways",
    "vertical": "vertical, vertically",
    "facet": "facet, faceted, panel, subplot, small multiple, separate",
    "color": "color, colour, colored, coloured, split",
}

CUE_WORDS = frozenset(
    word.stem
    for cues in (NAMED_KINDS, HINTED_KINDS, AGGREGATES, TIME_UNITS, LAYOUTS)
    for phrases in cues.values()
    for word in split(phrases)
)


def take(request: list[Word], cues: Mapping[Meaning, str]) -> dict[Meaning, int]:
    """The cues among the unused words, each with its place, in the request's order. Their words become used."""
    found: dict[Meaning, int] = {}
    phrases = [(meaning, split(phrase)) for meaning, listed in cues.items() for phrase in listed.split(",")]
    for start in range(len(request)):
        for meaning, phrase in phrases:
            run = request[start : start + len(phrase)]
            if [word.stem for word in run if not word.used] == [word.stem for word in phrase]:
                found.setdefault(meaning, start)
                for word in run:
                    word.used = True
    return found
