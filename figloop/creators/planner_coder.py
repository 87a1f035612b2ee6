"""The coder that takes part when no model does."""

from collections.abc import Callable, Sequence

from figloop.charts.chart import Chart
from figloop.charts.compiler import compile_chart
from figloop.charts.planner.planning import Plan, plan
from figloop.creators.protocols import Brief
from figloop.errors import InputError
from figloop.records import Draft
from figloop.tables.parser import stacked
from figloop.tables.table import Table
from figloop.text import listing, quoted


class PlannerCoder:
    name = "planner"

    def __init__(self, previous: Chart | None = None, *, own_look: bool) -> None:
        self._own_look = own_look
        self._previous = previous
        self._draft: Draft | None = None
        self._together: Table | None = None

    def prepare(self, tables: Sequence[Table], request: str, note: Callable[[str], None]) -> None:
        """Plan before the loop starts, so that a request that is not understood leaves everything as it was."""
        if not tables:
            raise InputError("Without a model, figloop needs a table to draw from. Name one, or add a model.")
        self._together = self._together or stacked(tables)
        tables = [self._together] if self._together else tables
        table, planned = self._best_plan(tables, request)
        compiled = compile_chart(planned.chart, table, own_look=self._own_look)
        if len(tables) > 1:
            note(f"Without a model one table is drawn, and {table.name} fits the request best.")
        if planned.unused:
            note(f"Not understood, and so without effect: {listing(map(quoted, planned.unused), 12)}.")
        for remark in compiled.notes:
            note(remark)
        self._previous = planned.chart
        self._draft = compiled.as_draft(self.name, f"Read the request as: {planned.reading}.")

    async def write(self, brief: Brief) -> Draft | None:
        """It has one answer to each request."""
        draft, self._draft = self._draft, None
        return draft

    def _best_plan(self, tables: Sequence[Table], request: str) -> tuple[Table, Plan]:
        plans, errors = [], []
        for table in tables:
            try:
                previous = self._previous if self._previous and {*self._previous.columns} <= {*table.kinds} else None
                plans.append((table, plan(table, request, previous, compared="Table" if self._together else None)))
            except InputError as error:
                errors.append(str(error))
        if not plans:
            raise InputError(" ".join(errors))
        return min(plans, key=lambda entry: len(entry[1].unused))
