"""The series of a plot: their names, their colours, and the loop that draws each."""

import re
from dataclasses import dataclass
from typing import Any

import pandas as pd

from figloop.charts.ordinal import usual_order
from figloop.charts.plot import Drawing, Plot
from figloop.charts.rows import cell
from figloop.errors import InputError
from figloop.text import listing, literal, quoted

# Okabe and Ito's colours, which colour-blind readers can tell apart.
PALETTE = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#8C6D31"]
GREY = "#B0B0B0"


def text_of(value: Any) -> str:
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def _palette(plot: Plot) -> list[str]:
    return PALETTE if plot.own_look else [f"C{n}" for n in range(10)]


def first_color(plot: Plot, place: int = 0) -> str:
    given = plot.chart.look.colors
    listed = [given] if isinstance(given, str) else list(given) if isinstance(given, tuple) else []
    free = [color for color in _palette(plot) if color not in listed]
    return [*listed, *free][place % (len(listed) + len(free))]


def _levels_of_the_table(plot: Plot, keys: list[Any]) -> list[Any]:
    """A series keeps its colour when others are filtered out or put before it."""
    cells = plot.rows.table.frame.get(plot.chart.color)
    is_by_turns = isinstance(plot.chart.look.colors, tuple | str)
    if cells is None or is_by_turns or not isinstance(keys[0], str):
        return keys
    levels = levels_to_color(cells)
    return levels if {*keys} <= {*levels} else keys


def levels_to_color(cells: "pd.Series[Any]") -> list[str]:
    """In the order in which they take the palette. None where they outnumber it."""
    distinct = cells.drop_duplicates().dropna()
    if len(distinct) > len(PALETTE):
        return []
    levels = [str(level) for level in distinct.sort_values()]
    return levels if isinstance(cells.dtype, pd.CategoricalDtype) else usual_order(levels) or levels


def _with_agreed_colors(plot: Plot, colors: dict[Any, str]) -> dict[Any, str]:
    """Those of the project, else of the batch. A category that is left takes one that no other has."""
    conventions, agreed = plot.rows.table.conventions, dict[Any, str]()
    for key in sorted(colors, key=lambda key: text_of(key) not in conventions.colors):
        color, is_the_projects = conventions.color_of(text_of(key)), text_of(key) in conventions.colors
        if color and (is_the_projects or color not in agreed.values()):
            agreed[key] = color
    taken = {color.upper() for color in (*agreed.values(), *conventions.colors.values())}
    kept = {color for key, color in colors.items() if key not in agreed}
    spare = (color for color in _palette(plot) if color not in {*taken, *kept})
    others = {key: next(spare, color) for key, color in colors.items() if key not in agreed and color in taken}
    return colors | others | agreed


def colors_of(plot: Plot, keys: list[Any], names: list[str] | None = None, column: str | None = None) -> dict[Any, str]:
    """For values of `column`, or for measures, which have `names` too."""
    spellings = {
        key: {text_of(key).lower(), name.lower()} for key, name in zip(keys, names or map(text_of, keys), strict=True)
    }

    def find(name: str) -> Any:
        for key in sorted(keys, key=lambda key: text_of(key) != name):
            if name.lower() in spellings[key]:
                return key
        known = listing((quoted(text_of(key)) for key in keys), 12)
        raise InputError(f"Nothing that is drawn is named {quoted(name)}. Choose from {known}.")

    places = _levels_of_the_table(plot, keys) if column and column == plot.chart.color != plot.chart.x else keys
    colors = {key: first_color(plot, places.index(key)) for key in keys}
    if names and len(keys) == 2 and not plot.chart.look.colors and re.search("(?i)max|high", keys[0]):
        colors = dict(zip(keys, reversed(colors.values()), strict=True))  # Readers expect the high one to be warm.
    if not isinstance(plot.chart.look.colors, tuple | str):
        colors = _with_agreed_colors(plot, colors)
        plot.rows.colors |= {text_of(key): color for key, color in colors.items() if column}
    if names and plot.has_overlay:
        colors = dict(zip(keys, (GREY, first_color(plot)), strict=True))
    if column in plot.rows.rest and plot.rows.rest[column] in colors:
        colors[plot.rows.rest[column]] = GREY
    if highlights := plot.chart.layers_that_add("highlight"):
        chosen = [(find(text_of(name)), layer.color) for layer in highlights for name in layer.names]
        accents = {key: color or first_color(plot, place) for place, (key, color) in enumerate(chosen)}
        colors = dict.fromkeys(keys, GREY) | accents
    if isinstance(given := plot.chart.look.colors, dict):
        wanted = {find(name): color for name, color in given.items()}
        colors |= wanted
    return colors


def is_by_category(plot: Plot) -> bool:
    """Of a single series: its categories differ in colour."""
    chart = plot.chart
    is_asked = isinstance(chart.look.colors, dict | tuple) or bool(chart.layers_that_add("highlight"))
    if not chart.look.colors and (named := {name.casefold() for name in plot.rows.table.conventions.colors}):
        are_named = [text_of(category).casefold() in named for category in plot.rows.levels(plot.x)]
        is_asked |= all(are_named) or (any(are_named) and len(are_named) <= len(PALETTE))
    return len(plot.measures) == 1 and (chart.color == chart.x if chart.color else is_asked)


