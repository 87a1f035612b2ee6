"""The coder that takes part when no model does."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from figloop.charts.chart import Chart
from figloop.charts.compiler import compile_chart
from figloop.creators.open_doubts import chart_in, open_on_chart
from figloop.creators.protocols import Brief
from figloop.doubts import UNUSED_WORDS, Choice, Doubt, distinct
from figloop.editing.house_style import HouseStyle
from figloop.notes import tell_user
from figloop.planner.planning import Plan, plan
from figloop.records import PLANNER, Draft, Round, accepted_in
from figloop.tables.table import Table
from figloop.text import listing

_UNREAD_BOX = Doubt(
    code=UNUSED_WORDS,
    question="The planner cannot read a box, so it took your remark to be about the whole figure.",
    options=(Choice(text="Ignore the box"),),
    words="the box that you marked",
    advice="Or open the round before, clear the box, and name what you mean, as in 'make North red'.",
)


@dataclass(frozen=True)
class PlannerCoder:
    tables: Sequence[Table]
    house: HouseStyle
    settled: Sequence[str] = ()
    """Words of the request that are taken care of, such as a file's name, which it would take for columns."""
    name: str = PLANNER
    _answers: dict[str, tuple[Draft, list[str]]] = field(default_factory=dict)

    async def write(self, brief: Brief) -> Draft | None:
        """It has one answer to each request."""
        if not brief.is_new:
            return None
        draft, notes = self.answer(brief)
        for note in notes:
            tell_user(note)
        if brief.is_about_a_box:
            return draft.model_copy(update={"doubts": distinct([*draft.doubts, _UNREAD_BOX])})
        return draft

    def answer(self, brief: Brief) -> tuple[Draft, list[str]]:
        """The draft and its notes."""
        earlier = _charts_in(brief.history)
        requests = [self._without_settled(request) for request in brief.open_requests]
        if (key := repr((earlier, requests))) not in self._answers:
            self._answers[key] = self._planned(requests, earlier, brief)
        return self._answers[key]

    def _planned(self, requests: list[str], earlier: list[Chart], brief: Brief) -> tuple[Draft, list[str]]:
        doubts = list(brief.last_drawn.draft.doubts) if brief.last_drawn else []
        notes, readings, accepted = list[str](), list[str](), accepted_in(brief.answers)
        for request in requests:
            planned = plan(self.tables, request, earlier, self.house.page, open_doubts=doubts)
            doubts = _still_open(doubts, planned, earlier, brief) if earlier else []
            doubts += [doubt for doubt in planned.doubts if doubt.identity not in accepted]
            earlier = [*earlier, planned.chart]
            notes += planned.notes
            readings += planned.readings
        chart, compiled = planned.chart, compile_chart(planned.chart, self.tables, self.house)
        used = {chart.table, *(step.table for step in chart.steps if step.do == "join")}
        if chart.table and (unused := [table.title for table in self.tables if table.title not in used]):
            notes.append(f"The request needs nothing from {listing(unused)}.")
        draft = compiled.as_draft(self.name, f"Read the request as: {planned.reading}.")
        draft = draft.model_copy(update={"doubts": distinct(doubts), "readings": tuple(readings)})
        return draft, [*notes, *compiled.notes]

    def _without_settled(self, request: str) -> str:
        for name in (*self.settled, *(table.name for table in self.tables)):
            request = request.replace(name, " ")
        return request


def ready_planner(brief: Brief, house: HouseStyle, settled: Sequence[str], tables: Sequence[Table]) -> PlannerCoder:
    """Raises if the request is not understood, so it is called before a run begins."""
    planner = PlannerCoder(tables, house, settled)
    planner.answer(brief)
    return planner


def _still_open(doubts: list[Doubt], planned: Plan, earlier: list[Chart], brief: Brief) -> list[Doubt]:
    before, after = earlier[-1], planned.chart
    if planned.is_undo:  # The figure that comes back brings its own.
        before, answered = earlier[-2], {answer.doubt.identity for answer in brief.answers}
        drafts = [round.draft for round in brief.history if round.failure is None and chart_in(round.draft) == before]
        doubts = [doubt for doubt in drafts[-1].doubts if doubt.identity not in answered] if drafts else doubts
    unanswered = [doubt for doubt in doubts if doubt.code not in planned.answered and doubt not in planned.settled]
    return open_on_chart(unanswered, before, after)


def _charts_in(history: Sequence[Round]) -> list[Chart]:
    """Those that "undo" goes back through. A return to the one before takes the last off the list."""
    charts: list[Chart] = []
    for round in history:
        if round.failure is None and round.draft.chart:
            chart = Chart.model_validate(round.draft.chart)
            if charts[-2:-1] == [chart]:
                charts.pop()
            elif charts[-1:] != [chart]:
                charts.append(chart)
    return charts
