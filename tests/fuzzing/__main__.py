"""Fuzzes one parser, guided by coverage: `pip install atheris`, then `python -m tests.fuzzing NAME SECONDS`.

An input that fails is written to tests/fuzzing/found/, where the tests replay it.
"""

import sys
import tempfile
import traceback
from hashlib import sha256
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["figloop"]):
    from tests.fuzzing.targets import SEEDS, TARGETS

name, seconds = sys.argv[1:]
found = Path(__file__).parent / "found"
places = set()


def attempt(data):
    """Goes on after a failure, and keeps one input for each place that fails."""
    try:
        TARGETS[name](data)
    except Exception as error:
        frames = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename]
        if (place := f"{frames[-1].filename}:{frames[-1].lineno}") not in places:
            places.add(place)
            (found / f"{name}-{sha256(data).hexdigest()[:8]}").write_bytes(data)
            print(f"FOUND {place} {error!r}"[:300], flush=True)


with tempfile.TemporaryDirectory() as corpus:
    for place, seed in enumerate(SEEDS[TARGETS[name]]()):
        Path(corpus, str(place)).write_bytes(seed)
    options = [f"-max_total_time={seconds}", "-timeout=5", f"-artifact_prefix={found}/{name}-"]
    atheris.Setup([sys.argv[0], *options, corpus], attempt)
    atheris.Fuzz()
