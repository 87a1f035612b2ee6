"""Compiles a Chart to a plain matplotlib and pandas script. Names and cells enter it as literals."""

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass

from figloop.charts import layout
from figloop.charts.chart import Chart
from figloop.charts.formatting import wrapped
from figloop.charts.layout import Panel
from figloop.charts.marks import mark_of
from figloop.charts.shorthand import after_steps, prepared
from figloop.doubts import Doubt, distinct
from figloop.editing.house_style import HouseStyle
from figloop.editing.page import Page
from figloop.editing.source import IMPORTS
from figloop.errors import InputError
from figloop.records import Draft
from figloop.tables.choice import table_named
from figloop.tables.reading.parser import TABLE_COLUMN, stacked
from figloop.tables.table import Table
from figloop.text import literal

_OWN_LOOK = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "0.3",
    "axes.axisbelow": True,
    "grid.color": "0.9",
    "legend.frameon": False,
    "legend.handlelength": 1.4,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
}


@dataclass(frozen=True)
class Compiled:
    script: str
    chart: Chart
    panels: Sequence[Panel]
    title: str
    """What it shows, also where the figure has no title."""

    @property
    def notes(self) -> list[str]:
        """What was left out or grouped."""
        return list(dict.fromkeys(note for panel in self.panels for note in panel.plot.rows.notes))

    @property
    def doubts(self) -> list[Doubt]:
        """About what it decided itself, such as to leave out what may be a total."""
        doubts = [doubt for panel in self.panels for doubt in panel.plot.rows.doubts]
        return list(distinct(map(_without_changes, doubts) if self.chart.panels else doubts))

    @property
    def disclosed(self) -> frozenset[str]:
        """The codes of hazards that it spells out, or that the figure tells its reader of."""
        return frozenset(code for panel in self.panels for code in panel.plot.rows.disclosed)

    def as_draft(self, author: str, summary: str, unmet: Sequence[str] = ()) -> Draft:
        chart = self.chart.model_dump(mode="json", exclude_defaults=True)
        unmet = tuple(dict.fromkeys([*unmet, *(wanted for panel in self.panels for wanted in panel.plot.rows.unmet)]))
        return Draft(source=self.script, author=author, origin="chart", summary=summary, chart=chart, unmet=unmet)


def _without_changes(doubt: Doubt) -> Doubt:
    """A choice sets fields of the whole Chart, and cannot reach into one of its panels."""
    return doubt.model_copy(update={"options": tuple(option for option in doubt.options if not option.change)})


def tables_for(chart: Chart, tables: Sequence[Table]) -> list[Table]:
    """Those that it may mean, the likeliest first. Tables with the same columns are also one, with a column `Table`."""
    if chart.table is not None or len(tables) < 2:
        return [table_named(tables, chart.table)]
    together = stacked(tables)
    if together and TABLE_COLUMN in (
        *chart.columns,
        *(name for condition in chart.where for name in condition.columns),
    ):
        return [together]
    joined = {table_named(tables, step.table, exactly=True) for step in chart.steps if step.do == "join"}
    fitting = [table for table in tables if table not in joined and (chart.steps or {*chart.columns} <= {*table.kinds})]
    return fitting or [max(tables, key=lambda table: len({*chart.columns} & {*table.kinds}))]


