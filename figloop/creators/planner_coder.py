"""The coder that takes part when no model does."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from figloop.charts.chart import Chart
from figloop.charts.compiler import compile_chart
from figloop.creators.protocols import Brief
from figloop.creators.still_unmet import still_unmet
from figloop.editing.house_style import HouseStyle
from figloop.notes import tell_user
from figloop.planner.planning import plan
from figloop.records import PLANNER, Draft, Round
from figloop.tables.table import Table
from figloop.text import listing, quoted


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
        return draft

    def answer(self, brief: Brief) -> tuple[Draft, list[str]]:
        """The draft and its notes. Raises if the request is not understood, so it is asked before a run begins."""
        earlier, requests = _charts_in(brief.history), [self._without_settled(each) for each in brief.open_requests]
        if (key := repr((earlier, requests))) not in self._answers:
            draft, notes, answers = self._planned(requests, earlier)

            def is_open(doubt: str) -> bool:
                return not any(each in doubt for each in answers)

            unmet = tuple(dict.fromkeys([*draft.unmet, *filter(is_open, still_unmet(brief, draft))]))
            before = next((each.draft.unmet for each in reversed(brief.history) if each.failure is None), ())
            if dropped := [quoted(each) for each in before if each not in unmet and is_open(each)]:
                notes.append(f"This builds on a figure that did not carry out {listing(dropped)}.")
            self._answers[key] = draft.model_copy(update={"unmet": unmet}), notes
        return self._answers[key]

    def _planned(self, requests: list[str], earlier: list[Chart]) -> tuple[Draft, list[str], Sequence[str]]:
        unknown, doubts, notes = list[str](), list[str](), list[str]()
        for request in requests:
            planned = plan(self.tables, request, earlier, self.house.page)
            earlier = [*earlier, planned.chart]
            unknown, doubts, notes = [*unknown, *planned.unknown], [*doubts, *planned.doubts], [*notes, *planned.notes]
        chart, compiled = planned.chart, compile_chart(planned.chart, self.tables, self.house)
        used = {chart.table, *(step.table for step in chart.steps if step.do == "join")}
        if chart.table and (unused := [each.title for each in self.tables if each.title not in used]):
            notes.append(f"The request needs nothing from {listing(unused)}.")
        notes += [f"Not understood, and so without effect: {listing(map(quoted, unknown), 12)}."] if unknown else []
        draft = compiled.as_draft(self.name, f"Read the request as: {planned.reading}.", [*unknown, *doubts])
        return draft, [*notes, *compiled.notes], planned.answers

    def _without_settled(self, request: str) -> str:
        for name in (*self.settled, *(table.name for table in self.tables)):
            request = request.replace(name, " ")
        return request


def _charts_in(history: Sequence[Round]) -> list[Chart]:
    """Those that "undo" goes back through. A return to the one before takes the last off the list."""
    charts: list[Chart] = []
    for round in history:
        if round.failure is None and round.draft.chart:
            chart = Chart.model_validate(round.draft.chart)
            charts = charts[:-1] if charts[-2:-1] == [chart] else charts if charts[-1:] == [chart] else [*charts, chart]
    return charts
