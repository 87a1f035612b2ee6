import numpy as np
import pandas as pd
import pytest
from scipy import stats

import figloop
from figloop.charts.compiler import compile_chart
from figloop.errors import InputError
from tests.support.results import values

_chance = np.random.default_rng(1)


def with_several_rows(things):
    return things.loc[things.index.repeat(_chance.integers(1, 5, len(things)))].reset_index(drop=True)


PATIENTS = pd.DataFrame(
    {
        "patient_id": range(101, 161),
        "site": _chance.choice(["Leeds", "York"], 60),
        "arm": _chance.choice(["Placebo", "Drug"], 60),
        "age": _chance.integers(35, 80, 60),
    }
)
VISITS = with_several_rows(PATIENTS).assign(
    visit=lambda rows: rows.groupby("patient_id").cumcount() + 1,
    sbp=lambda rows: _chance.integers(110, 170, len(rows)),
    adverse_event=lambda rows: _chance.choice(["Yes", "No"], len(rows)),
)
ORDERS = pd.DataFrame(
    {
        "order_no": range(5000, 5090),
        "region": _chance.choice(["North", "South"], 90),
        "shipping": _chance.choice([0, 4.5, 7.25, 12], 90),
    }
)
LINES = with_several_rows(ORDERS).assign(
    product=lambda rows: _chance.choice(["Tea", "Mug", "Pot"], len(rows)),
    amount=lambda rows: _chance.gamma(2, 9, len(rows)).round(2),
)
VOTES = pd.DataFrame(
    {
        "ward": np.repeat(["Abbey", "Bridge", "Castle", "Dock"], 3),
        "electorate": np.repeat([5200, 6100, 7300, 4800], 3),
        "party": ["Labour", "Liberal", "Unionist"] * 4,
        "votes": _chance.integers(300, 1500, 12),
    }
)
MEANS = pd.DataFrame(
    {
        "variety": np.repeat(["Apex", "Bolt"], 2),
        "nitrogen": [0, 160] * 2,
        "n_plots": [4, 3, 6, 5],
        "mean_yield": [6.0, 8.2, 7.1, 7.3],
        "sd": [0.2, 0.6, 0.8, 0.4],
    }
)
MICE = with_several_rows(pd.DataFrame({"mouse": [f"M{n}" for n in range(18)], "diet": ["chow"] * 8 + ["fat"] * 10}))
TABLES = {"trial_visits": VISITS, "order_lines": LINES, "election": VOTES, "yield_summary": MEANS, "mice": MICE}

AGES, SHIPPING = PATIENTS.groupby("arm").age, ORDERS.groupby("region").shipping.sum()
TURNOUT = 100 * VOTES.groupby("ward").votes.sum() / VOTES.groupby("ward").electorate.first()


@pytest.mark.parametrize(
    ("table", "requests", "expected"),
    [
        ("mice", ["how many mice are on each diet"], {"chow": 8, "fat": 10}),
        ("trial_visits", ["how many patients per site"], PATIENTS.site.value_counts()),
        ("trial_visits", ["how many people per site, once per patient"], PATIENTS.site.value_counts()),
        ("trial_visits", ["average age of patients in each arm"], AGES.mean()),
        ("trial_visits", ["average age of patients in each arm", "use the median"], AGES.median()),
        (
            "trial_visits",
            ["average age of patients in each arm", "only York"],
            PATIENTS[PATIENTS.site == "York"].groupby("arm").age.mean(),
        ),
        ("trial_visits", ["average age by arm, counting every row"], VISITS.groupby("arm").age.mean()),
        ("trial_visits", ["average sbp by arm"], VISITS.groupby("arm").sbp.mean()),
        ("order_lines", ["number of orders by region"], ORDERS.region.value_counts()),
        ("order_lines", ["total shipping by region, once per order"], SHIPPING),
        ("order_lines", ["total shipping by region, counting each order once"], SHIPPING),
        ("order_lines", ["total amount by region"], LINES.groupby("region").amount.sum()),
        ("election", ["votes as a percent of electorate by ward, once per ward"], TURNOUT),
        ("yield_summary", ["number of plots per variety"], {"Apex": 7, "Bolt": 11}),
        ("yield_summary", ["bar chart of yield by variety at nitrogen 160"], {"Apex": 8.2, "Bolt": 7.3}),
    ],
)
def test_each_thing_counts_as_often_as_was_asked(ask, table, requests, expected):
    asked = ask(*requests, **{table: TABLES[table]})
    assert asked.values == pytest.approx(dict(expected))
    assert not asked.unmet


