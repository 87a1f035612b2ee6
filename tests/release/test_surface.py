from pathlib import Path

from tests.release.surface import surface


def test_nothing_that_was_released_has_disappeared():
    released = set(Path(__file__).with_name("surface-0.1.txt").read_text(encoding="utf-8").splitlines())
    now = surface()
    now |= {line.removesuffix(" is optional") for line in now}
    assert sorted(released - now) == []