def define_fills(plot: Plot, drawing: Drawing) -> None:
    """Gives the script `fills`: the colour of each group along an axis of categories."""
    if plot.chart.color not in (None, plot.x):
        fills = "list(colors.values()) * len(order)"
    elif is_by_category(plot):
        colors = category_colors(plot)
        fills = literal([colors[category] for category in plot.rows.frame[plot.x].drop_duplicates()])
    else:
        fills = f"[{literal(first_color(plot))}] * len(order)"
    drawing.define(f"fills = {fills}")


def category_colors(plot: Plot) -> dict[Any, str]:
    """Boxes take their colours in the order in which they stand, and a category of bars keeps its own."""
    is_in_turn = plot.chart.kind in ("box", "violin")
    categories = list(plot.rows.frame[plot.x].drop_duplicates()) if is_in_turn else plot.rows.levels(plot.x)
    colors, given = colors_of(plot, categories, column=plot.x), plot.chart.look.colors
    if (
        plot.chart.kind == "bar"
        and isinstance(given, dict)
        and not (plot.chart.color or plot.chart.layers_that_add("highlight"))
    ):
        return {key: own if own in given.values() else first_color(plot) for key, own in colors.items()}
    return colors


@dataclass(frozen=True)
class SeriesCode:
    """Code that stands for one series, inside the loop over all of them."""

    rows: str
    y: str
    color: str
    label: str
    opening: str = ""
    colors: dict[Any, str] | None = None
    names: dict[Any, str] | None = None
    column: str = ""
    """Code for the name of the measure."""
    is_picked: bool = False

    @property
    def style(self) -> str:
        return f"color={self.color}, label={self.label}"

    @property
    def before(self) -> list[str]:
        return [f"colors = {literal(self.colors)}"] if self.colors else []

    @property
    def keys(self) -> list[str]:
        """For a legend. Series in grey have none where others are highlighted."""
        colors = self.colors or {}
        return [name for key, name in (self.names or {}).items() if not (self.is_picked and colors[key] == GREY)]

    def add_to(self, drawing: Drawing) -> None:
        """Its colours, and its names for the legend."""
        drawing.before += self.before
        drawing.keys, drawing.keys_are_chosen = self.keys, self.is_picked

    def drawn(self, *lines: str) -> list[str]:
        return [self.opening, *(f"    {line}" for line in lines)] if self.opening else list(lines)


def each_series(plot: Plot, measures: list[str] | None = None, *, by_color: bool = True) -> SeriesCode:
    measures, color, frame = measures or plot.measures, plot.chart.color if by_color else None, plot.frame
    is_picked = bool(plot.chart.layers_that_add("highlight"))
    if color:
        levels = plot.rows.levels(color)
        names = {key: text_of(key) for key in levels}
        label = (
            'f"{name:.10g}"' if isinstance(levels[0], float) else "name" if isinstance(levels[0], str) else "str(name)"
        )
        if any(name.startswith("_") for name in names.values()):  # A legend leaves out labels that start so.
            names, label = {key: f" {name}" for key, name in names.items()}, 'f" {name}"'
        opening = f"for name, rows in {plot.rows.grouped([color], frame)}:"
        colors = colors_of(plot, levels, column=color)
        return SeriesCode(
            "rows",
            cell(measures[0], "rows"),
            "colors[name]",
            label,
            opening,
            colors,
            names,
            literal(measures[0]),
            is_picked,
        )
    if len(measures) == 1:
        given = plot.chart.look.colors
        own = (
            colors_of(plot, measures, [plot.rows.name(measures[0]).words])[measures[0]]
            if isinstance(given, dict) and by_color
            else first_color(plot)
        )
        label = literal(plot.rows.name(measures[0]).words.lstrip("_"))
        return SeriesCode(frame, cell(measures[0], frame), literal(own), label, column=literal(measures[0]))
    names = dict(zip(measures, measure_names(plot, measures), strict=True))
    opening = f"for name, label in {literal(names)}.items():"
    colors = colors_of(plot, measures, list(names.values()))
    return SeriesCode(frame, f"{frame}[name]", "colors[name]", "label", opening, colors, names, "name", is_picked)


def measure_names(plot: Plot, measures: list[str]) -> list[str]:
    """Without the statistic and the unit that the axis gives for all of them."""
    names = [plot.rows.name(measure) for measure in measures]
    shares_a_unit = len({name.unit for name in names}) == 1
    words = [name.words if shares_a_unit else str(name) for name in names]
    start = re.match(r"(Total|Mean|Median|Lowest|Highest)( of)? ", words[0])
    if start and all(word.startswith(start[0]) for word in words):
        words = [(rest := word.removeprefix(start[0]))[:1].upper() + rest[1:] for word in words]
    return words if len({*words}) == len(words) else measures


def values_by_name(plot: Plot, series: SeriesCode) -> "dict[str, pd.Series[Any]]":
    """Each series' values along x, by its label."""
    frame, color = plot.rows.frame.set_index(plot.x), plot.chart.color
    return {
        name: (frame.loc[frame[color] == key, plot.measures[0]] if color else frame[key]).dropna()
        for key, name in (series.names or {}).items()
    }
