"""What a drawing is given to work from, and the figures that are made of it."""

import tempfile
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self
from xml.etree.ElementTree import Element

from figloop.blocking import in_daemon_thread
from figloop.charts.chart import Chart
from figloop.charts.compiler import compile_chart
from figloop.charts.layout import Panel
from figloop.charts.marks import mark_of
from figloop.checks.evidence import Evidence
from figloop.configs.settings import Settings
from figloop.creators.media.script_medium import ScriptMedium
from figloop.creators.options import ResolvedOptions
from figloop.creators.placing import inlining
from figloop.creators.placing.given import GivenFigure, figures_in, is_vectors
from figloop.creators.placing.recipe import DIGEST, PLACED, Recipe
from figloop.creators.protocols import Brief
from figloop.creators.saved_run import SavedRun
from figloop.critics.critic import measured_review
from figloop.editing.house_style import HouseStyle
from figloop.editing.page import Page
from figloop.errors import InputError
from figloop.records import Draft, Finding, PrintedNumber, Source
from figloop.render import pictures
from figloop.render.svg_document import decode_svg
from figloop.runs.folder import VALUES, digest_of
from figloop.sandbox.policy import Limits, Policy
from figloop.tables.table import Table
from figloop.text import listing, quoted

if TYPE_CHECKING:
    from figloop.accounts.drawing_numbers import Calculator

_OF_A_WHOLE_FIGURE = ("journal-size", "journal-file", "journal-letters")
_JPEG_START = b"\xff\xd8"
_SMALLEST_INCHES = 0.75


@dataclass(frozen=True)
class PlacedFigure:
    frame: Element
    evidence: Evidence | None = None
    """Of a plot."""
    sources: Sequence[Source] = ()
    numbers: Sequence[PrintedNumber] = ()
    unchecked: Sequence[str] = ()
    values: str = ""
    """Its own values.csv."""
    alt_text: str = ""


@dataclass(frozen=True)
class _DrawingsStyle(HouseStyle):
    type_size: float = 8

    @property
    def page(self) -> Page:
        return replace(super().page, font=self.type_size)


