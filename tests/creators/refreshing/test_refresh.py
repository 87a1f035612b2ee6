import ast
import json
import re
from pathlib import Path
from textwrap import dedent

import pandas as pd
import pytest

import figloop
from figloop import Chart
from figloop.configs.settings import Settings
from figloop.creators.refreshing.changes import Move, value_changes
from figloop.errors import InputError
from figloop.runs.folder import RunFolder
from figloop.runs.journal import Journal
from figloop.tables.reading.parser import parse_table
from tests.creators.refreshing.support import AFTER, BEFORE, NEW_TOTALS, OLD_TOTALS, drawn, everything_in, write
from tests.support.results import values_in
from tests.support.scripts import REQUEST, reply, script

TOTALS = "SELECT region, sum(revenue) FROM df GROUP BY 1"


def plotted(request=REQUEST, out="a"):
    result = figloop.plot(write("sales.csv", BEFORE), request, out=out)
    write("sales.csv", AFTER)
    return result


@pytest.mark.slowish
def test_it_adds_a_round_and_says_what_changed():
    old_picture = plotted().figure.read_bytes()
    (outcome,) = figloop.refresh("a")
    (table,) = outcome.tables
    assert (outcome.state, outcome.result.approved, drawn("a")) == ("refreshed", True, NEW_TOTALS)
    assert (table.rows_before, table.rows_after, table.new_categories) == (3, 4, {"region": ["West"]})
    assert outcome.values.moved_most == (Move("", "", "South", 6, 60), Move("", "", "North", 1, 10))
    assert (outcome.values.new, outcome.values.gone) == (1, 0) and "  West: 5 (new)" in outcome.lines()
    assert Path("a/rounds/00/figure.png").read_bytes() == old_picture != Path("a/figure.png").read_bytes()
    assert Path("a/.earlier/1/sales.csv").read_text() == BEFORE


@pytest.mark.slowish
def test_categories_keep_their_colours_when_others_come_before_them():
    def table(*regions):
        rows = [f"{year},{region},{year % 7 + len(region)}" for region in regions for year in (2020, 2021, 2022)]
        return write("sales.csv", "\n".join(["year,region,revenue", *rows]))

    def colors():
        return ast.literal_eval(re.search(r"(?s)colors = (\{.*?\})", Path("a/figure.py").read_text())[1])

    figloop.plot(table("North", "South"), Chart(kind="line", x="year", y="revenue", color="region"), out="a", dpi=50)
    for regions in (("East", "North", "South"), ("Central", "East", "South")):
        before = colors()
        table(*regions)
        figloop.refresh("a")
        assert len({*colors().values()}) == 3
        assert all(colors()[region] == before[region] for region in regions[1:])


@pytest.mark.slowish
def test_a_table_under_two_names_changes_once_and_a_new_month_is_called_incomplete():
    def days(last):
        rows = [f"{day:%Y-%m-%d},{day.month * 10}" for day in pd.date_range("2025-01-01", last)]
        return write("data/air.csv", "\n".join(["day,level", *rows]))

    code = """
        import matplotlib.pyplot as plt, pandas as pd
        df = pd.read_csv("data/air.csv", parse_dates=["day"])
        # shows: SELECT date_trunc('month', day), avg(level) FROM df WHERE year(day) = 2025 GROUP BY 1
        plt.plot(df.set_index("day")["level"].resample("MS").mean())
    """
    first = figloop.improve(write("air.py", dedent(code)), data=days("2025-03-31"), out="a")
    assert "incomplete" not in first.caption
    days("2025-04-03")
    (outcome,) = figloop.refresh("a")
    said = "\n".join(outcome.lines())
    assert said.count("has changed") == 1 and len([*Path("a/.earlier").rglob("air.csv")]) == 1
    assert "2025-04-01: 40 (new)" in said and "the last month is incomplete: the data end on 2025-04-03" in said
    assert "The last month is incomplete" in outcome.result.caption


@pytest.mark.slowish
def test_nothing_is_written_by_a_check_or_for_the_same_table(tmp_path):
    plotted()
    before = everything_in(tmp_path), Path("a").stat().st_mtime_ns
    assert figloop.refresh("a", check=True)[0].state == "out of date"
    assert (everything_in(tmp_path), Path("a").stat().st_mtime_ns) == before
    Path("sales.csv").write_bytes(BEFORE.replace("\n", "\r\n").encode())
    before = everything_in(tmp_path), Path("a").stat().st_mtime_ns
    assert figloop.refresh("a")[0].state == "up to date"
    assert (everything_in(tmp_path), Path("a").stat().st_mtime_ns) == before


