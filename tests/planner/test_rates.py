import numpy as np
import pandas as pd
import pytest

import figloop

_chance = np.random.default_rng(4)
PARCELS = pd.DataFrame(
    {
        "sent": pd.Timestamp("2024-09-01") + pd.to_timedelta(_chance.integers(0, 210, 200), "D"),
        "carrier": _chance.choice(["Arrow", "Kestrel"], 200),
        "region": _chance.choice(["North", "South", "West"], 200),
        "status": _chance.choice(["Delivered", "Overdue", "Lost"], 200),
        "note": _chance.choice(["fragile", "cold", None], 200),
        "weight_kg": _chance.gamma(2, 9, 200).round(1),
        "cost": _chance.gamma(2, 20, 200).round(2),
        "miles": _chance.integers(5, 900, 200),
        "fill_pct": _chance.integers(1, 100, 200),
        "Packing is adequate": _chance.choice(["Agree", "Neutral", "Disagree"], 200),
    }
)
BY_CARRIER = PARCELS.groupby("carrier")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("cost per 100 miles by carrier", 100 * BY_CARRIER.cost.sum() / BY_CARRIER.miles.sum()),
        ("number of parcels with fill below 50% by carrier", PARCELS[PARCELS.fill_pct < 50].carrier.value_counts()),
        ("number of parcels with no note by carrier", PARCELS[PARCELS.note.isna()].carrier.value_counts()),
        ("number of parcels by carrier outside the North", PARCELS[PARCELS.region != "North"].carrier.value_counts()),
        (
            "percentage who agree that packing is adequate, by carrier",
            100 * (PARCELS["Packing is adequate"] == "Agree").groupby(PARCELS.carrier).mean(),
        ),
    ],
)
def test_a_rate_is_drawn_only_where_one_is_asked_for(ask, words, expected):
    asked = ask(words, parcels=PARCELS)
    assert asked.values == pytest.approx(dict(expected))
    assert not asked.unmet


@pytest.mark.slowish
def test_a_unit_may_stand_for_its_column(ask):
    expected = BY_CARRIER.cost.sum() / BY_CARRIER.weight_kg.sum()
    assert ask("cost per kg by carrier", parcels=PARCELS).answered("weight_kg") == pytest.approx(dict(expected))


def test_a_rate_that_is_split_by_its_own_column_is_doubted(ask):
    assert "unused-words" in ask("percent of parcels that are overdue by status", parcels=PARCELS).codes


def test_months_without_a_year_are_those_that_the_table_has(ask):
    (months,) = ask("total cost by carrier from November to February", parcels=PARCELS).plan.chart.where
    assert list(months.values) == ["2024-11", "2024-12", "2025-01", "2025-02"]


def test_a_growth_that_is_cut_by_a_filter_says_why_its_first_month_is_missing(ask):
    asked = ask("month over month growth of total cost in 2025", parcels=PARCELS)
    assert min(asked.values) == pd.Timestamp("2025-02-01")
    assert "start earlier" in " ".join(asked.plan.notes)


def test_a_dose_response_has_the_dose_on_x_in_its_own_unit(ask):
    wells = pd.DataFrame({"drug": [*"XY"] * 12, "dose_uM": np.repeat([0.1, 1, 10], 8), "signal": range(50, 2, -2)})
    asked = ask("mean signal vs dose for each drug", wells=wells)
    assert asked.values == pytest.approx(dict(wells.groupby(["dose_uM", "drug"]).signal.mean()))
    assert asked.plan.chart.kind == "line"
    assert "Dose (µM)" in asked.compiled.as_draft("", "", []).source


@pytest.mark.slow
def test_the_title_of_a_rate_names_no_subset():
    run = figloop.plot(PARCELS, "what percentage of rows are overdue for each carrier", out="run")
    assert "Share where status is Overdue by carrier" in run.best.draft.source
    assert run.approved


PATIENTS = pd.DataFrame(
    {
        "site": ["Leeds"] * 4 + ["York"] * 5,
        "smoking": ["smoker", "never", "former", "never", "smoker", "smoker", "never", "smoker", "former"],
        "has_asthma": ["yes", "yes", "no", "no", "yes", "no", "no", "no", "no"],
        "cost": [10, 20, 30, 40, 5, 15, 50, 20, 10],
    }
)


@pytest.mark.parametrize(
    ("words", "label", "leeds", "york"),
    [
        ("share of patients who are smokers by site", "Share where smoking is smoker (%)", 25, 60),
        ("share by site of patients who are smokers", "Share where smoking is smoker (%)", 25, 60),
        ("percent of patients where smoking is former by site", "Share where smoking is former (%)", 25, 20),
        ("share of patients who are not smokers by site", "Share where smoking is not smoker (%)", 75, 40),
        ("share of cost from smokers by site", "Share of cost where smoking is smoker (%)", 10, 40),
        ("has_asthma rate by site", "Share with asthma (%)", 50, 20),
    ],
)
def test_a_share_is_labelled_by_its_filter(ask, words, label, leeds, york):
    asked = ask(words, patients=PATIENTS)
    assert asked.values == pytest.approx({"Leeds": leeds, "York": york})
    assert asked.compiled.panels[0].drawing.y_label == label
