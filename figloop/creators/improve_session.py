"""The loop, started from a script of the user's."""

import asyncio
from dataclasses import replace
from pathlib import Path

from figloop.checks.scripts import run_file
from figloop.creators.model_setup import hire_plot_coder
from figloop.creators.options import Choices
from figloop.creators.script_inputs import ScriptInputs, belongings
from figloop.creators.script_medium import ScriptMedium
from figloop.creators.session import UNANSWERED, Session, checked_request
from figloop.editing.final_script import is_model_written, without_model_mark
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.records import Draft, Working
from figloop.render.capture import Capture
from figloop.render.user_scripts import read_script
from figloop.runs.folder import RESERVED
from figloop.sandbox.policy import Policy, ReadableFiles
from figloop.sandbox.workers import is_guarded
from figloop.tables.sources import TableSource, load_tables
from figloop.tables.temporary_files import staged
from figloop.text import listing

_NO_SCRIPTS = (
    "This system cannot sandbox a model's code, so no model edits the script. Pass --trust-code to let it, "
    "with your own rights."
)


class ImproveSession(Session):
    def __init__(
        self, path: Path, data: list[TableSource], python: Path | None, choices: Choices, reach: ReadableFiles = None
    ) -> None:
        super().__init__(choices)
        self._path, self._data, self._python = path, data, python
        self._reach = reach
        self._house = HouseStyle.from_settings(choices.settings)

    async def run(self, request: str) -> None:
        request, text = checked_request(request), read_script(self._path)
        self.listener(Working(step="Running the script"))
        tables = await load_tables(self._data, RESERVED, self._choices.settings)
        origin = "model" if is_model_written(text) else "user"
        start = Draft(source=without_model_mark(text), author=self._path.name, origin=origin)
        with staged(tables) as staged_tables:
            policy = Policy(staged_tables, limits=self._choices.limits, python=self._python)
            hiring = asyncio.ensure_future(self._hired())
            try:
                captured, policy = await run_file(text, self._path, policy, self._choices.settings, self._reach)
            finally:
                staff = await hiring
            may_code = staff.coder is not None and (is_guarded() or self._choices.settings.trust_code)
            if captured.error and not may_code:
                raise InputError(f"{self._path}: {captured.error} Correct the script, or add a model.")
            owned = self._belongings(text, captured, policy, {table.name: table.path for table in tables})
            inputs = {table.name: table.content for table in tables} | self._house.files()
            inputs = {name: path.read_bytes() for name, path in owned.files.items()} | inputs
            copies = self._open_journal(f"improve {self._path.stem}", inputs, self._path, tables)
        medium = ScriptMedium(policy, self._choices.settings, self._house, tables, renamed=owned.renamed)
        self._set_policies(medium, owned, copies)
        medium.latest = text, captured
        notes = [*owned.notes, *self._remarks(request, captured, staff.coder is not None, may_code)]
        context = [f"The script may read: {listing(inputs, 20)}."] if owned.files else []
        context.append("It is the user's own script: keep its comments, its layout and the data that it draws.")
        coder = hire_plot_coder(staff, tables, self._choices, self._house, context, notes) if may_code else None
        await self._command(medium, coder, request, notes, start)

    def _belongings(self, text: str, captured: Capture, policy: Policy, tables: dict[str, Path | None]) -> ScriptInputs:
        if policy.home is None:
            return ScriptInputs({name: path for name, path in policy.inputs.items() if name not in tables})
        owned = belongings(text, captured, policy.home, RESERVED)
        for name, path in tables.items():  # A table that the script reads by its bare name is an input already.
            if name in owned.files and path is not None:
                owned.files[name] = path
        return owned

    def _set_policies(self, medium: ScriptMedium, owned: ScriptInputs, copies: dict[str, Path]) -> None:
        assert self._journal is not None
        for folder in owned.folders:
            (self._journal.folder.path / folder).mkdir(parents=True, exist_ok=True)
        first, home = replace(medium.policy, inputs=copies), medium.policy.home
        medium.policy = first
        if home is not None:
            folders = tuple(home.cwd / folder for folder in owned.folders)
            medium.own_policy = first
            medium.policy = replace(first, home=replace(home, readable=tuple(owned.files.values()), folders=folders))

    @staticmethod
    def _remarks(request: str, captured: Capture, has_coder: bool, may_code: bool) -> list[str]:
        remarks = [_NO_SCRIPTS] if has_coder and not may_code else []
        if request and not may_code:
            remarks.append(UNANSWERED)
        if len(captured.shots) > 1:
            remarks.append(f"The script makes {len(captured.shots)} figures, and the last one saved is improved.")
        return remarks
