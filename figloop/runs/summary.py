"""A run in plain sentences, for the terminal and for AutoGen's messages."""

import shlex
from collections.abc import Sequence

from figloop.records import Round, Run, Source
from figloop.runs.folder import PICTURE, round_file
from figloop.runs.result import Result
from figloop.text import count_of, listing, one_line, printable

_SERIES_SHOWN = 6


def headline(round: Round) -> str:
    warnings = len(round.findings) - len(round.errors)
    counts = [count_of(n, noun) for n, noun in ((len(round.errors), "error"), (warnings, "warning")) if n]
    state = round.verdict if round.failure else ", ".join(counts) or "no faults measured"
    return f"Round {round.index}, by {round.draft.author}: {state}"


def details(round: Round) -> list[tuple[str, str]]:
    """Who says what about a round."""
    said = [("", round.draft.summary)] if round.draft.summary else []
    said += [("" if round.question else "failure", round.failure)] if round.failure else []
    said += [(finding.severity, f"{finding.rule}: {finding.message}") for finding in round.findings]
    said += [("warning", not_carried_out(round.unmet))] if round.unmet else []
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


def not_carried_out(unmet: Sequence[str]) -> str:
    return f"Not carried out: {listing((repr(one_line(each, 400)) for each in unmet), 12)}."


def verification(sources: Sequence[Source]) -> list[str]:
    """The unverified series first."""
    ordered = sorted(sources, key=lambda each: bool(each.verified))
    lines = [f"{'Verified' if each.verified else 'Unverified'}: {each}" for each in ordered[:_SERIES_SHOWN]]
    more = ordered[_SERIES_SHOWN:]
    return lines + (
        [f"And {len(more)} more series, {sum(bool(each.verified) for each in more)} verified."] if more else []
    )


def unchanged(result: Result) -> list[str]:
    return standing(result._run)


def closing(result: Result) -> list[str]:
    """Where the figure is, and why the loop stopped."""
    report, stopped = f"Report: {result.report}", f"Stopped: {result.stop}. {result.reason}"
    if result.best is not None:
        if result.unmet and (missing := not_carried_out(result.unmet)) not in stopped:
            stopped += f" {missing} Ask again to retry." if unchanged(result) else f" {missing}"
        which = f" (round {result.best.index})" if result.best.index != result.rounds[-1].index else ""
        return [report, f"Figure: {result.figure}{which}", *unchanged(result), *verification(result.sources), stopped]
    drawn = [round for round in result.rounds if round.failure is None]
    kept = f" The starting point is {result.folder / round_file(drawn[-1], PICTURE)}" if drawn else ""
    again = f"To continue: figloop improve {shlex.quote(str(result.folder))}"
    again += ' "YOUR ANSWER"' if result.rounds and result.rounds[-1].question else ""
    return [report, f"No figure answers the request.{kept}", again, stopped]
