import pytest

from tests.fuzzing.targets import SEEDS, TARGETS
from tests.support.paths import ROOT


@pytest.mark.parametrize("name", TARGETS)
def test_what_fuzzing_started_from_and_found(name):
    found = [file.read_bytes() for file in sorted((ROOT / "tests/fuzzing/found").glob(f"{name}-*"))]
    for data in (*SEEDS[TARGETS[name]](), *found):
        TARGETS[name](data)