@pytest.mark.slowish
def test_a_renamed_column_is_named_and_the_old_figure_stays(models):
    plotted(out="runs/chart")
    plotted("number of rows by channel", out="runs/unaffected")
    models([reply()], ["NO_ISSUES"])
    plotted(out="runs/script")
    write("sales.csv", AFTER.replace("revenue", "income"))
    before = everything_in("runs/chart"), everything_in("runs/script")
    with pytest.raises(InputError) as failure:
        figloop.refresh("runs")
    assert ["'revenue'" in line and "'income'" in line for line in str(failure.value).splitlines()] == [True, True]
    assert (everything_in("runs/chart"), everything_in("runs/script")) == before
    assert drawn("runs/unaffected") == {"Web": 2, "Shop": 2}


@pytest.mark.slowish
def test_no_model_is_asked_and_the_verdict_says_so(models):
    server = models([reply()], ["NO_ISSUES"])
    server.replies["analyst"] = [f"```sql\n{TOTALS}\n```"]
    entries = [server.entry(role, tags=[role]) for role in ("coder", "critic", "analyst")]
    write("OAI_CONFIG_LIST", json.dumps(entries))
    assert plotted().reviewed_by == ["measuring", "critic"]
    for more in ("", "East,7,Web\n"):
        write("sales.csv", AFTER + more)
        result = figloop.refresh("a")[0].result
        assert (result.approved, result.reviewed_by, len(server.requests)) == (True, ["measuring"], 3)
        assert (result.best.second_reading.outcome, result.best.reviews[1].of_round) == ("agrees", 0)
        assert "not shown to critic" in str(result.verdict)
    assert drawn("a") == NEW_TOTALS | {"East": 7}


@pytest.mark.slowish
def test_readings_that_part_on_the_new_data_are_a_question(models):
    server = models([reply()], ["NO_ISSUES"])
    server.replies["analyst"] = [
        "```sql\nSELECT region, sum(revenue) FROM df WHERE channel <> 'Return' GROUP BY 1\n```"
    ]
    entries = [server.entry(role, tags=[role]) for role in ("coder", "critic", "analyst")]
    write("OAI_CONFIG_LIST", json.dumps(entries))
    assert plotted().approved
    write("sales.csv", AFTER + "South,30,Return\n")
    result = figloop.refresh("a")[0].result
    assert (result.approved, [doubt.code for doubt in result.doubts]) == (False, ["two-readings"])


@pytest.mark.slowish
def test_new_data_does_not_approve_what_a_critic_sent_back(models):
    server = models([reply()], ["The title is misleading."])
    figloop.plot(write("sales.csv", BEFORE), REQUEST, out="a", rounds=1)
    write("sales.csv", AFTER)
    result = figloop.refresh("a")[0].result
    assert (result.approved, drawn("a"), len(server.requests)) == (False, NEW_TOTALS, 2)


@pytest.mark.slowish
def test_a_function_named_critic_does_not_replace_the_models_objection(models):
    def critic(evidence):
        return []

    models([reply()], ["The title is misleading."])
    figloop.plot(write("sales.csv", BEFORE), REQUEST, out="a", rounds=1, critics=[critic])
    write("sales.csv", AFTER)
    assert not figloop.refresh("a", critics=[critic])[0].result.approved


@pytest.mark.slowish
def test_a_check_that_now_fails_goes_to_the_coder(models):
    claimed = f"```python\n# shows: {TOTALS}\n{script()}```"
    frozen = claimed.replace(".sum()", '.sum()[["North", "South"]]')
    server = models([frozen, claimed], ["NO_ISSUES"] * 3)
    assert plotted().approved
    write("sales.csv", AFTER.replace("West,5", "West,30"))
    result = figloop.refresh("a")[0].result
    assert (result.approved, drawn("a"), len(server.to("coder"))) == (True, NEW_TOTALS | {"West": 30}, 2)
    assert result.reviewed_by == ["measuring", "critic"]


@pytest.mark.slowish
def test_an_approval_does_not_cover_a_series_that_is_no_longer_verified(models):
    models([reply().replace(".sum()", ".sum().clip(upper=9)")], ["NO_ISSUES"])
    assert plotted().approved
    result = figloop.refresh("a", no_model=True, ignore=["unclaimed-series"])[0].result
    assert (result.approved, [source.verified for source in result.sources]) == (False, [False])


