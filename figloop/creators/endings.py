"""Why the loop ends, in words for the user."""

from figloop.creators.protocols import Coder, NoCoder
from figloop.records import MEASURING_CRITIC, Round, Stop
from figloop.text import listing, one_line

Ending = tuple[Stop, str]


def ending_after(round: Round) -> Ending | None:
    """None if the coder should try again."""
    others = [review for review in round.reviews if review.critic != MEASURING_CRITIC]
    if round.approved:
        if len(others) == len(round.reviews):
            return Stop.APPROVED, "Approved by eye alone: a picture cannot be measured."
        names = listing(["the measuring critic", *dict.fromkeys(review.model or review.critic for review in others)], 9)
        unseen = "" if any(review.model for review in others) else " alone: no vision model looked at the figure"
        return Stop.APPROVED, f"Approved by {names}{unseen}."
    if round.failure or any(error.mendable for error in round.errors) or any(r.verdict == "revise" for r in others):
        return None
    if round.errors:
        return Stop.STALLED, f"No edit can fix what is left: {one_line(round.errors[0].message, 300)}."
    silent = next((review.model or review.critic for review in others if review.verdict == "unreadable"), "The critic")
    return Stop.ERROR, f'{silent} gave no verdict. Raise its "max_tokens", or use another critic.'


def without_a_draft(latest: Round, coder: Coder | NoCoder) -> Ending:
    advice = coder.advice if isinstance(coder, NoCoder) else "Reword the request, or edit the script."
    if latest.failure:
        return (
            Stop.STALLED,
            f"Round {latest.index} failed: {one_line(latest.failure.splitlines()[0]).rstrip('.')}. {advice}",
        )
    return Stop.STALLED, f"No mechanical fix corrects what is left. {advice}"
