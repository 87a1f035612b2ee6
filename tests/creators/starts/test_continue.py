import json
import os
import subprocess
import time

import psutil
import pytest

import figloop
from figloop.creators.saved_run import SavedRun
from figloop.errors import InputError
from figloop.runs.journal import Journal
from figloop.runs.lock import locked
from tests.support.processes import FIGLOOP, rerun_figure, wait_until
from tests.support.results import values
from tests.support.scripts import REQUEST, pandas_reply


@pytest.mark.slowish
def test_the_planner_goes_on_from_a_saved_run_with_its_settings(sales, cli):
    first = figloop.plot(sales, "horizontal bars of total revenue by region", out="run", size="6x3in")
    sales.unlink()
    done = cli("improve", "run", "show the mean instead", "--json")
    record = json.loads(done.stdout)
    latest = record["rounds"][record["best"]]
    assert done.returncode == 0 and latest["parent"] == 0 and latest["size"] == list(first.best.size)
    assert latest["draft"]["chart"]["aggregate"] == "mean" and latest["draft"]["chart"]["horizontal"]
    rerun_figure("run")


@pytest.mark.slowish
def test_going_on_from_an_earlier_round_drops_the_other_branch(sales, models):
    server = models(
        coder=[pandas_reply("First"), pandas_reply("Second"), pandas_reply("Third")], critic=["NO_ISSUES"] * 3
    )
    figloop.plot(sales, "revenue by region", out="run")
    figloop.improve("run", "make it purple")
    result = figloop.improve("run", "make it green", from_round=0)
    told = server.to("coder")[-1].text
    assert "First" in told and "make it green" in told and "Second" not in told and "purple" not in told
    assert [round.parent for round in result.rounds] == [None, 0, 0] and "Third" in result.source.read_text()


@pytest.mark.slowish
def test_an_edit_by_hand_becomes_a_round_and_is_never_lost(sales):
    source = figloop.plot(sales, "total revenue by region", out="run").source
    figloop.improve("run", "mean instead")
    source.write_text(source.read_text().replace("Mean revenue by region", "My own title"))
    with pytest.raises(InputError, match="changed by hand"):
        figloop.improve("run", "median instead", from_round=0)
    result = figloop.improve("run")
    assert result.approved and result.best.draft.author == "you" and "My own title" in source.read_text()
    with pytest.raises(InputError, match="Only a model"):
        figloop.improve("run", "make it red")


@pytest.mark.slowish
def test_out_leaves_the_first_run_as_it_was(sales):
    record = figloop.plot(sales, "total revenue by region", out="run").folder / "run.json"
    before = record.read_bytes()
    assert len(figloop.improve("run", "mean instead", out="copy").rounds) == 2
    assert record.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"format": 2}, "has format 2.*Upgrade"),
        ({"chosen": 7}, "damaged"),
        ({"inputs": ["../sales.csv"]}, "leads out"),
    ],
)
def test_a_record_that_cannot_be_trusted_is_refused(sales, change, words):
    record = figloop.plot(sales, "total revenue by region", out="run").folder / "run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | change))
    with pytest.raises(InputError, match=words):
        figloop.improve("run", "mean instead")


@pytest.mark.slow
def test_two_commands_cannot_write_one_folder(sales, cli):
    with locked(figloop.plot(sales, "total revenue by region", out="run").folder):
        assert "Another figloop is working" in cli("improve", "run", "mean instead").stderr
        assert "Another figloop is working" in cli("plot", sales, "profit by region", "--out", "run").stderr


@pytest.mark.slow
def test_kill_9_leaves_no_process_and_a_run_to_go_on_from(sales, models, tmp_path, cli):
    server = models(
        coder=[pandas_reply("First"), "```python\nimport time\ntime.sleep(99)\n```"], critic=["Too plain.", "NO_ISSUES"]
    )
    (tmp_path / "tmp").mkdir()
    command = [*FIGLOOP, "plot", sales, "revenue", "--out", "run"]
    with psutil.Popen(
        command, env=os.environ | {"TMPDIR": str(tmp_path / "tmp")}, stderr=subprocess.DEVNULL
    ) as process:
        wait_until(lambda: len(server.to("coder")) == 2)
        time.sleep(1)
        children = process.children(recursive=True)
        process.kill()
    wait_until(lambda: not any((tmp_path / "tmp").iterdir()))
    wait_until(lambda: not any(each.is_running() and each.status() != "zombie" for each in children))
    server.replies["coder"].append(pandas_reply("Second"))  # The critique of the first figure still stands.
    assert cli("improve", "run").returncode == 0
    run = SavedRun(tmp_path / "run").run
    assert run.rounds[0].usage.calls and run.usage.calls == sum(round.usage.calls for round in run.rounds)


@pytest.mark.slowish
def test_a_remark_that_a_kill_cut_short_is_carried_out_when_the_run_goes_on(sales):
    saved = SavedRun(figloop.plot(sales, REQUEST).folder)
    Journal(saved.folder, saved.run).begin("only West")
    result = figloop.improve(saved.folder.path)
    assert result.approved and [(row["x"], row["y"]) for row in values(result)] == [("West", "4014")]
