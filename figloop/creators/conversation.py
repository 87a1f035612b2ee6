"""Requests that follow one another, as an agent gets them. Each after the first revises the same run."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from figloop.confinement import UNCONFINED, Confinement
from figloop.creators.commander import Commander
from figloop.creators.model_setup import Models, find_models
from figloop.creators.options import ResolvedOptions
from figloop.creators.protocols import NoCoder
from figloop.creators.saved_run import SavedRun
from figloop.creators.session import Session, Start, Work
from figloop.creators.starts.drawing import FromDrawing
from figloop.creators.starts.saved import FromSavedRun
from figloop.creators.starts.tables import FromTables
from figloop.critics.critic import Critic
from figloop.errors import InputError
from figloop.records import Listener
from figloop.runs.result import Result
from figloop.tables.sources import TableSource
from figloop.tables.table import Table
from figloop.teams.posts import AnalysisPost, DraftPost

_TEAMS_CODER = NoCoder("The team's coder drafts.")


class Conversation:
    def __init__(self, data: Sequence[TableSource], options: ResolvedOptions) -> None:
        if data and options.given.get("medium"):
            raise InputError("data is for plots, and does not apply to a medium. Put the values in the request.")
        self._data, self._options = data, options
        self._models: Models | None = None
        self._running: Session | None = None
        self._one_at_a_time = asyncio.Lock()
        self.folder: Path | None = None
        self.tables: Sequence[Table] = ()

    @property
    def result(self) -> Result | None:
        """From the folder, since a team's critics write there too."""
        running = self._running and self._running.result
        return running or (Result(self.folder, SavedRun(self.folder).run) if self.folder else None)

    def continue_in(self, folder: Path | None) -> None:
        """None starts afresh."""
        self.folder = SavedRun(folder).folder.path if folder else None
        self.tables = ()

    async def ask(
        self, request: str, users_words: str, listener: Listener, confinement: Confinement = UNCONFINED
    ) -> Result:
        """Only `users_words` can name a table or a picture."""
        async with self._one_at_a_time:
            self._models = self._models or await asyncio.to_thread(find_models, self._options.given)
            options = replace(self._options, listener=listener, confinement=confinement)
            return await self._run(request, users_words, options, self._models, None, Commander.run)

    async def render(
        self,
        request: str,
        users_words: str,
        confinement: Confinement,
        turn: DraftPost | None,
        critic: Critic,
        analysed: AnalysisPost | None,
    ) -> Result:
        """One round of a team. An empty request goes on with the last."""
        work = partial(Commander.take_turn, turn=turn, analysed=analysed, is_new=bool(request) or self.folder is None)
        options = replace(self._options, confinement=confinement)
        return await self._run(request, users_words, options, Models(critics=[critic]), _TEAMS_CODER, work)

    async def _run(
        self,
        request: str,
        users_words: str,
        options: ResolvedOptions,
        models: Models,
        coder: NoCoder | None,
        work: Work,
    ) -> Result:
        is_a_drawing = bool(options.given.get("medium"))
        start: Start = FromDrawing(coder=coder) if is_a_drawing else FromTables(self._data, users_words, coder)
        if self.folder:
            run = SavedRun(self.folder).run  # A follow-up or an answer may have changed these.
            own = run.best.settings if run.best and coder is None else run.settings  # A team goes on from its last.
            kept = {"size": own.get("size"), "read_as": tuple(own.get("read_as", ()))}
            options = replace(options, out=None, settings=options.settings.model_copy(update=kept))
            naming_tables = "" if is_a_drawing else users_words
            start = FromSavedRun(
                self.folder, users_words=naming_tables, tables=self.tables, coder=coder, follows_its_round=False
            )
        session = self._running = Session(start, options, models)
        try:
            return await session.run(request, users_words, work)
        finally:
            if result := session.result:
                self.folder, self.tables = result.folder.absolute(), session.tables
            self._running = None

    async def close(self) -> None:
        models, self._models = self._models, None
        if models is not None:
            await models.close()
