"""Shapes that services, instruments and statistics offices give their files."""

import pytest

import figloop
from tests.support.results import values
from tests.tables.support import cells, read


def column(*texts, name="when"):
    return read(f"{name};n\n" + "".join(f"{value};{place}\n" for place, value in enumerate(texts)))


@pytest.mark.parametrize(
    ("texts", "last"),
    [
        (["14/Mar/24 9:05 AM", "25/Oct/24 12:53 PM"], "2024-10-25 12:53"),
        (["2022 September", "2022 October"], "2022-10-01"),
        (["Dec-99", "Dec-00", "1-Jan", "10-Feb"], "2010-02-01"),
        (["3. März 2024", "14. Okt. 2024"], "2024-10-14"),
        (["1er février 2024", "2 août 2024"], "2024-08-02"),
        (["June 1st, 2024", "Sept. 2nd, 2024"], "2024-09-02"),
        (["2024/01/15 9:00:00 PM GMT+1", "2024/07/15 9:00:00 PM GMT+2"], "2024-07-15 21:00"),
        (["10/Oct/2000:13:55:36 -0700", "11/Oct/2000:13:55:36 -0700"], "2000-10-11 13:55:36"),
        (["Jan 5, 2024, 7:12\u202fAM", "Jan 6, 2024, 7:12\u202fPM"], "2024-01-06 19:12"),
        (["1/15/2024 1:00 PM", "1/16/2024"], "2024-01-16 00:00"),
        (["1/15/2024 10:00:00.125", "1/15/2024 10:00:01"], "2024-01-15 10:00:01"),
        (["２０２４／１／５", "２０２４／１／１５"], "2024-01-15"),
        ([f"202403{day}09" for day in range(10, 16)], "2024-03-15 09:00"),
        (["14.012020", "20.022020", "29.032020", "05.052020", "06.112020"], "2020-11-06"),
        (["14012020", "20022020", "29032020", "5052020", "6112020"], "2020-11-06"),
    ],
)
def test_a_date_is_read_from_its_shape(texts, last):
    table = column(*texts)
    assert table.kinds["when"] == "date" and str(table.frame.when.iloc[-1]).startswith(last) and not table.doubts


@pytest.mark.parametrize(
    ("zones", "codes"),
    [
        (["EST", "EDT", "EDT", "EST"], []),
        (["GMT", "BST", "BST", "GMT"], []),
        (["+1030", "+1100", "+1100", "+1030"], []),
        (["EST", "EST", "PST", "PST"], ["mixed-zones"]),
        (["-0500", "+0900", "-0500", "+0100"], ["mixed-zones"]),
        (["+0100", "+0200", "+0100", "+0100"], ["mixed-zones"]),
    ],
)
def test_clock_times_are_kept_without_a_doubt_only_if_they_are_of_one_place(zones, codes):
    days = ["15 Jan", "15 Jun", "16 Jun", "15 Dec"]
    table = column(*(f"{day} 2024 23:30 {zone}" for day, zone in zip(days, zones, strict=True)))
    assert cells(table)["when"][-1] == "2024-12-15 23:30:00"
    assert [doubt.code for doubt in table.doubts.values()] == codes


def test_a_month_written_as_a_fraction_keeps_its_october():
    assert cells(column("1871.09", "1871.1", "1871.11", name="Date"))["Date"][1] == "1871-10-01"


def test_digits_that_fit_either_order_are_asked_about():
    assert column("1022024", "3042024", name="date").doubts["date"].code == "date-order"


@pytest.mark.parametrize(
    ("name", "texts"),
    [("invoice", range(20240125, 20240131)), ("week", range(202401, 202409)), ("lat", [14.012021, 14.012022])],
)
def test_other_numbers_stay_numbers(name, texts):
    assert column(*texts, name=name).kinds[name] == "number"


def test_months_of_another_language_keep_their_order():
    months = column("März", "Januar", "Dezember", "Mai", name="Monat").frame.Monat
    assert list(months.cat.categories) == ["Januar", "März", "Mai", "Dezember"]


def test_keys_packed_into_the_first_column_are_split():
    found = cells(read("sex,geo\\time\t2021 \t2020 \nF,AT\t5 \t6 p\nM,BE\t7 \t: \n"))
    assert found == {"sex": ["F", "M"], "geo": ["AT", "BE"], "2021": [5, 7], "2020": [6, None]}


@pytest.mark.parametrize(
    ("comments", "names"),
    [
        ("# A record\n#\n#       decimal    gas\n#        date\n", ["column 1", "decimal date", "gas"]),
        ("#Software: logger\n#Fields: year t gas\n", ["year", "t", "gas"]),
        ("# Columns: year, mid date, gas\n", ["year", "mid date", "gas"]),
        ("# Column 1: year\n# Column 2: mid date\n# Column 3: gas (ppb)\n", ["year", "mid date", "gas (ppb)"]),
        ("# Alert\n", ["column 1", "column 2", "column 3"]),
    ],
)
def test_names_are_taken_from_comments(comments, names):
    rows = "".join(f"200{year}   200{year}.042   31{year}.85\n" for year in range(5))
    table = read(comments + rows, "t.txt")
    assert list(table.frame) == names and table.frame[names[2]].tolist()[::4] == [310.85, 314.85]


