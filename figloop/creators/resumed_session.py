"""The loop, going on from a round of a saved run."""

import asyncio
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import ValidationError

from figloop.charts.chart import Chart
from figloop.creators.model_setup import Staff, hire_plot_coder
from figloop.creators.options import Options
from figloop.creators.planner_coder import PlannerCoder
from figloop.creators.protocols import Coder, Medium
from figloop.creators.region_text import pointed_at
from figloop.creators.saved_run import SavedRun
from figloop.creators.script_medium import ScriptMedium
from figloop.creators.session import Session, checked_request
from figloop.editing.final_script import without_model_mark
from figloop.errors import InputError
from figloop.records import Box, Draft, Region, Round, Working
from figloop.render.svg import Renderer
from figloop.runs.folder import RESERVED
from figloop.runs.journal import Journal
from figloop.runs.lock import held
from figloop.tables.parser import parse_table
from figloop.tables.sources import TableSource, load_tables
from figloop.tables.table import Table

USER = "you"
_NEEDS_A_CODER = (
    "Only a model can change this figure on request, and none is configured. Edit its source, or add a model."
)


@dataclass(frozen=True)
class Steering:
    round: int | None = None
    box: Box | None = None
    """The part of the round's picture that the remark is about."""
    source: str | None = None
    """The user's own edit of the round."""
    data: Sequence[TableSource] = ()
    python: Path | None = None
    renderer: Renderer = "resvg"


class ResumedSession(Session):
    def __init__(self, path: Path, options: Options, steering: Steering) -> None:
        super().__init__(SavedRun(path).choices(options))
        self._path, self._steering = path, steering

    async def run(self, request: str) -> None:
        request = checked_request(request)
        if (out := self._choices.out) and out.resolve() != self._path.resolve():
            self._path = _copied(self._path, out)
        with held(self._path):
            await self._go_on(SavedRun(self._path), request)

    async def _go_on(self, saved: SavedRun, request: str) -> None:
        steering = self._steering
        if saved.run.medium == "picture":
            raise InputError("This run is the review of a picture, which has no source to change.")
        base = saved.round(steering.round)
        if steering.source is not None or base is not saved.round(None):
            saved.refuse_to_lose_an_edit()
        base = base.model_copy(update={"draft": saved.draft_of(base)})
        edit = saved.edited_source() if steering.source is None else steering.source
        self.listener(Working(step="Opening the run"))
        staff, tables = await self._hired(), await self._tables(saved)
        medium = saved.medium(self._choices, steering.python, steering.renderer)
        notes = [note for table in tables for note in table.notes]
        # The user's own edit is reviewed, but no coder overrules it unasked.
        coder = (
            None if edit is not None and not request else self._coder(staff, medium, tables, base, request, edit, notes)
        )
        start = _edited(base.draft, edit) if edit is not None else None if request else base.draft
        region = await self._region(medium, base) if steering.box and request else None
        saved.run.notes = []
        saved.folder.sweep()
        self._journal = Journal(saved.folder, lambda event: self.listener(event), saved.run)
        added = {table.name: table.content for table in tables} | (
            medium.house.files() if isinstance(medium, ScriptMedium) else {}
        )
        copies = self._open_journal("", saved.inputs() | added, tables=tables)
        if isinstance(medium, ScriptMedium):
            medium.tables, medium.policy = tables, replace(medium.policy, inputs=copies)
        await self._command(medium, coder, request, notes, start, base=base, region=region)

    async def _tables(self, saved: SavedRun) -> list[Table]:
        settings = self._choices.settings
        own = [
            await asyncio.to_thread(parse_table, name, saved.folder.read(name), sheet, settings)
            for name, sheet in saved.run.tables
        ]
        added = await load_tables(self._steering.data, RESERVED, settings)
        return [*own, *(table for table in added if table.title not in [each.title for each in own])]

    def _coder(
        self,
        staff: Staff,
        medium: Medium,
        tables: list[Table],
        base: Round,
        request: str,
        edit: str | None,
        notes: list[str],
    ) -> Coder | None:
        if staff.coder is not None and isinstance(medium, ScriptMedium):
            return hire_plot_coder(staff, tables, self._choices, medium.house, [], notes)
        if staff.coder is not None:
            from figloop.creators.draw_coder import DrawCoder  # fastmcp is slow to import.

            return DrawCoder("coder", staff.coder, base.size or (400, 300), self._choices)
        if not request:
            return None
        try:
            chart = Chart.model_validate(None if edit else base.draft.chart)
        except ValidationError:
            raise InputError(_NEEDS_A_CODER) from None
        planner = PlannerCoder(chart, own_look=not self._choices.settings.style)
        planner.prepare(tables, request, notes.append)
        return planner

    async def _region(self, medium: Medium, base: Round) -> Region | None:
        if self._steering.box is None or base.size is None:
            return None
        evidence = (await medium.render(base.draft, "")).evidence
        about = pointed_at(self._steering.box, base.size, evidence.scene if evidence else None)
        return Region(round=base.index, box=self._steering.box, about=about)


def _edited(draft: Draft, source: str) -> Draft:
    origin = "model" if draft.origin == "model" else "user"
    return Draft(source=without_model_mark(source.replace("\r\n", "\n")), author=USER, origin=origin)


def _copied(run: Path, out: Path) -> Path:
    try:
        if out.exists() and any(out.iterdir()):
            raise InputError(f"{out} is not empty. Choose another --out, or leave it out to go on in {run}.")
        return Path(shutil.copytree(run, out, symlinks=True, dirs_exist_ok=True))
    except OSError as error:
        raise InputError(f"{run} cannot be copied to {out} ({error.strerror}). Choose another --out.") from None
