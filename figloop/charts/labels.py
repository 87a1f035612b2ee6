"""The words on a chart."""

import re

from figloop.charts.chart import Chart, Filter
from figloop.text import listing, one_line

_AGGREGATES = {"sum": "Total", "mean": "Mean", "median": "Median", "min": "Lowest", "max": "Highest"}
ERROR_BARS = {"sd": "SD", "sem": "SEM", "ci": "95% CI"}
_OPERATORS = {"==": "", "!=": "not ", "<": "< ", "<=": "≤ ", ">": "> ", ">=": "≥ "}


def readable(column: str) -> str:
    words = one_line(column.replace("_", " "), 60) or column
    words = re.sub(r"^([^()]+) (max|min|mean|avg)$", r"\2 \1", words)  # As one would say it.
    first = words.split()[0] if words.split() else ""
    return words[0].upper() + words[1:] if first.islower() and first.isascii() else words


def label(chart: Chart, column: str) -> str:
    return chart.labels.get(column) or readable(column)


def in_sentence(words: str) -> str:
    """Capitalised words go into lower case; MPG and pH stay."""
    return re.sub(r"(?<![\w(°])[A-Z][a-z]{2,}\b", lambda word: word[0].lower(), words)


def x_label(chart: Chart) -> str:
    is_plain_date = chart.time_unit and label(chart, chart.x or "") == "Date"
    return str(chart.time_unit).title() if is_plain_date else label(chart, chart.x or "")


def y_label(chart: Chart) -> str:
    if chart.y_label:
        return chart.y_label
    if chart.kind == "histogram" or chart.aggregate == "count":
        return "Count"
    names = [label(chart, measure) for measure in chart.measures]
    shared = [word for word in names[0].split() if all(word.lower() in name.lower().split() for name in names)]
    words = " ".join(word for word in shared if len(names) == 1 or len(word) > 2) or "value"
    words = _aggregated(chart, words if len(names) == 1 else readable(words))
    return words + (f" ± {ERROR_BARS[chart.error]}" if chart.error else "")


def _aggregated(chart: Chart, words: str) -> str:
    prefix = _AGGREGATES.get(chart.aggregate or "", "")
    if not prefix or words.startswith(prefix):
        return words
    return f"{prefix}{' of' if re.match('(Max|Min) ', words) else ''} {in_sentence(words)}"


def title(chart: Chart) -> str:
    if chart.title is not None:
        return chart.title
    first, *rest = [label(chart, measure) for measure in chart.measures] or ["Count"]
    names = [first, *map(in_sentence, rest)]
    ending = " " + names[-1].rpartition(" ")[2]
    if all(name.endswith(ending) for name in names):  # "Max and min temperature".
        names[:-1] = [name.removesuffix(ending) for name in names[:-1]]
    measures = "Count" if chart.aggregate == "count" else _aggregated(chart, listing(names))
    x = chart.time_unit or in_sentence(x_label(chart))
    groups = [in_sentence(label(chart, name)) for name in (chart.color, chart.facet) if name]
    by_groups = f" by {listing(groups)}" if groups else ""
    words = {
        "histogram": f"Distribution of {x}{by_groups}",
        "scatter": f"{measures} against {x}{by_groups}",
        **({} if chart.x else {"box": f"Distribution of {in_sentence(measures)}", "heatmap": "Correlations"}),
    }.get(chart.kind, f"{measures} by {listing([x, *groups])}")
    return words + (f" ({'; '.join(describe_filter(chart, each) for each in chart.where)})" if chart.where else "")


def describe_filter(chart: Chart, where: Filter) -> str:
    values = where.value if isinstance(where.value, tuple) else (where.value,)
    shown = ", ".join(f"{value:.12g}" if isinstance(value, float) else value for value in values)
    return f"{in_sentence(label(chart, where.column))}{':' * (where.op in ('==', '!='))} {_OPERATORS[where.op]}{shown}"