@pytest.mark.parametrize("remark", ["Carried over;;", ";;Carried over;;"])
def test_a_remark_among_rows_is_skipped(remark):
    rows = [f"1{day}.03.2021;Kiosk;-{day},5;;" for day in range(3, 9)]
    table = read("\n".join([*rows[:4], remark, *rows[4:]]))
    assert table.frame.shape == (6, 3) and table.frame["column 3"].sum() == -36


def test_letters_of_either_width_are_one_label():
    table = column("ＡＢＣ", "ABC", "ｶﾞｽ", "ガス", name="k")
    assert table.frame.k.nunique() == 2 and not table.doubts


@pytest.mark.parametrize("name", ["µL at 5 °F", "Temp °C", "m³", "µg/m³ ±½", "Crème"])
def test_a_lone_sign_in_a_tiny_file_is_western(name):
    assert list(read(f"k,{name}\na,1\nb,2\n".encode("cp1252")).frame) == ["k", name]


@pytest.mark.parametrize(
    ("header", "dimension", "year"),
    [
        ("Year,Jan,Feb,Mar,Apr,May", "month", "Year"),
        ("Year,Q1,Q2,Q3,Q4,Annual", "quarter", "Year"),
        ("[nm],400,402,404,406,408", "nm", None),
        ("well,400 nm,410 nm,420 nm,430 nm,440 nm", "nm", None),
    ],
)
def test_the_profile_knows_an_axis_in_the_header(header, dimension, year):
    first = ("2020", "2021") if year else ("A1", "B1")
    across = read(f"{header}\n{first[0]},7,3,9,1,4\n{first[1]},2,8,5,6,1\n").profile.across
    assert (across.dimension, across.year, across.columns[0]) == (dimension, year, header.split(",")[1])


@pytest.mark.parametrize("months", ["Jan,Feb,Mär,Apr,Mai,Jun,Jul,Aug,Sep,Okt,Nov,Dez", "1,2,3,4,5,6,7,8,9,10,11,12"])
def test_a_grid_of_years_and_months_loses_none(months):
    rows = [f"{year}," + ",".join(str(year * month % 97) for month in range(2, 14)) for year in range(2020, 2024)]
    across = read("\n".join([f"Year,{months}", *rows])).profile.across
    assert (",".join(across.columns), across.year) == (months, "Year")


def test_numbered_columns_are_no_axis():
    assert read("k,Trial 1,Trial 2,Trial 3,Trial 4,Trial 5\na,7,3,9,1,4\nb,2,8,5,6,1\n").profile.across is None


@pytest.mark.parametrize(
    ("text", "year", "steps"),
    [
        ("Year,Jan,Feb\n2021,3,4\n2020,1,2\n", "Year", ["2020-01-01", "2020-02-01", "2021-01-01", "2021-02-01"]),
        ("Year,Q1,Q4\n2020,1,2\n2021,3,4\n", "Year", ["2020-01-01", "2020-10-01", "2021-01-01", "2021-10-01"]),
        ("well,4.5 nm,5 nm,6 nm,7 nm,9 nm\nA1,1,2,3,4,5\n", None, ["4.5", "5.0", "6.0", "7.0", "9.0"]),
    ],
)
def test_an_axis_in_the_header_is_drawn_as_one_line(tmp_path, text, year, steps):
    (tmp_path / "t.csv").write_text(text)
    step = {"do": "unpivot", "columns": read(text).profile.across.columns, "names_to": "step", "year": year}
    result = figloop.plot(
        "t.csv", figloop.Chart.model_validate({"kind": "line", "x": "step", "y": "value", "steps": [step]})
    )
    drawn = values(result)
    assert result.approved and [float(row["y"]) for row in drawn] == list(range(1, len(steps) + 1))
    assert all(want.startswith(row["x"][:10]) for row, want in zip(drawn, steps, strict=True))


@pytest.mark.parametrize(
    "periods",
    [["2023T4", "2024T1"], ["2005-06", "2006-07"], ["1999/2000", "2000/2001"], ["4Q23", "1Q24"], ["FY23", "FY24"]],
)
def test_quarters_and_fiscal_years_are_no_months(periods):
    table = column(*reversed(periods))
    assert list(table.frame.when.cat.categories) == periods and table.profile.is_time("when")


def test_days_without_a_year_keep_the_order_of_the_file():
    assert list(column("30-Dec", "31-Dec", "1-Jan").frame.when.cat.categories) == ["30-Dec", "31-Dec", "1-Jan"]


@pytest.mark.parametrize(("encoding", "names"), [("cp1250", ["Gdańsk", "Poznań", "Wrocław"]), ("gbk", ["男", "女"])])
def test_a_few_letters_of_another_language_are_still_found(encoding, names):
    assert cells(read(("k,n\n" + "".join(f"{name},1\n" for name in names)).encode(encoding)))["k"] == names


def test_the_end_of_a_day_begins_the_next():
    assert cells(column("2024-05-01 23:00", "2024-05-01 24:00"))["when"][1] == "2024-05-02 00:00:00"


def test_packed_dates_may_have_a_gap_and_a_padded_month_is_a_number():
    assert cells(column("20240131", "NA", "20240201", name="date"))["date"] == ["2024-01-31", None, "2024-02-01"]
    assert cells(column("03", "04", name="month"))["month"] == [3, 4]


def test_a_header_of_years_is_found_above_many_rows_without_values():
    rows = [f"land {chr(97 + row)}," + ("," if row < 20 else f"{row},{3 * row}") for row in range(25)]
    table = read("\n".join(["Country,2020,2021", *rows]))
    assert len(table.frame) == 25 and table.frame["2021"].sum() == 330
