"""The server's tools for tables, scripts and whole runs. Each docstring is what the assistant reads."""

import asyncio
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from fastmcp import Context
from fastmcp.tools import ToolResult

from figloop.api.check import check_files
from figloop.apps.server.roots import Roots, roots_for
from figloop.checks.run_rules import as_list
from figloop.checks.sources import as_lines
from figloop.configs.settings import DateOrder, DecimalMark, Settings, load_settings
from figloop.configs.table_options import Reading
from figloop.creators.options import Options, resolve
from figloop.creators.protocols import Brief, Rendering
from figloop.creators.script_medium import ScriptMedium
from figloop.creators.session import Session, Start
from figloop.creators.starts.file import from_source
from figloop.creators.starts.tables import FromTables
from figloop.creators.svg_medium import SvgMedium
from figloop.critics.critic import measured_review
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.records import Draft, Event, Round, Run, Stop, Usage, Working
from figloop.runs import summary
from figloop.runs.folder import PICTURE, RESERVED, RUNS, RunFolder
from figloop.runs.journal import Journal
from figloop.sandbox.policy import Limits, Policy, limits_for
from figloop.tables.profile import profile
from figloop.tables.sources import load_tables
from figloop.text import fenced
from figloop.tools.canvas.tools import CanvasTools
from figloop.tools.mcp_server import picture_result
from figloop.tools.plotting import PlottingTools

_SAVED_AS = ("png", "svg", "pdf")


