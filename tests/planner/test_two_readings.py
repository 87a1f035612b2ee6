"""Words that can be read in two ways are asked about, and the choices hold the one that was meant."""

import numpy as np
import pandas as pd
import pytest

import figloop
from tests.support.results import values

_chance = np.random.default_rng(1)
LOANS = pd.DataFrame(
    {
        "branch": _chance.choice(["Hull", "Bath"], 200),
        "outcome": _chance.choice(["Defaulted", "Repaid"], 200),
        "insured": _chance.choice(["yes", "no"], 200),
        "rate": _chance.normal(5, 1, 200).round(2),
    }
)
FIELDS = pd.DataFrame(
    {
        "site": ["Hill", "Vale"] * 24,
        "variety": np.repeat(["Ada", "Bel"], 24),
        "K_kg_ha": np.tile(np.repeat([0, 50, 100, 150], 2), 6),
        "yield_t_ha": _chance.normal(7, 1, 48).round(2),
        "starch_pct": _chance.normal(60, 3, 48).round(1),
    }
)
SHOPS = pd.DataFrame(
    {
        "shop": ["Quay", "Mall", "Park"] * 12,
        "floor_area": [120, 450, 80] * 12,
        "revenue": _chance.gamma(9, 90, 36).round(),
    }
)
ASSAY = pd.DataFrame(
    {
        "donor": np.tile(np.repeat([3, 8, 11, 20], 6), 2),
        "treatment": np.repeat(["Sham", "Drug"], 24),
        "neuron": list(range(1, 7)) * 8,
        "qc": _chance.choice(["pass", "fail"], 48, p=[0.8, 0.2]),
        "signal": _chance.normal(9, 1, 48).round(2),
        "area": _chance.normal(40, 4, 48).round(2),
    }
)
PASSED = ASSAY[ASSAY.qc == "pass"]


@pytest.mark.parametrize("name", ["rate", "rate_pct", "interest_rate"])
@pytest.mark.parametrize("words", ["default rate", "rate of default", "average default rate"])
def test_a_rate_beside_a_value_is_a_share_or_the_column(ask, name, words):
    said = ask(f"{words} by branch", loans=LOANS.rename(columns={"rate": name}))
    is_in_default = LOANS.outcome == "Defaulted"
    assert said.codes == ["share-or-column"]
    assert said.values == pytest.approx((100 * is_in_default.groupby(LOANS.branch).mean()).to_dict())
    assert said.answered(name) == pytest.approx(LOANS[is_in_default].groupby("branch").rate.mean().to_dict())


def test_so_is_one_beside_a_yes_or_no(ask):
    assert ask("insured rate by branch", loans=LOANS).codes == ["share-or-column"]


@pytest.mark.parametrize("words", ["rate for defaulted loans", "rate where outcome is Defaulted"])
def test_a_rate_before_a_filter_is_the_column(ask, words):
    said = ask(f"mean {words} by branch", loans=LOANS)
    assert (said.codes, said.plan.chart.measures) == ([], ("rate",))


@pytest.mark.parametrize(
    ("words", "x", "y"),
    [
        ("starch vs K with a regression line", "K_kg_ha", "starch_pct"),
        ("mean starch against K with a linear fit", "K_kg_ha", "starch_pct"),
        ("starch by K with a linear fit for each variety", "K_kg_ha", "starch_pct"),
        ("scatter of starch vs mean yield by site", "mean yield_t_ha", "mean starch_pct"),
        ("scatter of mean starch vs mean yield by site", "mean yield_t_ha", "mean starch_pct"),
    ],
)
def test_what_follows_versus_is_on_x(ask, words, x, y):
    said = ask(words, fields=FIELDS)
    assert (said.plan.chart.x, said.plan.chart.measures, said.codes) == (x, (y,), [])


@pytest.mark.parametrize(
    "words", ["mean yield against potash for each variety", "mean yield by potash", "correlation of yield and potash"]
)
def test_an_unknown_word_may_be_any_unused_column_that_fits_its_place(ask, words):
    (doubt,) = ask(words, fields=FIELDS).plan.doubts
    assert "'potash' is the column K_kg_ha" in doubt.choices
    assert not any("yield_t_ha" in choice for choice in doubt.choices)


