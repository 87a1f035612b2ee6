"""The loop, started from tables and a request."""

from dataclasses import replace
from pathlib import Path

from figloop.creators.model_setup import hire_plot_coder
from figloop.creators.options import Choices
from figloop.creators.planner_coder import PlannerCoder
from figloop.creators.protocols import Coder
from figloop.creators.script_medium import ScriptMedium
from figloop.creators.session import Session, checked_request
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.fetch import is_url
from figloop.records import Working
from figloop.runs.folder import RESERVED
from figloop.sandbox.policy import Policy
from figloop.sandbox.workers import warm_up
from figloop.tables.sources import TableSource, load_tables, named_in


class PlotSession(Session):
    def __init__(self, sources: list[TableSource], choices: Choices, *, names_in_prose: bool = True) -> None:
        super().__init__(choices)
        self._waiting = sources
        self._names_in_prose = names_in_prose
        self._loaded: set[str] = set()
        self._house = HouseStyle.from_settings(choices.settings)
        self._medium = ScriptMedium(Policy(limits=choices.limits), choices.settings, self._house)
        self._planner = PlannerCoder(own_look=self._house.style is None)

    async def run(self, request: str, users_words: str | None = None) -> None:
        """A further request revises the figure. Only `users_words`, by default the request, can name a table."""
        request, tables = checked_request(request), self._medium.tables
        warm_up()
        self.listener(Working(step="Reading the data"))
        prose = "" if not self._names_in_prose else request if users_words is None else users_words
        named = named_in(prose, any_url=not (self._waiting or self._loaded))
        await self._load([*self._waiting, *named])
        staff = await self._hired()
        notes = [note for table in tables for note in table.notes]
        coder: Coder = self._planner
        if staff.coder is None:
            self._planner.prepare(tables, _without(request, [*named, *(table.name for table in tables)]), notes.append)
        elif doubts := [doubt for table in tables for doubt in table.doubts.values()]:
            raise InputError(doubts[0])  # Any column may end up in a model's script.
        else:
            request = request or "Show the most telling overview of the data."
            coder = hire_plot_coder(staff, tables, self._choices, self._house, [], notes)
        inputs = {table.name: table.content for table in tables} | self._house.files()
        copies = self._open_journal(request, inputs, tables=tables)
        self._medium.policy, self._medium.latest = replace(self._medium.policy, inputs=copies), None
        await self._command(self._medium, coder, request, notes)

    async def _load(self, sources: list[TableSource]) -> None:
        tables = self._medium.tables
        for source in sources:
            identity = _identity(source)
            if identity not in self._loaded:
                tables += await load_tables([source], RESERVED, self._choices.settings, tables)
                self._loaded.add(identity)
        self._waiting = []


def _identity(source: TableSource) -> str:
    if isinstance(source, str) and is_url(source):
        return source
    return str(Path(source).expanduser().resolve()) if not hasattr(source, "columns") else str(id(source))


def _without(request: str, names: list[str]) -> str:
    """The planner would take the words of a file's name for columns."""
    for name in names:
        request = request.replace(name, " ")
    return request
