"""Each hazard, for a claim. It speaks where its rival would visibly change the figure, and is silent elsewhere."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import figloop
from figloop.accounts.audit import Subject, audit_script
from figloop.checks.live import shot_of
from figloop.configs.settings import Settings
from figloop.queries.engine import run_here
from figloop.queries.query import Query
from figloop.render.series import series_in
from figloop.tables.description import variables_for
from figloop.tables.sources import added_tables

RANDOM = np.random.default_rng(7)
REGIONS = ["North", "South", "East"]


def order_lines():
    sizes = RANDOM.integers(1, 5, 40)
    orders = pd.DataFrame(
        {
            "order_id": range(1001, 1041),
            "region": np.resize(REGIONS, 40),
            "shipping": RANDOM.integers(300, 1900, 40) / 100,
        }
    )
    return orders.loc[orders.index.repeat(sizes)].assign(amount=RANDOM.integers(500, 9000, sizes.sum()) / 100)


def daily(days, **columns):
    return pd.DataFrame({"date": days, "visits": RANDOM.integers(80, 400, len(days)), **columns})


def csv(text):
    return pd.read_csv(io.StringIO(text.replace(" ", "\n")))


LINES = order_lines()
ORDERS = LINES.drop_duplicates("order_id").drop(columns="amount")
LEAST_SHIPPING = ORDERS.groupby("region").shipping.sum().idxmin()
ITEMS = LINES[["order_id", "amount"]]
TWICE = pd.concat([ORDERS, ORDERS[ORDERS.region == "East"][:6]])
MONEY = csv("shop,amount,currency A,410,USD A,9800,JPY B,480,USD B,390,USD C,7200,JPY C,655,USD")
WORLD = csv(
    "country,year,sales Chad,2023,410 Peru,2023,265 Fiji,2023,97 World,2023,772 "
    "Chad,2024,480 Peru,2024,311 Fiji,2024,58 World,2024,849"
)
NAMELESS = csv("region,sales North,30 South,28 ,900")
ADS = csv("campaign,clicks,impressions A,10,20 A,100,10000 A,95,8000 B,50,1000 B,60,1100 B,45,950")
HOURS = csv("team,hours A,4.5 A, A,6.5 A,0 B,3.5 B,9.5 B, B,")
PAY = csv("team,salary,bonus A,40,4 A,52, A,43,6 B,61, B,49,3")
SCORES = pd.DataFrame({"team": list("AB") * 10, "score": [*np.resize([1, 2, 3, 4, 5], 19), 99]})
PART = daily(pd.date_range("2024-01-01", "2024-04-08"))
GAPS = daily(pd.date_range("2024-01-01", periods=60).delete(slice(20, 32)))
MONTHLY = daily(pd.date_range("2022-01-01", periods=24, freq="MS"))
YEARS = csv("year,members 2015,120 2016,210 2018,230 2019,340 2020,365 2021,450")
LOOKUP = ORDERS[:20]
UNDATED = daily(pd.date_range("2024-01-01", "2024-03-31")).assign(
    date=lambda rows: rows.date.where(rows.index % 4 != 1)
)
RETURNS = UNDATED.assign(ordered=pd.date_range("2023-10-01", periods=len(UNDATED)))
RATED = pd.DataFrame({"stars": [1, 2, 3, None] * 6, "kind": [*"ab"] * 11 + ["a", None], "sales": range(10, 34)})
TARGETS = pd.MultiIndex.from_product([list("ABC"), MONTHLY.date[:4]], names=["shop", "month"]).to_frame(index=False)
TARGETS["target"] = RANDOM.integers(1000, 9000, len(TARGETS))
SHELVES = TARGETS.merge(pd.DataFrame({"product": ["tea", "jam", "oil"]}), how="cross")
SHELVES["sales"] = RANDOM.integers(100, 900, len(SHELVES))
METERS = pd.concat([daily(pd.date_range("2024-01-01", "2024-03-31"), meter=meter) for meter in ("Shop", "Mill")])
METERS["closing"] = 5000 + METERS.groupby("meter").visits.cumsum()
METERS["opening"] = METERS.closing - METERS.visits
METER = METERS[METERS.meter == "Shop"].drop(columns="meter")

MONTHS = "SELECT date_trunc('month', date) AS month, sum(visits) AS total FROM df {} GROUP BY 1"
GROWTH = f"SELECT month, total / lag(total) OVER (ORDER BY month) - 1 FROM ({MONTHS.format('')})"
WINDOW = "SELECT date, avg(visits) OVER (ORDER BY date {} PRECEDING AND CURRENT ROW) FROM df"
JOINED = "SELECT region, sum({}) FROM df_a JOIN df_b USING (order_id) GROUP BY 1"


async def audit_of(sql, *frames, label="", **settings):
    """Of a figure that draws just what the claim gives."""
    for name, frame in zip("ab", frames, strict=False):
        frame.to_csv(f"{name}.csv", index=False)
    tables = await added_tables([f"{name}.csv" for name in "ab"[: len(frames)]], [], (), Settings(**settings))
    (answer,) = run_here([Query.parse(sql, dict(zip(variables_for(tables), tables, strict=True)), is_trusted=True)])
    drawn = (
        pd.DataFrame({"key": answer.columns[0].cells(), "value": answer.columns[-1].cells()})
        .dropna()
        .sort_values("key")
    )
    figure, ax = plt.subplots(dpi=40)
    (ax.bar if answer.columns[0].kind == "text" else ax.plot)(drawn.key, drawn.value)
    ax.set_ylabel(label)
    scene = shot_of(figure).scene
    plt.close(figure)
    script = "\n".join([*tables[0].load_lines(), f"# shows: {sql}"])
    audit = await audit_script(Subject(scene, series_in(scene), script), tables)
    assert [account.refutation for account in audit.accounts] == [None] and audit.accounts[0].basis == "claim"
    return audit


def listed(values):
    return [f"{key} = {value:,.6g}" for key, value in values.items()]


QUESTIONS = {
    "repeated-measure": (
        "SELECT region, sum(shipping) FROM df GROUP BY 1",
        [LINES],
        ORDERS.groupby("region").shipping.sum(),
    ),
    "repeated-measure of two columns": (
        "SELECT shop, sum(target) FROM df GROUP BY 1",
        [SHELVES],
        TARGETS.groupby("shop").target.sum(),
    ),
    "repeated-measure of stacked tables": (
        "SELECT region, sum(shipping) FROM (FROM df_a UNION ALL FROM df_b) GROUP BY 1",
        [LINES[LINES.order_id < 1036], LINES[LINES.order_id >= 1036]],
        ORDERS.groupby("region").shipping.sum(),
    ),
    "blank-key of numbers": ("SELECT stars, sum(sales) FROM df GROUP BY 1", [RATED], {"(blank)": 138}),
    "repeated-rows": ("SELECT region, count(*) FROM df GROUP BY 1", [TWICE], ORDERS.region.value_counts()),
    "blank-key": ("SELECT region, sum(sales) FROM df GROUP BY 1", [NAMELESS], {"(blank)": 900}),
    "blank-key of a join": (
        "SELECT region, sum(amount) FROM df_a JOIN df_b USING (order_id) GROUP BY 1",
        [ITEMS, LOOKUP],
        {"(blank)": ITEMS.amount[ITEMS.order_id > 1020].sum()},
    ),
    "mean-of-ratios": ("SELECT campaign, avg(clicks / impressions) FROM df GROUP BY 1", [ADS], {"A": 205 / 18020}),
    "blank-values": ("SELECT team, avg(coalesce(hours, 0)) FROM df GROUP BY 1", [HOURS], {"B": 6.5}),
    "blank-values of a term": ("SELECT team, sum(salary + bonus) FROM df GROUP BY 1", [PAY], {"A": 145, "B": 113}),
    "missing-code": ("SELECT team, avg(score) FROM df GROUP BY 1", [SCORES], {"B": 12.4}),
    "partial-period": (MONTHS.format(""), [PART], {"2024-03": PART.visits[60:91].sum()}),
    "running-total": (MONTHS.format("").replace("visits", "closing"), [METER], {}),
    "running-total of several series": (
        "SELECT meter, sum(closing) FILTER (WHERE month(date) = 2) FROM df GROUP BY 1",
        [METERS.sample(frac=1, random_state=0)],
        {},
    ),
    "window-of-rows of years": (
        "SELECT year, members - lag(members) OVER (ORDER BY year) FROM df",
        [YEARS],
        {"2019": 110},
    ),
    "window-of-rows": (WINDOW.format("ROWS BETWEEN 6"), [GAPS], {"2024-02-02": GAPS.visits[20]}),
}


@pytest.mark.slowish
@pytest.mark.parametrize("name", QUESTIONS)
async def test_a_matter_of_meaning_is_a_doubt_with_the_other_values_among_its_choices(name):
    sql, frames, values = QUESTIONS[name]
    audit = await audit_of(sql, *frames)
    (doubt,) = audit.doubts
    assert doubt.code == name.split()[0] and not audit.misreadings
    assert all(value in doubt.choices[1] for value in listed(values))
    accepted = await audit_of(sql, *frames, read_as={doubt.column: doubt.options[0].reading})
    assert not accepted.doubts and not accepted.misreadings and accepted.accounts[0].verified


@pytest.mark.slowish
@pytest.mark.parametrize(("bonus", "rows"), [("bonus", "3 of 5 rows"), ("coalesce(bonus, 0)", "all 5 rows")])
async def test_a_row_with_a_blank_term_is_not_said_to_count(bonus, rows):
    audit = await audit_of(f"SELECT team, avg(salary + {bonus}) FROM df GROUP BY 1", PAY)
    assert audit.accounts[0].coverage == rows


@pytest.mark.slowish
@pytest.mark.parametrize("where", ["", "WHERE date IS NOT NULL"])
async def test_rows_without_a_date_can_only_be_accepted_as_left_out(where):
    (doubt,) = (await audit_of(MONTHS.format(where), UNDATED)).doubts
    assert (doubt.code, doubt.column, len(doubt.choices)) == ("blank-key", "date", 1)
    assert not (await audit_of(MONTHS.format(where), UNDATED, read_as={"date": doubt.options[0].reading})).doubts


async def test_a_repeated_measure_that_only_picks_the_top_few_is_doubted():
    lines = pd.concat([LINES, *[LINES[LINES.region == LEAST_SHIPPING].assign(amount=n) for n in range(3)]])
    top = "SELECT region FROM df GROUP BY 1 ORDER BY sum(shipping) DESC LIMIT 2"
    audit = await audit_of(f"SELECT region, sum(amount) FROM df WHERE region IN ({top}) GROUP BY 1", lines)
    assert [(doubt.code, doubt.column) for doubt in audit.doubts] == [("repeated-measure", "shipping")]


@pytest.mark.slowish
@pytest.mark.parametrize(
    "name", ["repeated-measure", "mean-of-ratios", "blank-values", "partial-period", "window-of-rows", "running-total"]
)
async def test_an_answer_that_the_figure_does_not_follow_is_an_error(name):
    sql, frames, _ = QUESTIONS[name]
    (doubt,) = (await audit_of(sql, *frames)).doubts
    audit = await audit_of(sql, *frames, read_as={doubt.column: doubt.options[1].reading})
    assert [misreading.code for misreading in audit.misreadings] == [name] and not audit.doubts


@pytest.mark.parametrize(
    ("code", "sql", "frames"),
    [
        ("join-repeats", JOINED.format("shipping"), [ORDERS, ITEMS]),
        ("mixed-units", "SELECT shop, sum(amount) FROM df GROUP BY 1", [MONEY]),
        (
            "mixed-units",
            "SELECT shop, sum(amount) FROM (FROM df_a UNION ALL FROM df_b) GROUP BY 1",
            [MONEY[MONEY.currency == "USD"], MONEY[MONEY.currency == "JPY"]],
        ),
        ("total-among-its-parts", "SELECT year, sum(sales) FROM df GROUP BY 1", [WORLD]),
        ("total-among-its-parts", "SELECT country, sum(sales) FROM df GROUP BY 1 ORDER BY 2 DESC LIMIT 2", [WORLD]),
        ("total-among-its-parts", "SELECT country, sum(sales) / sum(sum(sales)) OVER () FROM df GROUP BY 1", [WORLD]),
        ("change-from-a-part", GROWTH, [PART]),
        ("finer-than-the-dates", "SELECT dayname(date), avg(visits) FROM df GROUP BY 1", [MONTHLY]),
    ],
)
async def test_a_rival_that_is_certainly_right_is_an_error(code, sql, frames):
    assert [misreading.code for misreading in (await audit_of(sql, *frames)).misreadings] == [code]


@pytest.mark.parametrize(
    ("sql", "frames"),
    [
        ("SELECT region, sum(amount) FROM df GROUP BY 1", [LINES]),
        ("SELECT region, count(*) FROM df GROUP BY 1", [LINES]),
        ("SELECT region, sum(shipping) FROM (SELECT DISTINCT order_id, region, shipping FROM df) GROUP BY 1", [LINES]),
        (
            "SELECT region, sum(fee) FROM (SELECT region, max(shipping) fee FROM df GROUP BY 1, order_id) GROUP BY 1",
            [LINES],
        ),
        ("SELECT region, count(DISTINCT order_id) FROM df GROUP BY 1", [TWICE]),
        ("SELECT region, count(*) FROM df WHERE region <> 'East' GROUP BY 1", [TWICE]),
        (JOINED.format("amount"), [ORDERS, ITEMS]),
        ("SELECT shop, sum(amount) FROM df WHERE currency = 'JPY' GROUP BY 1", [MONEY]),
        ("SELECT shop, sum(amount / CASE currency WHEN 'JPY' THEN 150 ELSE 1 END) FROM df GROUP BY 1", [MONEY]),
        ("SELECT country, sum(sales) FROM df GROUP BY 1", [WORLD]),
        ("SELECT year, sum(sales) FROM df WHERE country = 'World' GROUP BY 1", [WORLD]),
        ("SELECT campaign, sum(clicks) / sum(impressions) FROM df GROUP BY 1", [ADS]),
        ("SELECT team, avg(hours) FROM df GROUP BY 1", [HOURS]),
        ("SELECT team, avg(score) FROM df WHERE score <= 5 GROUP BY 1", [SCORES]),
        ("SELECT team, count(*) FROM df GROUP BY 1", [SCORES]),
        ("SELECT region, sum(sales) FROM df GROUP BY 1", [csv("region,sales North,300 South,280 ,9")]),
        (MONTHS.format("WHERE date < '2024-04-01'"), [PART]),
        (MONTHS.format(""), [RETURNS]),
        (MONTHS.format(""), [METER]),
        (MONTHS.format(""), [METER.assign(visits=range(100, 191))]),
        ("SELECT date, sum(closing) FROM df GROUP BY 1", [METERS]),
        ("SELECT meter, sum(closing - opening) FROM df GROUP BY 1", [METERS]),
        ("SELECT meter, sum(closing) - sum(opening) FROM df GROUP BY 1", [METERS]),
        ("SELECT shop, sum(sales) FROM df GROUP BY 1", [SHELVES]),
        ("SELECT shop, sum(price) FROM df GROUP BY 1", [SHELVES.rename(columns={"target": "price"})]),
        ("SELECT shop, sum(target) FROM (SELECT DISTINCT shop, month, target FROM df) GROUP BY 1", [SHELVES]),
        (MONTHS.format("").replace("sum", "avg"), [PART]),
        (WINDOW.format("RANGE BETWEEN INTERVAL 6 DAYS"), [GAPS]),
        (WINDOW.format("ROWS BETWEEN 6"), [PART]),
        (
            "SELECT year, members - lag(members) OVER (ORDER BY year) FROM df",
            [YEARS.assign(year=range(1970, 2030, 10))],
        ),
        ("SELECT date, visits - lag(visits) OVER (ORDER BY date) FROM df", [MONTHLY]),
        ("SELECT date, visits - lag(visits) OVER (ORDER BY date) FROM df", [GAPS]),
    ],
)
async def test_what_a_query_spells_out_or_changes_nothing_is_silent(sql, frames):
    audit = await audit_of(sql, *frames)
    assert not audit.doubts and not audit.misreadings and audit.accounts[0].verified


@pytest.mark.parametrize(
    ("label", "codes"), [("Number of orders", ["counted-rows"]), ("Orders", ["counted-rows"]), ("Order lines", [])]
)
async def test_counted_rows_are_in_doubt_where_the_figure_says_that_it_counts_things(label, codes):
    audit = await audit_of("SELECT region, count(*) FROM df GROUP BY 1", LINES, label=label)
    assert [doubt.code for doubt in audit.doubts] == codes


async def test_a_figure_that_says_its_last_month_is_partial_is_not_asked_about_it():
    assert not (await audit_of(MONTHS.format(""), PART, label="Visits (April is partial)")).doubts


async def test_a_reading_that_changes_only_the_unit_is_asked_about():
    audit = await audit_of("SELECT runner, avg(time) FROM df GROUP BY 1", csv("runner,time A,42:10 A,44:31 B,39:58"))
    assert [doubt.code for doubt in audit.doubts] == ["duration"]


@pytest.mark.slowish
def test_a_chart_draws_the_rows_that_its_join_does_not_match_when_asked_to():
    ITEMS.to_csv("items.csv", index=False)
    LOOKUP.to_csv("orders.csv", index=False)
    join = {"do": "join", "table": "orders.csv", "on": "order_id"}
    chart = figloop.Chart(kind="bar", table="items.csv", steps=[join], x="region", y="amount", aggregate="sum")
    result = figloop.plot(["items.csv", "orders.csv"], chart, out="run")
    assert [doubt.code for doubt in result.doubts] == ["blank-key"]
    assert figloop.improve("run", answer=2).approved
    drawn = pd.read_csv("run/values.csv").set_index("x").y
    assert drawn["(blank)"] == pytest.approx(ITEMS.amount[ITEMS.order_id > 1020].sum())


@pytest.mark.slowish
def test_a_chart_of_a_running_total_takes_its_last_values_when_asked_to():
    asked = figloop.plot(METER, "total closing by month", no_model=True)
    assert not asked.approved and [doubt.code for doubt in asked.doubts] == ["running-total"]
    answered = figloop.improve(asked, answer=2, no_model=True)
    last = METER.groupby(METER.date.dt.month).closing.last()
    assert answered.approved and pd.read_csv(answered.folder / "values.csv").y.tolist() == last.tolist()