@pytest.mark.slowish
def test_answers_carry_over_and_new_questions_are_raised():
    def visits(months, more=""):
        rows = (f"0{day}/0{month}/2024,{day * month + 20}\n" for month in months for day in (1, 2, 3))
        return write("visits.csv", "day,visits\n" + "".join(rows) + more)

    result = figloop.plot(visits([1, 2]), Chart(kind="line", x="day", y="visits", aggregate="mean"), out="a")
    assert len(result.doubts) == 1 and figloop.improve(result, answer=2).approved
    days = [row["x"] for row in values_in("a")]
    visits([1, 2, 3])
    assert figloop.refresh("a")[0].result.approved and {*days} < {row["x"] for row in values_in("a")}
    visits([1, 2, 3], "01/03/2024,-9\n02/03/2024,-9\n")
    result = figloop.refresh("a")[0].result
    assert (result.approved, [doubt.column for doubt in result.doubts]) == (False, ["visits"])


@pytest.mark.slowish
def test_a_new_category_gets_its_own_series():
    plotted(Chart(kind="bar", x="channel", y="revenue", color="region", aggregate="sum"))
    assert figloop.refresh("a")[0].result.approved
    assert {row["series"]: float(row["y"]) for row in values_in("a") if row["x"] == "Shop"}["West"] == 5


@pytest.mark.slowish
def test_the_lines_that_load_the_table_follow_its_layout(models):
    (loading,) = parse_table("sales.csv", BEFORE.encode(), None, Settings()).load_lines()
    models([reply().replace('df = pd.read_csv("sales.csv")', loading)], ["NO_ISSUES"])
    plotted()
    write("sales.csv", AFTER.replace(",", ";"))
    assert figloop.refresh("a")[0].result.approved and drawn("a") == NEW_TOTALS


@pytest.mark.slowish
def test_one_that_was_cut_short_is_finished_by_the_next():
    plotted()
    journal = Journal(*RunFolder.open(Path("a")))
    journal.replace_tables({"sales.csv": AFTER.encode()})
    journal.add_inputs({"sales.csv": AFTER.encode()})
    journal.begin("")
    assert (figloop.refresh("a", check=True)[0].state, drawn("a")) == ("out of date", OLD_TOTALS)
    assert figloop.refresh("a")[0].result.approved and drawn("a") == NEW_TOTALS


def test_points_that_share_an_x_are_new_or_gone_and_do_not_move():
    header = "panel,series,x,y\n"
    changes = value_changes(
        header + "May,s,1,5\nMay,s,1,6\nMay,s,2,1\n", header + "June,s,1,5\nJune,s,1,7\nJune,s,2,3\n"
    )
    assert (changes.moved_most, changes.new, changes.gone) == ((Move("", "", "2", 1, 3),), 1, 1)


@pytest.mark.slowish
def test_three_figures_and_a_month_of_new_rows(cli):
    def orders(months):
        rows = [
            {"date": day, "region": region, "revenue": price + day.month + day.day % 3}
            for day in pd.date_range("2023-01-01", pd.Timestamp("2023-01-01") + pd.offsets.MonthEnd(months))
            for region, price in (("North", 10), ("South", 20), ("West", 400))
            if region != "West" or day >= pd.Timestamp("2024-07-01")
        ]
        pd.DataFrame(rows).to_csv("data/orders.csv", index=False)
        return pd.DataFrame(rows)

    def assert_drawn_from(table):
        monthly = table.resample("MS", on="date").revenue.sum().iloc[-12:]
        assert [(row["x"][:7], float(row["y"])) for row in values_in("figures/months")] == [
            (f"{month:%Y-%m}", total) for month, total in monthly.items()
        ]
        assert drawn("figures/totals") == table.groupby("region").revenue.sum().to_dict()
        assert drawn("figures/means") == pytest.approx(table.groupby("region").revenue.mean().to_dict())

    Path("data").mkdir()
    table = orders(18)
    months = "total revenue per month in the last 12 months"
    figloop.plot("data/orders.csv", months, out="figures/months")
    figloop.plot("data/orders.csv", "total revenue by region", out="figures/totals")
    figloop.plot("data/orders.csv", "mean revenue by region", out="figures/means")
    assert_drawn_from(table)
    table = orders(19)
    assert cli("refresh", "figures", "--check").returncode == 1
    done = cli("refresh", "figures", "--json")
    assert_drawn_from(table)
    runs = json.loads(done.stdout)["runs"]
    assert (done.returncode, [(run["state"], run["approved"]) for run in runs]) == (0, [("refreshed", True)] * 3)
    assert runs[0]["tables"][0]["new_categories"] == {"region": ["West"]}
    assert cli("refresh", "figures", "--check").returncode == 0
