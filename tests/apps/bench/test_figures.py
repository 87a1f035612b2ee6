import csv
import json
from pathlib import Path

import pytest

from figloop.apps.bench.figure_cases import BUILT_IN, Case, read_cases
from figloop.errors import InputError
from figloop.render.capture import capture
from figloop.render.series import series_in
from figloop.runs.values import values_csv
from figloop.sandbox.policy import Policy
from tests.support.batch import bar_chart
from tests.support.scripts import REQUEST, script
from tests.support.server import error


@pytest.mark.slow
@pytest.mark.parametrize("name", read_cases(BUILT_IN))
async def test_only_the_right_script_of_a_case_draws_its_values(name):
    case = read_cases(BUILT_IN)[name]
    for source, is_right in ((case.right, True), (case.wrong, False)):
        captured = await capture(source, Policy({case.table.name: case.table}))
        rows = csv.DictReader(values_csv(series_in(captured.shot.scene)).splitlines())
        assert case.is_drawn_in(list(rows)) == is_right


@pytest.mark.parametrize(
    ("drawn", "is_right"),
    [
        ([("Web", "North (n=3)", "1.001"), ("Shop", "North (n=4)", "2")], True),
        ([("Web", "1", "North"), ("Shop", "2", "North")], True),
        ([("Web", "North", "2"), ("Shop", "North", "1")], False),
        ([("Web", "Northwest", "1"), ("Shop", "Northwest", "2")], False),
        ([("Web", "North", "1")], False),
        ([("Web", "North", "1"), ("Shop", "North", "2"), ("Shop", "South", "2")], False),
    ],
)
def test_values_count_under_their_own_labels_only(drawn, is_right):
    case = Case(table="t.csv", request="r", values={"Web / North": 1, "Shop / North": 2})
    assert case.is_drawn_in([{"panel": "1", "series": name, "x": x, "y": y} for name, x, y in drawn]) == is_right


def case_text(name, west=4014, more=""):
    values = f"{{ North = 2526, South = 2898, West = {west} }}"
    return f'[{name}]\ntable = "sales.csv"\nrequest = "{REQUEST}"\nvalues = {values}\n{more}\n'


@pytest.mark.slow
def test_each_outcome_and_the_critics_own_errors_are_counted(cli, models, sales):
    scripts = f"right = '''{script()}'''\nwrong = '''{script().replace('.sum()', '.mean()')}'''"
    Path("cases.toml").write_text(case_text("a", more=scripts) + case_text("b", 1) + case_text("c") + case_text("d"))
    in_loops, alone = ["NO_ISSUES", "NO_ISSUES", "The bars are the wrong way round."], ["Too dull.", "NO_ISSUES"]
    server = models([*(bar_chart() for _ in range(3)), error(400)], in_loops + alone, price=[1, 1])
    result = json.loads(cli("bench", "figures", ".", "--rounds", 1, "--json").stdout)
    assert [row["outcome"] for row in result["cases"]] == ["right", "wrong yet approved", "admitted miss", "error"]
    assert (result["critic"]["false_approvals"], result["critic"]["false_alarms"]) == (1, 1)
    assert (result["tokens"], result["cost"]) == (8 * 120, pytest.approx(0.96))
    assert "mean of revenue" in server.requests[-1].text and len(server.requests[-1].pictures) == 1


def test_the_planner_is_never_scored_as_a_model(cli):
    assert "needs a model coder" in cli("bench", "figures").stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[a", "not valid TOML"),
        ("", "from 1 to"),
        ("[a]\ntable = 'x'", '"request" is missing'),
        (case_text("a"), "no table"),
    ],
)
def test_a_broken_case_is_named(text, words):
    Path("cases.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        read_cases(Path())
