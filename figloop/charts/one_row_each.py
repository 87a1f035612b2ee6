"""The steps that leave one row for each patient or order in a group, before the Chart's own aggregate."""

from collections.abc import Sequence
from typing import Literal

import pandas as pd

from figloop.charts.chart import Chart
from figloop.tables.profile.things import is_constant_within

_MOST_COLUMNS = 30


def with_one_row_each(
    chart: Chart, thing: str, frame: pd.DataFrame, how: Literal["sum", "mean"], combined: Sequence[str]
) -> Chart:
    """`combined` are the columns that differ among a thing's rows. Its own columns stay, for follow-ups."""
    filled = [column for column in frame.columns[:_MOST_COLUMNS] if not frame[column].hasnans]
    own = [column for column in filled if is_constant_within(frame, thing, column)]
    by = [column for column in dict.fromkeys([thing, *chart.columns, *own]) if column not in combined]
    measures = [{"how": how, "column": column} for column in combined] or [{"how": "count", "name": f"rows of {thing}"}]
    steps: list[object] = [*chart.steps]
    if chart.where:
        steps.append({"do": "filter", "where": chart.where})
    if chart.time_unit and chart.x and not is_constant_within(frame, thing, chart.x):
        steps.append({"do": "date_part", "column": chart.x, "part": chart.time_unit})
        chart = chart.changed(time_unit=None)
    return chart.changed(steps=(*steps, {"do": "aggregate", "by": by, "measures": measures}), where=())


def with_the_mean_of_each(chart: Chart, thing: str, frame: pd.DataFrame, numbers: Sequence[str]) -> Chart | None:
    """None if the Chart would then add means up, or count them as if they were its rows."""
    if chart.aggregate not in (None, "mean", "median") or chart.per or chart.layers_that_add("second_axis"):
        return None
    sorted_by = [chart.sort_by] if chart.sort_by and chart.sort_by not in chart.columns else []
    return with_one_row_each(chart, thing, frame, "mean", [*numbers, *sorted_by])
