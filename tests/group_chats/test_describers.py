import pytest

import figloop
from tests.support.server import error


def test_a_text_only_manager_chooses_and_a_garbled_choice_falls_back(seeing, red):
    server = seeing("One.", "Two.", "Three.", chair=["I pick Art critic-2.", "mumble", "alt_text"])
    result = figloop.describe(
        red, personas=["alt-text", "Art critic=Judge.", "Art critic-2=Judge more."], manager="chair"
    )
    assert [turn.speaker for turn in result.turns] == ["Art critic-2", "alt-text", "Art critic"]
    assert all("<image>" in each.text and not each.pictures for each in server.to("chair"))
    assert all(each.pictures for each in server.to("eye"))


def test_there_are_no_blank_turns_and_an_outage_keeps_the_earlier_ones(seeing, red):
    seeing("", " ", "Red.", error(401))
    result = figloop.describe(red, turns=4)
    assert [(turn.speaker, turn.text) for turn in result.turns] == [("factual", "Red.")]
    assert "passed over" in result.notes[0]
    assert "refused the key" in result.error


def test_a_model_that_cannot_see_is_an_error_not_a_silent_drop(seeing, red):
    seeing(blind=[])
    with pytest.raises(figloop.FigloopError, match="does not accept pictures"):
        figloop.describe(red, model="blind")
