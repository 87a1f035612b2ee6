from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from figloop.accounts.recomputed import recompute_here
from figloop.accounts.table_view import TableView
from figloop.errors import InputError
from figloop.queries.engine import run_here
from figloop.queries.query import Query
from figloop.queries.words import in_words, is_said_in_full, rows_in_words
from figloop.tables.table import Table

FRAME = pd.DataFrame(
    {
        "shop": list("AAABBC"),
        "Unit price": [2.0, 4.0, 4.0, 1.0, None, 5.0],
        "qty": [1, 3, 3, 2, 7, 1],
        "day": pd.to_datetime(["2024-01-01", "2024-01-09", "2024-01-09", "2024-02-02", "2024-02-03", "2024-03-04"]),
    }
)
TABLE = Table("t.csv", FRAME, b"", ())


def parsed(sql):
    return Query.parse(sql, {"df": TABLE}, is_trusted=True)


@pytest.mark.parametrize(
    ("sql", "statistic", "measure", "form"),
    [
        ('SELECT shop, round(mean("unit price"), 2) FROM df GROUP BY 1', "mean", "Unit price", ""),
        ('SELECT shop, sum("Unit price" * qty) FROM df GROUP BY 1', "sum", None, ""),
        ("WITH a AS (SELECT shop, qty AS n FROM df) SELECT shop, max(n) / 1000 FROM a GROUP BY ALL", "max", "qty", ""),
        ("WITH df AS (FROM df WHERE qty > 1) SELECT shop, median(qty) FROM df GROUP BY 1", "median", "qty", ""),
        ("SELECT shop, 100.0 * count(*) / sum(count(*)) OVER () FROM df GROUP BY 1", "count", None, "share"),
        ("SELECT day, sum(sum(qty)) OVER (ORDER BY day) FROM df GROUP BY 1", "sum", "qty", "cumulative"),
        ("SELECT day, qty / lag(qty) OVER w - 1 FROM df WINDOW w AS (ORDER BY day)", None, "qty", "growth"),
        ("SELECT shop, sum(qty) / count(*) FROM df GROUP BY 1", None, None, "ratio"),
        ("SELECT shop, sum(qty) * 1.37 FROM df GROUP BY 1", None, None, "derived"),
    ],
)
def test_its_value_is_read_through_steps_and_names(sql, statistic, measure, form):
    query = parsed(sql)
    assert (query.value.statistic, query.measure and query.measure.name, query.value.form) == (statistic, measure, form)


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        (
            "SELECT date_trunc('month', day), sum(qty) FROM df WHERE shop <> 'C' GROUP BY 1",
            "sum of qty by month of day where shop is not C",
        ),
        (
            'SELECT shop, sum(qty) FROM df GROUP BY 1 ORDER BY avg("Unit price") DESC LIMIT 2',
            "sum of qty by shop, the 2 with the largest mean of Unit price",
        ),
        (
            "SELECT shop, avg(n) FROM (SELECT shop, day, sum(qty) n FROM df GROUP BY ALL) GROUP BY 1",
            "mean of (sum of qty for each day) by shop",
        ),
        (
            "SELECT shop, count(*) FROM (SELECT DISTINCT * FROM df) GROUP BY 1",
            "count of rows by shop, repeated rows once",
        ),
        ("SELECT shop, avg(qty) FROM df GROUP BY shop, day", "mean of qty for each day by shop"),
        (
            "SELECT shop, qty FROM (SELECT shop, avg(qty) qty FROM df GROUP BY shop, day)",
            "mean of qty for each day by shop",
        ),
        ("SELECT shop, mode(qty) FROM df GROUP BY 1", "`MODE(qty)` by shop"),
    ],
)
def test_its_words_say_all_of_it(sql, words):
    assert in_words(parsed(sql)) == words


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT shop, sum(qty) FROM df GROUP BY ROLLUP (shop)",
        "SELECT shop, qty FROM df USING SAMPLE 2",
        "SELECT shop, qty FROM df ORDER BY 2 LIMIT 2 OFFSET 1",
        "SELECT shop, product(n) FROM (SELECT shop, day, sum(qty) n FROM df GROUP BY ALL) GROUP BY 1",
        "SELECT 'a', 1 FROM df UNION SELECT shop, qty FROM df",
    ],
)
def test_what_words_cannot_say_stays_sql(sql):
    assert in_words(parsed(sql)) == sql


@pytest.mark.parametrize("sql", ["SELECT shop,, FROM", "DROP TABLE df", "SELECT 1; SELECT 2", "SELECT " + "(" * 3000])
def test_anything_but_one_select_is_refused(sql):
    with pytest.raises(InputError):
        parsed(sql)


def test_each_value_knows_its_n_and_its_rows():
    sql = 'SELECT shop, avg("Unit price") FROM (SELECT DISTINCT * FROM df) WHERE qty < 9 GROUP BY 1 ORDER BY 1'
    result = recompute_here(parsed(sql), {TABLE: TableView(TABLE, "")})
    assert result.values.tolist() == [3, 1, 5] and result.detail("n").tolist() == [2, 1, 1]
    assert result.rows_behind(pd.array([0]).to_numpy(int)).tolist() == [True, True, True, False, False, False]


@pytest.mark.parametrize(
    ("where", "is_said"),
    [("", True), ("WHERE md5('a') = 'b'", False), ("WHERE 1 < (SELECT count(*) FROM df WHERE md5('a') = 'b')", False)],
)
def test_it_is_known_whether_words_need_sql(where, is_said):
    query = parsed(f"SELECT count(*) FROM df {where}")
    assert is_said_in_full(query) == is_said and bool(rows_in_words(query)) == bool(where)


def test_a_number_is_said_without_the_noise_of_arithmetic():
    assert rows_in_words(parsed("SELECT count(*) FROM df WHERE 1234567.25 > 0.30000000000000004")) == (
        "where 1234567.25 > 0.3"
    )


@pytest.mark.parametrize(("period", "is_the_same"), [("day", True), ("month", True), ("week", False), ("year", False)])
def test_a_part_of_a_period_is_that_of_the_date_only_if_the_period_lies_within_it(period, is_the_same):
    of_the_date = in_words(parsed("SELECT month(day), sum(qty) FROM df GROUP BY 1"))
    of_the_period = in_words(parsed(f"SELECT month(date_trunc('{period}', day)), sum(qty) FROM df GROUP BY 1"))
    assert (of_the_period == of_the_date) == is_the_same


def test_queries_at_the_same_time_each_read_their_own_table():
    def total(amount):
        table = Table("t.csv", pd.DataFrame({"amount": [amount, 1]}), b"", ())
        broken = Query.parse("SELECT sum(amount::date) FROM df", {"df": table}, is_trusted=True)
        query = Query.parse("SELECT sum(amount) FROM df", {"df": table}, is_trusted=True)
        return run_here([query, broken] if amount % 10 == 0 else [query])[0].columns[0].numbers[0]

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(total, range(40))) == list(range(1, 41))
