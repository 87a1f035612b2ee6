"""The examples in the docs, and the scripts in examples/, run as they stand."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from figloop.models.replies import fenced_blocks
from tests.conftest import ROOT
from tests.server import call

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUNNERS = {"python": [sys.executable, "-c"], "console": ["bash", "-ec"]}


def runnable(page):
    """`python` blocks, and the `$` lines of `console` blocks. A `sh` block installs or serves, and is not run."""
    for language, code in fenced_blocks(page.read_text(encoding="utf-8")):
        if language == "console":
            code = "\n".join(line[2:] for line in code.splitlines() if line.startswith("$ "))
        if language in RUNNERS:
            yield [*RUNNERS[language], code]


def run(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path}, timeout=600)
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if any(runnable(page))], ids=lambda page: page.name)
def test_the_examples_on_a_page_run(page):
    for folder in ("examples", "docs/faults"):
        shutil.copytree(ROOT / folder, folder)
    for command in runnable(page):
        run(command)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_recording_replays_to_approval():
    assert "Approved by the measuring critic and recorded critic" in run([sys.executable, ROOT / "examples/replay.py"])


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
    assert shown in run([sys.executable, ROOT / f"examples/{style}{name}.py"])
