import numpy as np
import pytest

from figloop.accounts.models.effects import Arms, hazard_ratio
from tests.accounts.models.conftest import rules_of

CURVES = """
    for arm, rows in df.groupby("arm"):
        own = curve(rows)
        times = np.append(0, own.quantiles)
        {}
"""
STEPS = CURVES.format("ax.step(times, own.evaluate(times), where='post', label=arm)")
AT_RISK = """
    fig.subplots_adjust(bottom=0.35)
    ax.set_xticks([0, 200, 400, 600])
    ax.text(0, -0.2, "Number at risk", transform=ax.transAxes)
    for place, (arm, rows) in enumerate(df.groupby("arm")):
        ax.text(-0.14, -0.3 - place / 10, {label}, transform=ax.transAxes)
        for day in ax.get_xticks():
            ax.text(day, -0.3 - place / 10, {count}, transform=ax.get_xaxis_transform(), ha="center")
"""
FOREST = """
    groups = {"All": df, **dict(list(df.groupby("site")))}
    def odds_ratio(rows):
        cells = pd.crosstab(rows.arm, rows.died).to_numpy()
        reach = 1.96 * np.sqrt((1 / cells).sum()) * np.array([0, -1, 1])
        return cells[1, 1] * cells[0, 0] / cells[1, 0] / cells[0, 1] * np.exp(reach)
    ratio, low, high = np.transpose([odds_ratio(rows) for rows in groups.values()])
    texts = [f"{a:.2f} ({b:.2f} to {c:.2f})" for a, b, c in zip(ratio, low, high)]
    ax.set_yticks(range(4), list(groups))
    ax.set(xlabel="Odds ratio")
    def column(texts, x=1.02):
        for place, text in enumerate(texts):
            ax.text(x, place, text, transform=ax.get_yaxis_transform(), va="center")
"""
MARKS = "ax.errorbar(ratio, range(4), xerr=[ratio - low, high - ratio], fmt='s')"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("own.plot(ax, label=arm)", "Kaplan–Meier estimate of days (with died as the event) where arm is Treated"),
        ("ax.step(times / 7, 100 - 100 * own.evaluate(times), where='post')", "days divided by 7"),
        ("ax.plot(times.repeat(2)[1:], own.evaluate(times).repeat(2)[:-1])", "(60 of 120 rows; {events} events)"),
        (
            "own.plot(ax); gone = rows.days[rows.died == 0]; ax.plot(gone, own.evaluate(gone), '|')",
            "censored times of the Kaplan–Meier estimate",
        ),
        (
            "ax.step(times, own.evaluate(times), where='post'); ci = own.confidence_interval(0.9); "
            "ax.fill_between(times, ci.low.evaluate(times), ci.high.evaluate(times), step='post')",
            "90% confidence interval (Greenwood)",
        ),
    ],
)
def test_a_survival_curve_is_verified(checked, study, code, said):
    result = checked(CURVES.format(code))
    assert all(source.verified for source in result.sources) and rules_of(result) == []
    assert said.format(events=study.died[study.arm == "Treated"].sum()) in str(result.sources[-1])


@pytest.mark.slowish
def test_a_claim_may_give_the_rows_of_a_survival_curve(checked):
    result = checked("df['days'] += df.dose", "# shows: SELECT arm, days + dose, died FROM df", STEPS)
    assert [(source.verified, source.basis) for source in result.sources] == [(True, "claim")] * 2


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("event", "rules"), [("died = 1", set()), ("1 - died", {"claim-failed"}), ("died = 0", {"claim-failed"})]
)
def test_a_claim_says_which_rows_had_the_event(checked, event, rules):
    result = checked(f"# shows: SELECT arm, days, {event} FROM df", STEPS)
    assert set(rules_of(result)) == rules
    assert [(source.verified, source.basis) for source in result.sources] == [(not rules, "claim")] * 2


def test_steps_that_drop_too_early_are_not_verified(checked):
    result = checked(CURVES.format("ax.step(times, own.evaluate(times), label=arm)"))
    assert not any(source.verified for source in result.sources)


