"""A run that starts from a script of the user's."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from figloop.blocking import in_daemon_thread
from figloop.checks.scripts import run_file
from figloop.checks.sheets_read import with_sheets_read
from figloop.creators.coders.coder_setup import plot_coder
from figloop.creators.commander import Task
from figloop.creators.media.script_medium import ScriptMedium
from figloop.creators.media.users_script import UsersScript
from figloop.creators.protocols import Coder, NoCoder
from figloop.creators.request_text import changes_asked
from figloop.creators.secret_arguments import hiding_keys
from figloop.creators.session import Context, NewRun, Setup
from figloop.creators.starts.script_inputs import ScriptInputs, script_inputs
from figloop.editing.final_script import is_model_written, without_model_mark
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.records import Draft, Working
from figloop.render.capture import Capture, other_library
from figloop.render.notebooks import read_notebook
from figloop.render.user_scripts import read_script
from figloop.runs.folder import NOTEBOOK, RESERVED, RunFolder
from figloop.sandbox.consent import may_run_code, no_sandbox
from figloop.sandbox.policy import Policy, ReadableFiles
from figloop.tables.sources import SUFFIXES, TableSource, load_tables
from figloop.tables.table import Table
from figloop.tables.temporary_files import staged
from figloop.text import listing

UNANSWERED = "With no model coder the request is not carried out; the fixes only take care not to undo it."
_PLOTNINE = (
    "plotnine builds its figure and saves it in one call, so no mechanical fix can be put between the two. "
    'For crowded ticks, add + theme(axis_text_x=element_text(rotation=45, ha="right")) to the plot.'
)
_NO_SCRIPTS = "so no model edits the script. Pass --trust-code to let it, with your own rights."


@dataclass(frozen=True)
class FromScript:
    path: Path
    data: Sequence[TableSource] = ()
    python: Path | None = None
    readable: ReadableFiles = None
    arguments: tuple[str, ...] = ()
    figure: str | None = None

    async def __call__(self, context: Context) -> Setup:
        request, options = context.request, context.options
        house, text = HouseStyle.from_settings(options.settings), read_script(self.path)
        options.listener(Working(step="Running the script"))
        tables = await load_tables(self.data, RESERVED, options.settings)
        policy = Policy(
            context.resources.enter_context(staged(tables)),
            limits=options.limits,
            python=self.python,
            arguments=self.arguments,
        )
        finding = asyncio.ensure_future(context.models())
        try:
            captured, policy = await run_file(text, self.path, policy, options.settings, self.readable)
        finally:
            models = await finding
        tables = await in_daemon_thread(with_sheets_read, tables, captured, options.settings)
        inputs = _inputs_of(text, captured, policy, tables)
        files = {name: path.read_bytes() for name, path in inputs.files.items()}
        files |= {table.name: table.content for table in tables} | house.files()
        notes, unmet = list(inputs.notes), []
        coder: Coder | NoCoder
        if models.coder is not None and may_run_code(self.python, trusted=options.settings.trust_code):
            advice = [f"The script may read: {listing(files, 20)}."] if inputs.files else []
            advice.append("It is the user's own script: keep its comments, its layout and the data that it draws.")
            coder, _ = plot_coder(models.coder, tables, options, advice)
        else:
            coder = NoCoder(f"Edit the script, or {'pass --trust-code' if models.coder else models.advice}.")
            if captured.error:
                error = hiding_keys(captured.error, self.arguments)
                raise InputError(f"{self.path}: {error} {'' if other_library(text) else coder.advice}".strip())
            notes += [f"{no_sandbox(self.python)}, {_NO_SCRIPTS}"] if models.coder else []
            unmet = changes_asked(request, text)
            notes += [UNANSWERED] if unmet else []
        notebook = read_notebook(self.path) if self.path.suffix == ".ipynb" else None
        files |= {f"original-{self.path.name}": self.path.read_bytes()} if notebook else {}
        script = UsersScript("" if is_model_written(text) else text, self.figure, notebook)
        notes += _notes_on(script, captured) if not captured.error else []

        def medium(folder: RunFolder) -> ScriptMedium:
            for subfolder in inputs.folders:
                (folder.path / subfolder).mkdir(parents=True, exist_ok=True)
            own = replace(policy, inputs=folder.paths(files))
            strict = _for_a_model(own, inputs)
            return ScriptMedium(strict, options.settings, house, tables, own, inputs.renamed, script, {text: captured})

        origin = "model" if is_model_written(text) else "user"
        start = Draft(source=without_model_mark(text), author=self.path.name, origin=origin, unmet=tuple(unmet))
        run = NewRun("plot", f"improve {self.path.stem}", self.path, self.figure, inputs.left_out)
        setup = Setup(run, Task(request, start), medium, coder, files, tables, notes)
        data_files = {name: str(path) for name, path in inputs.files.items() if path.suffix.lower() in SUFFIXES}
        read_from = [self.path, *inputs.files.values()]
        return replace(setup, arguments=self.arguments, read_from=read_from, data_files=data_files)


def _notes_on(script: UsersScript, captured: Capture) -> list[str]:
    number, count = captured.shots.index(script.main(captured)), len(captured.shots)
    notes = (
        [f"Of the script's {count} figures, number {number} is figure.png. The others are in figures/."]
        if count > 1
        else []
    )
    notes += [f"The repaired notebook is {NOTEBOOK} in the run folder."] if script.notebook else []
    notes += [_PLOTNINE] if re.search(r"(?m)^\s*(import|from) plotnine", script.text) else []
    return notes


def _inputs_of(script: str, captured: Capture, policy: Policy, tables: Sequence[Table]) -> ScriptInputs:
    paths = {table.name: table.path for table in tables}
    if policy.home is None:
        return ScriptInputs({name: path for name, path in policy.inputs.items() if name not in paths})
    inputs = script_inputs(script, captured, policy.home, RESERVED)
    # A table that the script reads by its bare name is an input already.
    inputs.files |= {name: path for name, path in paths.items() if name in inputs.files and path is not None}
    return inputs


def _for_a_model(own: Policy, inputs: ScriptInputs) -> Policy:
    """Once a model has edited it, the script reads only what it read before."""
    if (home := own.home) is None:
        return own
    folders = tuple(home.cwd / name for name in inputs.folders)
    return replace(own, home=replace(home, readable=tuple(inputs.files.values()), folders=folders))
