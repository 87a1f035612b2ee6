import pytest

import figloop
from figloop.group_chats.figure_facts import FigureFacts, unsupported_numbers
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


@pytest.fixture
def run(tmp_path):
    (tmp_path / "t.csv").write_text("site,ppm\nAlert,412.7\nCape,398.2\n")
    return figloop.plot("t.csv", "ppm by site", no_model=True)


def test_describers_of_a_run_get_its_values_and_a_guess_goes_back_once(seeing, run):
    server = seeing("Two bars.", "Alert leads.", "Alert is at about 410.", "Alert is at 412.7, 14.5 above Cape.")
    result = figloop.describe(run.folder, final="alt-text")
    assert (result.final, result.unsupported) == ("Alert is at 412.7, 14.5 above Cape.", [])
    asked = [each.text for each in server.to("eye")]
    assert all("Alert: 412.7" in each and "verified" in each for each in asked) and "bear out 410" in asked[-1]


def test_a_number_that_stays_wrong_is_flagged_and_only_the_text_is_printed(cli, seeing, run):
    seeing("Bars.", "Cape has 380.", "Cape has 385.")
    done = cli("describe", run.source, "--persona", "factual", "--only-final")
    assert (done.returncode, done.stdout) == (1, "Cape has 385.\n") and "do not bear out 385" in done.stderr


def test_with_no_final_text_the_last_turn_is_checked(seeing, run):
    server = seeing("About 400 and 410.", "398 and 413.")
    result = figloop.describe(run.folder, personas={"a": "Be brief"})
    assert [each.text for each in result.turns] == ["About 400 and 410.", "398 and 413."] and not result.unsupported
    assert "Be brief.\n\nDescribe" in server.to("eye")[0].text


@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        ("In 2021 it is 1.25 million, up 25% from 1,000,000 in 2020.", []),
        ("The 2 bars total 2.25M, and the last is over 1.2 million.", []),
        ("It is 1.4 million in 2019, up 30%.", ["1.4 million", "2019", "30%"]),
        ("It reaches 250,000.", ["250,000"]),
    ],
)
def test_what_the_values_bear_out(text, wrong):
    facts = FigureFacts("", "panel,series,x,y\n,Sales,2020,1000000\n,Sales,2021,1250000\n")
    assert unsupported_numbers(text, [facts]) == wrong


def test_the_report_has_real_alt_text(run):
    assert "highest 413 at Alert" in run.report.read_text().partition("<img src")[2].partition(">")[0]
