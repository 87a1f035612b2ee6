"""What a model's series needs before it is approved, and what becomes of an error that is not mended."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import figloop
from figloop.creators.media.script_medium import ScriptMedium
from figloop.errors import SandboxError
from tests.support.scripts import EMPTY_PANEL, REQUEST, lines, reply, script

AGREES = ["NO_ISSUES"] * 6
CLAIM = "# shows: SELECT region, sum(revenue) FROM df GROUP BY 1"
STUCK = [reply(title, EMPTY_PANEL) for title in "ABC"]


def inflated(comment=""):
    return script().replace("ax.bar(totals.index, totals)", f"{comment}\nax.bar(totals.index, totals * 1.37 + 13)")


def fenced(source):
    return f"```python\n{source}```"


def errors(round):
    return [error.rule for error in round.errors]


@pytest.mark.slowish
@pytest.mark.parametrize("source", [inflated(), script().replace("df.groupby", "df[:-1].groupby")])
def test_a_series_that_nothing_verifies_is_sent_back_for_its_claim(models, sales, source):
    server = models([fenced(source), reply()], AGREES)
    result = figloop.plot(sales, REQUEST)
    assert [errors(round) for round in result.rounds] == [["unclaimed-series"], []]
    assert "unclaimed-series" in server.to("coder")[1].text
    assert result.verdict.state == "approved"


@pytest.mark.slowish
def test_the_coder_learns_why_its_claim_verified_nothing(models, sales):
    models([fenced(inflated("# shows: SELECT region, sum(takings) FROM df GROUP BY 1"))], AGREES)
    (error,) = figloop.plot(sales, REQUEST, rounds=1).best.errors
    assert error.rule == "unclaimed-series" and "takings" in error.message


@pytest.mark.slowish
def test_a_computed_series_is_approved_as_unchecked_and_only_by_a_critic(models, sales):
    models([fenced(inflated("# computes: a projection"))], AGREES)
    result = figloop.plot(sales, REQUEST, out="run")
    assert result.approved and result.verdict.state == "approved with unchecked parts"
    assert result.verdict.remarks[0] in result.report.read_text() and result.verdict.remarks[0] in result._repr_html_()
    assert figloop.improve("run", no_model=True).verdict.state == "not reviewed"


@pytest.mark.slowish
def test_computes_does_not_excuse_a_failed_claim(models, sales):
    drafts = [inflated(f"{CLAIM}\n# computes: totals"), inflated("# computes: totals")]
    models(map(fenced, drafts), AGREES)
    assert [errors(round) for round in figloop.plot(sales, REQUEST, rounds=2).rounds] == [["claim-failed"]] * 2


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("ax.plot(x, 1.1 * np.polyval(np.polyfit(x, y, 2), x), 'k')", []),
        ("ax.plot(x, 40 / (1 + np.exp(-x / y.mean())), 'k')", []),
        ("ax.plot(x, y * 1.37 + 13, 'k')", ["unclaimed-series"]),
        ("# computes: a filter\nax.plot(x, y.ewm(3).mean(), 'k')", []),
        ("ax.plot(x, y * 1.37, 'k')\n# computes: a filter\nax.plot(x, y.ewm(3).mean(), 'k')", ["unclaimed-series"]),
    ],
)
def test_a_plain_curve_beside_its_data_needs_no_comment(models, drawn, expected):
    dose = np.arange(1, 31)
    growth = (dose + np.random.default_rng(0).normal(10, 3, 30)).round(2)
    pd.DataFrame({"dose": dose, "growth": growth}).to_csv("trial.csv", index=False)
    start = """
        import matplotlib.pyplot as plt, numpy as np, pandas as pd
        df = pd.read_csv("trial.csv")
        x, y = df["dose"], df["growth"]
        fig, ax = plt.subplots(layout="constrained")
        ax.scatter(x, y)
    """
    models([fenced(lines(start, drawn, "ax.set(xlabel='Dose', ylabel='Growth')"))], AGREES)
    result = figloop.plot("trial.csv", "growth against dose, with a fit", rounds=1)
    assert errors(result.best) == expected
    assert result.verdict.state == ("not approved" if expected else "approved with unchecked parts")


@pytest.mark.slowish
def test_a_users_series_needs_no_claim_until_a_model_changes_it(models, sales):
    Path("own.py").write_text(inflated())
    retitled = inflated().replace("Revenue by region", "Projected")
    models([fenced(retitled), fenced(retitled.replace("1.37", "1.5"))], AGREES)
    result = figloop.improve("own.py", "retitle it", data=sales, out="run")
    assert result.verdict.state == "approved with unchecked parts"
    assert errors(figloop.improve("run", "make it darker", rounds=1).best) == ["unclaimed-series"]


@pytest.mark.slowish
def test_the_users_other_figures_need_no_claim(models, sales):
    second = "fig, ax = plt.subplots()\nax.bar(totals.index, totals)\nax.set(xlabel='Region', ylabel='Revenue')"
    own = lines(inflated(), second, "fig.savefig('second.png')")
    Path("own.py").write_text(own)
    models([fenced(own.replace("'Region'", "'Area'"))], AGREES)
    assert figloop.improve("own.py", "call it Area", data=sales, rounds=1).approved


@pytest.mark.slowish
def test_marks_that_cannot_be_read_are_unchecked(models, sales):
    contours = "ax.tricontour(df['revenue'], df['profit'], df['revenue'] * df['profit'])"
    models([reply().replace("ax.bar(totals.index, totals)", contours)], AGREES)
    result = figloop.plot(sales, "contours of revenue and profit", rounds=1)
    assert result.verdict.state == "approved with unchecked parts" and result.best.unchecked


@pytest.mark.slowish
def test_an_error_that_outlasts_two_revisions_can_be_waived(models, sales):
    elsewhere = reply("E", f"{EMPTY_PANEL}\nfig.add_axes((0.2, 0.7, 0.1, 0.1), xticks=[], yticks=[])")
    server = models([*STUCK, reply("D", EMPTY_PANEL), elsewhere], AGREES)
    stalled = figloop.plot(sales, REQUEST, out="run", rounds=8)
    assert (stalled.stop, len(server.to("coder"))) == ("stalled", 3)
    assert [doubt.code for doubt in stalled.doubts] == ["unmended-error"]
    waived = figloop.improve("run", answer=1)
    assert waived.approved and [finding.rule for finding in waived.best.waived] == ["empty-plot"]
    assert "empty-plot" in waived.verdict.remarks[-1] and len(server.to("coder")) == 3
    assert figloop.improve("run", "retitle it").approved
    assert errors(figloop.improve("run", "add an inset", rounds=1).best) == ["empty-plot"]


@pytest.mark.slowish
def test_an_error_of_the_users_own_critic_can_be_waived_too(models, sales):
    def house_rule(evidence):
        return "It has no logo."

    models([reply(title) for title in "ABC"], AGREES)
    stalled = figloop.plot(sales, REQUEST, critics=[house_rule])
    assert [doubt.code for doubt in stalled.doubts] == ["unmended-error"]
    waived = figloop.improve(stalled, answer=1, critics=[house_rule])
    assert waived.approved and [finding.rule for finding in waived.best.waived] == ["house_rule"]


@pytest.mark.slowish
def test_the_other_choice_gives_the_coder_another_try(models, sales):
    models([*STUCK, reply()], AGREES)
    result = figloop.improve(figloop.plot(sales, REQUEST), answer=2)
    assert result.approved and result.best.waived == ()


@pytest.mark.slowish
def test_an_ignored_rule_does_not_reach_the_coder(models, sales):
    server = models([reply("A", EMPTY_PANEL), reply("B")], AGREES)
    figloop.plot(sales, REQUEST, out="run", rounds=1)
    figloop.improve("run", "retitle it", ignore=["empty-plot", "colorblind"])
    before, after = (request.text for request in server.to("coder"))
    assert "colour-blind" in before and "colour-blind" not in after and "empty-plot" not in after


def test_a_figure_that_could_not_be_exported_is_not_approved(sales, monkeypatch):
    async def export(*_):
        raise SandboxError("No room.")

    monkeypatch.setattr(ScriptMedium, "export", export)
    result = figloop.plot(sales, REQUEST, formats=["pdf"])
    assert (result.approved, result.stop, result.figure.exists()) == (False, "stalled", True)
    verdict = json.loads((result.folder / "run.json").read_text())["verdict"]
    assert verdict["state"] == "not approved" and "No room." in verdict["reasons"][0]
