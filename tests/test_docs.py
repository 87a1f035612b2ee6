"""The examples in the docs, and the scripts in examples/, run as they stand."""

import json
import re
import shutil
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from docs.generate import commands, commands_page
from figloop.apps.cli.main import app
from figloop.models.replies import fenced_blocks
from tests.support.paths import ROOT
from tests.support.processes import output_of
from tests.support.server import call

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"python": [sys.executable, "-c"], "console": ["bash", "-ec"]}


def runnable(page):
    """`python` blocks, and the `$` lines of `console` blocks. A `sh` block installs or serves, and is not run."""
    for language, code in fenced_blocks(page.read_text(encoding="utf-8")):
        if language == "console":
            code = "\n".join(line[2:] for line in code.splitlines() if line.startswith("$ "))
        if language in RUNNERS:
            yield [*RUNNERS[language], code]


@pytest.mark.parametrize("page", [page for page in PAGES if any(runnable(page))], ids=lambda page: page.name)
def test_the_examples_on_a_page_run(page):
    for folder in ("examples", "docs/faults"):
        shutil.copytree(ROOT / folder, folder)
    for command in runnable(page):
        output_of(command)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_the_commands_page_is_current():
    assert (ROOT / "docs/commands.md").read_text(encoding="utf-8") == commands_page(), "run `make docs`"


@pytest.mark.parametrize("words", dict(commands()))
def test_each_help_is_plain_and_has_an_example(words):
    shown = CliRunner().invoke(app, [*words.split()[1:], "--help"], prog_name="figloop", terminal_width=78).output
    assert f"Example: {words} " in shown.replace("\n", " ")
    assert not re.search(r"<(str|list)|\{[A-Z]|[a-z,]\.\.\.$", shown, re.MULTILINE)


def test_the_recording_replays_to_approval():
    assert "Approved by the measuring critic and recorded critic" in output_of(
        [sys.executable, ROOT / "examples/replay.py"]
    )


@pytest.mark.parametrize("style", ["", "classic_"])
@pytest.mark.parametrize(
    ("name", "shown"), [("image_chat", "I see 2"), ("group_chat", "I see 1"), ("figure_loop", "Stopped: approved")]
)
def test_the_examples_that_need_a_model(server, style, name, shown):
    def answer(request):
        if request.tools:
            return call("draw_chart", kind="line", x="date", y="temp_max", title=f"Take {len(server.requests)}")
        return "NO_ISSUES" if "NO_ISSUES" in request.text else f"I see {len(request.pictures)}"

    server.replies["m"] = answer
    Path("OAI_CONFIG_LIST").write_text(json.dumps([server.entry("m")]))
    assert shown in output_of([sys.executable, ROOT / f"examples/{style}{name}.py"])
