import pytest

from figloop.errors import InputError
from tests.tables.support import cells, read

AB = {"k": ["A", "B"], "v": [1, 2]}
SHAPES = {
    "title and source": ("Sales report\n\nk,v\nA,1\nB,2\n\nSource: the ledger\n", AB),
    "keys above": ("Report,Sales\nYear,2024\n\nk,v\nA,1\nB,2\n", AB),
    "keys with colons": ("Exported:,2024-05-01\nBy:,the office\nk,v\nA,1\nB,2\n", AB),
    "numbers above": (
        "Latitude,52.1\nLongitude,4.3\n\nday,t\n2024-01-01,3\n2024-01-02,4\n",
        {"day": ["2024-01-01", "2024-01-02"], "t": [3, 4]},
    ),
    "many comments": ("# a remark, with commas, in it\n" * 400 + "k,v\nA,1\nB,2\n", AB),
    "commented header": ("# a logger\n# k,v\nA,1\nB,2\n", AB),
    "comment inside": ("k,v\nA,1\n# paused\nB,2\n", AB),
    "blank under the header": ("k,v\n\nA,1\nB,2\n", AB),
    "blank inside": (
        "k,team,v\nA,Red,1\n\nB,Red,NA\nC,Blue,4\n",
        {"k": [*"ABC"], "team": ["Red", "Red", "Blue"], "v": [1, None, 4]},
    ),
    "limit first": ("k,v\ns1,<LOD\ns2,1.5\ns3,2\n", {"k": ["s1", "s2", "s3"], "v": [None, 1.5, 2]}),
    "word first": ("k,v\nAnn,pending\nBo,1\nCy,2\n", {"k": ["Ann", "Bo", "Cy"], "v": ["pending", "1", "2"]}),
    "gap first": ("k,a,b\nA,,\nB,1,2\nC,3,4\n", {"k": [*"ABC"], "a": [None, 1, 3], "b": [None, 2, 4]}),
    "names that look like marks": ("x,y\n1,2\n2,4\n3,5\n", {"x": [1, 2, 3], "y": [2, 4, 5]}),
    "units that look like marks": (
        "Time,Depth\n(s),[km]\n1,2\n2,4\n3,5\n",
        {"Time (s)": [1, 2, 3], "Depth [km]": [2, 4, 5]},
    ),
    "withheld numbers first": (
        "k,a,b\nA,(D),(S)\nB,1,2\nC,3,4\n",
        {"k": [*"ABC"], "a": [None, 1, 3], "b": [None, 2, 4]},
    ),
    "only such names over numbers": (
        "town,M,F\nAyr,1,2\nEly,3,4\n",
        {"town": ["Ayr", "Ely"], "M": [1, 3], "F": [2, 4]},
    ),
    "no header, and a gap first": (
        "Ann,NA\nBo,1\nCy,2\n",
        {"column 1": ["Ann", "Bo", "Cy"], "column 2": [None, 1, 2]},
    ),
    "no header": ("Baker,12\nGrocer,7\n", {"column 1": ["Baker", "Grocer"], "column 2": [12, 7]}),
    "no header, only words": (
        "bus,yes\nbike,no\nbus,no\nbike,yes\n",
        {"column 1": ["bus", "bike"] * 2, "column 2": ["yes", "no", "no", "yes"]},
    ),
    "no header, years down": (
        "2001,5.5\n2002,6.5\n2003,1\n",
        {"column 1": [2001, 2002, 2003], "column 2": [5.5, 6.5, 1]},
    ),
    "partial header": ("k,v,,\nA,1,2,3\nB,2,4,6\n", AB | {"column 3": [2, 4], "column 4": [3, 6]}),
    "short header": ("k,v\nA,1,x\nB,2,y\n", AB | {"column 3": ["x", "y"]}),
    "row names": ("x\ty\ng1\t1\t2\ng2\t3\t4\n", {"column 1": ["g1", "g2"], "x": [1, 3], "y": [2, 4]}),
    "years across": ("k,2020,2021\nA,1,2\nB,3,4\n", {"k": ["A", "B"], "2020": [1, 3], "2021": [2, 4]}),
    "scale across": (
        "w,400,450,500\nA,1,2,7\nB,3,4,1\n",
        {"w": ["A", "B"], "400": [1, 3], "450": [2, 4], "500": [7, 1]},
    ),
    "doses across": ("dose,5,20\nA,1,2\nB,3,4\n", {"dose": ["A", "B"], "5": [1, 3], "20": [2, 4]}),
    "three rows": (
        ",2023,,2024,\n,Men,Women,Men,Women\nk,n,n,n,n\nA,1,2,3,4\nB,5,6,7,9\n",
        {"k": ["A", "B"], "2023 Men n": [1, 5], "2023 Women n": [2, 6], "2024 Men n": [3, 7], "2024 Women n": [4, 9]},
    ),
    "groups over names": (
        "k,Sales,,Cost,\n,Q1,Q2,Q1,Q2\nA,1,2,3,5\nB,5,6,7,9\n",
        {"k": ["A", "B"], "Sales Q1": [1, 5], "Sales Q2": [2, 6], "Cost Q1": [3, 7], "Cost Q2": [5, 9]},
    ),
    "survey": (
        'id,Q1\nResponse ID,How?\n"{""ImportId"":""a""}","{""ImportId"":""b""}"\nR1,Bus\nR2,Bike\n',
        {"id": ["R1", "R2"], "Q1": ["Bus", "Bike"]},
    ),
    "survey with the questions alone": (
        "id,Q1,Q2\nResponse ID,How do you travel to work?,How many minutes does it take?\nR1,Bus,20\nR2,Bike,9\n",
        {"id": ["R1", "R2"], "Q1": ["Bus", "Bike"], "Q2": [20, 9]},
    ),
    "survey tool": (
        "id,Travel,Why\n,Response,Open-Ended Response\n11,Bus,cheap\n12,Bike,fast\n",
        {"id": [11, 12], "Travel": ["Bus", "Bike"], "Why": ["cheap", "fast"]},
    ),
    "metadata": (
        "Title,Jobless rate\nCDID,MGSX\nPreUnit,\nUnit,%\nRelease date,14-05-2024\nImportant notes,\n"
        "1971,4.1\n1972,4.3\n1973,3.7\n",
        {"Title": [1971, 1972, 1973], "Jobless rate": [4.1, 4.3, 3.7]},
    ),
    "tickers": (
        "Price,Close,Close\nTicker,AAA,BBB\nDate,,\n2024-01-02,1.5,2\n2024-01-03,3,4\n",
        {"Date": ["2024-01-02", "2024-01-03"], "Close AAA": [1.5, 3], "Close BBB": [2, 4]},
    ),
    "widths": ("# gauge\nk\tv\n5s\t14n\nA\t1\nB\t2\n", AB),
    "tags": ("k,v\n#adm1+name,#affected\nA,1\nB,2\n", AB),
    "station above": (
        "Source,Site,Lat,Lon\nModel,7,39.7,-105.2\nYear,Month,GHI\n2020,1,5\n2020,2,6\n2020,3,9\n",
        {"Year": [2020] * 3, "Month": [1, 2, 3], "GHI": [5, 6, 9]},
    ),
    "second table": ("k,v\nA,1\nB,2\n\nCosts\nitem,low,high\nx,1,2\n", AB),
    "page breaks": ("Report page 1\nk,v\nA,1\n\nReport page 2\nk,v\nB,2\n", AB),
    "legend below": ("k,v\nA,1\nB,2\n\nSpecial value\n:,not available\n", AB),
    "sections": (
        "age,n\nMen,\nyoung,1\nold,2\nWomen,\nyoung,4\nold,8\n",
        {"section": ["Men"] * 2 + ["Women"] * 2, "age": ["young", "old"] * 2, "n": [1, 2, 4, 8]},
    ),
    "outline": (
        "region,item,n\nNorth,a,1\n,b,2\nSouth,a,4\n,b,8\n",
        {"region": ["North"] * 2 + ["South"] * 2, "item": ["a", "b"] * 2, "n": [1, 2, 4, 8]},
    ),
    "stray quote": (
        'k\tnote\tv\nA\t"wide\t1\nB\tpipe 3"\t2\n',
        {"k": ["A", "B"], "note": ['"wide', 'pipe 3"'], "v": [1, 2]},
    ),
    "quote never closed": ('k,v\n"A,1\nB,2\nC,3\n', {"k": ['"A', "B", "C"], "v": [1, 2, 3]}),
    "cell of two lines": ('v,k\n1,"one\ntwo, three"\n2,B\n', {"v": [1, 2], "k": ["one\ntwo, three", "B"]}),
    "long cell": (f"k,v\n{'x' * 300_000},1\nB,2\n", {"k": ["x" * 300_000, "B"], "v": [1, 2]}),
    "spaces": ("# station\nyear   ppm\n2001 370.5\n2002 372.5\n", {"year": [2001, 2002], "ppm": [370.5, 372.5]}),
    "spaces, commented header": (
        "# means\n# year ppm\n2001 370.5\n2002 372.5\n",
        {"year": [2001, 2002], "ppm": [370.5, 372.5]},
    ),
    "fixed widths": (
        "City        Mean temp   Rain\n----------  ---------   ----\n"
        "New York         12.5     30\nOslo              6.5\nLima             19.5      1\n",
        {"City": ["New York", "Oslo", "Lima"], "Mean temp": [12.5, 6.5, 19.5], "Rain": [30, None, 1]},
    ),
    "prose above spaces": (
        "Missing data (more than 2 days in a month) is marked by  ---.\n  yyyy   tmax    sun\n         degC  hours\n"
        "  1948    8.5    ---\n  1949    7.5*  62.0#  Provisional\n",
        {"yyyy": [1948, 1949], "tmax degC": [8.5, 7.5], "sun hours": [None, 62], "column 4": [None, "Provisional"]},
    ),
    "dates across": (
        "k,Lat,3/13/20,3/14/20\nA,1.5,1,2\nB,2.5,3,4\n",
        {"k": ["A", "B"], "Lat": [1.5, 2.5], "3/13/20": [1, 3], "3/14/20": [2, 4]},
    ),
    "one unit under periods": (
        "k,Q1 2020,Q2 2020\n,Persons,\nA,1,2\nB,3,4\n",
        {"k": ["A", "B"], "Q1 2020": [1, 3], "Q2 2020": [2, 4]},
    ),
    "packed months": (",v\n202001,1\n202002,2\n", {"column 1": ["2020-01-01", "2020-02-01"], "v": [1, 2]}),
    "names and units in comments": (
        "#YY  WVHT\n#yr     m\n2022  1.5\n2023  2.5\n",
        {"YY yr": [2022, 2023], "WVHT m": [1.5, 2.5]},
    ),
    "one column": ("room\nRoom 12\nRoom 14\n", {"room": ["Room 12", "Room 14"]}),
    "one column of numbers": ("v\n1\n2\n", {"v": [1, 2]}),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_published_shape_reads_as_its_table(shape):
    text, columns = SHAPES[shape]
    table = read(text)
    assert cells(table) == columns and {doubt.code for doubt in table.doubts.values()} <= {"limits"}
    assert sum(table.row_counts.values()) == text.count("\n") - (shape == "cell of two lines")


def test_two_tables_with_the_same_columns_are_a_doubt_that_the_header_row_settles():
    text = "Monthly\nk,v\nA,1\nB,2\n\nYearly\nk,v\nA,12\nB,24\n"
    assert "--header-row 2" in read(text).doubts["v"].question
    first, second = (read(text, header_row=row) for row in (2, 7))
    assert (cells(first)["v"], cells(second)["v"], first.doubts) == ([1, 2], [12, 24], {})


def test_the_header_can_be_stated():
    assert cells(read("A,1\nB,2\n", header_row=1)) == {"A": ["B"], "1": [2]}
    assert cells(read("k,v\nA,x\n", header_row="none"))["column 1"] == ["k", "A"]
    assert list(read("k,v\nx,y\nA,z\n", header_row="1-2").frame) == ["k x", "v y"]
    assert list(read("k,v\nA,1\n", header_row="other.csv=none").frame) == ["k", "v"]
    with pytest.raises(InputError, match=r"Row 9 of t.csv"):
        read("k,v\nA,1\n", header_row=9)


def test_a_stray_quote_among_real_ones_is_refused_with_its_line():
    with pytest.raises(InputError, match="line 3"):
        read('k,note,v\nA,"a, b",1\nB,"wide,2\nC,x,3\nD,y,4\nE,5 in",5\n')


def test_unquoted_thousands_are_refused():
    with pytest.raises(InputError, match="more cells"):
        read("k,v\nA,1,234\nB,2,500\n")
