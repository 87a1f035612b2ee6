"""A value that is named is a filter only where the words around it say so."""

import numpy as np
import pandas as pd
import pytest

from figloop.errors import InputError
from tests.planner.conftest import TICKETS

BY_TEAM = "total cost by team"
TOTALS = pytest.approx(dict(TICKETS.groupby("team").cost_eur.sum()))


@pytest.mark.parametrize(
    "requests",
    [
        [f"{BY_TEAM} in the order Platform, Billing, Mobile"],
        ["total cost for Platform, Billing and Mobile, in that order"],
        [f"{BY_TEAM}, Platform first"],
        [f"{BY_TEAM}, smallest first", "order it Platform, Billing, Mobile"],
        [BY_TEAM, "sort them: Platform, Billing"],
        [BY_TEAM, "Platform first, then Billing"],
        [BY_TEAM, "move Platform to the front"],
    ],
)
def test_a_listed_order_keeps_every_value(ask, requests):
    asked = ask(*requests)
    assert list(asked.values) == ["Platform", "Billing", "Mobile"]
    assert asked.values == TOTALS and not asked.unmet


def test_a_later_sort_replaces_a_listed_order(ask):
    asked = ask(f"{BY_TEAM}, Platform first", "largest first")
    assert list(asked.values.values()) == sorted(asked.values.values(), reverse=True) and not asked.unmet


@pytest.mark.parametrize("words", ["compared with Mobile", "vs Mobile", "including Mobile"])
def test_a_value_that_is_compared_or_included_leaves_out_no_others(ask, words):
    asked = ask(f"{BY_TEAM} {words}")
    assert asked.values == TOTALS and asked.unmet == [words]


@pytest.mark.parametrize(
    "words",
    [
        *("add Mobile", "Mobile too", "colour Mobile", "move Mobile", "indicate Mobile", "compare with Mobile"),
        *("swap Mobile and Billing", "group Mobile and Billing together", "show Mobile separately"),
        *("also show Mobile", "add a line for Mobile", "make the Mobile bar different", "Mobile vs overall"),
    ],
)
def test_what_is_done_to_a_value_is_not_taken_for_a_filter(ask, words):
    try:
        unmet = " ".join(ask(BY_TEAM, words).unmet)
    except InputError as refusal:
        unmet = str(refusal).partition("does not understand")[2]
    assert "Mobile" in unmet or "overall" in unmet


@pytest.mark.parametrize("words", ["only Mobile", "show Mobile", "switch to Mobile", "only include Mobile"])
def test_a_value_that_is_asked_for_is_a_filter(ask, words):
    asked = ask(BY_TEAM, words)
    assert list(asked.values) == ["Mobile"] and not asked.unmet


@pytest.mark.parametrize(
    "requests", [[BY_TEAM, "Mobile in a different colour"], [f"{BY_TEAM} with Mobile in another colour"]]
)
def test_a_value_in_a_colour_of_its_own_is_highlighted(ask, requests):
    asked = ask(*requests)
    assert [(each.add, each.names) for each in asked.plan.chart.layers] == [("highlight", ("Mobile",))]
    assert asked.values == TOTALS and not asked.unmet


def test_a_filter_that_is_said_twice_counts_once(ask):
    assert len(ask("Mobile tickets: total cost by priority for Mobile").plan.chart.where) == 1


@pytest.mark.parametrize(
    "words",
    [
        *("total cost by month, Mobile vs overall", "monthly cost, Mobile and total", "monthly cost, total and Mobile"),
        *("number of Mobile tickets vs all tickets by month", "average cost by team and overall"),
        *("average cost by team along with the overall average", "total cost by month with and without Mobile"),
        *("monthly cost by team with a total line", "cost by team and in total", "cost by team plus the total"),
    ],
)
def test_a_whole_that_is_asked_for_beside_its_parts_is_unmet(ask, words):
    assert ask(words).plan.unknown


def test_with_and_without_a_flag_draws_both(ask):
    asked = ask("total cost with and without escalation")
    assert asked.values == pytest.approx(dict(TICKETS.groupby("escalated").cost_eur.sum())) and not asked.unmet


def test_a_value_in_capitals_is_a_filter_at_the_start_of_a_request(ask):
    tickets = TICKETS.replace({"team": {"Mobile": "IT"}})
    expected = tickets[tickets.team == "IT"].groupby("priority").cost_eur.sum()
    assert ask("IT cost by priority", tickets=tickets).values == pytest.approx(dict(expected))


_chance = np.random.default_rng(5)
SPELLED = pd.DataFrame(
    {
        "site": _chance.choice(["Leeds", "York"], 120),
        "diabetic": _chance.choice(["Yes", "No"], 120),
        "smoker": _chance.choice(["yes", "no"], 120),
        "status": _chance.choice(["Active", "Lost", "Other (late)"], 120),
        "plan": _chance.choice(["active", "paused", "other (late)"], 120),
        "obese": _chance.choice([0, 1], 120),
        "insured": _chance.choice(["Y", "N"], 120),
        "retired": _chance.choice([True, False], 120),
        "age": _chance.integers(30, 80, 120),
    }
)


def _mean_ages(kept):
    return pytest.approx(SPELLED.query(kept).groupby("site").age.mean().to_dict())


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("where smoker is yes", "smoker == 'yes'"),
        ("where smoker is Yes", "smoker == 'yes'"),
        ('where smoker is "yes"', "smoker == 'yes'"),
        ("where diabetic is yes and smoker is no", "diabetic == 'Yes' and smoker == 'no'"),
        ("where obese is no", "obese == 0"),
        ("where obese is not yes", "obese == 0"),
        ("where insured is yes", "insured == 'Y'"),
        ("where retired is Yes", "retired"),
        ("where retired is no", "not retired"),
        ("where plan is active", "plan == 'active'"),
        ("where plan is other (late)", "plan == 'other (late)'"),
        ("only active or paused", "plan in ('active', 'paused')"),
    ],
)
def test_a_value_is_found_in_each_column_as_that_column_spells_it(ask, words, kept):
    asked = ask(f"average age by site {words}", patients=SPELLED)
    assert asked.values == _mean_ages(kept) and not asked.unmet


def test_it_asks_which_column_is_meant_however_each_spells_the_value(ask):
    asked = ask("average age by site, only active", patients=SPELLED)
    assert asked.codes == ["value-in-two-columns"]
    assert asked.values == _mean_ages("plan == 'active'")
    assert asked.answered("status") == _mean_ages("status == 'Active'")
