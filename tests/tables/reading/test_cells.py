import pandas as pd
import pytest

import figloop
from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.doubts import with_options
from figloop.tables.periods import steps_named
from figloop.tables.reading.load_steps import CELLS
from figloop.tables.reading.parser import parse_table
from tests.tables.support import cells, read


def column(*texts, name="v", above="", **settings):
    rows = "".join(f'r{place},"{each}"\n' for place, each in enumerate(texts))
    return read(f"{above}k,{name}\n{rows}", **settings)


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["5.4 p", ":", "6.9 ", "7.2 bd", ": c"], [5.4, None, 6.9, 7.2, None]),
        (["580*", "***", "12", "..", "[x]", "3 [p]"], [580, None, 12, None, None, 3]),
        (["353.1", "-99.99", "354.9", "355"], [353.1, None, 354.9, 355]),
        (["-9999", "-3.5", "12", "-9999", "20"], [None, -3.5, 12, None, 20]),
        (["-99", "-140", "-60", "25"], [-99, -140, -60, 25]),
        (["999", "1200", "850"], [999, 1200, 850]),
        (["42:10", "55:00", "1:03:30"], [42 + 1 / 6, 55, 63.5]),
        (["PT1H30M", "PT45M"], [90, 45]),
        (["PT1H100M", "PT45M", "PT90.0S", "P1DT1H"], [160, 45, 1.5, 1500]),
        (["15/06/62", "15/06/71"], ["1962-06-15", "1971-06-15"]),
        (["15/06/99", "15/06/03"], ["1999-06-15", "2003-06-15"]),
        (["2024-03-31T00:00:00+01:00", "2024-04-01T00:00:00+02:00"], ["2024-03-31", "2024-04-01"]),
        (["2024-03-30T23:00:00Z", "2024-03-31T22:00:00Z"], ["2024-03-31", "2024-04-01"]),
        (["1.2T", "850.5B", "920M"], [1.2e12, 850.5e9, 920e6]),
        (["CHF 8'300.–", "CHF 1'250.50", "△320"], [8300, 1250.5, -320]),
        (["52310", "-666666666", "74800"], [52310, None, 74800]),
        (["720p", "1080p"], ["720p", "1080p"]),
    ],
)
def test_what_the_file_settles_is_read(texts, values):
    table = column(*texts)
    assert cells(table)["v"] == pytest.approx(values) and not table.doubts


@pytest.mark.parametrize(
    ("texts", "reading", "values"),
    [
        (["24-01-15", "24-02-16"], "year-first", ["2024-01-15", "2024-02-16"]),
        (["24-01-15", "24-02-16"], "day-first", ["2015-01-24", "2016-02-24"]),
        (["1", "3", "99", "2", "5"], "codes-missing", [1, 3, None, 2, 5]),
        (["1", "3", "99", "2", "5"], "as-is", [1, 3, 99, 2, 5]),
        (["2", "-9", "5", "-8", "5"], "codes-missing", [2, None, 5, None, 5]),
        (["950", "1.500"], "decimal-comma", [950, 1500]),
        (["950", "1.500"], "decimal-point", [950, 1.5]),
        (["42:10", "55:00"], "m:ss", [42 + 1 / 6, 55]),
    ],
)
def test_what_it_leaves_open_shows_the_cells_and_the_option(texts, reading, values):
    doubt = with_options(column(*texts).doubts["v"])
    assert "'v'" in doubt and any(each in doubt for each in texts) and f"--read-as v={reading}" in doubt
    settled = column(*texts, read_as={"v": reading})
    assert cells(settled)["v"] == pytest.approx(values) and not settled.doubts


def test_versions_stay_apart_and_a_unit_is_dropped_on_request():
    assert cells(column("3.10", "3.1", "3.9", name="version"))["version"] == ["3.10", "3.1", "3.9"]
    assert "v=numbers" in with_options(column("12 kg", "7 kg").not_numbers["v"])
    table = column("12 kg", "7 kg", read_as="v=numbers")
    assert (cells(table)["v"], table.units) == ([12, 7], {"v": "kg"})


def test_several_answers_in_a_cell_are_split_on_request():
    text = "k,tools\nA,Python;R\nB,R\n"
    assert "tools=split" in with_options(read(text).doubts["tools"])
    table = parse_table("t.csv", text.encode(), None, Settings(read_as="tools=split"))
    assert cells(table) == {"k": ["A", "A", "B"], "tools": ["Python", "R", "R"]}


def test_each_column_is_settled_apart():
    table = read("a,b,v\n01/02/2024,01/02/2024,1\n", read_as=["a=day-first", "b=month-first"])
    assert cells(table) == {"a": ["2024-02-01"], "b": ["2024-01-02"], "v": [1]}


