import json
import subprocess
import sys

import pytest

from tests.support.faults import CLAIMS, EDITS, SERVICE
from tests.support.paths import ROOT

pytestmark = pytest.mark.slow


def test_a_share_of_the_seeded_loops(guarded):
    done = subprocess.run(
        [sys.executable, "-m", "tests.support.faults", "40"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    tally = json.loads(done.stdout)
    assert sum(tally["stops"].values()) == 40 and len(tally["met"].keys() & SERVICE.keys()) >= 8
    assert tally["met"].keys() & CLAIMS.keys() and tally["met"].keys() & EDITS.keys()
