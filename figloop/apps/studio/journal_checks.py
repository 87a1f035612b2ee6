"""What a round's journal asks for, and how the round fared on each point."""

from dataclasses import dataclass
from typing import Literal

from figloop.checks.ignore_comments import rules_named
from figloop.configs.journals import JournalRules
from figloop.records import MEASURING_CRITIC, Round, Run

Outcome = Literal["met", "not met", "warning", "waived", "switched off", "not checked"]


@dataclass(frozen=True)
class JournalCheck:
    demand: str
    outcome: Outcome
    findings: list[str]


def journal_checks(journal: JournalRules, run: Run, round: Round) -> list[JournalCheck]:
    is_measured = run.medium == "plot" and any(review.critic == MEASURING_CRITIC for review in round.reviews)
    switched_off = {*round.settings.get("ignore", ()), *rules_named(round.draft.source)}
    checks = []
    for rule, demand in _demands(journal).items():
        found = [finding for finding in round.findings if finding.rule == rule]
        waived = [finding for finding in round.waived if finding.rule == rule]
        outcome: Outcome = "met"
        if found:
            outcome = "not met" if any(finding.severity == "error" for finding in found) else "warning"
        elif rule == "journal-file" and round.export_failure:
            outcome = "not met"
        elif waived:
            outcome = "waived"
        elif rule in switched_off:
            outcome = "switched off"
        elif not is_measured:
            outcome = "not checked"
        checks.append(JournalCheck(demand, outcome, [finding.message for finding in (*found, *waived)]))
    return checks


def _demands(journal: JournalRules) -> dict[str, str]:
    """By the rule that checks each."""
    demands = {
        "journal-size": f"One of its widths, and at most {journal.height:g} mm high",
        "journal-type": f"Type of at most {journal.type_sizes.most:g} pt",
        "tiny-text": "No type too small to print",
        "journal-font": " or ".join(journal.typefaces[:2]),
        "journal-letters": f"Any panel letters as {journal.letters}",
        "journal-file": f"Fonts and resolution of the {journal.format_names}",
    }
    if journal.line_widths.least:
        demands["journal-lines"] = f"Lines of {journal.line_widths} pt"
    if not journal.takes_a_grid:
        demands["journal-grid"] = "No grid"
    return demands
