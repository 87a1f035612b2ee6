import numpy as np
import pytest
from PIL import Image

import figloop
from figloop.tools.paint import app as paint
from tests.support.tools import DONE, calculated_answer, line


def poker_or_pork(word="POKER"):
    corners = {"upperLeftX": 150, "upperLeftY": 300, "bottomRightX": "400", "bottomRightY": 500}
    return [
        line("strings_to_chars_to_int", string="POKER"),
        line("add_list", l=[80, 79, 75, 69, 82]),
        line("evaluate", expression="80 + 79 + 82 + 75"),
        line("compare", a=385, b=316),
        calculated_answer(word),
        line("open_paint_app_in_browser", "ACTION"),
        line("create_rectangle_in_paint_app", "ACTION"),
        line("write_inside_rectangle_in_paint_app", "ACTION", **corners, value=word),
        DONE,
    ]


@pytest.mark.slow
@pytest.mark.parametrize("word", ["POKER", "<b>POKER</b> " * 12])
def test_poker_or_pork_through_to_a_screenshot(models, chromium, word):
    models(poker_or_pork(word))
    result = figloop.ask("POKER or PORK?", protocol="line")
    assert [step.result for step in result.steps[1:4]] == ["385", "316", "1"]
    pixels = np.asarray(Image.open(result.files[0]))[:600]
    assert tuple(pixels[400, 150]) == (0x0B, 0x63, 0xA5)
    rows, columns = np.nonzero(pixels.max(axis=2) < 60)
    assert 150 < columns.min() < 200 < 350 < columns.max() < 400
    assert 300 < rows.min() < rows.max() < 500


def test_without_the_browser_the_answer_still_arrives(models, monkeypatch):
    monkeypatch.setattr(paint, "find_spec", lambda _: None)
    models(poker_or_pork())
    result = figloop.ask("POKER or PORK?", protocol="line")
    assert (result.answer, result.stop, "figloop[browser]" in result.notes[0]) == ("POKER", "answered", True)
