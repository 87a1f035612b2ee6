from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import figloop
from figloop.charts.rows import Rows
from figloop.queries import engine
from tests.support.audits import audited, errors
from tests.support.scripts import REQUEST, reply

RATIO = "# shows: SELECT weather, sum(precipitation) / avg(wind) FROM df GROUP BY 1"
BY_YEAR = "grid = df.groupby([year, 'weather']).wind.mean().unstack() ** 2"
BY_YEAR_CLAIM = "# shows: SELECT weather, year(date), avg(wind) ** 2 FROM df GROUP BY ALL"


@pytest.mark.slowish
@pytest.mark.parametrize(
    "code",
    [
        (RATIO, "(rain / wind).sort_values().plot.barh()"),
        (RATIO, "(rain / wind / 1000).round(2).rename(str.title).plot.bar()"),
        (RATIO, "(rain / wind).nlargest(2).plot.bar()"),
        (BY_YEAR_CLAIM, BY_YEAR, "grid.plot(ax=ax)"),
        (BY_YEAR_CLAIM, BY_YEAR, "grid.T.plot.bar(ax=ax, stacked=True)"),
        (
            "# shows: SELECT dayofweek(date), avg(wind) - 3 FROM df GROUP BY 1",
            "(df.groupby(df.date.dt.day_name().str[:3]).wind.mean() - 3).plot.bar()",
        ),
        (
            "# shows: SELECT strftime(date, '%Y-%m'), avg(temp_max - temp_min) FROM df GROUP BY 1",
            "(df.temp_max - df.temp_min).groupby(df.date.dt.to_period('M')).mean().plot()",
        ),
        ("# shows: SELECT wind, temp_max - temp_min FROM df", "ax.scatter(df.wind, df.temp_max - df.temp_min)"),
        ("# shows: SELECT weather, avg(wind), stddev(wind) FROM df GROUP BY 1", "wind.plot.bar()"),
    ],
    ids=["sorted", "thousands", "largest", "lines", "stacked", "weekdays", "months", "points", "two values"],
)
def test_a_true_claim_verifies(weather, code):
    checked = audited(weather, *code)
    assert {(each.verified, each.basis) for each in checked.sources} == {(True, "claim")}
    assert errors(checked) == checked.notes == []


@pytest.mark.slowish
@pytest.mark.parametrize(
    ("code", "words"),
    [
        ((RATIO, "(rain / wind.mean()).plot.bar()"), "'fog' is drawn as 784.48"),
        ((RATIO, "(rain / wind).drop('sun').plot.bar()"), "the claim has 'sun' too"),
        ((RATIO, "ax.bar(df.weather.unique(), rain / wind)"), "'rain' is drawn as 770.284 (the value of 'fog')"),
        (
            (BY_YEAR_CLAIM, BY_YEAR, "grid['sun'] *= 2\ngrid.plot(ax=ax)"),
            "the series 'sun' is not what it is said to be",
        ),
        (
            ("# shows: SELECT wind, temp_max - temp_min FROM df", "ax.scatter(df.wind, df.temp_max + df.temp_min)"),
            "'4.7' is drawn as 17.8",
        ),
        (
            (
                "# shows: SELECT year(date), avg(wind) FROM df GROUP BY 1",
                "# shows: SELECT year(date), max(wind) FROM df GROUP BY 1",
                "for name in ('Usual', 'Top'):\n    ax.plot(df.groupby(year).wind.mean(), label=name)",
            ),
            "the series 'Top'",
        ),
    ],
    ids=["arithmetic", "dropped", "labels", "one of several", "points", "drawn twice"],
)
def test_a_false_claim_is_an_error_that_names_keys_and_values(weather, code, words):
    (error,) = errors(audited(weather, *code))
    assert error.startswith("claim-failed") and words in error


@pytest.mark.slowish
def test_a_series_with_no_claim_is_not_held_to_anothers(weather):
    code = "# shows: SELECT date, wind FROM df\nax.plot(df.date, df.wind)\nax.plot(df.date, df.wind.rolling(9).mean())"
    checked = audited(weather, code)
    assert [each.verified for each in checked.sources] == [True, False] and errors(checked) == []


@pytest.mark.slowish
def test_claims_that_prove_nothing_or_reach_outside_verify_nothing(weather, tmp_path):
    Path("private.csv").write_text("a,b\nsun,1\n")
    reasons = {
        "SELECT weather, avg(wnd) FROM df GROUP BY 1": "wnd",
        "SELECT * FROM (VALUES ('sun', 80.0), ('fog', 770.3))": "reads no table",
        "SELECT DISTINCT weather, CASE weather WHEN 'sun' THEN 80.0 ELSE 770.3 END FROM df": "typed into it",
        "SELECT date, weather FROM df": "last column",
        f"SELECT * FROM read_csv('{tmp_path}/private.csv')": "disabled",
        "SELECT 1; SET enable_external_access = true": "SELECT",
        "SELECT a.wind, b.wind FROM df a, df b": "more than 200,000 rows",
        "SELECT weather, length(repeat(weather, 1000000000)) FROM df": "",
    }
    checked = audited(weather, *(f"# shows: {each}" for each in reasons), "(rain / wind).plot.bar()")
    assert [each.verified for each in checked.sources] == [False] and errors(checked) == []
    assert len(checked.notes) == len(reasons)
    for claim, words in reasons.items():
        assert [words in note for note in checked.notes if claim[:40] in note] == [True]


