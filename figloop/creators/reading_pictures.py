"""A small picture of each choice of a Doubt. No model is asked, and nothing is written."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from figloop.accounts.recomputed import Recomputed
from figloop.accounts.second_reading.comparing import expected_of
from figloop.blocking import in_daemon_thread
from figloop.creators.coders.planner_coder import ready_planner
from figloop.creators.commander import Task
from figloop.creators.likeliest_numbers import with_numbers
from figloop.creators.open_doubts import chart_in
from figloop.creators.options import ResolvedOptions
from figloop.creators.protocols import Brief, Rendering
from figloop.creators.saved_run import SavedRun
from figloop.creators.starts.answers import answering, doubt_of, with_reading
from figloop.creators.starts.redrawn import on_new_values
from figloop.creators.value_sketches import sketches_of
from figloop.doubts import TWO_READINGS, Doubt
from figloop.editing.house_style import HouseStyle
from figloop.errors import FigloopError
from figloop.notes import notes_to
from figloop.queries.engine import run
from figloop.queries.hazards import rivals_of
from figloop.records import Answer, Draft, Round
from figloop.render import pictures
from figloop.runs.folder import VALUES
from figloop.tables.table import Table

_SIDE = 480
"""In pixels."""


async def reading_pictures(saved: SavedRun, round: Round, place: int) -> list[bytes | None]:
    """A PNG for each choice of the round's Doubt at that place, or None. All are None where no values differ.

    Each is the figure that the answer gives. Where only a model could draw that, they are sketches of the values.
    """
    doubt = doubt_of(round, place)
    found: list[bytes | None] = []
    if doubt.options[1:] and saved.run.tables and round.index >= saved.run.outdated_rounds:
        with notes_to(lambda _: None):
            readings = _Readings(saved, round, doubt, saved.options({}, round))
            found = await readings.pictures()
    return found or [None] * len(doubt.options)


@dataclass(frozen=True)
class _Readings:
    saved: SavedRun
    round: Round
    doubt: Doubt
    options: ResolvedOptions

    async def pictures(self) -> list[bytes | None]:
        tables = await self.saved.tables(self.saved.settings_of(self.round))
        drawn = await self._rendered(self.saved.draft_of(self.round), tables)
        if drawn.evidence is None:
            return []
        others = [await self._answered(number) for number in range(2, len(self.doubt.options) + 1)]
        if any(other and other.files[VALUES] != drawn.files[VALUES] for other in others):
            evidences = [rendering and rendering.evidence for rendering in (drawn, *others)]
            pngs = [evidence and evidence.png for evidence in evidences]
            return [await in_daemon_thread(_small, png) if png else None for png in pngs]
        for result in dict.fromkeys(account.result for account in drawn.evidence.accounts if account.result):
            if sketches := await in_daemon_thread(sketches_of, result, await self._rivals_of(result, tables)):
                return sketches
        return []

    async def _rendered(self, draft: Draft, tables: Sequence[Table]) -> Rendering:
        return await self.saved.medium(self.options, tables).render(draft, Brief([]))

    async def _answered(self, number: int) -> Rendering | None:
        """None if it takes a model, or cannot be drawn."""
        answer, settings = Answer(doubt=self.doubt, number=number), self.options.settings
        as_drawn = with_reading(self.saved.settings_of(self.round), Answer(doubt=self.doubt, number=1))
        with suppress(FigloopError):
            old, new = await self.saved.tables(as_drawn), await self.saved.tables(with_reading(settings, answer))
            tables, draft = await in_daemon_thread(with_numbers, new, partial(self._draft_for, answer, old))
            if draft and draft.source != self.saved.draft_of(self.round).source:
                rendering = await self._rendered(draft, tables)
                return rendering if rendering.evidence else None
        return None

    def _draft_for(self, answer: Answer, old: Sequence[Table], tables: Sequence[Table]) -> Draft | None:
        house, draft = HouseStyle.from_settings(self.options.settings), self.saved.draft_of(self.round)
        task = on_new_values(Task("", draft, self.round), old, house, tables)
        task = answering(task, answer, old, tables, house, has_a_model=True)
        if task.start or chart_in(draft) is None:
            return task.start
        run = self.saved.run.model_copy(update={"requests": [*self.saved.run.requests, task.request]})
        brief = Brief.of(run, run.lineage(self.round))
        return ready_planner(brief, house, (), tables).answer(brief)[0]

    async def _rivals_of(self, result: Recomputed, tables: Sequence[Table]) -> list[Recomputed | None]:
        """What each of the other choices gives in its place."""
        if self.doubt.code == TWO_READINGS:
            queries = self.round.second_reading.queries if self.round.second_reading else ()
            # With several, nothing says which stands for this series.
            return [expected.result for expected in await expected_of(queries, tables)] if len(queries) == 1 else []
        found: list[Recomputed | None] = [None] * len(self.doubt.options)
        for rival in await in_daemon_thread(rivals_of, result.query):
            if rival.doubt.identity == self.doubt.identity and rival.query and not rival.only_weighs:
                (answer,) = await run([rival.query])
                found[rival.choice] = Recomputed(rival.query, answer, None)
        return found[1:]


def _small(png: bytes) -> bytes:
    return pictures.encode(pictures.shrunk(pictures.decode(png, "The figure"), _SIDE))
