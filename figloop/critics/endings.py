"""Why the loop ends, in words for the user."""

from figloop.critics.critic import CUT_OFF
from figloop.records import MEASURING_CRITIC, Review, Round, Stop
from figloop.text import listing, one_line
from figloop.verdicts import missing_reviews, shortfalls

Ending = tuple[Stop, str]


def ending_after(round: Round, *, by_a_model: bool = False) -> Ending | None:
    """None if the coder should try again."""
    others = [review for review in round.reviews if review.critic != MEASURING_CRITIC]
    if round.approved:
        of_this_picture = [review for review in others if review.of_round is None]
        return Stop.APPROVED, _approval(round, of_this_picture, by_a_model=by_a_model)
    is_sent_back = any(review.verdict == "revise" for review in others)
    if round.failure or is_sent_back or any(error.mendable for error in round.errors):
        return None
    if round.errors:
        return Stop.STALLED, f"No edit can fix what is left: {one_line(round.errors[0].message, 300)}."
    if silent := next((review for review in others if review.verdict == "unreadable"), None):
        is_whole = silent.critique and not silent.critique.endswith(CUT_OFF)
        advice = f"It said: {one_line(silent.critique)} Use" if is_whole else 'Raise its "max_tokens", or use'
        return Stop.ERROR, f"{silent.model or silent.critic} gave no verdict. {advice} another critic."
    reasons = [*shortfalls(round), *missing_reviews(round)]
    reasons += [f"A question is open: {doubt.question}" for doubt in round.doubts[:1]]
    return Stop.STALLED, " ".join(reasons)


def lacks_a_verdict(round: Round) -> bool:
    """A critic gave none, and that alone is why the loop ends."""
    ending = ending_after(round)
    return ending is not None and ending[0] == Stop.ERROR


def _approval(round: Round, others: list[Review], *, by_a_model: bool) -> str:
    if len(others) == len(round.reviews):
        return "Approved by eye alone: a picture cannot be measured."
    names = listing(["the measuring critic", *dict.fromkeys(review.model or review.critic for review in others)], 9)
    if any(review.model and not review.text_only for review in others):
        return f"Approved by {names}."
    if any(review.model for review in others):
        return f"Approved by {names}, from the Account: no vision model looked at the figure."
    unchecked = ", so nobody checked that it answers the request" if by_a_model else ""
    return f"Approved by {names} alone: no vision model looked at the figure{unchecked}."
