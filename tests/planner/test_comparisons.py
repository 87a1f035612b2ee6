import numpy as np
import pandas as pd
import pytest

_days = pd.date_range("2023-01-01", "2024-12-31")
METERS = pd.DataFrame({"date": _days.repeat(2), "building": ["Gym", "Library"] * len(_days)})
METERS["gas"] = np.random.default_rng(2).integers(10, 90, len(METERS))
TRIAL = pd.DataFrame({"arm": ["Drug", "Placebo"] * 30, "week": np.repeat([0, 4, 12], 20), "pressure": range(100, 160)})
TRIAL["pressure"] += np.random.default_rng(3).integers(0, 9, 60)


def gas(**periods):
    """By building and by the name of each period, which is given as a pattern of its dates."""
    return {
        (building, name.strip("_").replace("_", "-")): rows.gas[rows.date.astype(str).str.match(pattern)].sum()
        for building, rows in METERS.groupby("building")
        for name, pattern in periods.items()
    }


YEARS = gas(_2023="2023", _2024="2024")


@pytest.mark.parametrize(
    ("requests", "expected"),
    [
        (["compare total gas in 2023 and 2024 for each building"], YEARS),
        (["total gas by building in 2023 and 2024"], YEARS),
        (["total gas in 2023 vs 2024 by building"], YEARS),
        (["total gas by building in 2024 compared with 2023"], YEARS),
        (["total gas by building", "compare 2023 and 2024"], YEARS),
        (["total gas by building, March vs April 2023"], gas(_2023_03="2023-03", _2023_04="2023-04")),
        (["compare total gas by building in March and April"], gas(Mar="....-03", Apr="....-04")),
        (["total gas by building, Q1 2023 vs Q1 2024"], gas(_2023Q1="2023-0[1-3]", _2024Q1="2024-0[1-3]")),
    ],
)
def test_periods_that_are_compared_are_drawn_apart(ask, requests, expected):
    asked = ask(*requests, meters=METERS)
    assert {(building, str(period)): total for (building, period), total in asked.values.items()} == expected
    assert not asked.unmet


@pytest.mark.parametrize("weeks", ["at week 0 and 12", "at week 0 and week 12", "week 0 vs week 12"])
def test_levels_of_a_number_that_are_listed_are_drawn_apart(ask, weeks):
    asked = ask(f"mean pressure by arm, {weeks}", trial=TRIAL)
    assert asked.values == pytest.approx(dict(TRIAL[TRIAL.week != 4].groupby(["arm", "week"]).pressure.mean()))
    assert not asked.unmet


@pytest.mark.parametrize(
    ("words", "pattern"), [("in 2023 and 2024 combined", "202"), ("in June and July 2024", "2024-0[67]")]
)
def test_periods_that_are_not_compared_are_added_up(ask, words, pattern):
    asked = ask(f"total gas by building {words}", meters=METERS)
    assert asked.values == {building: total for (building, _), total in gas(all=pattern).items()}
    assert not asked.unmet


def test_listed_years_leave_a_course_over_time_and_a_histogram_whole(ask):
    assert len(ask("monthly total gas in 2023 and 2024", meters=METERS).values) == 24
    assert ask("histogram of gas in 2023 and 2024", meters=METERS).plan.chart.columns == ["gas"]


@pytest.mark.parametrize(
    "words", ["compare total gas on Saturday and Sunday by building", "compare histograms of gas in 2023 and 2024"]
)
def test_a_comparison_that_is_not_drawn_is_doubted(ask, words):
    assert "not compared" in " ".join(ask(words, meters=METERS).unmet)
