import errno
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

import figloop
from figloop.errors import InputError
from figloop.runs.folder import RunFolder
from tests.fuzzing.targets import SEEDS, TARGETS
from tests.support.faults import SERVICE
from tests.support.paths import ROOT
from tests.support.processes import FIGLOOP, wait_until
from tests.support.scripts import pandas_reply


def test_a_share_of_the_seeded_loops(guarded):
    done = subprocess.run(
        [sys.executable, "-m", "tests.support.faults", "20"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    tally = json.loads(done.stdout)
    assert sum(tally["stops"].values()) == 20 and len(tally["met"].keys() & SERVICE.keys()) >= 8


class Killed(Exception):
    pass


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
        assert {file.name for file in RunFolder.create(out, "", {}).path.rglob("*.*")} == {"run.json", "sales.csv"}
    assert 10 < writes < 99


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
    assert cli("improve", "run").returncode == 0


def test_a_format_1_folder_opens_whole_and_goes_on(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format-1", "run")
    before = json.loads(Path("run/run.json").read_text())
    result = figloop.improve("run", "show the median")
    after = result.as_dict()
    assert result.approved and result.best.parent == before["best"]
    assert all(old.items() <= new.items() for old, new in zip(before["rounds"], after["rounds"], strict=False))
    assert after["settings"] == before["settings"] and after["requests"][:-1] == before["requests"]


@pytest.mark.parametrize("name", TARGETS)
def test_what_fuzzing_started_from_and_found(name):
    found = [file.read_bytes() for file in sorted((ROOT / "tests/fuzzing/found").glob(f"{name}-*"))]
    for data in (*SEEDS[TARGETS[name]](), *found):
        TARGETS[name](data)
