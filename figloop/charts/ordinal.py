"""Orders of categories other than that of the alphabet: a listed one, or one that their words have."""

from collections.abc import Sequence

from figloop.charts.chart import Chart
from figloop.charts.rows import Rows, cell
from figloop.tables.table import holds_text
from figloop.text import literal, quoted

_MONTHS = "january, february, march, april, may, june, july, august, september, october, november, december"
_WEEKDAYS = "monday, tuesday, wednesday, thursday, friday, saturday, sunday"
_SCALES = [
    scale.split(", ")
    for scale in (
        "strongly disagree, disagree, somewhat disagree, neutral, neither agree nor disagree, somewhat agree, agree, "
        "strongly agree",
        "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
        "never, rarely, sometimes, often, usually, always",
        "very poor, poor, fair, good, very good, excellent",
        "none, very low, low, mild, medium, moderate, high, severe, very high, critical",
        "xs, s, small, m, medium, l, large, xl",
        _MONTHS,
        _WEEKDAYS,
        *(", ".join(name[:3] for name in names.split(", ")) for names in (_MONTHS, _WEEKDAYS)),
    )
]


def _usual_order(levels: Sequence[str]) -> list[str] | None:
    scale = next((each for each in _SCALES if {level.lower() for level in levels} <= {*each}), None)
    return sorted(levels, key=lambda level: scale.index(level.lower())) if scale and len(levels) > 2 else None


def _listed_order(chart: Chart, rows: Rows, column: str, listed: Sequence[str]) -> list[str]:
    """A value that a filter left out is passed over, and one that the table lacks is a mistake."""
    levels, known = rows.levels(column), {*rows.table.frame.get(column, rows.frame[column]).dropna().unique()}
    rows.unmet += [f"a place for {quoted(each)}, which no row has" for each in listed if each not in {*known, *levels}]
    if column == chart.x and (chart.sort or chart.sort_by or chart.top):
        rows.unmet.append(f"the listed order of {quoted(column)}, which is also sorted or cut to a top few")
    return list(dict.fromkeys([*(each for each in listed if each in levels), *(_usual_order(levels) or levels)]))


def order_levels(chart: Chart, rows: Rows) -> None:
    rows.require(*(each for each in chart.look.order or () if each not in rows.table.kinds))
    for column in dict.fromkeys(filter(None, (chart.x, chart.color, chart.facet))):
        order = None
        if listed := (chart.look.order or {}).get(column):
            rows.require(column, holding="text", purpose="a listed order")
            order = _listed_order(chart, rows, column, listed)
        elif holds_text(rows.frame[column]) and column != chart.sort_by and rows.distinct(column) <= 12:
            order = _usual_order(rows.levels(column))
        if order:
            rows.run(f"{cell(column)} = pd.Categorical({cell(column)}, {literal(order)}, ordered=True)")
