import json

import pytest

from tests.support.tools import line

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("protocol", "turn", "cap"), [("react", "Thought: more.", 10), ("line", line("add", a=1, b=1), 20)]
)
def test_the_cap_is_reported_as_such(cli, models, protocol, turn, cap):
    models([turn] * cap)
    done = cli("ask", "Go.", "--protocol", protocol, "--json")
    assert (done.returncode, json.loads(done.stdout)["answer"], json.loads(done.stdout)["stop"]) == (
        1,
        None,
        "max-steps",
    )