@dataclass
class FigureTools:
    root: Path | None
    options: Options
    canvas_tools: CanvasTools | None = None

    @property
    def limits(self) -> Limits:
        return limits_for(self.options.get("timeout"))

    def _settings(self, roots: Roots, **given: object) -> Settings:
        return load_settings(roots.folders[0], trust_code=self.options.get("trust_code"), **given)

    async def inspect_table(
        self,
        context: Context,
        path: str,
        columns: list[str] | None = None,
        decimal: DecimalMark | None = None,
        date_order: DateOrder | None = None,
        encoding: str | None = None,
        header_row: int | str | None = None,
        missing: list[str] | None = None,
        read_as: dict[str, Reading] | None = None,
    ) -> str:
        """A table's columns, types and ranges, and the pandas lines that load it. Name `columns` for more.

        If it says that a column is ambiguous, ask the user, and give the answer in `read_as`, here and to the
        tools that draw. `header_row` is such as 3, "3-4" or "none"; `missing` lists codes for no value.
        """
        roots = await roots_for(context, self.root)
        settings = self._settings(
            roots,
            decimal=decimal,
            date_order=date_order,
            encoding=encoding,
            header_row=header_row,
            missing=missing,
            read_as=read_as,
        )
        (table,) = await load_tables(roots.tables([path]), RESERVED, settings)
        described = PlottingTools([table], "").inspect_table(columns) if columns else profile(table, "df")
        return "\n".join([described, *table.notes, *map(str, [*table.doubts.values(), *table.limits.values()])])

    async def render_script(
        self, context: Context, script: str, data: list[str] | None = None, read_as: dict[str, Reading] | None = None
    ) -> ToolResult:
        """Run a matplotlib script in a sandbox, and get its picture with the faults measured on it.

        The script reads each of the `data` files by its bare name, and has no network. Look at the picture yourself.
        To have a series verified, state it in a comment, in DuckDB SQL, with its keys first and its value last:
        `# shows: SELECT region, avg(price) FROM df GROUP BY 1`.
        """
        roots = await roots_for(context, self.root)
        await context.report_progress(0, None, "Rendering")
        medium, rendering = await self._rendered(roots, script, data or [], read_as)
        evidence = rendering.evidence
        assert evidence is not None
        review = measured_review(evidence)
        journal = Journal(RunFolder(roots.new_run("script")), Run())
        journal.add_inputs({table.name: table.content for table in medium.tables} | medium.house.files())
        journal.begin("")
        round = Round(
            index=0,
            parent=None,
            request=0,
            draft=rendering.draft,
            size=evidence.scene.size,
            reviews=(review,),
            sources=tuple(rendering.sources),
        )
        is_approved = review.verdict == "approved" and not rendering.draft.unmet
        journal.put(round.model_copy(update={"approved": is_approved}), rendering.files)
        stop = Stop.APPROVED if is_approved else Stop.MAX_ROUNDS
        journal.finish(stop, "An assistant's script was rendered once, and only measured.", Usage())
        lines = [
            as_list(review.findings) or "No faults measured.",
            *(f"Not approved without {each}." for each in rendering.draft.unmet),
            *([as_lines(rendering.sources)] if rendering.sources else []),
            *(evidence.tracing.notes if evidence.tracing else ()),
            f"Full size: {journal.folder.path / PICTURE}",
        ]
        return picture_result(lines, evidence.png, evidence.scene.backdrop)

    async def _rendered(
        self, roots: Roots, script: str, data: list[str], read_as: dict[str, Reading] | None = None
    ) -> tuple[ScriptMedium, Rendering]:
        settings = self._settings(roots, read_as=read_as)
        tables = await load_tables(roots.tables(data), RESERVED, settings)
        house = HouseStyle.from_settings(settings)
        inputs = {table.name: table.path for table in tables if table.path}
        inputs |= {house.style_file.name: house.style_file} if house.style_file else {}
        medium = ScriptMedium(Policy(inputs, limits=self.limits), settings, house, tables)
        rendering = await medium.render(Draft(source=script, author="assistant", origin="model"), Brief([]))
        if rendering.failure:
            raise InputError(rendering.failure)
        return medium, rendering

    async def check_figure(self, context: Context, path: str, data: list[str] | None = None) -> ToolResult:
        """Measure the faults of a script or SVG file, and get its picture. `data` are tables that it should show."""
        roots = await roots_for(context, self.root)
        file, tables = roots.confined(path), roots.tables(data)
        if not file.is_file():
            raise InputError(f"{path} is not a file. Check the path.")
        await context.report_progress(0, None, "Checking")
        (checked,) = [
            each async for each in check_files([str(file)], self.options, tables, None, roots.in_reach_of(file))
        ]
        if checked.error:
            raise InputError(checked.error)
        worst = checked.shots[checked.findings[0].figure if checked.findings else -1]
        lines = [as_list(checked.findings) or "No faults measured.", *summary.verification(checked.sources)]
        lines += [*checked.notes, *checked.unchecked, await self.keep(context, worst.png)]
        return picture_result(lines, worst.png, worst.scene.backdrop)

    async def keep(self, context: Context, png: bytes) -> str:
        try:
            folder = RunFolder((await roots_for(context, self.root)).new_run("preview"))
            folder.write(PICTURE, png)
        except InputError as error:  # Drawing needs no folder, so it goes on without.
            return f"It was not saved. {error}"
        return f"Full size: {folder.path / PICTURE}"

    async def save_figure(
        self,
        context: Context,
        path: str,
        script: str | None = None,
        data: list[str] | None = None,
        canvas: str | None = None,
        overwrite: bool = False,
    ) -> str:
        """Save a `script`'s figure, or else a `canvas`, to a path that ends in .png, .svg or .pdf."""
        roots = await roots_for(context, self.root)
        file = roots.confined(path)
        kind = file.suffix.lower()[1:]
        if kind not in _SAVED_AS or (script is not None and canvas is not None):
            raise InputError("path must end in .png, .svg or .pdf, and only one of script and canvas may be given.")
        if file.exists() and not overwrite:
            raise InputError(f"{path} exists. Choose another path, or set overwrite.")
        medium: ScriptMedium | SvgMedium
        if script is not None:
            medium, rendering = await self._rendered(roots, script, data or [])
        else:
            assert self.canvas_tools is not None
            medium = SvgMedium(self.limits, self._settings(roots))
            document = self.canvas_tools.export_svg(canvas) if canvas else self.canvas_tools.export_svg()
            rendering = await medium.render(Draft(source=document, author="assistant", origin="model"), Brief([]))
        if rendering.failure:
            raise InputError(rendering.failure)
        content = rendering.files.get(f"figure.{kind}") or (await medium.export(rendering.draft, [kind]))[kind]
        RunFolder(file.parent).write(file.name, content)
        return f"Saved {file}"

    async def plot(
        self,
        context: Context,
        data: list[str],
        request: str,
        decimal: DecimalMark | None = None,
        date_order: DateOrder | None = None,
        encoding: str | None = None,
        header_row: int | str | None = None,
        missing: list[str] | None = None,
        read_as: dict[str, Reading] | None = None,
    ) -> ToolResult:
        """Draw a standard chart of tables from a request such as "average profit by region". Gives its script too."""
        roots = await roots_for(context, self.root)
        options = self.options | {"decimal": decimal, "date_order": date_order, "encoding": encoding}
        options |= {"header_row": header_row, "missing": missing, "read_as": read_as}
        return await _followed(context, roots, FromTables(roots.tables(data)), options, request)

    async def improve(
        self, context: Context, path: str, request: str = "", data: list[str] | None = None
    ) -> ToolResult:
        """Repair the measured faults of a script or SVG file, which is left untouched. Gives the new source."""
        roots = await roots_for(context, self.root)
        file, tables = roots.confined(path), roots.tables(data)
        start = from_source(file, tables, readable=roots.in_reach_of(file))
        return await _followed(context, roots, start, self.options, request)


async def _followed(context: Context, roots: Roots, start: Start, options: Options, request: str) -> ToolResult:
    """Runs the loop, with its steps as progress. Cancelling the call cancels the run."""
    steps, reports = count(1), set()

    def report(event: Event) -> None:
        if isinstance(event, Working):
            reports.add(asyncio.ensure_future(context.report_progress(next(steps), None, event.step)))

    resolved = resolve(options | {"on_event": report}, roots.folders[0], runs=roots.confined(RUNS))
    try:
        result = await Session(start, resolved).run(request)
    finally:
        await asyncio.shield(asyncio.gather(*reports, return_exceptions=True))
    if result.best is None or result.figure is None or result.source is None:
        raise InputError(result.reason)
    said = [summary.as_text(result.best)]
    source = fenced(result.source.read_text(encoding="utf-8")[:20_000], result.source.suffix[1:])
    return picture_result(
        [*summary.closing(result), *result.notes, *said, f"{result.source}:", source], result.figure.read_bytes()
    )
