"""`figloop.check`, and the checking of many files at once."""

import asyncio
import os
import re
from collections.abc import AsyncIterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from figloop.blocking import in_daemon_thread, run_blocking
from figloop.checks.evidence import Evidence
from figloop.checks.run_rules import findings_in
from figloop.checks.scripts import CheckedFile, check_drawing, check_script, run_file
from figloop.configs.journals import JournalName
from figloop.configs.settings import DateOrder, DecimalMark, Settings
from figloop.configs.table_options import Stated
from figloop.creators.loading import load_checks
from figloop.creators.options import Options, resolve
from figloop.errors import FigloopError, InputError
from figloop.notes import tell_user
from figloop.planner.constraints import constraints_in
from figloop.records import Finding
from figloop.render import notebooks
from figloop.render.stand_in_font import provide_stand_in
from figloop.render.svg import capture_svg
from figloop.render.svg_document import is_svg_file, read_svg
from figloop.render.user_scripts import read_script
from figloop.runs.findings import Findings
from figloop.runs.folder import RUNS
from figloop.sandbox.policy import Policy, ReadableFiles, arguments_of, interpreter
from figloop.tables.temporary_files import staged

if TYPE_CHECKING:
    from figloop.tables.sources import Data
    from figloop.tables.table import Table

_PLOTS = re.compile(r"matplotlib|seaborn|pylab|\.plot\b|\.hist\(|savefig")
_NOT_SOURCE = ("__pycache__", "site-packages", "node_modules", RUNS)


async def check_files(
    names: Sequence[str],
    options: Options,
    data: "Data | None" = None,
    python: str | os.PathLike[str] | None = None,
    readable: ReadableFiles = None,
    args: str | Sequence[str] | None = None,
    only_figures: bool = False,
) -> AsyncIterator[CheckedFile]:
    """In the order given, while later ones already run."""
    resolved = resolve(options)
    tables, slots = await _tables(data, resolved.settings), asyncio.Semaphore(os.cpu_count() or 1)

    async def check_one(name: str, asked_for: bool, policy: Policy) -> CheckedFile | None:
        """None for a file in a folder that turns out to be no figure's script."""
        path = Path(name)
        try:
            if path.is_dir():
                raise InputError("The folder contains no Python script and no SVG file. Check the path.")
            settings = resolve(options, path.parent).settings
            if settings.journal:  # The script may name it in a style or a module of its own.
                await in_daemon_thread(provide_stand_in)
            if is_svg_file(path):
                async with slots:
                    captured = await capture_svg(document := read_svg(path), policy.limits)
                    return await check_drawing(document, name, captured, tables, settings, constraints_in("", settings))
            script = read_script(path)
            if not asked_for and not _PLOTS.search(notebooks.without_opening(script)):
                return None
            async with slots:
                # The loop has nothing else to do while the script runs.
                asyncio.get_running_loop().call_soon(partial(load_checks, for_tables=bool(tables)))
                captured, policy = await run_file(script, path, policy, settings, readable)
                if captured.drew_nothing and not asked_for:
                    return None
                return await check_script(
                    script, name, captured, policy, tables, settings, constraints_in("", settings)
                )
        except FigloopError as error:
            return CheckedFile(name, error=str(error))

    with staged(tables) as inputs:
        policy = Policy(inputs, limits=resolved.limits, python=interpreter(python), arguments=arguments_of(args))
        found = {file: is_named and not only_figures for name in names for file, is_named in _scripts_at(name)}
        work = [asyncio.ensure_future(check_one(*entry, policy)) for entry in found.items()]
        try:
            while work:
                if checked := await work[0]:
                    yield checked
                work.pop(0)
        finally:
            for task in work:
                task.cancel()


async def _tables(data: "Data | None", settings: Settings) -> list["Table"]:
    if data is None or (isinstance(data, list) and not data):
        return []
    from figloop.tables.sources import as_list, load_tables  # pandas is slow to import.

    return await load_tables(as_list(data), settings=settings)


def _scripts_at(name: str) -> list[tuple[str, bool]]:
    """Each script, and whether the user named that very file."""
    found = []
    for folder, subfolders, files in os.walk(name):
        subfolders[:] = sorted(subfolder for subfolder in subfolders if _may_hold_source(Path(folder, subfolder)))
        found += [
            (str(Path(folder, file)), False)
            for file in sorted(files)
            if file.lower().endswith((".py", ".ipynb", ".svg"))
        ]
    return found or [(name, True)]


def _may_hold_source(folder: Path) -> bool:
    is_a_runs_history = folder.name == "rounds" and (folder.parent / "run.json").exists()
    is_an_environment = (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
    return not (folder.name.startswith(".") or folder.name in _NOT_SOURCE or is_an_environment or is_a_runs_history)


def check(
    figure: Any,
    *,
    data: "Data | None" = None,
    ignore: Sequence[str] | None = None,
    journal: JournalName | None = None,
    min_font_size: float | None = None,
    python: str | os.PathLike[str] | None = None,
    args: str | Sequence[str] | None = None,
    timeout: float | None = None,
    trust_code: bool | None = None,
    decimal: DecimalMark | None = None,
    date_order: DateOrder | None = None,
    encoding: Stated | None = None,
    header_row: Stated | None = None,
    missing: Stated | None = None,
    read_as: Stated | None = None,
) -> list[Finding]:
    """What is wrong with a live matplotlib Figure, or with the figures that a script makes."""
    options = Options(
        ignore=ignore,
        journal=journal,
        min_font_size=min_font_size,
        trust_code=trust_code,
        decimal=decimal,
        date_order=date_order,
        encoding=encoding,
        header_row=header_row,
        missing=missing,
        read_as=read_as,
    )
    if not isinstance(figure, str | os.PathLike):
        from figloop.checks.live import shot_of

        shot = shot_of(figure)
        settings = resolve(options).settings
        evidence = Evidence(shot.scene, shot.png, settings=settings, constraints=constraints_in("", settings))
        return Findings(findings_in(evidence if data is None else run_blocking(_with_tables(evidence, data))), [shot])
    if os.path.isdir(figure):
        raise InputError(f"{figure} is a folder. Give one script, or use the command `figloop check`.")

    async def only_file() -> CheckedFile:
        (only,) = [
            file
            async for file in check_files([os.fspath(figure)], options | {"timeout": timeout}, data, python, args=args)
        ]
        return only

    checked = run_blocking(only_file())
    if checked.error:
        raise InputError(f"{checked.file}: {checked.error}")
    for note in checked.unchecked:
        tell_user(f"{checked.file}: {note}")
    return Findings(checked.findings, checked.shots)


async def _with_tables(evidence: Evidence, data: "Data") -> Evidence:
    from figloop.checks.auditing import audited

    return await audited(replace(evidence, tables=await _tables(data, evidence.settings)), None)
