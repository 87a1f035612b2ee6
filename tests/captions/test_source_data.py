import openpyxl
import pytest

import figloop
from figloop.captions import source_data
from tests.captions.trial import ROWS, figure


def sheets(**parts):
    figure(**parts)
    result = figloop.improve("trial.py", data="trial.csv", preset="paper", size="180x70mm", no_model=True)
    return {sheet.title: sheet for sheet in openpyxl.load_workbook(result.folder / "figure-source-data.xlsx")}


def filled(sheet):
    return [cells for row in sheet.values if (cells := [cell for cell in row if cell is not None])]


@pytest.mark.slowish
def test_each_panel_has_a_sheet_with_its_values_and_the_rows_behind_them():
    found = sheets()
    assert list(found) == ["Panel a", "Panel b"]
    _, headings, drug, _, _, columns, *rows = filled(found["Panel a"])
    scores = ROWS.score[:5]
    assert headings == ["Arm", "Score", "n", "lower end (SEM)", "upper end (SEM)"]
    assert drug[1:] == pytest.approx([scores.mean(), 5, scores.mean() - scores.sem(), scores.mean() + scores.sem()])
    assert columns == ["arm", "score"] and rows == ROWS[columns].to_numpy().tolist()
    assert filled(found["Panel b"])[1:] == [["Age (years)", "Score"], *ROWS[["age", "score"]].to_numpy().tolist()]
    assert {cell.data_type for row in found["Panel a"] for cell in row if cell.value == "=Drug"} == {"s"}


@pytest.mark.slowish
def test_lines_with_no_names_are_told_apart():
    lines = """
        for _, own in df.groupby("site"):
            left.plot(own.sort_values("age").age, own.sort_values("age").score, color="grey")
    """
    rows = filled(sheets(left=lines)["Panel a"])[2:]
    assert [series for series, *_ in rows] == ["series 1"] * 6 + ["series 2"] * 6


@pytest.mark.slowish
def test_a_private_column_is_left_out():
    bars = """
        # shows: SELECT arm, count(DISTINCT email) FROM df GROUP BY 1
        people = df.groupby("arm").email.nunique()
        left.bar(people.index, people)
    """
    rows = filled(sheets(left=bars)["Panel a"])
    assert rows[-13:] == [["arm"], *ROWS[["arm"]].to_numpy().tolist()]


@pytest.mark.slowish
def test_a_table_past_the_limit_is_pointed_to_and_not_cut(monkeypatch):
    monkeypatch.setattr(source_data, "MOST_ROWS", 10)
    *drawn, (pointer,) = filled(sheets()["Panel a"])
    assert len(drawn) == 4 and pointer.endswith("see trial.csv")
