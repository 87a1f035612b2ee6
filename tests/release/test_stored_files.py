"""What users stored with release 0.1. That release wrote everything under fixtures/, which is never edited."""

import json
import shutil
from pathlib import Path

import pytest
from autogen_core.models import UserMessage

import figloop
from figloop.models.meter import Meter, metering
from figloop.runs.folder import RunFolder, as_record
from tests.support.paths import ROOT

STORED = Path(__file__).parents[1] / "fixtures" / "release-0.1"
RUNS = sorted(file.parent for file in STORED.parent.rglob("run.json"))


def contains(new, old):
    if isinstance(old, dict):
        return all(name in new and contains(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(contains, new, old))
    return new == old


@pytest.mark.parametrize("path", RUNS, ids=lambda path: path.name)
def test_a_stored_run_opens_whole(path):
    stored = json.loads((path / "run.json").read_bytes())
    folder, run = RunFolder.open(path)
    assert not any(map(folder.was_changed, stored.pop("files")))
    if path.name == "failed-remark":  # That release dropped the figure when a remark failed.
        del stored["best"], stored["reviewed_by"]
    assert contains(as_record(run), stored)


def test_a_stored_batch_stays_finished(cli):
    shutil.copytree(STORED, ".", dirs_exist_ok=True)
    before = Path("batch/depth/run.json").read_bytes()
    assert cli("batch", "jobs.jsonl", "--out", "batch", "--size", "3x2in", "--dpi", "72").returncode == 0
    assert Path("batch/depth/run.json").read_bytes() == before


async def test_a_stored_reply_is_still_found():
    shutil.copytree(STORED / "cache", "cache")
    entry = {"model": "m", "base_url": "http://models.invalid/v1", "api_key": "k", "cache_seed": 7, "temperature": 0}
    with metering(Meter(budget=0)):  # A miss is refused before anything is sent.
        reply = await figloop.model_client(config=[entry]).create([UserMessage(content="Two and two?", source="user")])
    assert (reply.content, reply.cached) == ("four", True)


def test_a_format_1_folder_opens_whole_and_goes_on(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/format-1", "run")
    before = json.loads(Path("run/run.json").read_text())
    result = figloop.improve("run", "show the median")
    after = result.as_dict()
    assert result.approved and result.best.parent == before["best"]
    assert all(old.items() <= new.items() for old, new in zip(before["rounds"], after["rounds"], strict=False))
    assert after["settings"] == before["settings"] and after["requests"][:-1] == before["requests"]
