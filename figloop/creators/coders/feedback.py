"""What a model coder is told about the rounds so far."""

from collections.abc import Collection, Sequence

from figloop.checks.run_rules import as_list
from figloop.creators.protocols import Brief
from figloop.critics.merged_points import merged_critique
from figloop.records import NOT_DRAWN, Round
from figloop.tables.private_columns import withheld
from figloop.tables.table import Table
from figloop.text import one_line, shorten

_CRITIQUE_CHARACTERS = 3000
_EARLIER_CHARACTERS = 300


def current_source(brief: Brief) -> str:
    return next((round.draft.source for round in reversed(brief.history) if round.draft.source), "")


def feedback(brief: Brief, ignored: Collection[str], tables: Sequence[Table] = ()) -> list[str]:
    """Paragraphs on the newest round, with a short reminder of the one before so that a fault does not return."""
    if not brief.history:
        return []
    latest = brief.history[-1]
    rendered = [round for round in brief.history if round.failure is None]
    paragraphs = list(brief.context)
    if latest.question:
        paragraphs.append(f"You asked the user: {latest.question} The last line of the request is the answer.")
    elif latest.failure and latest.failure != NOT_DRAWN:
        outcome = "It failed" if latest.draft.source else "Your last reply was of no use"
        paragraphs.append(f"{outcome}. {withheld(latest.failure, tables) if tables else latest.failure}")
    if rendered:
        which = "this draft" if rendered[-1] is latest else "the last draft that rendered"
        paragraphs += _reviews(rendered[-1], which, ignored)
    earlier = [critique for round in rendered[:-1] if (critique := merged_critique(round.reviews))]
    if earlier and earlier[-1] != merged_critique(rendered[-1].reviews):
        reminder = one_line(earlier[-1], _EARLIER_CHARACTERS)
        paragraphs.append(f"Asked for earlier, so keep it unless the user or this critique asks otherwise: {reminder}")
    if brief.is_new and brief.requests[-1]:
        paragraphs.append(f"It does not yet do what the user now asks: {brief.requests[-1]}")
    return paragraphs


def _reviews(round: Round, which: str, ignored: Collection[str]) -> list[str]:
    """The round may have been measured before a rule was switched off."""
    findings = [finding for finding in round.findings if finding.mendable and finding.rule not in ignored]
    paragraphs = [f"Measured on {which} (errors must go):\n{as_list(findings)}"] if findings else []
    if critique := merged_critique(round.reviews):
        paragraphs.append(f"Critique of {which}:\n{shorten(critique, _CRITIQUE_CHARACTERS)}")
    return paragraphs
