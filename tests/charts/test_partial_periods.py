"""A total of a part of a period is disclosed, however the period is made and wherever it is drawn."""

import pandas as pd
import pytest

import figloop
from figloop import Chart

DAYS = pd.DataFrame({"day": pd.date_range("2023-01-01", "2024-10-09"), "sales": 1.0})
DAYS["shop"] = ["Quay", "Mall"] * (len(DAYS) // 2)
QUARTER = {"do": "date_part", "column": "day", "part": "quarter", "name": "quarter"}
LAST_QUARTER = "The last quarter is incomplete: the data shown end on 9 Oct 2024."
TOTALS = {"kind": "bar", "y": "sales", "aggregate": "sum"}


@pytest.mark.parametrize(
    "parts",
    [
        {"x": "quarter"},
        {"x": "shop", "color": "quarter"},
        {"x": "shop", "facet": "quarter"},
        {"x": "day", "time_unit": "weekday", "color": "quarter"},
    ],
)
def test_the_figure_names_it_in_any_part(live_chart, parts):
    figure = live_chart(DAYS, steps=[QUARTER], **TOTALS, **parts)
    assert LAST_QUARTER in figure.notes


def test_one_that_is_filtered_out_is_not_named(live_chart):
    where = [{"column": "day", "op": "<", "value": "2024-10-01"}]
    assert live_chart(DAYS, steps=[QUARTER], where=where, x="shop", color="quarter", **TOTALS).notes == []


@pytest.mark.parametrize(("step", "end"), [("MS", "Apr 2025"), ("QS", "Q2 2025")])
def test_a_date_that_stands_for_a_period_is_named_as_one(live_chart, step, end):
    frame = pd.DataFrame({"day": pd.date_range("2022-01-01", "2025-04-01", freq=step), "sales": 1.0})
    figure = live_chart(frame, x="day", time_unit="year", **TOTALS)
    assert figure.notes == [f"The last year is incomplete: the data shown end in {end}."]


@pytest.mark.parametrize("part", ["color", "facet"])
def test_it_is_named_where_a_step_has_done_away_with_the_dates(live_chart, part):
    replaced = live_chart(DAYS, steps=[QUARTER | {"name": None}], x="shop", **TOTALS, **{part: "day"})
    total = {"do": "aggregate", "by": ["shop", "quarter"], "measures": [{"how": "sum", "column": "sales"}]}
    totalled = live_chart(DAYS, steps=[QUARTER, total], kind="bar", x="shop", y="sales", **{part: "quarter"})
    assert LAST_QUARTER in replaced.notes and LAST_QUARTER in totalled.notes


@pytest.mark.slow
def test_the_account_of_a_mean_names_it():
    result = figloop.plot(DAYS, Chart(steps=[QUARTER], x="shop", color="quarter", **TOTALS | {"aggregate": "mean"}))
    assert "The last quarter is incomplete" in result.caption
