"""Requests that follow one another, as an agent gets them. Each after the first revises the same run."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from figloop.creators.model_setup import Models, find_models
from figloop.creators.options import ResolvedOptions
from figloop.creators.saved_run import SavedRun
from figloop.creators.session import Session, Start
from figloop.creators.starts.saved import FromSavedRun
from figloop.creators.starts.tables import FromTables
from figloop.records import Listener
from figloop.runs.result import Result
from figloop.tables.sources import TableSource


class Conversation:
    def __init__(self, data: Sequence[TableSource], options: ResolvedOptions) -> None:
        self._data, self._options = data, options
        self._models: Models | None = None
        self._sessions: list[Session] = []

    @property
    def result(self) -> Result | None:
        return next(filter(None, (session.result for session in reversed(self._sessions))), None)

    async def ask(self, request: str, users_words: str, listener: Listener) -> Result:
        """Only `users_words` can name a table or a picture."""
        self._models = self._models or await asyncio.to_thread(find_models, self._options.given)
        self._sessions = [session for session in self._sessions if session.result][-1:]
        start: Start = FromTables(self._data, users_words)
        options = replace(self._options, listener=listener)
        if result := self.result:
            size = SavedRun(result.folder).run.settings.get("size")  # An earlier follow-up may have changed it.
            options = replace(options, settings=options.settings.model_copy(update={"size": size}))
            start = FromSavedRun(result.folder, users_words=users_words, tables=self._sessions[0].tables)
        self._sessions.append(Session(start, options, self._models))
        return await self._sessions[-1].run(request, users_words)

    async def close(self) -> None:
        if self._models is not None:
            await self._models.close()
