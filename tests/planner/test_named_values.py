"""A value that is named is a filter only where the words around it say so."""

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
    ],
)
def test_what_is_done_to_a_value_is_not_taken_for_a_filter(ask, words):
    with pytest.raises(InputError, match=r"does not understand '.*Mobile"):
        ask(BY_TEAM, words)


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
