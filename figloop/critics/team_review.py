"""A critic in a team: what it remembers of the messages, and how its review reaches the commander's run."""

from collections.abc import Sequence

from autogen_agentchat.messages import BaseChatMessage
from autogen_core import Image

from figloop.critics.critic import refuse_the_measuring_critics_name
from figloop.critics.endings import ending_after
from figloop.critics.rulings import with_rulings
from figloop.records import Review, Round, Stop, Usage
from figloop.tables.sources import without_url_secrets
from figloop.teams.components import AgentState
from figloop.teams.posts import DraftPost, FigurePost, is_from_user, parts_of, words_of
from figloop.teams.remarks import commanders_journal
from figloop.verdicts import judged


class VisionCriticState(AgentState):
    requests: list[str] = []
    shown: list[str | Image] = []
    """The newest picture, and any reference."""
    post: FigurePost | None = None
    is_outdated: bool = False
    """A request or a draft has come since the post."""
    answer: tuple[str, str] | None = None
    """The verdict and words on the post. Asking again would only roll the dice."""
    review: Review | None = None
    """Its last, which holds for a later post of the same."""

    def hear(self, messages: Sequence[BaseChatMessage]) -> None:
        for message in messages:
            self._see_pictures_in(message)
            words = words_of(message)
            is_a_request = bool(words) and (is_from_user(message.source) or not self.requests)
            if is_a_request:
                self.requests = [*self.requests, without_url_secrets(words)]
            drafted = DraftPost.on(message)
            is_a_revision = drafted and drafted.draft and self.answer
            if self.post and not FigurePost.on(message) and (is_a_request or is_a_revision):
                self.is_outdated = True

    def _see_pictures_in(self, message: BaseChatMessage) -> None:
        """Once a commander has posted, no other member's picture is up for review."""
        parts = parts_of(message)
        places = [place for place, part in enumerate(parts) if isinstance(part, Image)]
        if post := FigurePost.on(message):
            if not (post.folder and post == self.post):
                self.answer = None
            self.post, self.is_outdated = post, False
            self.shown = parts[places[0] :] if places else []
        elif places and not (self.post and self.post.folder):
            self.post, self.answer, self.is_outdated = None, None, False
            self.shown = [parts[places[-1]]]

    @property
    def request(self) -> str:
        return (self.post and self.post.request) or "\nThen: ".join(self.requests)


def record(post: FigurePost, review: Review, usage: Usage) -> Round | None:
    """The team may end on this review, so the commander cannot be left to write it down."""
    if post.folder is None or post.round is None:
        return None
    refuse_the_measuring_critics_name(review.critic)
    with commanders_journal(post.folder) as journal:
        run, round = journal.run, journal.run.rounds[post.round]
        reviews = (*round.reviews, review)
        round = judged(with_rulings(round.model_copy(update={"reviews": reviews, "usage": round.usage + usage})))
        journal.put(round, {})
        ending = ending_after(round) or (Stop.STALLED, f"Round {round.index} was not approved, and awaits a revision.")
        is_latest = (round.index, round.request) == (len(run.rounds) - 1, len(run.requests) - 1)
        journal.finish(*(ending if is_latest else (run.stop or Stop.STALLED, run.reason)), usage)
    return round
