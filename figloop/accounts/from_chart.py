"""What a Chart says is drawn."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from figloop.accounts.references import Reference
from figloop.accounts.table_view import TableView
from figloop.charts.chart import Chart
from figloop.charts.labels import describe_filter
from figloop.charts.preparing import prepare
from figloop.errors import InputError


def references_of(chart: Chart, views: Sequence[TableView]) -> list[Reference]:
    """For the kinds that have one value to a key. Points and histograms are recognised row by row."""
    if chart.x is None or chart.kind in ("scatter", "histogram") or (chart.kind == "heatmap" and not chart.color):
        return []
    found = []
    statistic = "median" if chart.kind == "box" else chart.aggregate
    for view in (each for each in views if {*chart.columns, *(w.column for w in chart.where)} <= {*each.table.kinds}):
        try:
            frame = prepare(chart, view.table).frame
        except InputError:
            continue
        names = list(dict.fromkeys(filter(None, (chart.x, chart.color, chart.facet))))
        scope = view.table.frame.index.isin(frame.index) if len(frame) < view.size else np.ones(view.size, dtype=bool)
        grouped = frame.groupby(names, observed=True)
        keys = [f"{chart.time_unit} of {name}" if chart.time_unit and name == chart.x else name for name in names]
        where = f" where {' and '.join(describe_filter(chart, each) for each in chart.where)}" if chart.where else ""
        for measure in [None] if statistic == "count" else chart.measures:
            values = grouped.size() if measure is None else grouped[measure].agg(statistic or "mean")
            values = values if measure is None else values.where(grouped[measure].count() > 0)
            cells = [values.index.get_level_values(level).to_series() for level in range(len(names))]
            words = f"{statistic} of {measure or 'rows'} by {keys[0]}" if statistic else f"{measure} as is"
            reference = Reference.of(
                "chart", words + where, keys, cells, np.asarray(values.astype(float), dtype=float), view, scope
            )
            found.append(replace(reference, statistic=statistic, measure=measure))
    return found
