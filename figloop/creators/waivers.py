"""An error that the coder does not mend becomes a question. The user may waive that one finding, and no model may."""

from collections.abc import Sequence

from figloop.critics.critic import verdict_on
from figloop.doubts import UNMENDED, Choice, Doubt, distinct
from figloop.records import Answer, Finding, Review, Round
from figloop.runs.journal import Journal
from figloop.text import one_line

REVISIONS = 2
"""So many tries has the coder at one error."""
_QUOTED = 160
"""Characters of the finding."""
_CHOICES = (Choice(text="Waive this one finding"), Choice(text="Have the coder try again"))


def unmended(drafts: Sequence[Round]) -> list[Finding]:
    """The errors that the last of these drafts still has, after all the revisions that the coder gets."""
    drawn = [round for round in drafts if not round.failure][-(REVISIONS + 1) :]
    if len(drawn) <= REVISIONS:
        return []
    return [
        error
        for error in drawn[-1].errors
        if error.mendable and all(str(error) in map(str, round.errors) for round in drawn)
    ]


def asked_about(round: Round) -> list[Finding]:
    """Its errors that the user may waive."""
    asked = {doubt.words for doubt in round.doubts if doubt.code == UNMENDED}
    return [error for error in round.errors if str(error) in asked]


def offer_waivers(journal: Journal, errors: Sequence[Finding]) -> None:
    """They are asked of the best round, since that is the figure which the user is given."""
    best, offered = journal.run.best, {str(error) for error in errors}
    if best and (doubts := [_doubt_about(error) for error in best.errors if str(error) in offered]):
        journal.put(best.model_copy(update={"doubts": distinct([*best.doubts, *doubts])}), {})


def _doubt_about(error: Finding) -> Doubt:
    question = f"The coder did not mend this error. Is the figure right despite it? {one_line(str(error), _QUOTED)}"
    return Doubt(code=UNMENDED, question=question, options=_CHOICES, words=str(error))


def without_waived(round: Round, answers: Sequence[Answer]) -> Round:
    """The findings that the user has waived move from its reviews to `waived`."""
    waivers = {answer.doubt.words for answer in answers if answer.waives}
    reviews, waived = list[Review](), list(round.waived)
    for review in round.reviews:
        kept = tuple(finding for finding in review.findings if str(finding) not in waivers)
        waived += [finding for finding in review.findings if finding not in kept]
        is_changed = kept != review.findings
        reviews.append(
            review.model_copy(update={"findings": kept, "verdict": verdict_on(kept)}) if is_changed else review
        )
    return round.model_copy(update={"reviews": tuple(reviews), "waived": tuple(waived)})
