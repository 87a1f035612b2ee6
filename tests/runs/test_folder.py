import errno
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import figloop
from figloop.errors import InputError
from figloop.runs.folder import RunFolder
from tests.support.results import values
from tests.support.scripts import REQUEST, reply


def test_the_folder_follows_the_contract(sales):
    result = figloop.plot(sales, REQUEST)
    assert result.folder.parent.name == "figloop-runs"
    assert {file.name for file in result.folder.iterdir()} == {
        *(
            "figure.py",
            "figure.png",
            "values.csv",
            "details.csv",
            "caption.txt",
            "report.html",
            "run.json",
            "rounds",
            "sales.csv",
        )
    }
    record = json.loads((result.folder / "run.json").read_text())
    assert (record["format"], record["stop"], record["best"]) == (1, "approved", 0)
    assert (record["reviewed_by"], record["rounds"][0]["findings"]) == (["measuring"], [])
    totals = pd.read_csv(sales).groupby("region")["revenue"].sum()
    assert {row["x"]: int(row["y"]) for row in values(result)} == totals.to_dict()
    assert figloop.plot(sales, REQUEST).folder != result.folder


def test_a_round_is_on_disk_before_the_critic_answers(models, sales):
    def look(_request):
        record = json.loads(Path("out/run.json").read_text())
        return (
            "NO_ISSUES" if (record["stop"], record["best"], Path("out/figure.png").exists()) == (None, 0, True) else ""
        )

    models([reply()], [look])
    assert figloop.plot(sales, REQUEST, out="out").approved


@pytest.mark.parametrize("name", ["figure.py", "run.json", "sales.csv", "rounds/00/figure.png"])
def test_files_that_figloop_did_not_write_are_never_overwritten(sales, name):
    mine = Path("out", name)
    mine.parent.mkdir(parents=True)
    mine.write_text("mine")
    with pytest.raises(InputError, match="another --out"):
        figloop.plot(sales, REQUEST, out="out")
    assert mine.read_text() == "mine"


def test_an_earlier_run_is_replaced_unless_the_user_edited_it(sales):
    figloop.plot(sales, REQUEST, out=".", formats="svg")
    result = figloop.plot(sales, "mean profit by region", out=".")
    assert (sales.exists(), Path("figure.svg").exists()) == (True, False)
    result.source.write_text("# my changes")
    with pytest.raises(InputError, match=r"figure\.py"):
        figloop.plot(sales, REQUEST, out=".")
    assert result.figure.exists()


class Killed(Exception):
    pass


@pytest.mark.slow
@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), Killed()], ids=["full", "killed"])
def test_a_folder_opens_wherever_writing_ends(sales, monkeypatch, fault):
    """Every write in turn is the last to succeed, in a folder that holds an earlier run."""
    write, room = Path.write_bytes, [0]

    def limited(file, content):
        room[0] -= 1
        if room[0] < 0:
            write(file, content[:9])
            raise fault
        return write(file, content)

    figloop.plot(sales, "total profit by region", out="earlier")
    for writes in range(100):
        shutil.copytree("earlier", out := Path(f"run{writes}"))
        room[0] = writes
        with monkeypatch.context() as patch:
            patch.setattr(Path, "write_bytes", limited)
            try:
                assert figloop.plot(sales, "total revenue by region", out=out).approved
                break
            except (InputError, Killed):
                pass
        folder, run = RunFolder.open(out)
        assert all(folder.read(f"rounds/{each.index:02}/figure.png").endswith(b"IEND\xaeB`\x82") for each in run.rounds)
        with RunFolder.create(out, "", {}):
            pass
        assert {file.name for file in out.rglob("[!.]*.*")} == {"run.json", "sales.csv"}
    assert 10 < writes < 99