@pytest.mark.parametrize(
    ("first", "follow_up", "kept"),
    [
        ("only York, excluding Placebo", "all arms", "site == 'York'"),
        ("only York", "only Leeds", "site == 'Leeds'"),
        ("only York", "add Leeds", "site in ('York', 'Leeds')"),
        ("excluding York", "show York again", "site in ('York', 'Leeds')"),
        ("where age is over 60", "age over 40", "age > 40"),
        ("where age is over 40", "age under 60", "40 < age < 60"),
    ],
)
def test_a_follow_up_changes_only_its_own_filter_where_each_thing_counts_once(ask, first, follow_up, kept):
    asked = ask(f"average age of patients in each arm, {first}", follow_up, trial_visits=VISITS)
    assert asked.values == pytest.approx(PATIENTS.query(kept).groupby("arm").age.mean().to_dict())
    assert not asked.unmet


@pytest.mark.parametrize(
    ("table", "words", "doubt"),
    [
        ("trial_visits", "how many people per site", "which-column"),
        ("trial_visits", "number of visits per site", "what-is-counted"),
        ("trial_visits", "percent of patients with an adverse event by arm", "share-or-rate"),
        ("order_lines", "total shipping by product, once per order", "unused-words"),
        ("yield_summary", "bars of mean yield by variety and nitrogen with SD error bars", "unused-words"),
    ],
)
def test_what_may_count_a_thing_twice_is_doubted(ask, table, words, doubt):
    assert doubt in ask(words, **{table: TABLES[table]}).codes


def test_a_follow_up_settles_the_doubt(ask):
    asked = ask("total shipping by region", "once per order", order_lines=LINES)
    assert asked.values == pytest.approx(dict(SHIPPING))
    assert not asked.plan.doubts
    assert "each order_no once" in asked.plan.reading


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "requests", "column"),
    [
        ("trial_visits", ["average age by arm", "only York"], "age"),
        ("trial_visits", ["histogram of age"], "age"),
        ("order_lines", ["total shipping by region"], "shipping"),
        ("election", ["votes as a percent of electorate by ward"], "electorate"),
    ],
)
def test_a_number_that_is_repeated_on_the_rows_of_a_thing_is_doubted(table, requests, column):
    TABLES[table].to_csv(f"{table}.csv", index=False)
    result = figloop.plot(f"{table}.csv", requests[0])
    for follow_up in requests[1:]:
        result = figloop.improve(result, follow_up)
    assert [doubt.column for doubt in result.doubts] == [column]


def test_a_number_that_differs_among_the_rows_of_a_thing_cannot_be_added_up_once(ask):
    with pytest.raises(InputError, match="'sbp' differs among the rows"):
        ask("total sbp by arm, once per patient", trial_visits=VISITS)


def _means_of_patients(rows, *keys):
    return rows.groupby([*keys, "patient_id"]).sbp.mean().groupby(list(keys))


def test_a_number_that_differs_among_the_rows_of_a_thing_is_offered_as_its_mean(ask):
    asked = ask("average sbp by arm, once per patient", trial_visits=VISITS)
    assert asked.values == pytest.approx(_means_of_patients(VISITS, "arm").mean().to_dict())
    assert asked.codes == ["which-row"] and "each patient_id once" in asked.plan.reading


DATED = VISITS.assign(seen=pd.Timestamp("2023-01-01") + pd.to_timedelta(_chance.integers(0, 730, len(VISITS)), "D"))


