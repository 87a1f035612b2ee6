"""Words that have an order of their own, which is not that of the alphabet."""

from collections.abc import Sequence

from figloop.charts.chart import Chart
from figloop.charts.rows import Rows, cell
from figloop.tables.table import holds_text
from figloop.text import literal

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


def _order_of(levels: Sequence[str], chart: Chart) -> list[str] | None:
    """Colours that name every level also give their order."""
    scales = [[name.lower() for name in chart.look.colors]] if isinstance(chart.look.colors, dict) else []
    known = (scale for scale in (*scales, *_SCALES) if {each.lower() for each in levels} <= {*scale})
    scale = next(known, None) if len(levels) > 2 else None
    return sorted(levels, key=lambda level: scale.index(level.lower())) if scale else None


def order_levels(chart: Chart, rows: Rows) -> None:
    for column in dict.fromkeys(filter(None, (chart.x, chart.color, chart.facet))):
        is_free = holds_text(rows.frame[column]) and column != chart.sort_by and rows.distinct(column) <= 12
        if is_free and (order := _order_of(rows.levels(column), chart)):
            rows.run(f"{cell(column)} = pd.Categorical({cell(column)}, {literal(order)}, ordered=True)")
