import csv
import io
from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import figloop
from figloop.errors import InputError
from tests.support.results import values
from tests.tables.support import read

NUMBER_STYLES = {
    "plain": lambda n: f"{n:.2f}",
    "grouped": lambda n: f"{n:,.2f}",
    "dollars": lambda n: f"(${-n:,.2f})" if n < 0 else f"${n:,.2f}",
    "comma": lambda n: f"{n:.2f}".replace(".", ","),
    "german": lambda n: f"{n:,.2f} €".translate(str.maketrans(",.", ".,")),
    "french": lambda n: f"{n:,.2f}".translate(str.maketrans(",.", "\u00a0,")),
    "percent": lambda n: f"{n:.2f}%",
}
ROWS = st.lists(
    st.tuples(
        st.dates(date(1990, 1, 1), date(2040, 1, 1)),
        st.sampled_from(["North", "Süd", "NA", "None", "a, b", "x; y", 'say "hi"', "a|b", "two\nlines"]),
        st.none() | st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
        st.integers(0, 9999).map("{:05}".format),
    ),
    min_size=2,
    max_size=12,
)


@pytest.mark.slowish
@given(
    rows=ROWS,
    delimiter=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    numbers=st.sampled_from(list(NUMBER_STYLES)),
    dates=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
    missing=st.sampled_from(["", "NA", "n/a", "-", "NULL"]),
    above=st.sampled_from([[], [["Quarterly report"], []], [["# exported by a tool"]]]),
    below=st.sampled_from([[], [["Total", "", "1", ""]], [[], ["Source: the ledger"]]]),
)
def test_any_dialect_reads_as_the_clean_table(
    rows, delimiter, encoding, ending, quoting, numbers, dates, missing, above, below
):
    rows = [(date(2024, 1, 31), "West", 1234.5, "00123"), *rows]
    cells = [
        [f"{day:{dates}}", name, missing if n is None else NUMBER_STYLES[numbers](n), zip] for day, name, n, zip in rows
    ]
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\r\n", quoting=quoting)
    writer.writerows([*above, ["day", " Größe ", "amount", "zip"], *cells, *below])
    stated = {"encoding": encoding} if encoding == "cp1252" else {}  # Two short words are too few to tell it by.
    table = read(file.getvalue().replace("\r\n", ending).encode(encoding), **stated)
    found = table.frame.astype(object).where(table.frame.notna(), None)
    assert list(found) == ["day", "Größe", "amount", "zip"]
    assert [(day.date(), *rest) for day, *rest in found.itertuples(index=False)] == rows
    assert not table.doubts


@given(st.text(st.sampled_from('ab1.,;"\n\t -#{}[]:'), max_size=60) | st.binary(max_size=40))
def test_any_bytes_are_a_table_or_a_refusal(content):
    try:
        assert len(read(content).frame) > 0
    except InputError as error:
        assert "t.csv" in str(error)


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("sep=;\na;b\n1;2\n3;4\n", {"a": [1, 3], "b": [2, 4]}),
        ("a,a,b\n1,2,x\n3,4,y\n", {"a": [1, 3], "a (2)": [2, 4], "b": ["x", "y"]}),
        (
            ",Sales,,Cost\nsite,2023,2024,2024\nA,1,2,3\nB,4,5,6\n",
            {"site": ["A", "B"], "Sales 2023": [1, 4], "Sales 2024": [2, 5], "Cost 2024": [3, 6]},
        ),
        ("t,mass\ns,kg\n1,2.5\n2,3.5\n", {"t s": [1, 2], "mass kg": [2.5, 3.5]}),
        ("k,v\nA,1\n\n,\nB,2\nk,v\nC,3\n", {"k": ["A", "B", "C"], "v": [1, 2, 3]}),
        ('k,v\nA,"1,234"\nB,950\n', {"k": ["A", "B"], "v": [1234, 950]}),
        ("k;v;w\nA;1.234;0,5\nB;2.000;1\n", {"k": ["A", "B"], "v": [1234, 2000], "w": [0.5, 1]}),
        ("k,v\nA,１２．５\nB,３\n", {"k": ["A", "B"], "v": [12.5, 3]}),
        (
            "date,v\n45322,1\n,2\n45323,3\n",
            {"date": [pd.Timestamp("2024-01-31"), pd.NaT, pd.Timestamp("2024-02-01")], "v": [1, 2, 3]},
        ),
        ("date,v\n45322,1\n", {"date": [pd.Timestamp("2024-01-31")], "v": [1]}),
        ("k,zip,v\n,,(kg)\nA,01,2\nB,02,3\n", {"k": ["A", "B"], "zip": ["01", "02"], "v (kg)": [2, 3]}),
        ('{"data": [{"a": 1, "b": {"c": 2}}], "ok": true}', {"a": [1], "b.c": [2]}),
        ('{"a": 1}\n{"a": "2"}\n', {"a": [1, 2]}),
        ('{"a": [1, 2], "b": ["x", "y"]}', {"a": [1, 2], "b": ["x", "y"]}),
    ],
)
def test_layouts(text, columns):
    table = read(text)
    assert table.frame.to_dict("list") == columns


@pytest.mark.parametrize("order", [["Jan", "Feb", "Oct"], ["Q4 2023", "Q1 2024", "Q2 2024"], ["Monday", "Friday"]])
def test_names_keep_their_natural_order(order):
    table = read("when,v\n" + "".join(f"{name},1\n" for name in reversed(order)))
    assert list(table.frame["when"].sort_values()) == order


def test_several_time_zones_are_brought_to_utc():
    table = read("at,v\n2024-03-01T12:00:00+01:00,1\n2024-07-01T12:00:00-04:00,2\n")
    assert list(table.frame["at"].dt.hour) == [11, 16] and "UTC" in table.notes[0]


def test_what_was_skipped_or_converted_is_said_in_one_line():
    (note,) = read("Report\n\nk,v\nA,$1.50\n,\nB,$2\nTotal,$3.50\n").notes
    assert all(words in note for words in ("2 rows above", "'Total'", "1 blank row", "'v' as numbers"))


@pytest.mark.slowish
def test_a_real_ambiguity_names_the_column_and_the_option(tmp_path):
    (tmp_path / "t.csv").write_text('day,v,w\n01/02/2024,"1,234",1\n03/04/2024,"2,500",5\n')
    (doubt,) = figloop.plot("t.csv", "w by day").doubts
    assert doubt.column == "day" and "--date-order" in doubt.advice
    (doubt,) = figloop.plot("t.csv", "v by day", date_order="day-first").doubts
    assert doubt.column == "v" and "--decimal" in doubt.advice
    result = figloop.plot("t.csv", "line of v by day", date_order="day-first", decimal=".")
    assert [(row["x"][:10], row["y"]) for row in values(result)] == [("2024-02-01", "1234"), ("2024-04-03", "2500")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"a,b\n", "no rows"),
        (b"%PDF-1.7\n1 0 obj", "a PDF"),
        (b"PK\3\4broken", "workbook"),
        (b'[{"a": 1},', "not valid JSON"),
        (b"[" * 100_000, "no table"),
        (b"a,b\n1,2\n3,4,5\n6,7\n", "Quote cells"),
    ],
    ids=lambda each: str(each)[:12],
)
def test_what_is_no_table_is_refused(content, words):
    with pytest.raises(InputError, match=words):
        read(content)
