"""The coder that takes part when no model does."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from figloop.charts.chart import Chart
from figloop.charts.compiler import compile_chart
from figloop.charts.planner.planning import Plan, plan
from figloop.charts.planner.words import FILLER, split
from figloop.creators.protocols import Brief
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.notes import tell_user
from figloop.records import Draft
from figloop.tables.parser import stacked
from figloop.tables.table import Table
from figloop.text import listing, quoted


@dataclass(frozen=True)
class PlannerCoder:
    tables: Sequence[Table]
    house: HouseStyle
    settled: Sequence[str] = ()
    """Words of the request that are taken care of, such as a file's name, which it would take for columns."""
    name: str = "planner"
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
        drawn = brief.last_drawn
        previous = Chart.model_validate(drawn.draft.chart) if drawn else None
        requests = [self._without_settled(each) for each in brief.open_requests]
        if (key := repr((previous, requests))) not in self._answers:
            self._answers[key] = self._planned(requests, previous)
        return self._answers[key]

    def _planned(self, requests: list[str], previous: Chart | None) -> tuple[Draft, list[str]]:
        together = stacked(self.tables)
        tables, unused = [together] if together else self.tables, []
        for request in requests:
            table, planned = _best_plan(tables, request, previous, "Table" if together else None)
            previous = planned.chart
            unused += planned.unused
        chart = planned.chart._changed(table=table.title) if tables[1:] and not planned.chart.panels else planned.chart
        compiled = compile_chart(chart, self.tables, self.house)
        notes = [f"Without a model one table is drawn, and {table.name} fits the request best."] if tables[1:] else []
        notes += [f"Not understood, and so without effect: {listing(map(quoted, unused), 12)}."] if unused else []
        draft = compiled.as_draft(self.name, f"Read the request as: {planned.reading}.", unused)
        return draft, [*notes, *compiled.notes]

    def _without_settled(self, request: str) -> str:
        for name in (*self.settled, *(table.name for table in self.tables)):
            request = request.replace(name, " ")
        return request


def _best_plan(
    tables: Sequence[Table], request: str, previous: Chart | None, compared: str | None
) -> tuple[Table, Plan]:
    plans, errors = [], []
    for table in tables:
        try:
            fits = previous is not None and {*previous.columns} <= {*table.kinds}
            if previous is not None and fits and all(word.stem in FILLER for word in split(request)):
                return table, Plan(previous, [])
            plans.append((table, plan(table, request, previous if fits else None, compared=compared)))
        except InputError as error:
            errors.append(str(error))
    if not plans:
        raise InputError(" ".join(errors))
    return min(plans, key=lambda entry: len(entry[1].unused))
