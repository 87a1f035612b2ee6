import numpy as np
import pandas as pd
import pytest

from tests.planner.conftest import TICKETS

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


def test_days_that_are_compared_are_drawn_apart(ask):
    off = METERS[METERS.date.dt.day_of_week >= 5]
    asked = ask("compare total gas on Saturday and Sunday", meters=METERS)
    assert asked.values == dict(off.gas.groupby(off.date.dt.strftime("%a")).sum()) and not asked.unmet


@pytest.mark.parametrize("words", ["cumulative gas, 2023 vs 2024", "compare cumulative gas in 2023 and 2024"])
def test_a_running_total_starts_anew_in_each_year_that_is_compared(ask, words):
    values = ask(words, meters=METERS).values
    totals = METERS.groupby(METERS.date.dt.year).gas.sum()
    assert [values["Dec", 2023], values["Dec", 2024]] == totals.tolist()


def test_a_running_total_that_runs_on_into_a_compared_period_is_doubted(ask):
    assert max(ask("cumulative gas in 2023 and 2024", meters=METERS).values.values()) == METERS.gas.sum()
    assert ask("cumulative gas over time, May vs July", meters=METERS).codes == ["unused-words"]


def test_a_running_total_starts_again_for_a_year_that_is_added_for_comparison(ask):
    asked = ask("cumulative gas in 2024", "add 2023 for comparison", meters=METERS)
    ends = pd.Series(asked.values).groupby(level=1).max()
    assert ends.to_dict() == METERS.groupby(METERS.date.dt.year).gas.sum().to_dict() and not asked.unmet


@pytest.mark.parametrize(
    "words", ["gas vs target by month", "total gas vs total target by month", "total gas vs target by month"]
)
def test_a_target_with_one_value_is_a_measure(ask, words):
    chart = ask(words, meters=METERS.assign(target=50)).plan.chart
    assert (list(chart.measures), chart.color) == (["gas", "target"], None)


def test_one_number_against_another_with_few_values_is_a_scatter(ask):
    chart = ask("gas against temperature", meters=METERS.assign(temperature=METERS.date.dt.month % 6)).plan.chart
    assert (chart.kind, chart.x, chart.aggregate) == ("scatter", "temperature", None)


def test_a_verb_names_the_year_that_a_filter_is_about(ask):
    meters = METERS.assign(year_built=np.where(METERS.building == "Gym", 1970, 2024))
    assert ask("total gas by building, built before 2024", meters=meters).values == {"Gym": METERS.gas[::2].sum()}


def test_a_histogram_of_those_with_a_flag_leaves_the_others_out(ask):
    (kept,) = ask("histogram of pressure for smokers", trial=TRIAL.assign(smoker=["yes", "no"] * 30)).plan.chart.where
    assert (kept.column, kept.value) == ("smoker", "yes")


@pytest.mark.slowish
def test_a_rolling_mean_of_working_days_is_of_those_in_its_window(ask):
    working = METERS[METERS.date.dt.day_of_week < 5]
    asked = ask("7-day rolling average of daily total gas", meters=working)
    expected = working.groupby("date").gas.sum().rolling("7D").mean()[5:]
    assert {day: asked.values[day] for day in expected.index} == pytest.approx(dict(expected))
    assert "that have a value" in asked.compiled.as_draft("", "", []).source


@pytest.mark.parametrize(
    "words", ["total cost for Billing compared to Mobile", "compare Billing with Mobile, total cost"]
)
def test_two_labels_that_are_compared_are_both_kept(ask, words):
    assert ask(words).values == pytest.approx(dict(TICKETS.groupby("team").cost_eur.sum().drop("Platform")))


def test_an_average_per_period_of_an_amount_has_two_readings(ask):
    totals = TICKETS.groupby([TICKETS.opened.dt.to_period("M"), "team"]).cost_eur.sum()
    assert ask("average cost per month by team").answered(2) == pytest.approx(dict(totals.groupby("team").mean()))
    assert not ask("average cost by month and team").unmet


@pytest.mark.parametrize("words", ["on weekdays vs weekends", "by weekend and weekday"])
def test_weekdays_are_compared_with_weekends(ask, words):
    is_off = METERS.date.dt.day_of_week >= 5
    asked = ask(f"average gas {words}", meters=METERS)
    assert asked.values == pytest.approx({"Weekday": METERS.gas[~is_off].mean(), "Weekend": METERS.gas[is_off].mean()})
    assert not asked.unmet


@pytest.mark.parametrize(
    "words",
    [
        *("how does cost depend on effort", "how cost varies with effort", "is cost affected by effort"),
        *("the effect of effort on cost", "does effort affect cost"),
    ],
)
def test_the_cause_goes_on_x(ask, words):
    asked = ask(words)
    assert (asked.plan.chart.kind, asked.plan.chart.columns, asked.unmet) == ("scatter", ["effort", "cost_eur"], [])


