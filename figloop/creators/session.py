"""What every kind of run needs around the commander: its staff, its folder and its result."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path

from figloop.creators.commander import Commander
from figloop.creators.model_setup import Staff, hire
from figloop.creators.options import Choices
from figloop.creators.protocols import Coder, Medium
from figloop.errors import InputError
from figloop.records import Draft, Listener, MediumName, Region, Round, Run
from figloop.runs.folder import RunFolder
from figloop.runs.journal import Journal
from figloop.runs.lock import held
from figloop.runs.result import Result
from figloop.tables.sources import without_url_secrets
from figloop.tables.table import Table
from figloop.text import printable

MAX_REQUEST = 20_000
UNANSWERED = "With no model coder the request is not carried out; the fixes only take care not to undo it."


class Session(ABC):
    medium_name: MediumName = "plot"

    def __init__(self, choices: Choices) -> None:
        self.listener: Listener = choices.given.get("on_event") or (lambda _: None)
        self._choices = choices
        self._staff: Staff | None = None
        self._owns_staff = True
        self._journal: Journal | None = None

    @abstractmethod
    async def run(self, request: str) -> None:
        """Bad input raises. Once the loop has begun, `result` says how it ended."""

    @property
    def result(self) -> Result | None:
        if self._journal is None:
            return None
        return Result(self._journal.folder.path, self._journal.run.model_copy(deep=True))

    def borrow(self, staff: Staff) -> None:
        """Works with models that other runs share, and that stay open."""
        self._staff, self._owns_staff = staff, False

    async def close(self) -> None:
        if self._staff is not None and self._owns_staff:
            await self._staff.close()

    async def _hired(self) -> Staff:
        if self._staff is None:
            self._staff = await asyncio.to_thread(hire, self._choices.given)
        return self._staff

    def _open_journal(
        self, title: str, inputs: Mapping[str, bytes], keep: Path | None = None, tables: Sequence[Table] = ()
    ) -> dict[str, Path]:
        """Returns where the folder holds each input."""
        if self._journal is None:
            folder = RunFolder.create(
                self._choices.out, without_url_secrets(title), inputs, keep=keep, runs=self._choices.runs
            )
            self._journal = Journal(folder, lambda event: self.listener(event), Run(medium=self.medium_name))
        settings = self._choices.settings
        self._journal.run.tables = [(table.name, table.sheet) for table in tables]
        self._journal.run.settings = settings.model_dump(mode="json", exclude_defaults=True, exclude={"trust_code"})
        self._journal.run.settings |= {"style": Path(settings.style).name} if settings.style else {}
        return self._journal.add_inputs(inputs)

    async def _command(
        self,
        medium: Medium,
        coder: Coder | None,
        request: str,
        notes: list[str],
        start: Draft | None = None,
        *,
        base: Round | None = None,
        region: Region | None = None,
    ) -> None:
        """Goes on from `base`, by default the last round."""
        assert self._journal is not None and self._staff is not None
        journal, choices = self._journal, self._choices
        for note in (*self._staff.notes, *notes):
            journal.note(note)
        base = base or next(reversed(journal.run.rounds), None)
        line = journal.run.lineage(base) if base else []
        commander = Commander(
            medium, coder, self._staff.critics, journal, choices.rounds, choices.budget, choices.formats, line
        )
        with held(journal.folder.path):
            await commander.run(without_url_secrets(request), start, region)


def checked_request(request: str) -> str:
    if not isinstance(request, str):
        raise InputError("The request must be text, such as 'average price by region'.")
    if len(request) > MAX_REQUEST:
        raise InputError(f"The request has more than {MAX_REQUEST:,} characters. Shorten it, and put data in a file.")
    return printable(request).strip()
