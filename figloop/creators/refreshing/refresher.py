"""Reads each run's sources again, and redraws those whose data has changed."""

import os
from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from figloop.creators.options import Options
from figloop.creators.refreshing.changes import TableChange, ValueChanges, change_of, value_changes
from figloop.creators.refreshing.given_data import given_for
from figloop.creators.refreshing.inputs import Input, inputs_of, shown
from figloop.creators.refreshing.outcome import Freshness, Refreshed
from figloop.creators.refreshing.reach import Reach
from figloop.creators.refreshing.redrawing import redrawn
from figloop.creators.saved_run import SavedRun
from figloop.creators.starts.saved import FromSavedRun
from figloop.errors import FigloopError, InputError
from figloop.fetch import is_url, without_secrets
from figloop.records import Round, Working
from figloop.runs.folder import RECORD, VALUES, RunFolder, digest_of, round_file
from figloop.runs.gallery import renew_gallery
from figloop.runs.result import Result
from figloop.runs.transcript import is_a_conversation
from figloop.tables.arrays.data_file import Arrays
from figloop.tables.sources import TableSource
from figloop.tables.table import Table


def runs_in(named: Sequence[Path]) -> list[Path]:
    """Each is a run folder, or has runs at any depth. Conversations and hidden folders are passed over."""
    runs = []
    for top in named:
        found = []
        for folder, subfolders, files in os.walk(top):
            subfolders[:] = [] if RECORD in files else sorted(name for name in subfolders if not name.startswith("."))
            if RECORD in files and not is_a_conversation(Path(folder)):
                found.append(Path(folder))
        if not found and is_a_conversation(top):
            raise InputError(f"{top} is a conversation, which has no data to refresh. Name the run of a figure.")
        if not found:
            raise InputError(f"{top} is no run folder, and has none in it. Name a run, a folder of runs or a batch.")
        runs += found
    return list({os.path.realpath(run): run for run in runs}.values())


@dataclass(frozen=True)
class Refresher:
    options: Options
    reach: Reach
    only_checks: bool = False
    python: Path | None = None
    arguments: Sequence[str] = ()
    round: int | None = None
    """To redraw in place of the best."""
    has_uploads: bool = False
    """The given files are all that is new, and they will not be there to read again."""

    async def refresh(
        self, runs: Sequence[Path], data: Sequence[TableSource | Arrays] = ()
    ) -> AsyncIterator[Refreshed]:
        """One run that fails does not stop the others."""
        opened: list[tuple[SavedRun, list[Input]]] = []
        for path in runs:
            try:
                saved = SavedRun(path)
                round = None if self.round is None else saved.round(self.round)
                opened.append((saved, inputs_of(saved, saved.options(self.options, round).settings)))
            except InputError as error:
                yield Refreshed(path.absolute(), Freshness.FAILED, problem=str(error))
        given = await given_for([input for _, inputs in opened for input in inputs], data) if opened else {}
        redrawn_in: set[Path] = set()
        try:
            for saved, inputs in opened:
                outcome = await self._outcome(saved, inputs, given)
                if outcome.state == Freshness.REFRESHED:
                    redrawn_in.add(outcome.folder.parent)
                yield outcome
        finally:
            for folder in redrawn_in:
                renew_gallery(folder)

    async def _outcome(self, saved: SavedRun, inputs: Sequence[Input], given: Mapping[Input, Table]) -> Refreshed:
        found = Refreshed(saved.folder.path, Freshness.NO_DATA, Result(saved.folder.path, saved.run))
        if not inputs and saved.run.rounds:
            return found
        try:
            saved.options(self.options).listener(Working(step=f"Reading the data of {saved.folder.path.name}"))
            base = _figure_of(saved) if self.round is None else saved.round(self.round)
            unread = [input for input in inputs if input not in given and input.why_it_needs_data]
            if len(unread) == len(inputs):
                raise InputError(f"{unread[0].why_it_needs_data}. Give it with --data.")
            found = replace(found, notes=tuple(f"{input.why_it_needs_data}, so it is as it was." for input in unread))
            readable = [input for input in inputs if input not in unread]
            new = {input: table for input in readable if (table := await self._read(input, given))}
            changes = {input: change for input, table in new.items() if (change := await _change_in(input, table))}
            found = replace(found, tables=tuple(changes.values()))
            if not changes and saved.run.best:
                return replace(found, state=Freshness.UP_TO_DATE)
            if self.only_checks:
                return replace(found, state=Freshness.OUT_OF_DATE)
            files = {input.name for input in changes}  # The sheets of a workbook share its file.
            changed = {input: table for input, table in new.items() if input.name in files}
            return await self._redrawn(found, saved, base, changed)
        except FigloopError as error:
            return replace(found, state=Freshness.FAILED, problem=str(error))

    async def _read(self, input: Input, given: Mapping[Input, Table]) -> Table | None:
        if input not in given:
            return None if self.has_uploads else await input.read_again(self.reach)
        table = await input.taken_from(given[input])
        return replace(table, source="") if self.has_uploads else table

    async def _redrawn(self, found: Refreshed, saved: SavedRun, base: Round, new: Mapping[Input, Table]) -> Refreshed:
        start = FromSavedRun(
            saved.folder.path,
            base.index,
            new_tables={input.title: table for input, table in new.items() if input.is_a_table},
            new_files=[table for input, table in new.items() if not input.is_a_table],
            python=self.python,
            arguments=self.arguments,
        )
        try:
            result = await redrawn(start, saved, base, saved.options(self.options))
        except FigloopError as error:
            now = RunFolder.open(saved.folder.path)[1]
            if len(now.rounds) <= len(saved.run.rounds):
                columns = [table.columns_in_words for table in found.tables if table.missing_columns]
                sentences = [*columns, str(error), "The figure and its table are as they were."]
                raise InputError(" ".join(sentences)) from None
            # It is drawn, and only the models could not be reached.
            found, result = replace(found, notes=(*found.notes, str(error))), Result(saved.folder.path, now)
        if result.best is None:
            return replace(found, state=Freshness.FAILED, result=result, problem=result.reason)
        found = replace(found, result=result, notes=(*found.notes, *result.notes))
        return replace(found, state=Freshness.REFRESHED, values=_moves(result.folder, base, result.best))


def _figure_of(saved: SavedRun) -> Round:
    """The best round. After a refresh that was cut short, it is the latest that was drawn."""
    run = saved.run
    drawn = [round for round in run.rounds if round.size and round.request is not None]
    if run.best is None and not (run.outdated_rounds and drawn):
        raise InputError("The run has no figure yet. Continue it with `figloop improve`.")
    return run.best or drawn[-1]


async def _change_in(input: Input, new: Table) -> TableChange | None:
    """A file that was only saved again, or got other line ends, has not changed."""
    if digest_of(new.content) == input.digest:
        return None
    old = await input.as_drawn()
    if old is not None and input.is_a_table and old.frame.equals(new.frame) and old.units == new.units:
        return None
    source = new.source or ""
    return change_of(old, new, shown(without_secrets(source) if is_url(source) else source))


def _moves(path: Path, before: Round, after: Round) -> ValueChanges | None:
    folder = RunFolder.open(path)[0]
    files = [round_file(round, VALUES) for round in (before, after)]
    if not all(folder.inside(file).is_file() for file in files):
        return None
    old, new = (folder.read(file).decode(errors="replace") for file in files)
    return value_changes(old, new)
