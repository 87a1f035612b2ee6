import json

import pytest

from tests.classic.scenarios import RECORDED, SCENARIOS, played


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_script_gives_what_it_gives_on_0_2(name, guarded):
    assert played(name, "figloop.classic") == json.loads(RECORDED.read_text(encoding="utf-8"))[name]
