"""What becomes of a printed statistic in the findings, the verdict, the record and the critic's briefing."""

import json

import numpy as np
import pandas as pd
import pytest

import figloop
from figloop.checks.rules import RULES
from tests.support.printed import evidence_of
from tests.support.scripts import REQUEST, reply

MEANS = "masses = {}.groupby('diet').mass; ax.bar(diets, masses.mean(), yerr=masses.{}())"


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("rows", "spread", "faults"),
    [("df", "sem", 1), ("df", "sem().mul(2).abs", 1), ("df", "std", 0), ("last", "sem", 0)],
)
def test_a_standard_error_must_not_count_a_subjects_rows_as_independent(rows, spread, faults):
    evidence = evidence_of(MEANS.format(rows, spread))
    assert len(list(RULES["repeated-subjects"].check(evidence))) == faults


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("rows", "multiple", "called", "is_wrong"),
    [
        (4, "1.96", "95% CI", True),
        (4, "2", "95% CI", True),
        (4, "stats.t.ppf(0.975, 3)", "95% CI", False),
        (4, "1.96", "± 1.96 SE", False),
        (4, "1", "± SEM", False),
        (20, "1.96", "95% CI", False),
    ],
)
def test_the_normal_quantile_gives_no_95_percent_interval_of_a_few_rows(rows, multiple, called, is_wrong):
    frame = pd.DataFrame({"diet": np.repeat([*"abc"], rows), "mass": np.random.default_rng(1).normal(25, 3, 3 * rows)})
    script = f"""
        import matplotlib.pyplot as plt, pandas as pd
        from scipy import stats
        masses = pd.read_csv("mice.csv").groupby("diet").mass
        plt.bar([*"abc"], masses.mean(), yerr={multiple} * masses.sem())
        plt.ylabel("Mass, mean and {called}")
    """
    evidence = evidence_of(script, frame=frame)
    assert len(list(RULES["wrong-statistic"].check(evidence))) == is_wrong
    if (rows, multiple) == (4, "1.96"):
        (account,) = evidence.accounts
        assert not account.spreads and account.intervals[0].coverage == pytest.approx(85.5, abs=0.1)


@pytest.mark.slowish
def test_the_user_may_say_that_each_row_of_a_subject_counts():
    evidence = evidence_of(MEANS.format("df", "sem"), read_as={"mouse": "every-row"})
    assert evidence.accounts[0].spreads == {"SEM"}
    assert not list(RULES["repeated-subjects"].check(evidence))


def test_a_count_of_wells_does_not_name_their_column():
    evidence = evidence_of(
        """
        import matplotlib.pyplot as plt, pandas as pd
        df = pd.read_csv("mice.csv")
        plt.scatter(df.dose, df.response, label="Agonist (n = 40 wells)")
        plt.legend()
        """,
        frame=pd.DataFrame(
            {"dose": np.arange(40) // 4 + 1, "well": np.arange(40) % 4 + 1, "response": np.arange(40) ** 1.3}
        ),
    )
    assert [(number.printed, number.source) for number in evidence.audit.numbers if number.is_a_statistic] == [
        ("n = 40", "recomputed")
    ]
    assert not [fault for rule in ("mislabelled-series", "wrong-count") for fault in RULES[rule].check(evidence)]


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("title", "state"),
    [
        ("Revenue in 1987, at 17 shops", "approved"),
        ("Revenue (mixed model, P = 0.021)", "approved with unchecked parts"),
    ],
)
def test_only_an_unchecked_statistic_bears_on_the_verdict(models, sales, title, state):
    server = models([reply(title)], ["NO_ISSUES"])
    result = figloop.plot(sales, REQUEST)
    is_a_statistic = state != "approved"
    assert (result.verdict.state, result.best.needs_a_critic) == (state, is_a_statistic)
    (number, *_) = result.numbers
    assert (number.source, number.is_a_statistic) == ("unchecked", is_a_statistic)
    assert json.loads((result.folder / "run.json").read_text())["rounds"][0]["numbers"][0] == number.model_dump()
    assert number.printed in result.report.read_text()
    assert ("unchecked: P = 0.021" in server.to("critic")[0].text) == is_a_statistic
