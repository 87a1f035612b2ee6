import subprocess
import sys

import pandas as pd
import pytest

import figloop
from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables import sources
from tests.support.processes import rerun_figure
from tests.support.results import values, values_in
from tests.support.server import Raw


def test_a_table_past_the_limit_is_refused(sales, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="the limit"):
        figloop.plot(sales, "revenue by region")


@pytest.mark.slow
def test_every_format_and_route_gives_the_same_values(sales, server, cli, tmp_path):
    frame, words = pd.read_csv(sales), "total revenue by region"
    frame.to_excel("s.xlsx", index=False, startrow=2)
    frame.to_parquet("s.parquet")
    frame.to_json("s.json", orient="records")
    frame.to_json("s.jsonl", orient="records", lines=True)
    server.files["/export"] = Raw(200, (tmp_path / "s.xlsx").read_bytes())
    wanted = values(figloop.plot(sales, words))
    for source in ("s.xlsx", "s.parquet", "s.json", "s.jsonl", f"{server.address}/export", frame):
        assert values(figloop.plot(source, words)) == wanted
    cli("plot", "-", words, "--out", "piped", input=sales.read_text())
    assert values_in(tmp_path / "piped") == wanted


@pytest.mark.slowish
def test_sheets_are_named_tables():
    with pd.ExcelWriter("book.xlsx") as book:
        for sheet, gain in (("Control", 1), ("Treated", 3)):
            pd.DataFrame({"dose": range(20), "growth": range(0, 20 * gain, gain)}).to_excel(
                book, sheet_name=sheet, index=False
            )
    assert "took the sheet 'Control' (for 'Treated'" in " ".join(figloop.plot("book.xlsx", "growth vs dose").notes)
    result = figloop.plot(["book.xlsx#Control", "book.xlsx#Treated"], "growth vs dose")
    assert {row["series"] for row in values(result)} == {"Control", "Treated"}
    rerun_figure(result.folder)
    with pytest.raises(InputError, match="'Control' and 'Treated'"):
        figloop.plot("book.xlsx#Other", "growth vs dose")


def test_names_and_cells_stay_text():
    name = 'v"]; raise SystemExit("\\'
    pd.DataFrame({"band": ["$5 to $10", "=1+1", "_hidden", r"$\frac$"], name: [4, 3, 2, 1]}).to_csv(
        "t.csv", index=False
    )
    result = figloop.plot("t.csv", "")
    assert result.approved
    assert [row["x"] for row in values(result)] == ["$5 to $10", "'=1+1", "_hidden", r"$\frac$"]


async def test_a_table_that_is_given_and_also_named_is_read_once(sales, monkeypatch):
    read, read_table = [], sources.read_table
    monkeypatch.setattr(sources, "read_table", lambda source, *more: read.append(source) or read_table(source, *more))
    tables = await sources.added_tables(["sales.csv"], [], [], Settings(), named=["sales.csv"])
    assert (read, [table.name for table in tables]) == (["sales.csv"], ["sales.csv"])


def test_a_table_that_another_program_holds_says_so(sales, monkeypatch):
    def locked(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(sales), "open", locked)
    with pytest.raises(InputError, match="Close any program"):
        sources.read_table(sales)


@pytest.mark.slowish
def test_a_plain_csv_file_loads_no_reader_of_another_format(sales):
    program = """
import sys
from figloop.tables.arrays.data_file import data_file_from
from figloop.tables.sources import read_table
print(data_file_from(sys.argv[1]), read_table(sys.argv[1]).format)
print([module for module in sys.modules if module.startswith("figloop.tables.formats.")])
"""
    printed = subprocess.run([sys.executable, "-c", program, sales], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["None delimited", "[]"]