def compile_chart(chart: Chart, tables: Sequence[Table], house: HouseStyle | None = None) -> Compiled:
    """Under a house style it sets no colours or grid."""
    house = house or HouseStyle()
    page = house.page.with_font(chart.look.font_size) if chart.look.font_size else house.page
    own_look, charts = house.style is None, _panels_of(chart, tables)
    plots = [prepared(part, _table_for(part, tables), tables, None if chart.panels else chart) for part in charts]
    facet, is_lettered = plots[0].chart.facet, bool(chart.panels or plots[1:])
    count = len(plots) if is_lettered else plots[0].rows.distinct(facet) if facet else 1
    page = page.for_panels(count)
    down, across = layout.grid_of(count, page, least_width=44 if is_lettered else 26)
    usual = page.usual_height if count == 1 else max(page.lines(11), page.width / across * (0.8 if across > 1 else 0.5))
    for plot in plots:
        plot.page, plot.own_look, plot.width = page, own_look, page.width / across
        plot.height = (page.height - page.lines(2 if count > 1 else 0)) / down if page.height else usual
    panels = [layout.panel_of(plot) for plot in plots]
    letters = [f"({letter}) " for letter in string.ascii_lowercase] if is_lettered else [""]
    titles = [letter + (panel.plot.chart.title or panel.title) for letter, panel in zip(letters, panels, strict=False)]
    described = " ".join(filter(None, [chart.title, ". ".join(titles)])) if is_lettered else titles[0]
    title = chart.title or ("" if chart.title == "" or is_lettered or not page.has_title else described)
    look = _look(chart, page, own_look=own_look)
    if is_lettered:
        blocks = [look, *layout.lettered(panels, title, down, across)]
    else:
        drawn = layout.facets(panels[0], title, down, across) if facet else layout.single(panels[0], title)
        blocks = [plots[0].rows.lines, look, drawn]
    blocks.append([f'fig.savefig("figure.png", dpi={page.dpi})'])
    body = "\n\n".join("\n".join(map(wrapped, block)) for block in blocks)
    imports = sorted(line for name, line in IMPORTS.items() if re.search(rf"(?<![\w.\"']){name}\.", body))
    return Compiled("\n".join(imports) + f"\n\n{body}\n", chart, panels, described)


def _table_for(chart: Chart, tables: Sequence[Table]) -> Table:
    table, *others = tables_for(chart, tables)
    return table_named([table, *others], None) if others else table


def _panels_of(chart: Chart, tables: Sequence[Table]) -> list[Chart]:
    """Values in different units never share an axis, so each unit gets a panel."""
    if chart.panels:
        shared = [
            panel.changed(labels=chart.labels | panel.labels, table=panel.table or chart.table)
            for panel in chart.panels
        ]
        looks = (chart.look.model_copy(update={n: v for n, v in panel.look if v is not None}) for panel in shared)
        return [
            part
            for panel, look in zip(shared, looks, strict=True)
            for part in _panels_of(panel.changed(look=look), tables)
        ]
    table = _table_for(chart, tables)
    parts = _one_for_each_table(chart, table, tables) or _one_for_each_unit(chart, table, tables)
    if any(part.facet for part in parts):
        raise InputError(
            "The values are in different units, so they cannot share an axis. Draw each in a Chart of its own."
        )
    return parts or [chart]


def _one_for_each_table(chart: Chart, table: Table, tables: Sequence[Table]) -> list[Chart]:
    """Empty unless `table` is all of them stacked, and they give a column different units."""
    if table in tables or all(len({own.units.get(name) for own in tables}) <= 1 for name in chart.columns):
        return []
    roles = {role: None for role in ("color", "facet") if getattr(chart, role) == TABLE_COLUMN}
    if not roles:
        raise InputError("The tables are in different units, so they cannot share an axis. Give each a panel.")
    return [chart.changed(table=own.title, title=own.title.rpartition(".")[0], **roles) for own in tables]


def _one_for_each_unit(chart: Chart, table: Table, tables: Sequence[Table]) -> list[Chart]:
    """Empty unless its measures are drawn in different units."""
    is_relative = chart.window is not None and chart.window.how in ("share", "growth", "index")
    has_no_unit = is_relative or chart.aggregate in ("count", "distinct", "rate")
    if len(chart.measures) < 2 or has_no_unit or "mixed_units" in mark_of(chart.kind).takes:
        return []
    rows, by_unit = after_steps(chart, table, tables), dict[str, list[str]]()
    for measure in chart.measures:
        by_unit.setdefault(rows.name(measure).unit, []).append(measure)
    if len(by_unit.keys() - {""}) < 2:
        return []
    return [chart.changed(y=tuple(measures), title=None) for measures in by_unit.values()]


def _look(chart: Chart, page: Page, *, own_look: bool) -> list[str]:
    settings = page.settings if own_look or page.is_given or chart.look.font_size else {}
    settings |= (_OWN_LOOK if own_look else {}) | ({"font.family": chart.look.font} if chart.look.font else {})
    pad = round(page.font / 130, 2)
    settings |= (
        {"figure.constrained_layout.w_pad": pad, "figure.constrained_layout.h_pad": pad} if page.has_title else {}
    )
    settings |= {"axes.formatter.useoffset": False, "text.parse_math": False}  # A dollar sign is a dollar sign.
    return [f"plt.rcParams.update({literal(settings)})"]
