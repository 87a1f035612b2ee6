"""A run in plain sentences, for the terminal and for AutoGen's messages."""

import shlex

from figloop.records import Round, Run
from figloop.runs.folder import PICTURE, round_file
from figloop.runs.result import Result
from figloop.text import count_of, one_line, printable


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
    for review in round.reviews:
        if review.model:
            said.append((review.critic, review.critique or "(no verdict)"))
    return [(who, printable(what)) for who, what in said]


def as_text(round: Round) -> str:
    return "\n".join([headline(round), *(f"{who}: {what}" if who else what for who, what in details(round))])


def standing(run: Run) -> list[str]:
    """Which request the figure answers, where that is not the latest."""
    best, latest = run.best, len(run.requests) - 1
    if best is None or best.request == latest:
        return []
    words = [run.requests[place] for place in run.requests_behind(run.lineage(best)) if run.requests[place]]
    lines = [
        f"The figure is still that of round {best.index}"
        + (f", for: {one_line('; then '.join(words), 300)}" if words else ".")
    ]
    is_dropped = latest in run.not_carried_out and run.stop is not None
    return lines + ([f"Not carried out, so ask again to retry: {one_line(run.requests[-1])}"] if is_dropped else [])


def unchanged(result: Result) -> list[str]:
    return standing(result._run)


def closing(result: Result) -> list[str]:
    """Where the figure is, and why the loop stopped."""
    report, stopped = f"Report: {result.report}", f"Stopped: {result.stop}. {result.reason}"
    if result.best is not None:
        which = f" (round {result.best.index})" if result.best.index != result.rounds[-1].index else ""
        return [report, f"Figure: {result.figure}{which}", *unchanged(result), stopped]
    drawn = [round for round in result.rounds if round.failure is None]
    kept = f" The starting point is {result.folder / round_file(drawn[-1], PICTURE)}" if drawn else ""
    again = f"To continue: figloop improve {shlex.quote(str(result.folder))}"
    return [report, f"No figure answers the request.{kept}", again, stopped]
