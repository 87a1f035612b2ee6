"""What a coder remembers of a team's messages, and the brief that follows from them."""

from collections.abc import Sequence
from dataclasses import replace

from autogen_agentchat.messages import BaseChatMessage

from figloop.creators.commander import with_pictures
from figloop.creators.protocols import Brief
from figloop.creators.saved_run import SavedRun
from figloop.critics.endings import ending_after
from figloop.records import Draft, Round
from figloop.tables.sources import without_url_secrets
from figloop.teams.components import AgentState
from figloop.teams.posts import AnalysisPost, DraftPost, FigurePost, is_from_user, words_of
from figloop.text import one_line

_REMARKS_KEPT, _REMARK_CHARACTERS = 4, 1500


class PlotCoderState(AgentState):
    requests: list[str] = []
    """Those that the commander's run does not hold yet. With no commander, every message is one."""
    remarks: list[str] = []
    """What other members have said since the coder's last draft."""
    draft: Draft | None = None
    """Its last, until a commander has rendered it."""
    post: FigurePost | None = None
    """The commander's last."""
    has_news: bool = False
    users_words: str = ""
    """From which the tables are found again when this state is loaded, if there is no commander."""

    def hear(self, messages: Sequence[BaseChatMessage]) -> None:
        for message in messages:
            if AnalysisPost.on(message):  # The two readings must stay independent.
                continue
            words, post = without_url_secrets(words_of(message)), FigurePost.on(message)
            if post and post.folder:
                self.requests, self.draft, self.post = [], None, post
            elif self.post is None or is_from_user(message.source):
                self.requests, self.has_news = [*self.requests, words], True
            elif not (post or DraftPost.on(message) or "verdict" in message.metadata):  # The run holds the reviews.
                self.remarks.append(f"{message.source} said: {one_line(words, _REMARK_CHARACTERS)}")
        self.remarks = self.remarks[-_REMARKS_KEPT:]

    def wrote(self, draft: Draft | None) -> None:
        self.draft, self.remarks, self.has_news = draft or self.draft, [], False

    def brief(self, saved: SavedRun | None) -> Brief | None:
        """None if it is another's turn."""
        own = [Round(index=0, parent=None, request=None, draft=self.draft)] if self.draft else []
        if saved is None:
            return Brief(self.requests or [""], own)
        run = saved.run
        line = run.lineage(run.rounds[-1]) if run.rounds else []
        if self.requests:
            run = run.model_copy(update={"requests": [*run.requests, "\n".join(self.requests)]})
        awaits_its_rendering = self.draft and not self.has_news
        is_answered = line and line[-1].request == len(run.requests) - 1 and not _needs_a_draft(line[-1])
        if awaits_its_rendering or (is_answered and not self.remarks):
            return None
        brief = with_pictures(Brief.of(run, line), saved.folder, run)
        return replace(brief, history=[*line, *own]) if own else brief


def _needs_a_draft(round: Round) -> bool:
    return not round.question and (bool(round.unmet_besides_doubts) or ending_after(round) is None)
