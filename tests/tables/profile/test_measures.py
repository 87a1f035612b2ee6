import numpy as np
import pandas as pd
import pytest

from tests.tables.profile.examples import order_lines, profile_of, with_several_rows

_chance = np.random.default_rng(4)


def test_a_measure_is_repeated_on_the_rows_of_its_thing():
    lines = profile_of(order_lines())
    assert [lines.fixed_by(name) for name in ("shipping", "price", "quantity")] == ["order_no", None, None]
    assert profile_of(order_lines().sample(frac=1, random_state=0)).fixed_by("shipping") == "order_no"
    votes = {"ward": np.repeat([*"ABCD"], 3), "party": [*"xyz"] * 4, "electorate": np.repeat([52, 61, 73, 48], 3)}
    assert profile_of(votes).fixed_by("electorate") == "ward"
    countries = _chance.choice(["Peru", "Chad", "Laos"], 60)
    sales = {"country": countries, "population": pd.Series(countries).map({"Peru": 34, "Chad": 18, "Laos": 8})}
    assert profile_of(sales).fixed_by("population") == "country"


def test_the_widest_thing_owns_a_measure():
    customers = pd.DataFrame({"customer_id": range(20), "credit_limit": _chance.integers(1, 99, 20)})
    orders = with_several_rows(customers).rename_axis("order_id").reset_index()
    assert profile_of(with_several_rows(orders)).fixed_by("credit_limit") == "customer_id"


def test_a_price_is_paid_on_every_row():
    plans = pd.DataFrame({"customer_id": range(40), "plan": _chance.choice(["Solo", "Team", "Firm"], 40)})
    payments = with_several_rows(plans).assign(price=lambda rows: rows.plan.map({"Solo": 9, "Team": 29, "Firm": 99}))
    payments["paid_on"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(payments.index, "D")
    assert profile_of(payments).fixed_by("price") is None


def test_agreement_by_chance_and_in_a_sample_alone_fix_nothing():
    assert profile_of({"order_id": [1, 1, 2, 3, 4, 5], "boxes": [1, 1, 1, 2, 1, 1]}).fixed_by("boxes") is None
    lines = order_lines(20_000)
    assert profile_of(lines).fixed_by("shipping") == "order_no"
    lines.loc[2500:3000, "shipping"] = np.arange(501.0)
    assert profile_of(lines).fixed_by("shipping") is None


def test_a_ratio_is_weighted_by_its_denominator():
    views, clicks = _chance.integers(500, 9000, 30), _chance.integers(5, 400, 30)
    profile = profile_of({"views": views, "clicks": clicks, "ctr": (100 * clicks / views).round(2)})
    assert [profile.weight_of(name) for name in ("views", "clicks", "ctr")] == [None, None, "views"]
    assert (profile.adds_up("clicks"), profile.adds_up("ctr")) == (True, False)


@pytest.mark.parametrize(
    ("mean", "other", "expected"),
    [
        ("mean_yield", "n_plots", "n_plots"),
        ("gdp_per_capita", "population", "population"),
        ("temp_avg", "count", None),
        ("height", "n", None),
        ("death_rate", "n_deaths", None),
    ],
)
def test_a_mean_is_weighted_by_its_n(mean, other, expected):
    assert profile_of({mean: [6.1, 8.2, 7.4, 5.5], other: [4, 3, 6, 9]}).weight_of(mean) == expected


@pytest.mark.parametrize(("of_none", "expected"), [(None, "N"), (0, "N"), (6.1, None)])
def test_what_is_zero_beside_a_mean_is_not_its_n(of_none, expected):
    assert (
        profile_of({"mean_protein": [of_none, 8.2, 7.4, 5.5], "N": [0, 3, 6, 9]}).weight_of("mean_protein") == expected
    )


@pytest.mark.parametrize(
    ("name", "expected"), [("rain_mm", True), ("unit price", False), ("share (%)", False), ("wait_min", None)]
)
def test_what_adds_up(name, expected):
    assert profile_of({name: [1.5, 2.5]}).adds_up(name) is expected


@pytest.mark.parametrize(
    ("column", "labels", "mixed"),
    [
        ("currency", ["USD", "JPY"], ["amount"]),
        ("paid_in", ["USD", "JPY"], ["amount"]),
        ("unit", ["kg", "lbs"], ["amount"]),
        ("quantity_unit", ["crate", "sack"], ["quantity"]),
        ("unit", ["kg", "kg"], []),
        ("unit", ["Ward A", "ICU-2"], []),
        ("size", ["m", "l"], []),
    ],
)
def test_a_column_of_units(column, labels, mixed):
    profile = profile_of({"quantity": [1, 2], "amount": [2.5, 300], column: labels, "amount_eur": [2.3, 1.9]})
    found = [measure for measure in profile.measures if profile.unit_column(measure) == column]
    assert found == mixed


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("rainfall", [0.2, None, 14, None, 3], True),
        ("rainfall", [0, None, 14, None, 3], False),
        ("wrens", [1, None, 1, None, 3], True),
        ("revenue", [910, None, 1040, 980, 995], False),
        ("wait_h", [0.2, None, 14, None, 3], False),
    ],
)
def test_blanks_that_may_be_zero(name, cells, expected):
    assert profile_of({name: cells}).blanks_may_be_zero(name) is expected
