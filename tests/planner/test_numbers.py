"""Columns of numbers that are binned, or that a request names by their unit or in passing."""

import numpy as np
import pandas as pd
import pytest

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