def test_an_amount_per_a_number_with_few_values_may_be_a_ratio(ask):
    totals = SHOPS.groupby("shop").sum()
    ratios = pytest.approx((totals.revenue / totals.floor_area).to_dict())
    named = ask("revenue per floor area by shop", shops=SHOPS)
    assert (named.codes, named.values) == (["which-part"], ratios)
    assert ask("revenue per square foot by shop", shops=SHOPS).answered("floor_area") == ratios


@pytest.mark.slow
@pytest.mark.parametrize("remark", ["I meant K_kg_ha", "K_kg_ha", "potash is K_kg_ha"])
def test_a_column_that_is_only_named_answers_the_question_about_a_word(remark):
    assert figloop.plot(FIELDS, "mean yield against potash for each variety", out="run").unmet == ["potash"]
    result = figloop.improve("run", remark)
    means = FIELDS.groupby(["variety", "K_kg_ha"]).yield_t_ha.mean()
    assert result.approved
    assert sorted(float(row["y"]) for row in values(result)) == pytest.approx(sorted(means))


@pytest.mark.slow
def test_a_column_that_was_not_offered_leaves_the_question_open():
    assert figloop.plot(FIELDS, "mean yield by variety for organic fields only", out="run").unmet
    assert not figloop.improve("run", "I meant starch").approved


@pytest.mark.parametrize(
    "requests",
    [
        ["mean signal by treatment, only neurons that passed qc"],
        ["mean signal of neurons that passed qc by treatment"],
        ["mean signal by treatment in passed neurons"],
        ["mean signal by treatment, excluding neurons that failed qc"],
        ["mean signal by treatment", "only neurons that passed qc"],
    ],
)
def test_the_subject_of_a_filter_is_no_measure(ask, requests):
    said = ask(*requests, assay=ASSAY)
    assert (said.codes, said.plan.chart.measures) == ([], ("signal",))
    assert said.values == pytest.approx(PASSED.groupby("treatment").signal.mean().to_dict())


def test_a_quantity_as_the_subject_of_a_filter_is_asked_about(ask):
    said = ask("mean signal by treatment, only areas that passed qc", assay=ASSAY)
    assert (said.codes, said.plan.chart.measures) == (["which-part"], ("signal",))


@pytest.mark.slow
def test_numbered_donors_can_be_averaged_by_an_answer():
    first = figloop.plot(ASSAY, "mean signal by treatment with SEM, only neurons that passed qc", out="run")
    assert [doubt.code for doubt in first.doubts] == ["repeated-subjects"]
    result = figloop.improve("run", answer=2)
    means = PASSED.groupby(["treatment", "donor"]).signal.mean().groupby("treatment").mean()
    assert result.approved
    assert {row["x"]: float(row["y"]) for row in values(result)} == pytest.approx(means.to_dict())


BUDGETS = pd.DataFrame(
    {
        "year": np.repeat([2022, 2023, 2024], 3),
        "office": ["Roads", "Parks", "Fire"] * 3,
        "budget": [10, 21, 33, 14, 25, 31, 18, 29, 38],
        "spent": [12, 20, 35, 13, 27, 30, 19, 28, 41],
    }
)


@pytest.mark.parametrize(
    ("words", "unused"),
    [("offices that went over budget", ["over"]), ("offices under budget", ["under"]), ("spent over budget", [])],
)
def test_a_comparison_with_a_column_is_not_drawn_as_that_column(ask, words, unused):
    assert ask(words, budgets=BUDGETS).unused == unused


@pytest.mark.parametrize("words", ["average annual budget by office", "average budget per year by office"])
def test_a_column_of_years_may_be_what_is_averaged_over(ask, words):
    asked = ask(words, budgets=BUDGETS)
    readings = [asked.answered(choice) for choice in (1, 2)] if asked.codes else [asked.values]
    assert {"Roads": 14, "Parks": 25, "Fire": 34} in readings


@pytest.mark.parametrize("words", ["only tickets opened after 2023", "only those that were opened since 2024"])
def test_the_dates_that_a_follow_up_tests_do_not_become_its_axis(ask, words):
    asked = ask("total cost by team", words)
    tickets = asked.tables[0].frame
    assert asked.values == pytest.approx(tickets[tickets.opened >= "2024"].groupby("team").cost_eur.sum().to_dict())