@pytest.mark.slowish
def test_a_claim_has_a_time_limit(weather, monkeypatch):
    monkeypatch.setattr(engine, "LIMITS", replace(engine.LIMITS, seconds=1))
    checked = audited(weather, "# shows: SELECT sum(wind * range) FROM df, range(10000000000)", "wind.plot.bar()")
    assert "time limit of 1 s" in checked.notes[0] and checked.sources[0].basis == "recognition"


@pytest.mark.slowish
def test_deleting_a_failed_claim_does_not_help(models, sales):
    claim = "# shows: SELECT region, {}(revenue) FROM df GROUP BY 1"
    drafts = [
        reply("A", claim.format("avg")),
        reply("B").replace("index, totals", "index, (totals / 1000).round(1)"),
        reply("C", claim.format("sum")),
    ]
    server = models(drafts, ["NO_ISSUES"] * 3)
    result = figloop.plot(sales, REQUEST)
    assert "'North' is drawn as 2,526, and the claim gives 210.5" in server.to("coder")[1].text
    assert [[each.rule for each in round.errors] for round in result.rounds] == [["claim-failed"], ["claim-failed"], []]
    assert result.approved and result.as_dict()["rounds"][2]["sources"][0]["verified"] is True


@pytest.mark.slowish
def test_a_claim_that_does_not_run_costs_no_round(models, sales):
    server = models([reply(extra="# shows: SELECT oops FROM df")], ["NO_ISSUES"])
    result = figloop.plot(sales, REQUEST)
    assert result.approved and len(server.requests) == 2 and "verifies nothing" in result.notes[0]
    assert "# shows:" in server.to("coder")[0].text
    assert "- verified: Revenue: sum of revenue by region (all 36 rows)" in server.to("critic")[0].text


def test_a_chart_is_verified_from_its_own_rows(weather):
    result = figloop.plot(weather, "mean wind by weather in 2015")
    (source,) = result.sources
    assert (source.verified, source.basis, source.coverage) == (True, "chart", "365 of 1,461 rows; no bar for snow")
    assert "verified</span>" in result.report.read_text()


def test_names_written_over_a_category_axis_are_the_ones_that_count(weather):
    drawn = ("ax.bar(wind.index, wind)", "ax.set_xticklabels(wind.index[::-1])")
    found = errors(audited(weather, "# shows: SELECT weather, avg(wind) FROM df GROUP BY 1", *drawn))
    assert found and found[0].startswith(("claim-failed", "wrong-"))


@pytest.mark.slowish
def test_a_bare_script_with_no_imports_is_run(models, sales):
    script = (
        'totals = pd.read_csv("sales.csv").groupby("region").revenue.sum()\ntotals.plot.barh()\nplt.xlabel("Revenue")'
    )
    models([script], ["NO_ISSUES"])
    result = figloop.plot(sales, REQUEST, rounds=1)
    assert "North,2526" in (result.folder / "values.csv").read_text()


def test_a_rate_is_said_to_be_of_the_rows_with_an_answer():
    visits = pd.DataFrame({"ward": list("aaabb"), "readmitted": ["yes", "no", None, "yes", "yes"]})
    result = figloop.plot(visits, "readmitted rate by ward", no_model=True, out="run")
    assert pd.read_csv("run/values.csv").set_index("x").y.to_dict() == {"a": 50, "b": 100}
    assert "4 of 5 rows" in (result.folder / "run.json").read_text()


@pytest.mark.parametrize(("right", "wrong"), [('"mean"', '"max"'), ("== 2015", ">= 2014")])
def test_a_fault_in_a_charts_own_pandas_lines_is_an_error(weather, monkeypatch, right, wrong):
    run = Rows.run
    monkeypatch.setattr(Rows, "run", lambda rows, *lines: run(rows, *(line.replace(right, wrong) for line in lines)))
    chart = figloop.Chart(
        kind="bar", x="weather", y="wind", aggregate="mean", where=[{"column": "date", "value": "2015"}]
    )
    result = figloop.plot(weather, chart)
    assert not result.approved and "claim-failed" in [finding.rule for finding in result.findings]


@pytest.mark.slowish
def test_a_filter_inside_the_aggregate_selects_the_rows(models, sales):
    script = """
df = pd.read_csv("sales.csv")
totals = df[df.region == "North"].groupby("date").revenue.sum()
# shows: SELECT date, sum(revenue) FILTER (WHERE region = 'North') FROM df GROUP BY 1
plt.barh(totals.index, totals)
plt.title("Revenue in North")
plt.xlabel("Revenue")
"""
    models([script], ["NO_ISSUES"])
    result = figloop.plot(sales, "revenue in North by month", rounds=1)
    (source,) = result.sources
    assert (source.verified, source.coverage.split(" rows")[0]) == (True, "12 of 36")
    assert "wrong-subset" not in [finding.rule for finding in result.findings]
