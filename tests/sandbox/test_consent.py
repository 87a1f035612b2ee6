"""With no sandbox, a terminal and the studio show a model's script and ask."""

import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.processes import FIGLOOP
from tests.support.scripts import pandas_reply
from tests.support.studio import run_record, start_run, studio

pytestmark = pytest.mark.slow


@pytest.fixture
def two_scripts(models, monkeypatch, tmp_path):
    """Each leaves a file behind if it runs."""
    monkeypatch.setenv("FIGLOOP_SANDBOX", "basic")
    Path("pyproject.toml").unlink(missing_ok=True)
    marks = [f"open({str(tmp_path / name)!r}, 'w')  # \u202e<b>\nimport" for name in ("first", "second")]
    models([pandas_reply("Revenue").replace("import", mark, 1) for mark in marks], ["NO_ISSUES"])


@contextmanager
def in_a_terminal(*arguments):
    ours, theirs = os.openpty()
    with subprocess.Popen([*FIGLOOP, *arguments], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)

        def until_asked():
            shown = b""
            while b"[y/N]" not in shown:
                shown += os.read(ours, 4096)
            return shown.decode()

        yield process, until_asked, lambda answer: os.write(ours, answer)
    os.close(ours)


def test_a_terminal_runs_only_the_script_that_got_a_yes(two_scripts, sales):
    with in_a_terminal("plot", sales, "revenue by region", "--format", "pdf") as (process, until_asked, answer):
        shown = until_asked()
        assert "first" in shown and "\\u202e" in shown
        answer(b"\n")
        assert "second" in until_asked()
        answer(b"y\n")
        assert process.wait(120) == 0
    assert not Path("first").exists() and Path("second").exists()
    assert "chose not to run" in run_record()["rounds"][0]["failure"]


def test_ctrl_c_at_the_question_ends_the_run(two_scripts, sales):
    with in_a_terminal("plot", sales, "revenue by region") as (process, until_asked, _):
        until_asked()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) in (2, 130)
    assert run_record()["stop"] == "cancelled" and not Path("first").exists()


def test_the_studio_runs_only_the_script_that_got_a_yes(two_scripts, page, expect, sales):
    with studio() as address:
        start_run(page, address, [sales], "revenue by region")
        expect(page.locator("#consent pre")).to_contain_text("first', 'w')  # \\u202e<b>")
        page.get_by_role("button", name="Don’t run it").click()
        expect(page.locator("#consent pre")).to_contain_text("second")
        assert not Path("second").exists()
        page.get_by_role("button", name="Run the script").click()
        expect(page.locator("#heading")).to_contain_text("approved")
        with page.expect_download() as download:
            page.get_by_role("link", name="PDF", exact=True).click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
    assert not Path("first").exists() and Path("second").exists()