@pytest.mark.parametrize(
    ("words", "rows", "keys"),
    [
        ("average sbp by arm with error bars", DATED, ["arm"]),
        ("average sbp by arm and site with 95% CI, visit over 1", DATED[DATED.visit > 1], ["arm", "site"]),
        ("average sbp by year with SEM", DATED.assign(seen=DATED.seen.dt.to_period("Y").dt.start_time), ["seen"]),
    ],
)
def test_error_bars_over_repeated_subjects_offer_each_ones_mean(ask, words, rows, keys):
    asked = ask(words, trial_visits=DATED)
    (doubt,) = asked.compiled.doubts
    answered = compile_chart(asked.plan.chart.changed(**doubt.options[1].change), asked.tables)
    drawn, means = answered.panels[0].plot.rows.frame.set_index(keys), _means_of_patients(rows, *keys)
    widths = means.sem() * (stats.t.ppf(0.975, means.count() - 1) if "CI" in words else 1)
    assert drawn.sbp.to_dict() == pytest.approx(means.mean().to_dict())
    assert drawn.sbp_error.to_dict() == pytest.approx(widths.to_dict())
    assert not answered.doubts


def test_each_subjects_mean_is_taken_in_the_panel_of_each_unit(ask):
    visits = VISITS.assign(weight_kg=VISITS.sbp / 2).rename(columns={"sbp": "sbp_mmhg"})
    asked = ask("average sbp and weight by arm with error bars", trial_visits=visits)
    answered = compile_chart(asked.plan.chart.changed(**asked.compiled.doubts[0].options[1].change), asked.tables)
    weights = answered.panels[1].plot.rows.frame.set_index("arm").weight_kg
    assert weights.to_dict() == pytest.approx((_means_of_patients(VISITS, "arm").mean() / 2).to_dict())


@pytest.mark.parametrize("words", ["average sbp by arm with SD error bars", "average sbp by visit with SEM"])
def test_error_bars_that_count_no_subject_twice_are_not_doubted(ask, words):
    assert not ask(words, trial_visits=VISITS).compiled.doubts


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "expected"), [(1, VISITS.groupby("arm").sbp.mean()), (2, _means_of_patients(VISITS, "arm").mean())]
)
def test_either_answer_about_repeated_subjects_leads_to_an_approved_figure(answer, expected):
    asked = figloop.plot(VISITS, "average sbp by arm with error bars", no_model=True)
    assert not asked.approved
    result = figloop.improve(asked, answer=answer, no_model=True)
    drawn = {row["x"]: float(row["y"]) for row in values(result)}
    assert result.approved and drawn == pytest.approx(expected.to_dict())


SMOKERS = VISITS.drop(columns="adverse_event").assign(smoker=np.where(VISITS.patient_id % 3 == 0, "yes", "no"))


def _percent_of_smokers(rows):
    return pytest.approx((100 * rows.smoker.eq("yes").groupby(rows.site).mean()).to_dict())


def test_a_percentage_of_patients_counts_each_once(ask):
    asked = ask("percent of patients who are smokers by site", visits=SMOKERS.rename(columns={"patient_id": "patient"}))
    assert asked.values == _percent_of_smokers(SMOKERS.drop_duplicates("patient_id"))


def test_a_percentage_of_visits_does_not_add_up_their_numbers(ask):
    asked = ask("percent of visits where smoker is yes by site", visits=SMOKERS)
    assert asked.values == _percent_of_smokers(SMOKERS)


def test_the_share_of_a_value_that_no_row_has_is_not_met(ask):
    assert ask('percent of visits where arm is "Sham" by site', visits=SMOKERS).unmet


@pytest.mark.slowish
def test_the_rate_of_a_yes_that_belongs_to_the_patient_is_asked_about():
    result = figloop.plot(SMOKERS, "smoker rate by site", no_model=True)
    assert [(doubt.code, doubt.column) for doubt in result.doubts] == [("repeated-measure", "smoker")]
    once = figloop.improve(result, answer=2, no_model=True)
    drawn = {row["x"]: float(row["y"]) for row in values(once)}
    assert once.approved and drawn == _percent_of_smokers(SMOKERS.drop_duplicates("patient_id"))


@pytest.mark.slowish
def test_a_histogram_of_one_row_for_each_patient_is_approved():
    result = figloop.plot(VISITS, "histogram of age, once per patient", no_model=True)
    assert result.approved and sum(float(row["y"]) for row in values(result)) == len(PATIENTS)