@pytest.mark.parametrize(
    ("words", "is_doubted"),
    [
        ("total cost across all teams by priority", False),
        ("total cost for all teams by priority", True),
        ("total cost by priority, all teams", True),
        ("total cost by priority, all teams combined", False),
    ],
)
def test_all_of_a_column_is_taken_together(ask, words, is_doubted):
    asked = ask(words)
    assert asked.values == pytest.approx(dict(TICKETS.groupby("priority").cost_eur.sum()))
    assert bool(asked.unmet) == is_doubted


def test_all_of_the_only_grouping_is_each_of_it(ask):
    asked = ask("total cost for all teams")
    assert asked.values == pytest.approx(dict(TICKETS.groupby("team").cost_eur.sum())) and not asked.unmet


def test_the_first_change_is_said_to_be_missing_only_if_the_table_has_an_earlier_period(ask):
    late, whole = (ask(f"monthly growth of total gas since {year}", meters=METERS) for year in (2024, 2023))
    assert "first period" in " ".join(late.plan.notes) and not whole.plan.notes


@pytest.mark.slowish
def test_a_plan_and_its_outcome_by_a_category_are_a_pair_of_bars(ask):
    accounts = TICKETS.rename(columns={"cost_eur": "actual", "effort": "budget"})
    for words in ("total budget vs actual by team", "budget vs actual for each team"):
        chart = ask(words, accounts=accounts).plan.chart
        assert (chart.kind, chart.columns) == ("bar", ["team", "budget", "actual"])
    asked = ask("total budget vs actual by team", accounts=accounts)
    assert asked.values == pytest.approx(dict(accounts.groupby("team").budget.sum())) and not asked.unmet


def test_a_level_in_its_unit_is_a_filter(ask):
    trial = TRIAL.rename(columns={"week": "Time (h)"})
    expected = TRIAL[TRIAL.week == 12].groupby("arm").pressure.mean()
    assert ask("mean pressure by arm", "12 h only", trial=trial).values == pytest.approx(dict(expected))


def _gas_by_weekday(month):
    rows = METERS[METERS.date.dt.month == month]
    return rows.groupby(rows.date.dt.strftime("%a")).gas.sum()


@pytest.mark.parametrize(
    "requests",
    [
        ["total gas by day of the week, May vs July"],
        ["line chart of total gas by day of the week, May vs July"],
        ["total gas by day of the week", "May vs July"],
        ["total gas by month", "May vs July by day of the week"],
        ["total gas by building", "by day of the week, May vs July"],
        ["total gas by day of the week for May", "compare with July"],
        ["total gas by day of the week for May", "also compare July"],
        ["total gas by day of the week", "March vs June", "May vs July"],
    ],
)
def test_compared_periods_stay_apart_on_an_axis_that_would_pool_them(ask, requests):
    asked = ask(*requests, meters=METERS)
    expected = pd.concat({"May": _gas_by_weekday(5), "Jul": _gas_by_weekday(7)}).swaplevel()
    assert asked.values == expected.to_dict() and not asked.unmet


def test_compared_periods_get_a_histogram_each(ask):
    chart = ask("histogram of gas, May vs July", meters=METERS).charts[-1]
    assert [(step.part, step.name) for step in chart.steps] == [("month_of_year", chart.color)]


def test_compared_periods_get_panels_where_the_colours_are_taken(ask):
    asked = ask("total gas by day of the week, coloured by building", "May vs July", meters=METERS)
    rows = METERS[METERS.date.dt.month.isin([5, 7])]
    expected = rows.groupby([rows.date.dt.strftime("%a"), "building", rows.date.dt.strftime("%b")]).gas.sum()
    assert asked.values == expected.to_dict() and not asked.unmet


@pytest.mark.parametrize("requests", [["total gas by month, Monday vs Friday"], ["total gas by month", "Mon vs Fri"]])
def test_compared_weekdays_stay_apart(ask, requests):
    rows = METERS[METERS.date.dt.day_of_week.isin([0, 4])]
    expected = rows.groupby([rows.date.dt.to_period("M").dt.start_time, rows.date.dt.strftime("%a")]).gas.sum()
    assert ask(*requests, meters=METERS).values == expected.to_dict()


@pytest.mark.parametrize(("axis", "written"), [("day of the week", "%a"), ("month", "%b")])
def test_compared_years_keep_the_axis_of_the_chart(ask, axis, written):
    asked = ask(f"total calls by {axis}", "2023 vs 2024")
    expected = TICKETS.groupby([TICKETS.opened.dt.strftime(written), TICKETS.opened.dt.year]).calls.sum()
    assert asked.values == expected.to_dict() and not asked.unmet


@pytest.mark.parametrize(
    "requests",
    [
        ["total calls by day of the week, coloured by team, a panel for each priority", "May vs July"],
        ["total calls by day of the week, coloured by team, a panel for each priority", "2023 vs 2024"],
        ["total calls by day of the week, coloured by team, a panel for each priority, for May", "also compare July"],
    ],
)
def test_it_asks_where_compared_periods_are_left_pooled(ask, requests):
    (doubt,) = ask(*requests).plan.doubts
    assert "drawn as one" in doubt.question