@dataclass
class Materials:
    limits: Limits
    settings: Settings
    tables: Sequence[Table] = ()
    given: Sequence[GivenFigure] = ()
    _made: dict[str, PlacedFigure] = field(default_factory=dict)

    @classmethod
    def of_run(cls, saved: SavedRun, options: ResolvedOptions, tables: Sequence[Table]) -> Self:
        return cls(options.limits, options.settings, tables, figures_in(saved))

    @cached_property
    def calculator(self) -> "Calculator":
        from figloop.accounts.drawing_numbers import Calculator  # sqlglot is slow to import.

        return Calculator(self.tables)

    def figure_named(self, name: str) -> GivenFigure:
        for figure in self.given:
            if figure.name == name:
                return figure
        names = listing((figure.name for figure in self.given), len(self.given)) or "none"
        raise InputError(f"figure: there is no {quoted(name)}. Those given are: {names}.")

    def has_what_it_takes(self, recipe: Recipe) -> bool:
        return bool(self.tables) if recipe.chart else any(figure.name == recipe.figure for figure in self.given)

    async def made(self, recipe: Recipe) -> PlacedFigure:
        if recipe.text not in self._made:
            figure = await (self._of_a_chart(recipe) if recipe.chart else self._of_a_given_figure(recipe))
            figure.frame.attrib |= {PLACED: recipe.text, DIGEST: inlining.digest_of_content(figure.frame)}
            self._made[recipe.text] = figure
        return replace(self._made[recipe.text], frame=deepcopy(self._made[recipe.text].frame))

    async def _of_a_chart(self, recipe: Recipe) -> PlacedFigure:
        try:
            chart = Chart.model_validate(recipe.chart)
        except ValueError:
            raise InputError("Its chart is not valid. Place it again.") from None
        draft = await self._compiled(chart, self.tables, recipe)
        with tempfile.TemporaryDirectory(prefix="figloop-") as folder:
            files = {table.name: Path(folder, table.name) for table in self.tables}
            for table in self.tables:
                files[table.name].write_bytes(table.content)
            medium = ScriptMedium(Policy(files, limits=self.limits), self.settings, HouseStyle(), self.tables)
            return await self._plotted(medium, draft, Brief.of_request(""), recipe)

    async def _of_a_given_figure(self, recipe: Recipe) -> PlacedFigure:
        given = self.figure_named(recipe.figure)
        if given.run and given.run.medium == "plot":
            return await self._drawn_again(given, recipe)
        frame = await in_daemon_thread(_inlined, given.picture, recipe)
        if given.run and (best := given.run.best):
            unchecked = [*best.unchecked, f"Not checked: the size of the type in {given.name}, which was scaled."]
            return PlacedFigure(frame, None, best.sources, best.numbers, unchecked, alt_text=best.alt_text)
        return PlacedFigure(frame, unchecked=[f"Not checked: what the picture {given.name} shows."])

    async def _drawn_again(self, given: GivenFigure, recipe: Recipe) -> PlacedFigure:
        """At its new size and in the drawing's type. What its own run settled stays settled."""
        with given.opened() as saved:
            best, options = saved.round(None), saved.options({"timeout": self.limits.seconds})
            tables, draft = await saved.tables(options.settings), saved.draft_of(best)
            medium = saved.medium(options, tables)
            assert isinstance(medium, ScriptMedium)
            if draft.origin == "chart" and draft.chart:
                chart = await in_daemon_thread(_as_it_lay, Chart.model_validate(draft.chart), tables, medium.house)
                draft = await self._compiled(chart, tables, recipe)
            ignored = (*self.settings.ignore, *options.settings.ignore, "unclaimed-series")
            settings = self.settings.model_copy(update={"ignore": ignored})
            brief = Brief.of(saved.run, saved.run.lineage(best))
            return await self._plotted(replace(medium, settings=settings), draft, brief, recipe, best.waived)

    async def _compiled(self, chart: Chart, tables: Sequence[Table], recipe: Recipe) -> Draft:
        typeface = None if recipe.typeface == "Arial" else recipe.typeface  # Arial is the page's own.
        chart = chart.model_copy(update={"look": chart.look.model_copy(update={"font": typeface, "font_size": None})})
        compiled = await in_daemon_thread(compile_chart, chart, tables, self._style_for(recipe))
        draft = compiled.as_draft("coder", "")
        if draft.unmet:
            raise InputError(f"The chart asks for {'; '.join(draft.unmet)}. Correct it.")
        return draft

    def _style_for(self, recipe: Recipe) -> HouseStyle:
        if min(recipe.width, recipe.height) < _SMALLEST_INCHES:
            raise InputError(f"A plot needs at least {_SMALLEST_INCHES * 25.4:.0f} mm a side. Give it more room.")
        return _DrawingsStyle(
            width=recipe.width,
            height=recipe.height,
            preset="paper",
            svg_text=True,
            journal=self.settings.journal_rules,
            type_size=recipe.type_size,
        )

    async def _plotted(
        self, medium: ScriptMedium, draft: Draft, brief: Brief, recipe: Recipe, waived: Sequence[Finding] = ()
    ) -> PlacedFigure:
        settings = medium.settings.model_copy(update={"ignore": (*medium.settings.ignore, *_OF_A_WHOLE_FIGURE)})
        house = replace(self._style_for(recipe), style=medium.house.style, style_file=medium.house.style_file)
        medium = replace(medium, settings=settings, house=house)
        rendering = await medium.render(draft, brief)
        if rendering.evidence is None:
            raise InputError(f"It cannot be drawn. {rendering.failure}")
        unfixed = replace(rendering.evidence, waived=waived)
        if measured_review(unfixed).verdict != "approved":
            rendering = await medium.fix(replace(rendering, evidence=unfixed), brief) or rendering
        assert rendering.evidence is not None
        exports = await medium.export(rendering.draft, ["svg"], rendering.evidence.png)
        frame = await in_daemon_thread(_inlined, exports["svg"], recipe)
        evidence = replace(rendering.evidence, name=recipe.id, others=(), waived=waived)
        figure = PlacedFigure(frame, evidence, rendering.sources, rendering.numbers, rendering.unchecked)
        return replace(figure, values=str(rendering.files[VALUES]), alt_text=rendering.alt_text)


def _as_it_lay(chart: Chart, tables: Sequence[Table], house: HouseStyle) -> Chart:
    """Left to itself, a Chart turns its bars sideways where their names no longer fit under them."""
    if chart.panels:
        drawn = compile_chart(chart, tables, house).panels
        if len(drawn) != len(chart.panels):
            return chart
        return chart.model_copy(update={"panels": tuple(map(_lying_like, chart.panels, drawn))})
    return _lying_like(chart, compile_chart(chart, tables, house).panels[0])


def _lying_like(chart: Chart, drawn: Panel) -> Chart:
    can_lie = "horizontal" in mark_of(chart.kind).takes
    return chart.model_copy(update={"horizontal": drawn.drawing.horizontal}) if can_lie else chart


def _inlined(content: bytes, recipe: Recipe) -> Element:
    if is_vectors(content):
        return inlining.of_vectors(decode_svg(content), f"placed-{digest_of(recipe.id.encode())[:6]}")
    picture = pictures.decode(content, recipe.figure)
    return inlining.of_pixels(picture, recipe.width, is_a_photo=content.startswith(_JPEG_START))