def test_survival_in_fractions_is_not_in_percent(checked):
    assert rules_of(checked(STEPS, "ax.set_ylabel('Survival (%)')")) == ["fraction-as-percent"]


@pytest.mark.parametrize(
    ("label", "count", "is_wrong"),
    [
        ("arm", "(rows.days >= day).sum()", False),
        ("arm", "(rows.days > day).sum()", False),
        ("''", "f'{(rows.days >= day).sum()} ({rows.died[rows.days < day].sum()})'", False),
        ("arm", "len(rows) - rows.died[rows.days < day].sum()", True),
        ("''", "(rows.days >= day + 50).sum()", True),
        ("['Treated', 'Control'][place]", "(rows.days >= day).sum()", True),
    ],
)
def test_numbers_at_risk_must_be_those_of_the_curve(checked, label, count, is_wrong):
    assert rules_of(checked(STEPS, AT_RISK.format(label=label, count=count))) == ["wrong-at-risk"] * is_wrong


@pytest.mark.slowish
@pytest.mark.parametrize(("rows", "is_wrong"), [("df[df.arm == 'Treated']", False), ("df", True)])
def test_numbers_at_risk_may_be_one_string(checked, rows, is_wrong):
    counts = f"counts = [str(({rows}.days >= day).sum()) for day in (0, 300, 600)]"
    table = "ax.set_xticks([0, 300, 600]); fig.text(0.1, 0.01, 'Treated, at risk    ' + '    '.join(counts))"
    assert rules_of(checked(STEPS, counts, table)) == ["wrong-at-risk"] * is_wrong


@pytest.mark.slowish
def test_a_tables_own_headings_give_its_times(checked):
    table = """
        days = [0, 150, 450]
        counts = [[(rows.days >= day).sum() for day in days] for _, rows in df.groupby("arm")]
        ax.table(counts, colLabels=[f"At risk, day {day}" for day in days], bbox=[0, -0.4, 1, 0.25])
        fig.subplots_adjust(bottom=0.35)
    """
    assert rules_of(checked(STEPS, table)) == []
    assert rules_of(checked(STEPS, table.replace(">= day", ">= 1.5 * day"))) == ["wrong-at-risk"]


def test_a_forest_plots_ratios_are_verified(checked):
    (source,) = checked(FOREST, MARKS).sources
    assert source.verified and source.origin == "odds ratio of died for arm Treated against Control"
    assert "West: site is West; with its 95% confidence interval" in source.coverage


def test_a_hazard_ratio_is_coxs():
    # The partial likelihood of these three events, h / (2h + 2) * 1 / (h + 2) * h / (h + 1), is largest at this h.
    arms = Arms(np.array([True, False, True, False]), np.array([1.0, 1, 1, 0]), np.array([1.0, 2, 3, 4]))
    assert np.exp(hazard_ratio(arms, is_efrons=False)[0]) == pytest.approx((1 + 17**0.5) / 2)


@pytest.mark.parametrize(
    ("code", "is_wrong"),
    [
        ([MARKS, "column(texts)"], False),
        ([MARKS, "column(texts)", "column(['1.0 (0.5 to 2.5)'] * 4, 0.6)"], False),
        ([MARKS, "column(['61.0 (55.0 to 70.0)'] * 4)"], False),
        (
            [
                "ax.hlines(range(4), low, high.clip(0, 1)); ax.plot(ratio, range(4), 's'); ax.set_xlim(0, 1.01)",
                "column(texts)",
            ],
            False,
        ),
        ([MARKS, "column(texts[::-1])"], True),
        ([MARKS, "for x, own in ((0.7, ratio), (0.8, low), (0.9, 2 * high)): column(own.round(2), x)"], True),
        (["ax.errorbar(ratio, range(4), xerr=[low, high], fmt='s')", "column(texts)"], True),
        ([MARKS, "ax.set_yticks(range(4), [*texts[1:], texts[0]])"], True),
    ],
)
def test_a_forest_plots_text_must_be_its_marks(checked, code, is_wrong):
    assert rules_of(checked(FOREST, *code)) == ["wrong-forest-text"] * is_wrong
