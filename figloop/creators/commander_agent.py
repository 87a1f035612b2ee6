"""The commander as a member of a team, beside a coder and critics that are agents of their own."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Unpack

from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage, MultiModalMessage, TextMessage
from autogen_core import CancellationToken, Image

from figloop.checks.evidence import Evidence
from figloop.confinement import Confine, Confinement
from figloop.creators.coders.medium_coder import fenced_source_in
from figloop.creators.coders.plot_context import plot_context
from figloop.creators.conversation import Conversation
from figloop.creators.options import Options, resolve
from figloop.critics.briefing import briefing_on
from figloop.critics.vision import pictures_of
from figloop.errors import FigloopError, InputError
from figloop.models.base import agent_name
from figloop.models.replies import fenced_blocks, script_in
from figloop.records import Draft, Finding, Usage
from figloop.render.medium import Medium
from figloop.runs import summary
from figloop.runs.result import Result
from figloop.tables.description import describe_for_queries, describe_table, variables_for
from figloop.tables.private_columns import withheld
from figloop.tables.sources import Data, as_list
from figloop.teams.components import AgentState, StorableAgent
from figloop.teams.posts import (
    AnalysisPost,
    DraftPost,
    FigurePost,
    from_users,
    is_from_user,
    without_approval,
    words_of,
)
from figloop.teams.remarks import keep_remarks
from figloop.text import printable
from figloop.tools.canvas.canvas import Canvas
from figloop.verdicts import is_faulty

_DESCRIPTION = (
    "Renders the coder's newest draft, measures it, and posts the picture. "
    "It must speak after each new draft, and before any critic or describer."
)
_OF_THE_TEAM = {"rounds", "budget", "config", "model", "coder_model", "critic_model", "critics", "protocol", "no_model"}
_OF_THE_TEAM |= {"analyst", "analyst_model"}


class CommanderAgentState(AgentState):
    folder: Path | None = None
    content: list[str | Image] = []
    """Of its last post."""
    post: FigurePost | None = None
    analysed: AnalysisPost | None = None
    """The analyst's reading of the present request, with the usage that no round has been charged yet."""


@dataclass
class _Handover:
    """Stands where the loop has its critics, and keeps what they would be shown."""

    name: str = "team"
    evidence: Evidence | None = None
    measured: Sequence[Finding] = ()

    async def review(self, evidence: Evidence, measured: Sequence[Finding]) -> None:
        self.evidence, self.measured = evidence, measured


