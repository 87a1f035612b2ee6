"""A run in plain sentences, for the terminal and for AutoGen's messages."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from figloop.doubts import Doubt
from figloop.records import PrintedNumber, Round, Run, Source
from figloop.text import count_of, one_line, printable
from figloop.verdicts import not_carried_out

_SERIES_SHOWN, _STATISTICS_SHOWN = 6, 4
_QUESTION_CHARACTERS = 600


def headline(round: Round) -> str:
    warnings = len(round.findings) - len(round.errors)
    amounts = {"error": len(round.errors), "warning": warnings, "open question": len(round.doubts)}
    counts = [count_of(amount, noun) for noun, amount in amounts.items() if amount]
    state = round.verdict if round.failure else ", ".join(counts) or "no faults measured"
    return f"Round {round.index}, by {round.draft.author}: {state}"


def details(round: Round) -> list[tuple[str, str]]:
    """Who says what about a round."""
    said = [("", round.draft.summary)] if round.draft.summary else []
    said += [("" if round.question else "failure", round.failure)] if round.failure else []
    said += [(finding.severity, str(finding)) for finding in round.findings]
    said += [("warning", not_carried_out(round.unmet_besides_doubts))] if round.unmet_besides_doubts else []
    for review in round.reviews:
        if review.model:
            said.append((review.concern or review.critic, review.critique or "(no verdict)"))
    return [(who, printable(what)) for who, what in said]


def as_text(round: Round) -> str:
    return "\n".join([headline(round), *(f"{who}: {what}" if who else what for who, what in details(round))])


def standing(run: Run) -> list[str]:
    """Which request the figure answers, where that is not the latest."""
    best = run.best
    if best is None or best.request == len(run.requests) - 1:
        return []
    words = [run.requests[place] for place in run.requests_behind(run.lineage(best)) if run.requests[place]]
    answered = f", for: {one_line('; then '.join(words), 300)}" if words else "."
    return [f"The figure is still that of round {best.index}{answered}"]


def verification(sources: Sequence[Source]) -> list[str]:
    """The unchecked series first."""
    ordered = sorted(sources, key=lambda source: bool(source.verified))
    lines = [f"{'Verified' if source.verified else 'Unchecked'}: {source}" for source in ordered[:_SERIES_SHOWN]]
    more = ordered[_SERIES_SHOWN:]
    return lines + (
        [f"And {len(more)} more series, {sum(bool(source.verified) for source in more)} verified."] if more else []
    )


def statistics(numbers: Sequence[PrintedNumber]) -> list[str]:
    """Those that were traced, recomputed or claimed, in that order. The verdict names the unchecked ones."""
    backed = [own for own in numbers if own.is_a_statistic and own.source in ("call", "recomputed", "claim")]
    backed.sort(key=lambda number: ("call", "recomputed", "claim").index(number.source))
    more = len(backed) - _STATISTICS_SHOWN
    lines = [f"Checked: {number}" for number in backed[:_STATISTICS_SHOWN]]
    return lines + ([f"And {count_of(more, 'more printed statistic')}, checked."] if more > 0 else [])


def numbered(doubt: Doubt, *, names_its_file: bool = False) -> list[str]:
    """The question, and then each choice under the number that answers with it."""
    file = f"{one_line(doubt.file)}: " if names_its_file and doubt.file else ""
    lines = [f"Question: {file}{one_line(doubt.question, _QUESTION_CHARACTERS)}"]
    for number, choice in enumerate(doubt.choices, 1):
        lines.append(f"  {number}. {one_line(choice, 400)}{' (as drawn)' if number == 1 else ''}")
    return lines + ([f"  {one_line(doubt.advice, _QUESTION_CHARACTERS)}"] if doubt.advice else [])


def questions(doubts: Sequence[Doubt], folder: Path, *, names_files: bool = False) -> list[str]:
    """Each Doubt with its choices, and the command that answers the first."""
    if not doubts:
        return []
    which = "To answer the first" if doubts[1:] else "To answer"
    command = f"{which}: figloop improve {shlex.quote(str(folder))} --answer N"
    return [*(line for doubt in doubts for line in numbered(doubt, names_its_file=names_files)), command]
