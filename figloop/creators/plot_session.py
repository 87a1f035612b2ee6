"""One figure from tables and requests: gathers the inputs, the staff and the folder, then runs the commander."""

import asyncio
from dataclasses import replace
from pathlib import Path

from figloop.creators.commander import Commander
from figloop.creators.options import Choices
from figloop.creators.parts import Coder
from figloop.creators.planner_coder import PlannerCoder
from figloop.creators.script_medium import ScriptMedium
from figloop.creators.staff import Staff, hire
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.fetch import is_url
from figloop.records import Listener, Working
from figloop.render.policy import Policy
from figloop.render.workers import is_guarded, warm_up
from figloop.runs.folder import RESERVED, RunFolder
from figloop.runs.journal import Journal
from figloop.runs.result import Result
from figloop.tables.sources import TableSource, load_table, named_in, without_url_secrets
from figloop.tables.table import Table
from figloop.text import printable

MAX_REQUEST = 20_000
CHARTS_ONLY = (
    "This system cannot sandbox a model's code, so the coder works through charts alone. "
    "Pass --trust-code to let it run scripts with your own rights."
)


class PlotSession:
    def __init__(self, sources: list[TableSource], choices: Choices) -> None:
        self.listener: Listener = choices.given.get("on_event") or (lambda _: None)
        self._choices = choices
        self._waiting = sources
        self._loaded: set[str] = set()
        self._house = HouseStyle.from_settings(choices.settings)
        self._medium = ScriptMedium(Policy(limits=choices.limits), choices.settings, self._house)
        self._planner = PlannerCoder(own_look=self._house.style is None)
        self._staff: Staff | None = None
        self._journal: Journal | None = None

    @property
    def result(self) -> Result | None:
        return Result(self._journal.folder.path, self._journal.run.model_copy(deep=True)) if self._journal else None

    async def run(self, request: str, users_words: str | None = None) -> None:
        """A further request revises the figure. Only `users_words`, by default the request, can name a table."""
        request = checked_request(request)
        warm_up()
        self.listener(Working(step="Reading the data"))
        named = named_in(request if users_words is None else users_words, any_url=not (self._waiting or self._loaded))
        await self._load([*self._waiting, *named])
        if self._staff is None:
            self._staff = await asyncio.to_thread(hire, self._choices.given)
        notes = [*self._staff.notes, *(note for table in self._medium.tables for note in table.notes)]
        coder = self._coder(
            self._staff, _without(request, [*named, *(each.name for each in self._medium.tables)]), notes
        )
        journal = self._open_journal(request)
        for note in notes:
            journal.note(note)
        choices = self._choices
        commander = Commander(
            self._medium, coder, self._staff.critics, journal, choices.rounds, choices.budget, choices.formats
        )
        await commander.run(without_url_secrets(request))

    async def close(self) -> None:
        if self._staff is not None:
            await self._staff.close()

    async def _load(self, sources: list[TableSource]) -> None:
        tables = self._medium.tables
        for source in sources:
            identity = _identity(source)
            if identity not in self._loaded:
                tables.append(await load_table(source, [*RESERVED, *(table.name for table in tables)]))
                self._loaded.add(identity)
        self._waiting = []

    def _coder(self, staff: Staff, request: str, notes: list[str]) -> Coder:
        if staff.coder is None:
            self._planner.prepare(self._medium.tables, request, notes.append)
            return self._planner
        return model_coder(staff, self._medium.tables, self._choices, self._house, [], notes)

    def _open_journal(self, request: str) -> Journal:
        inputs = {table.name: table.content for table in self._medium.tables} | self._house.files()
        if self._journal is None:
            folder = RunFolder.create(self._choices.out, without_url_secrets(request), inputs)
            self._journal = Journal(folder, lambda event: self.listener(event))
        copies = {name: self._journal.folder.add_input(name, content) for name, content in inputs.items()}
        self._journal.run.inputs = list(inputs)
        self._medium.policy = replace(self._medium.policy, inputs=copies)
        return self._journal


def model_coder(
    staff: Staff, tables: list[Table], choices: Choices, house: HouseStyle, context: list[str], notes: list[str]
) -> Coder:
    from figloop.creators.plot_coder import PlotCoder

    assert staff.coder is not None
    code_allowed = is_guarded() or choices.settings.trust_code
    if not code_allowed and not tables:
        raise InputError(f"{CHARTS_ONLY} A chart needs a table, and none was named.")
    notes += [] if code_allowed else [CHARTS_ONLY]
    context = [*context, *([f"House guide: {choices.settings.guide}"] if choices.settings.guide else [])]
    context += [f"The house style is applied for you: {house.describe()}. Do not undo it."] if house.describe() else []
    coder = PlotCoder("coder", staff.coder)
    coder._equip(tables, context, code_allowed=code_allowed, own_look=house.style is None)
    return coder


def checked_request(request: str) -> str:
    if not isinstance(request, str):
        raise InputError("The request must be text, such as 'average price by region'.")
    if len(request) > MAX_REQUEST:
        raise InputError(f"The request has more than {MAX_REQUEST:,} characters. Shorten it, and put data in a file.")
    return printable(request).strip()


def _identity(source: TableSource) -> str:
    if isinstance(source, str) and is_url(source):
        return source
    return str(Path(source).expanduser().resolve()) if not hasattr(source, "columns") else str(id(source))


def _without(request: str, names: list[str]) -> str:
    """The planner would take the words of a file's name for columns."""
    for name in names:
        request = request.replace(name, " ")
    return request