class CommanderAgent(StorableAgent):
    """Renders and measures the newest draft, keeps the run folder, and posts the picture with its Account.

    Tables come from `data`, or from paths and URLs in messages whose source starts with "user", within `confine`.
    With a `medium`, which is "svg" or a Medium, the drafts are in that language, and there are no tables.
    """

    def __init__(
        self,
        name: str = "commander",
        *,
        data: Data | None = None,
        description: str = _DESCRIPTION,
        confine: Confine = True,
        **options: Unpack[Options],
    ) -> None:
        if foreign := options.keys() & _OF_THE_TEAM:
            raise TypeError(f"CommanderAgent takes no {min(foreign)!r}: the team has the models and sets the limits.")
        super().__init__(agent_name(name), description)
        self._options, self._confinement = resolve(options), Confinement.of(confine)
        self._conversation, self._state = Conversation(as_list(data), self._options), CommanderAgentState()
        self._arguments = {"name": name, "data": as_list(data), "description": description, **options}
        self._arguments |= {"confine": self._confinement.stored(confine)}

    @property
    def result(self) -> Result | None:
        """The run so far. It is approved once a VisionCritic has approved a figure with no measured error."""
        return self._conversation.result

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (MultiModalMessage, TextMessage)

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        asking = from_users(messages) or ([] if self.result else messages[:1])
        later = messages[list(messages).index(asking[-1]) + 1 :] if asking else messages
        medium = self._options.given.get("medium")
        turn = _coders_turn(later, medium)
        turn = _disarmed(turn) if turn and medium == "svg" else turn
        analyses = [post for post in map(AnalysisPost.on, later) if post and post.analysis]
        of_the_request = None if asking else self._state.analysed
        analysed = analyses[-1] if analyses else of_the_request
        last_round = result.rounds[-1].index if (result := self.result) and result.rounds else None
        if asking or turn or self._state.post is None:
            work = self._posted(words_of(*asking), words_of(*from_users(asking)), turn, analysed)
            self._state = await cancellation_token.link_future(asyncio.ensure_future(work))
            analysed = analysed and analysed.model_copy(update={"usage": Usage()})
        self._state.analysed = analysed
        others = [message for message in messages if message not in asking]
        await asyncio.to_thread(keep_remarks, self._conversation.folder, last_round, others)
        content, post = self._state.content, self._state.post
        assert post is not None
        if len(content) == 1:
            return Response(chat_message=TextMessage(content=str(content[0]), source=self.name, metadata=post.metadata))
        return Response(chat_message=MultiModalMessage(content=content, source=self.name, metadata=post.metadata))

    async def _posted(
        self, request: str, users_words: str, turn: DraftPost | None, analysed: AnalysisPost | None
    ) -> CommanderAgentState:
        handover = _Handover()
        try:
            result = await self._conversation.render(request, users_words, self._confinement, turn, handover, analysed)
        except FigloopError as error:
            if self.result is None:  # With no run, no turn of the team's could help.
                raise
            return CommanderAgentState(
                content=[without_approval(printable(str(error)))], post=FigurePost(is_faulty=True)
            )
        tables, evidence = self._conversation.tables, handover.evidence
        for_the_coder = plot_context(tables, self._options.settings)
        post = FigurePost(
            is_faulty=True,
            folder=result.folder.absolute(),
            profiles=tuple(describe_for_queries(tables)),
            advice=tuple(for_the_coder.advice),
            code_allowed=for_the_coder.code_allowed,
        )
        if evidence is None:
            if not result.rounds:
                lines = list(map(describe_table, tables, variables_for(tables)))
            else:
                lines = [withheld(summary.as_text(result.rounds[-1]), tables)] if turn else []
            return CommanderAgentState(content=[without_approval("\n".join([*lines, result.reason]))], post=post)
        round, briefing = result.rounds[-1], briefing_on(evidence, handover.measured)
        facts = {"round": round.index, "is_faulty": is_faulty(round), "request": evidence.request}
        asked = [withheld(line, tables) for line in summary.questions(round.doubts, result.folder)]
        text = "\n".join([summary.as_text(round), *summary.verification(round.sources), *asked])
        content = [without_approval(text), *await asyncio.to_thread(pictures_of, evidence)]
        return CommanderAgentState(content=content, post=post.model_copy(update=facts | dict(briefing)))

    async def save_state(self) -> Mapping[str, Any]:
        return self._state.model_copy(update={"folder": self._conversation.folder}).saved()

    async def load_state(self, state: Mapping[str, Any]) -> None:
        loaded = CommanderAgentState.loaded(state)
        self._conversation.continue_in(loaded.folder)
        self._state = loaded

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        await self.load_state({})


def _coders_turn(messages: Sequence[BaseChatMessage], medium: Medium | Literal["svg"] | None) -> DraftPost | None:
    """The newest. Any agent may be the coder, by giving the whole source in a fenced block."""
    for message in reversed(messages):
        if (post := DraftPost.on(message)) and (post.draft or post.failure):
            return post
        is_other = not (post or FigurePost.on(message) or "verdict" in message.metadata or is_from_user(message.source))
        if is_other and (source := _source_in(words_of(message), medium)):
            return DraftPost(draft=Draft(source=source, author=message.source, origin="model"))
    return None


def _source_in(words: str, medium: Medium | Literal["svg"] | None) -> str | None:
    if isinstance(medium, Medium):
        return fenced_source_in(words, medium.language)
    if medium == "svg":
        return next((code for _, code in reversed(fenced_blocks(words)) if "<svg" in code), None)
    script = script_in(words)
    return script if script and "import " in script else None


def _disarmed(turn: DraftPost) -> DraftPost:
    """The user will open the file, so it keeps none of a model's scripts or links."""
    try:
        draft = turn.draft and turn.draft.with_source(Canvas.of(turn.draft.source).document)
    except InputError as error:
        return DraftPost(failure=f"{error} Give the whole document in a fenced svg block.", usage=turn.usage)
    return turn.model_copy(update={"draft": draft})