def test_a_cell_far_down_decides_its_column():
    rows = "10001,7\n" * 3000
    assert cells(read(f"zip,n\n{rows}02134,1\n{rows}"))["zip"][3000] == "02134"
    assert (
        cells(read(f"zip;n;w\n{rows.replace(',', ';0,5;')}1;0,5;1.500\n{rows.replace(',', ';0,5;')}"))["w"][3000]
        == 1500
    )


def test_missing_codes_can_be_stated_or_explained_by_the_file():
    assert cells(column("1", "0", "gone", "7", missing=["v=0", "gone"]))["v"] == [1, None, None, 7]
    assert cells(column("-120", "-99", "40", above="# -99 marks missing data\n"))["v"] == [-120, None, 40]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["Москва", "Казань", "Самара"]),
        ("cp1250", ["Łódź", "Kraków", "Gdańsk"]),
        ("gb18030", ["北京", "上海", "广州"]),
        ("cp932", ["東京都", "大阪府", "さいたま"]),
        ("cp1252", ["Köln", "São Paulo"]),
        ("cp1252", ["£ spent"]),
        ("cp1255", ["ירושלים", "תל אביב", "חיפה"]),
        ("cp874", ["กรุงเทพมหานคร", "เชียงใหม่", "ภูเก็ต"]),
        ("utf-16-le", ["Köln", "Oslo"]),
    ],
)
def test_an_encoding_is_found_and_named(encoding, names):
    labels = [*(f"r{each}" for each in range(300)), *names]
    table = read(("k,v\n" + "".join(f"{each},1\n" for each in labels)).encode(encoding))
    assert cells(table)["k"] == labels and encoding in table.notes[0]


def test_a_stated_encoding_wins_and_a_wrong_one_is_named():
    content = "k,v\nПет,1\n".encode("koi8-r")
    assert cells(read(content, encoding="koi8-r"))["k"] == ["Пет"]
    with pytest.raises(InputError, match=r"not text in utf-8.*--encoding"):
        read(content, encoding="utf-8")


def test_dates_in_several_formats_are_named_as_the_cause(tmp_path):
    (tmp_path / "till.csv").write_text("Date,Takings\n2025-01-02,5\n02/01/2025,7\n16 Jan 2025,3\n")
    with pytest.raises(InputError, match=r"The column 'Date' has dates in several formats, such as '2025-01-02'"):
        figloop.suggest("till.csv", "total takings per month")
    result = figloop.plot("till.csv", "total takings by date")
    assert not result.approved and [doubt.code for doubt in result.doubts] == ["mixed-dates"]


@pytest.mark.parametrize("months", [range(1, 13), (1, 4, 7, 10), (1, 2, 3, 5, 6)])
def test_dotted_dates_that_may_be_regular_months_are_asked_about(months):
    texts = [f"{month:02}.01.2024" for month in months]
    assert [option.reading for option in column(*texts).doubts["v"].options] == ["month-first", "day-first"]
    assert list(column(*texts, read_as=["v=month-first"]).frame["v"].dt.month) == list(months)


@pytest.mark.parametrize(
    "texts",
    [
        [f"01.{month:02}.2024" for month in range(1, 13)],
        [f"{day:02}.01.2024" for day in range(1, 14)],
        ["03.01.2024", "07.01.2024", "08.01.2024"],
    ],
)
def test_other_dotted_dates_have_the_day_first(texts):
    table = column(*texts)
    assert not table.doubts and list(table.frame["v"].dt.strftime("%d.%m.%Y")) == texts


def test_headers_that_may_be_days_or_months_stay_as_written():
    names = [f"{month:02}/01/2024" for month in range(1, 13)]
    _, code = steps_named(names, CELLS)
    assert list(eval(code.replace(CELLS, "names"), {"pd": pd, "names": names})) == names


@pytest.mark.parametrize(
    ("written", "values"),
    [
        (["12.-", "7.50", "1'200.-"], [12, 7.5, 1200]),
        (["12,-", "7,50", "3,20-"], [12, 7.5, -3.2]),
        (["12.-", "8.-", "30.-"], [12, 8, 30]),
        (["(-5)", "(4)", "3"], [-5, -4, 3]),
        (["1.5e3 EUR", "2 EUR", "3 EUR"], [1500, 2, 3]),
    ],
)
def test_what_stands_around_a_number_neither_turns_nor_loses_it(written, values):
    assert cells(column(*written, name="price"))["price"] == values


def test_hours_and_minutes_follow_days():
    table = column("1 day, 3:30", "2 days 5:00", "4:15", name="duration")
    assert cells(table)["duration"] == [27.5, 53, 4.25] and table.units == {"duration": "h"}


def test_a_fraction_among_percentages_is_a_doubt():
    assert column("5%", "0.15", "12%", name="share").doubts["share"].code == "mixed-percentages"
    assert not column("5%", "0", "0.5%", name="share").doubts
