import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.description import describe_tables
from figloop.tables.formats import database, database_tables
from figloop.tables.reading.parser import parse_table
from figloop.tables.sources import added_tables, read_table
from tests.support.shop import MARCH, REVENUES, SHOP, run_sql


@pytest.fixture(params=["sqlite", "duckdb"])
def shop(request):
    if request.param == "sqlite":
        return run_sql(SHOP)
    with duckdb.connect("shop.db") as connection:
        connection.execute(SHOP)
    return "shop.db"


def revenues(source="shop.db#orders"):
    return read_table(source).frame["revenue"].tolist()


def test_a_table_or_a_view_is_read_and_the_folder_stays_as_it_was(shop):
    before = sorted(os.listdir()), Path(shop).read_bytes()
    table = read_table("shop.db#Orders")
    assert (table.name, table.kinds["day"], table.frame["revenue"].tolist()) == ("orders.parquet", "date", REVENUES)
    assert not table.doubts and table.content == read_table("shop.db#orders").content
    assert revenues("shop.db#web") == [10.125, 40]
    assert (sorted(os.listdir()), Path(shop).read_bytes()) == before


async def test_declared_keys_are_in_the_profile_and_survive_in_a_run(shop):
    loaded = await added_tables([shop], [], (), Settings())
    customers, orders, staff = (parse_table(table.name, table.content, None, Settings()) for table in loaded)
    links = orders.profile.links_to(customers.profile)
    assert [(link.column, link.other_column, link.found) for link in links] == [("buyer", "id", 1)]
    assert (orders.origin.primary_key, staff.origin.primary_key) == (("id",), ())
    assert '"buyer" to "id" of "customers"' in describe_tables([orders])[0]


@pytest.mark.parametrize(
    ("source", "words"),
    [("shop.db", "shop.db#TABLE"), ("shop.db#order", "'customers', 'orders'"), ("shop.db#returns", "no rows")],
)
def test_the_error_says_what_to_name(shop, source, words):
    with pytest.raises(InputError, match=words):
        read_table(source)


def test_too_many_cells_are_refused(shop, monkeypatch):
    monkeypatch.setattr(database_tables, "MAX_CELLS", 19)
    with pytest.raises(InputError, match="more than 19 cells"):
        revenues()


def test_a_view_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(database, "MAX_SECONDS", 0.1)
    run_sql("CREATE VIEW v AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n")
    with pytest.raises(InputError, match="seconds, the limit"):
        read_table("shop.db#v")


def test_wal_mode_at_rest_in_use_and_as_a_backup():
    Path("data").mkdir()
    run_sql("PRAGMA journal_mode = WAL;" + SHOP, "data/shop.db")
    assert (revenues("data/shop.db#orders"), os.listdir("data")) == (REVENUES, ["shop.db"])
    with closing(sqlite3.connect("data/shop.db")) as writer:
        writer.executescript(MARCH)
        writer.execute("DELETE FROM orders")  # Not committed.
        assert revenues("data/shop.db#orders") == [*REVENUES, 160, 330]
        writer.rollback()
        shutil.copytree("data", "backup", ignore=shutil.ignore_patterns("*-shm"))
    assert revenues("backup/shop.db#orders") == [*REVENUES, 160, 330]
    assert (os.listdir("data"), sorted(os.listdir("backup"))) == (["shop.db"], ["shop.db", "shop.db-wal"])


def test_the_callers_own_connection_keeps_its_lock():
    with closing(sqlite3.connect(run_sql(SHOP))) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert revenues() == REVENUES
        other = "import sqlite3; sqlite3.connect('shop.db', timeout=0).execute('BEGIN IMMEDIATE')"
        assert b"locked" in subprocess.run([sys.executable, "-c", other], capture_output=True).stderr


@pytest.mark.skipif(os.name == "nt", reason="there, DuckDB lets nobody else open the file")
def test_duckdb_in_use_is_read_with_its_log():
    with duckdb.connect("shop.db") as writer:
        writer.execute(SHOP + MARCH)
        before = sorted(os.listdir())
        assert (revenues(), sorted(os.listdir())) == ([*REVENUES, 160, 330], before)


def test_a_duckdb_view_reads_no_other_file():
    Path("other.csv").write_text("a\n1\n")
    with duckdb.connect("shop.db") as connection:
        connection.execute("CREATE VIEW v AS SELECT * FROM 'other.csv'")
    with pytest.raises(InputError, match="cannot be read"):
        read_table("shop.db#v")


def test_odd_names_mixed_cells_and_bytes():
    run_sql(
        '''CREATE TABLE "../a ""b""" (code TEXT, amount, big INTEGER, photo BLOB);
        INSERT INTO "../a ""b""" VALUES ('007', 1.5, 9007199254740993, x'ff'),
        ('010', '', 2, NULL), ('011', 4, 3, x'00')''',
        "History",
    )
    table = read_table('History#../a "b"')
    assert table.name == "a_b.parquet"
    cells = {"code": ["007", "010", "011"], "amount": [1.5, -1, 4], "big": [9007199254740993, 2, 3]}
    assert table.frame.fillna(-1).to_dict("list") == cells


def test_a_damaged_database_is_named(shop):
    Path(shop).write_bytes(Path(shop).read_bytes()[:5000])
    with pytest.raises(InputError, match=r"shop\.db cannot be read"):
        revenues()


async def test_a_search_index_and_a_blank_table_do_not_stop_the_others():
    run_sql(SHOP + "CREATE VIRTUAL TABLE words USING fts5(text); INSERT INTO returns VALUES (NULL)")
    names = [table.origin.table for table in await added_tables(["shop.db"], [], (), Settings())]
    assert names == ["customers", "orders", "staff"]


def test_duckdbs_own_types_in_a_schema():
    with duckdb.connect("shop.db") as connection:
        connection.execute(
            """CREATE SCHEMA s; CREATE TABLE s.t AS SELECT (['lo', 'hi'])[i % 2 + 1] AS level, i::HUGEINT AS n,
            TIMESTAMPTZ '2024-01-01 10:00:00+02' AS seen, {'a': i} AS parts, uuid() AS tag FROM range(3) AS r(i)"""
        )
    table = read_table("shop.db#s.t")
    assert (table.frame["n"].tolist(), table.frame["seen"][0].hour, list(table.shapes)) == ([0, 1, 2], 8, ["parts"])
