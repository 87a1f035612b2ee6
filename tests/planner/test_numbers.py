"""Columns of numbers that are binned, or that a request names by their unit or in passing."""

import numpy as np
import pandas as pd
import pytest

from figloop.errors import InputError

_chance = np.random.default_rng(5)
PEOPLE = pd.DataFrame(
    {
        "clinic": _chance.choice(["East", "West"], 200),
        "age": _chance.integers(20, 80, 200).astype(float),
        "smoker": _chance.choice(["yes", "no"], 200),
        "fee": _chance.gamma(2, 400, 200).round(2),
        "pulse_week4": _chance.normal(70, 9, 200),
        "pulse_week12": _chance.normal(70, 9, 200),
        "fluid_ml": _chance.gamma(2, 90, 200),
    }
)
PEOPLE.loc[::9, "age"] = np.nan
by_clinic = PEOPLE.groupby("clinic")


def fees_by_age(width):
    means = PEOPLE.groupby(PEOPLE.age // width * width).fee.mean()
    return {f"{low:.0f} to <{low + width:.0f}": mean for low, mean in means.items()}


@pytest.mark.parametrize(
    ("requests", "expected"),
    [
        (["mean fee by age group"], fees_by_age(10)),
        (["mean fee by 5-year age band"], fees_by_age(5)),
        (["mean fee by age groups of 20 years"], fees_by_age(20)),
        (["mean fee by age in bins of 20"], fees_by_age(20)),
        (["mean fee by clinic", "by age group instead"], fees_by_age(10)),
        (["mean fee by age group", "by clinic instead"], by_clinic.fee.mean()),
        (["mean week 12 pulse by clinic"], by_clinic.pulse_week12.mean()),
        (["total mL fluid by clinic"], by_clinic.fluid_ml.sum()),
        (["number of smokers over 60 by clinic"], PEOPLE.query("smoker == 'yes' and age > 60").clinic.value_counts()),
        (["total fee by clinic", "exclude people over $1,000"], PEOPLE[PEOPLE.fee <= 1000].groupby("clinic").fee.sum()),
        (["what percent of each clinic is smokers"], 100 * PEOPLE.smoker.eq("yes").groupby(PEOPLE.clinic).mean()),
    ],
)
def test_values(ask, requests, expected):
    asked = ask(*requests, people=PEOPLE)
    assert asked.values == pytest.approx(dict(expected)) and not asked.unmet


@pytest.mark.parametrize(
    "words",
    ["mean fee by 4 age groups", "mean fee by 5 kg age groups", "total fee for clinics over $1,000"],
)
def test_a_number_whose_meaning_is_unclear_is_unmet(ask, words):
    assert any(character.isdigit() for character in " ".join(ask(words, people=PEOPLE).unmet))


def test_an_hour_that_is_also_called_the_time_of_day_is_that_of_any_day(ask):
    calls = pd.DataFrame({"at": pd.date_range("2024-01-01", periods=72, freq="h")})
    asked = ask("what time of day do calls come in? count by hour", calls=calls)
    assert asked.values == dict.fromkeys(range(24), 3) and not asked.unmet


@pytest.mark.parametrize(
    ("words", "unmet"),
    [
        ("top 3 costs in each team", "top 3"),
        ("standard deviation of cost by team", "standard deviation"),
        ("number of waits by team", "what-is-counted"),
        ("how many tickets waited by team", "which-part"),
        ("number of weeks with cost over 50 by team", "weeks"),
        ("teams with cost over 50", "rows-or-groups-tested"),
        ("average cost by team for managers", "managers"),
    ],
)
def test_a_nearby_figure_with_other_numbers_is_not_approved(ask, words, unmet):
    asked = ask(words)
    assert unmet in asked.codes or unmet in " ".join(asked.unused)


def test_hours_of_many_days_may_mean_the_hour_of_the_day(ask):
    calls = pd.DataFrame({"at": pd.date_range("2024-01-01", periods=900, freq="20min")})
    assert "which-period" in ask("count by hour", calls=calls).codes
    assert not ask("hourly count", calls=calls).unmet


def test_a_count_of_things_that_a_column_tallies_is_its_total(ask):
    cells = pd.DataFrame({"dish": [*"aabb"], "Cell count": [40, 52, 61, 75]})
    assert ask("number of cells by dish", cells=cells).values == {"a": 92, "b": 136}


def test_a_date_that_a_verb_tests_is_not_drawn(ask):
    hires = PEOPLE.assign(hire_date=pd.date_range("2019-01-01", periods=200, freq="7D"))
    asked = ask("people hired since 2021 by clinic", people=hires)
    assert asked.values == dict(hires[hires.hire_date >= "2021"].clinic.value_counts()) and not asked.unmet


@pytest.mark.parametrize("words", ["smoker rate by clinic", "what percentage of each clinic are smokers"])
def test_the_rate_of_a_flag_is_not_a_column_that_is_called_a_rate(ask, words):
    asked = ask(words, people=PEOPLE.rename(columns={"fee": "hourly_rate"}))
    assert asked.values == pytest.approx(dict(100 * PEOPLE.smoker.eq("yes").groupby(PEOPLE.clinic).mean()))


def test_people_between_two_numbers_are_of_those_ages(ask):
    patients = PEOPLE.assign(patient_id=np.arange(200) // 2 + 1000)
    asked = ask("total fee by clinic for patients between 40 and 60", visits=patients)
    assert asked.values == pytest.approx(PEOPLE[PEOPLE.age.between(40, 60)].groupby("clinic").fee.sum().to_dict())


@pytest.mark.parametrize(
    ("words", "unused"),
    [
        ("total cost by team for clients between 1 and 3", "clients between 1 and 3"),
        ("teams whose number of clients is over 5", "over 5"),
    ],
)
def test_a_test_that_an_identifier_cannot_take_is_asked_about(ask, words, unused):
    assert ask(words).unused == [unused]


def test_bins_need_a_width(ask):
    with pytest.raises(InputError, match="needs a width above 0"):
        ask("mean fee by age group of 0", people=PEOPLE)


@pytest.mark.parametrize(
    ("statistic", "column", "label", "north", "south"),
    [
        ("total", "rain_tot", "Total rain", 4, 12),
        ("total", "tot_rain_mm", "Total rain (mm)", 4, 12),
        ("total", "order_total", "Sum of order total", 4, 12),
        ("average", "rain_tot", "Mean of total rain", 2, 6),
        ("average", "temp_avg", "Mean temp", 2, 6),
    ],
)
def test_a_label_says_its_statistic_once(ask, statistic, column, label, north, south):
    frame = pd.DataFrame({"zone": ["North", "North", "South", "South"], column: [1, 3, 5, 7]})
    asked = ask(f"{statistic} {column} by zone", gauges=frame)
    assert asked.values == {"North": north, "South": south}
    assert asked.compiled.panels[0].drawing.y_label == label
