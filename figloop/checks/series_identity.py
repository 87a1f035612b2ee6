"""How a reader tells one series from another: by its look, by a legend, by the axis, or by a label beside it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from figloop.checks import colors, geometry
from figloop.checks.decorations import is_a_decoration, is_a_ramp
from figloop.render.scene import Legend, Look, Mark, Scene, Text
from figloop.render.series import has_label, is_data, same_color, same_look

SAME_COLOR = 6.0
"""Below this CIEDE2000 difference, thin marks that lie apart look the same."""
_NEAR_POINTS = 30
_MOST_KEYS = 40


@dataclass(frozen=True, eq=False)
class Entry:
    """A series that has a name, and the legend key that gives it, if any."""

    name: str
    look: Look
    marks: list[Mark]
    legend: Legend | None = None
    key: int = 0


def drawn_series(scene: Scene, group: int) -> list[Mark]:
    marks = scene.marks_by_group[group]
    shown = [m for m in marks if is_data(m) and m.kind != "field" and m.look.color[3] and geometry.is_in_view(scene, m)]
    return [mark for mark in shown if not is_a_decoration(mark, marks)]


def is_in_a_ramp(scene: Scene, mark: Mark) -> bool:
    keys = [[key for key in legend.keys if key.look] for legend in scene.legends]
    ramps = [
        legend_keys
        for legend_keys in keys
        if is_a_ramp([key.label for key in legend_keys], [key.look for key in legend_keys if key.look])
    ]
    return any(key.look and same_color(key.look.color, mark.look.color) for ramp in ramps for key in ramp)


def same_style(one: Look, other: Look) -> bool:
    """In everything but colour."""
    shape = [(look.family, look.dashes, look.marker, look.hatch, look.hollow) for look in (one, other)]
    sizes = [(one.width, other.width, 1.6), (one.size, other.size, 1.2)]
    return shape[0] == shape[1] and all(max(a, b) <= factor * min(a, b) for a, b, factor in sizes)


def look_alike(one: Look, other: Look, background: colors.Rgb, blindness: str | None = None) -> bool:
    if not same_style(one, other):
        return False
    pairs = [(one.color, other.color), (one.marker_color, other.marker_color), (one.edge, other.edge)]
    return all(
        colors.difference(colors.over(a, background), colors.over(b, background), blindness) < SAME_COLOR
        for a, b in pairs
        if a and b
    )


def background_of(marks: list[Mark]) -> colors.Rgb | None:
    """What lay behind the first of them."""
    behind = next((mark.behind for mark in marks if len(mark.behind)), None)
    return None if behind is None else tuple(np.median(behind, axis=0).tolist())


def rivals(scene: Scene, group: int) -> Iterator[tuple[Entry, Entry]]:
    """Pairs of series in one frame that only their looks can tell apart."""
    marks = drawn_series(scene, group) if len(scene.marks_by_group[group]) > 1 else []
    if not marks or are_named_by_the_axis(scene, marks):
        return
    words = {text.content for text in notes_in(scene, group)}
    lists = [_legend_entries(legend, marks) for legend in scene.legends if _serves(scene, legend, group)]
    for entries in lists or [_unlisted_entries(scene, marks)]:
        if is_a_ramp([entry.name for entry in entries], [entry.look for entry in entries]):
            continue  # The order is the message, and neighbours are meant to be alike.
        unlabelled = [entry for entry in entries[:_MOST_KEYS] if not any(entry.name in text for text in words)]
        for one, other in combinations(unlabelled, 2):
            if one.name != other.name and {*one.marks}.isdisjoint(other.marks):
                yield one, other


def _serves(scene: Scene, legend: Legend, group: int) -> bool:
    def is_in_group(each: Legend) -> bool:
        return each.panel is not None and scene.panels[each.panel].group == group

    return is_in_group(legend) or not any(map(is_in_group, scene.legends))


def _legend_entries(legend: Legend, marks: list[Mark]) -> list[Entry]:
    """seaborn labels only stand-ins, so the marks of such keys are found by their look, in the order drawn."""
    labels = {key.label for key in legend.keys}
    unclaimed = [mark for mark in marks if mark.label not in labels]
    entries = []
    for place, key in enumerate(legend.keys):
        if key.look is None or not key.look.color[3] or key.look.colors:
            continue
        own = [mark for mark in marks if mark.label == key.label]
        if not own:
            own = [mark for mark in unclaimed if same_look(key.look, mark.look) and not mark.look.colors][:1]
            unclaimed = [mark for mark in unclaimed if mark not in own]
        among_others = any(same_color(color, key.look.color) for mark in marks for color in mark.look.colors)
        if own or among_others:
            entries.append(Entry(key.label, key.look, own, legend, place))
    return entries


def _unlisted_entries(scene: Scene, marks: list[Mark]) -> list[Entry]:
    """With no legend, only twin axes show that two series are different things."""
    lines = [mark for mark in marks if mark.kind == "line" and len(mark.y) > 2]
    if len(lines) != 2 or lines[0].panel == lines[1].panel:
        return []
    return [Entry(scene.panels[line.panel].y.label, line.look, [line]) for line in lines]


def notes_in(scene: Scene, group: int) -> list[Text]:
    """The texts that could be direct labels: they have words, not only numbers."""
    return [
        text
        for text in scene.texts
        if (text.role == "caption" or (text.role == "note" and scene.panels[text.panel or 0].group == group))
        and (any(letter.isalpha() for letter in text.content) or text.content.strip().isdecimal())
    ]


def is_labelled_directly(scene: Scene, mark: Mark, notes: list[Text]) -> bool:
    reach = _NEAR_POINTS * scene.point
    for note in notes:
        in_its_color = same_color(note.color, mark.look.color) and np.ptp(note.color[:3]) > 0.05
        if in_its_color or (mark.label and mark.label in note.content):
            return True
        around = geometry.grown(note.box, reach)
        if geometry.inside(mark.pixels, around).any() or geometry.length_inside(mark.pixels, around):
            return True
        if mark.kind in ("area", "bars", "wedge") and geometry.overlap(geometry.extent(mark.pixels) or around, around):
            return True
    return False


def are_named_by_the_axis(scene: Scene, marks: list[Mark]) -> bool:
    """No tick has marks of two series, as with a box or a bar for each category."""
    panel = scene.panels[marks[0].panel]
    for letter in "xy":
        places = np.array(sorted(place for place, _ in panel.axis(letter).names))
        if len(places) > 1 and _one_color_a_place(marks, letter, places):
            return True
    return False


def _one_color_a_place(marks: list[Mark], letter: str, places: "np.ndarray[tuple[int], np.dtype[np.float64]]") -> bool:
    owners: dict[tuple[int, str], Mark] = {}
    for mark in marks:
        if mark.kind == "wedge":
            return False
        along = mark.x if letter == "x" else mark.y
        if mark.kind == "bars":
            along = (mark.x if (letter == "y") == mark.horizontal else mark.base + mark.y / 2)[
                np.nan_to_num(mark.y) != 0
            ]
        along = along[np.isfinite(along)]
        ticks = set(np.searchsorted((places[:-1] + places[1:]) / 2, along).tolist())
        if mark.kind == "line" and len(ticks) == 1:
            continue  # A whisker or a median.
        for tick in ticks:
            owner = owners.setdefault((tick, mark.look.family), mark)
            are_two_series = mark.label != owner.label and has_label(mark) and has_label(owner)
            if (
                are_two_series
                or not same_color(owner.look.color, mark.look.color)
                or owner.look.hatch != mark.look.hatch
            ):
                return False
    return True
