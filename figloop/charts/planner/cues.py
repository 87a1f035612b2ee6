"""The words that choose a kind of chart, an aggregate or a unit of time."""

from collections.abc import Mapping
from typing import TypeVar

from figloop.charts.chart import Aggregate, ErrorBars
from figloop.charts.planner.words import Word, split
from figloop.charts.steps.derive import TimeUnit

Meaning = TypeVar("Meaning")

NAMED_KINDS: dict[str, str] = {
    "histogram": "histogram, hist",
    "scatter": "scatter, scatterplot, scattergram, scatterchart, bubble, dot plot, point cloud, cluster",
    "bar": "bar, barchart, barplot, bargraph, column chart, column graph, column plot",
    "line": "line, linechart, lineplot, linegraph, curve, time series, timeseries, timeline",
    "area": "area chart, area plot, area graph, stacked area, as area, as an area, stackplot",
    "box": "box, boxplot, whisker",
    "heatmap": "heatmap, heat map, correlation matrix",
    "pie": "pie, donut, doughnut",
}
HINTED_KINDS: dict[str, str] = {
    "histogram": "distribution, distributed, spread, binned, bin, bucket",
    "scatter": "correlation, correlate, correlated, relationship, relation, relate, related, versus, vs, against, "
    "compared to, affect, depend, function of",
    "pie": "share of, proportion, composition",
    "line": "over time, through time, trend, evolution, history, evolve, progression, trended, over the year",
}
OTHER_KINDS = {
    name: name
    for name in (
        "violin", "map", "radar", "treemap", "sankey", "contour", "candlestick", "waterfall", "gantt", "funnel",
        "word cloud", "3d",
    )
}  # fmt: skip
AGGREGATES: dict[Aggregate, str] = {
    "mean": "average, avg, mean, averaged, typical",
    "sum": "sum, total, summed, summing, cumulative, overall",
    "median": "median",
    "count": "count, how many, number of, frequency, how often, tally, rowcount, most common",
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
    "facet": "facet, faceted, panel, subplot, small multiple, separate, separately, one chart, one for each, own chart",
    "color": "color, colour, colored, coloured, coloring, colouring",
    "linear": "linear scale",
    "log x": "log x, logarithmic x",
    "log both": "log log",
    "log": "log scale, logarithmic scale, log, logarithmic",
}

ERROR_BARS: dict[ErrorBars, str] = {
    "sd": "sd error bar, standard deviation, sd, std, stdev",
    "ci": "95 confidence interval, confidence interval, 95 ci, ci",
    "sem": "sem error bar, standard error, sem, error bar",
}
SORTS = {
    "descending": "highest to lowest, high to low, largest to smallest, highest first, largest first, descending, desc",
    "ascending": "lowest to highest, low to high, smallest to largest, lowest first, smallest first, ascending",
    "sorted": "sorted, sort, ranked, rank",
}

CUE_WORDS = frozenset(
    word.stem
    for cues in (NAMED_KINDS, HINTED_KINDS, AGGREGATES, TIME_UNITS, LAYOUTS, SORTS)
    for phrases in cues.values()
    for word in split(phrases)
)


def take(request: list[Word], cues: Mapping[Meaning, str]) -> dict[Meaning, int]:
    """The cues among the unused words, each with its place, in the request's order. Their words become used."""
    found: dict[Meaning, int] = {}
    phrases = [(meaning, split(phrase)) for meaning, listed in cues.items() for phrase in listed.split(",")]
    phrases.sort(key=lambda entry: -len(entry[1]))
    for start in range(len(request)):
        for meaning, phrase in phrases:
            run = request[start : start + len(phrase)]
            if [word.stem for word in run if not word.used] == [word.stem for word in phrase]:
                found.setdefault(meaning, start)
                for word in run:
                    word.used = True
    return found
