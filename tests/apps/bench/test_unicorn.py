import json
from pathlib import Path

import pytest

import figloop
from figloop.apps.bench.unicorn_drawers import planned_calls
from tests.support.server import calls


@pytest.mark.slow
def test_the_unicorn_benchmark(cli, models):
    planner = json.loads(cli("bench", "unicorn", "--agent", "planner", "--json", "--out", "p").stdout)
    assert (planner["avg_score"], planner["perfect_runs"], Path(planner["contact_sheet"]).exists()) == (10, 1, True)
    baseline = json.loads(cli("bench", "unicorn", "--runs", 4, "--json").stdout)
    assert baseline["avg_score"] == 10 - sum(baseline["fail_counts"].values()) / 4 < 10
    *all_but_the_eye, eye = planned_calls()
    server = models([calls(*all_but_the_eye), "DONE", calls(eye), "DONE"], ["NO_ISSUES"] * 2)
    model = json.loads(cli("bench", "unicorn", "--agent", "model", "--runs", 1, "--json").stdout)
    assert (model["without_feedback"]["avg_score"], model["avg_score"]) == (6, 10)
    assert "the eye's centre must be inside the head" in server.to("coder")[2].text


def test_the_unicorn_checks_at_their_edges():
    assert not any(figloop.unicorn_checks("<svg").values())
    checks = figloop.unicorn_checks(
        '<svg width="400" height="300"><defs><g id="extra"/></defs><circle id="head" cx="0" cy="9" r="5" fill="red"/>'
        '<circle id="eye" cx="3" cy="13" fill="none"/><polygon id="horn" points="0,0 1,9 2,0" fill="blue"/></svg>'
    )
    assert [name for name, passed in checks.items() if passed] == ["valid_xml", "canvas_size", "no_extra_ids"]
