"""nono's Linux side runs the same code of ours as its macOS side."""

import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import figloop
from figloop.notes import notes_to
from figloop.sandbox import selection, self_test
from figloop.sandbox.backends import BASIC, LINUX, NONO
from figloop.sandbox.code_blocks import run_block
from figloop.sandbox.policy import Limits
from tests.support.sandbox import run_script
from tests.support.scripts import pandas_reply


@pytest.fixture
def nono(guarded, monkeypatch):
    monkeypatch.setenv("FIGLOOP_SANDBOX", "nono")
    selection._nono_if_it_passes.cache_clear()
    yield
    selection._nono_if_it_passes.cache_clear()


def test_the_self_test_tells_a_sandbox_from_none(guarded):
    assert self_test.problem_with(LINUX) is None
    found = self_test.problem_with(BASIC)
    assert found == "a trial script read a private file, wrote outside its folder and reached the network"


@pytest.mark.slow
async def test_a_models_script_runs_under_nono_and_stays_inside(nono, models, sales, tmp_path, monkeypatch):
    assert selection.backend_for() == NONO
    assert "PermissionError" in (await run_script(f"open({str(sales)!r})")).error
    models([pandas_reply("Revenue")], ["NO_ISSUES"])
    result = figloop.plot(sales, "revenue by region", formats=["pdf"])
    assert result.approved and result.best.draft.origin == "model"
    assert pd.read_csv(result.folder / "values.csv").y.tolist() == [2526, 2898, 4014]

    selection._nono_if_it_passes.cache_clear()
    monkeypatch.setattr(self_test, "problem_with", None)  # The pass is remembered.
    assert selection.backend_for() == NONO


@pytest.mark.parametrize(
    ("module", "why"), [(None, "a trial script read a private file"), ("packing", "ended its process early")]
)
def test_a_backend_that_leaks_or_breaks_is_not_used_and_the_user_is_told(models, nono, monkeypatch, sales, module, why):
    monkeypatch.setattr(selection, "NONO", replace(NONO, name="faulty", module=module))
    assert not selection.is_guarded() and why in selection.backend_for().shortfall
    Path("pyproject.toml").unlink(missing_ok=True)
    models([pandas_reply("Revenue")] * 3)
    result = figloop.plot(sales, "revenue by region", rounds=1)
    assert not result.figure and any("nono failed its self-test" in each for each in result.notes)


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
async def test_keys_that_cannot_be_hidden_are_reported(unguarded, tmp_path):
    (tmp_path / ".env").write_text("KEY=1")
    notes = []
    with notes_to(notes.append):
        await run_block("true", "sh", tmp_path, Limits(), local=True)
    assert len(notes) == 1 and notes[0].startswith(f"{tmp_path / '.env'} cannot be hidden on this system")


async def test_keys_that_are_hidden_are_not_reported(guarded, tmp_path):
    (tmp_path / ".env").write_text("KEY=1")
    notes = []
    with notes_to(notes.append):
        result = await run_block("cat .env", "sh", tmp_path, Limits(), local=True)
    assert bool(result.stdout) == bool(notes)  # Docker blocks the `unshare` that hiding needs.
