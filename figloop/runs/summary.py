"""A run in plain sentences, for the terminal and for AutoGen's messages."""

from figloop.records import Round
from figloop.runs.folder import PICTURE, round_file
from figloop.runs.result import Result
from figloop.text import count_of, printable


def headline(round: Round) -> str:
    warnings = len(round.findings) - len(round.errors)
    counts = [count_of(n, noun) for n, noun in ((len(round.errors), "error"), (warnings, "warning")) if n]
    state = "failed" if round.failure else ", ".join(counts) or "no faults measured"
    return f"Round {round.index}, by {round.draft.author}: {state}"


def details(round: Round) -> list[tuple[str, str]]:
    """Who says what about a round."""
    said = [("", round.draft.summary)] if round.draft.summary else []
    said += [("failure", round.failure)] if round.failure else []
    said += [(finding.severity, f"{finding.rule}: {finding.message}") for finding in round.findings]
    for review in round.reviews:
        if review.model:
            said.append((review.critic, review.critique or "(no verdict)"))
    return [(who, printable(what)) for who, what in said]


def as_text(round: Round) -> str:
    return "\n".join([headline(round), *(f"{who}: {what}" if who else what for who, what in details(round))])


def closing(result: Result) -> list[str]:
    """Where the figure is, and why the loop stopped."""
    stopped = f"Stopped: {result.stop}. {result.reason}"
    if result.best is not None:
        which = f" (round {result.best.index})" if result.best.index != result.rounds[-1].index else ""
        return [f"Report: {result.report}", f"Figure: {result.figure}{which}", stopped]
    earlier = [round for round in result.rounds if round.failure is None]
    kept = f" An earlier one is {result.folder / round_file(earlier[-1], PICTURE)}" if earlier else ""
    return [f"Report: {result.report}", f"No figure answers the request.{kept}", stopped]
