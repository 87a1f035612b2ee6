import re
from collections.abc import Iterator

import numpy as np

from figloop.checks import colors, label_values, series_identity
from figloop.checks.evidence import Evidence
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Mark, Scene
from figloop.render.series import has_label, same_color

_ENSEMBLE = 12  # More unnamed series than this are a bundle of runs, which nobody tells apart.
_STYLE_WORDS = r"\b(red|blue|green|orange|purple|gr[ae]y|black|yellow|pink|brown|dashed|dotted|solid)\b"


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    if any(panel.kind == "colorbar" for panel in scene.panels):
        return
    for group in scene.marks_by_group:
        if scene.panels[group].unknown:
            continue
        marks = series_identity.drawn_series(scene, group)
        if _has_a_legend(scene, group):
            if left := _left_out(scene, group, marks):
                message = f"the legend{in_panel(scene, group)} leaves out {len(left)} series"
                yield Fault(group, f"{message}: add them to it", scene.panels[group].box, parts=left)
            continue
        count = max((_unnamed(scene, group, kind) for kind in _by_kind(marks)), default=0)
        if count and not _is_explained_elsewhere(scene, group, marks):
            message = f"{count} series{in_panel(scene, group)} differ by colour or style, and nothing names them"
            yield Fault(group, f"{message}: add a legend or direct labels", scene.panels[group].box, parts=marks)


def _left_out(scene: Scene, group: int, marks: list[Mark]) -> list[Mark]:
    """Series in a colour of their own, and in the very style of one that has a key."""
    keys = [key.look for legend in scene.legends for key in legend.keys]
    series = [mark for mark in marks if _is_a_series(mark) and mark.kind != "wedge" and not mark.look.colors]
    if None in keys or len(series) > _ENSEMBLE or _names_a_style(scene):
        return []
    known = [color for key in keys if key for color in (key.color, key.edge, key.marker_color, *key.colors) if color]
    named = [mark for mark in series if any(same_color(mark.look.color, color) for color in known)]
    notes = series_identity.notes_in(scene, group)
    left = [
        mark
        for mark in series
        if mark not in named and np.ptp(mark.look.color[:3]) > 0.15 and not _has_a_coloured_axis(scene, mark)
        if not any(colors.difference(mark.look.color, color) < 12 for color in known)
        if any(_are_peers(mark, other) for other in named)
        and not series_identity.is_labelled_directly(scene, mark, notes)
    ]
    is_plain = len(left) == 1 and len(named) < 2  # "The other one".
    return [] if is_plain or not left or series_identity.are_named_by_the_axis(scene, [*named, *left]) else left


def _are_peers(one: Mark, other: Mark) -> bool:
    is_as_strong = one.look.color[3] >= 0.9 * other.look.color[3] and 2 * len(one.y) > len(other.y)
    return one.kind == other.kind and is_as_strong and series_identity.same_style(one.look, other.look)


def _names_a_style(scene: Scene) -> bool:
    return any(re.search(_STYLE_WORDS, text.content, re.IGNORECASE) for text in scene.texts if "tick" not in text.role)


def _has_a_legend(scene: Scene, group: int) -> bool:
    return any(legend.panel is None or scene.panels[legend.panel].group == group for legend in scene.legends)


def _by_kind(marks: list[Mark]) -> list[list[Mark]]:
    """Points and the line fitted to them need no legend, so only marks of one kind are compared."""
    kinds: dict[str, list[Mark]] = {}
    for mark in filter(_is_a_series, marks):
        kinds.setdefault(mark.kind, []).append(mark)
    return list(kinds.values())


def _is_a_series(mark: Mark) -> bool:
    """Not a whisker, a box, a straight reference line, a highlighted point or a band."""
    named = has_label(mark)
    if mark.kind == "line":
        is_a_box = len(mark.y) == 5 and mark.x[0] == mark.x[-1] and mark.y[0] == mark.y[-1]
        is_flat = np.nanmin(mark.y) == np.nanmax(mark.y) or np.nanmin(mark.x) == np.nanmax(mark.x)
        return not is_flat and (named or (len(mark.y) > 2 and not is_a_box))
    if mark.kind == "points":
        return len(mark.y) > 3 and (named or bool(np.nanmin(mark.y) < np.nanmax(mark.y)))
    if mark.kind == "area":
        if _is_a_distribution(mark):
            return True
        is_patchy = np.isnan(mark.pixels[:, 0]).sum() > 1  # Shading wherever a condition holds.
        return (
            (named or not is_patchy)
            and len(mark.y) > 6
            and (mark.list == "collections" or named)
            and (named or mark.look.color[3] > 0.5)
        )
    return mark.kind in ("bars", "wedge")


def _is_a_distribution(area: Mark) -> bool:
    """A stepped histogram, or a density that stands on zero."""
    if len(area.edges):
        return len(np.unique(area.y)) > 2
    stands_on_zero = np.nanmin(area.y) == 0 and np.mean(area.y == 0) > 0.4 and np.isnan(area.pixels[:, 0]).sum() == 1
    return len(area.y) > 12 and len(np.unique(area.y)) > 3 and bool(stands_on_zero)


def _unnamed(scene: Scene, group: int, marks: list[Mark]) -> int:
    """How many series of one kind differ and go unnamed; 0 if a reader can tell."""
    if len(marks) == 1:
        return _groups_in_one_scatter(scene, group, marks[0])
    if len(marks) > _ENSEMBLE and not all(map(has_label, marks)):
        return 0
    ground = series_identity.background_of(marks) or scene.backdrop
    looks: list[Mark] = []
    for mark in marks:
        if not any(_is_the_same_series(mark, other, ground) for other in looks):
            looks.append(mark)
    if len(looks) < 2 or series_identity.are_named_by_the_axis(scene, marks) or _lie_on_either_side_of_a_level(looks):
        return 0
    if _are_pieces_of_one_line(looks):
        return 0
    notes = series_identity.notes_in(scene, group)
    if marks[0].kind == "wedge":
        return 0 if notes or len(marks) == 2 else len(marks)
    if marks[0].kind == "bars":  # A bar's value is not its name.
        values = {f"{value:.0f}" for mark in marks for value in mark.y}
        notes = [note for note in notes if note.content.strip() not in values]
    named = [mark for mark in looks if _has_a_coloured_axis(scene, mark)]
    near = [mark for mark in looks if mark not in named and series_identity.is_labelled_directly(scene, mark, notes)]
    # One may go without: it is then "the other one".
    return 0 if len(named) + min(len(near), len(notes)) >= len(looks) - 1 else len(looks)


def _is_the_same_series(one: Mark, other: Mark, ground: tuple[float, ...]) -> bool:
    """A faint raw line under its bold smoothing, in one colour, reads as one series."""
    unlabelled = not (has_label(one) or has_label(other))
    shades = unlabelled and same_color(one.look.color, other.look.color) and one.look.dashes == other.look.dashes
    return (
        shades and (one.look.marker, one.look.hatch) == (other.look.marker, other.look.hatch)
    ) or series_identity.look_alike(one.look, other.look, ground)


def _lie_on_either_side_of_a_level(marks: list[Mark]) -> bool:
    """Gains above zero and losses below it: the colour only repeats the axis."""
    if len(marks) != 2 or marks[0].kind not in ("bars", "area"):
        return False
    low, high = sorted((mark.y for mark in marks), key=np.nanmax)
    apart = marks[0].kind == "area" or not np.intersect1d(*(mark.x[mark.y != 0] for mark in marks)).size
    return bool(apart and np.nanmax(low) <= np.nanmin(high) + 1e-9 and np.nanmin(low) < 0 <= np.nanmin(high) + 1e-9)


def _are_pieces_of_one_line(marks: list[Mark]) -> bool:
    """One curve, coloured by its height."""
    same_x = all(mark.kind == "line" and not has_label(mark) and np.array_equal(mark.x, marks[0].x) for mark in marks)
    return same_x and bool(np.mean(np.isfinite([mark.y for mark in marks]).sum(axis=0) > 1) < 0.05)


def _groups_in_one_scatter(scene: Scene, group: int, mark: Mark) -> int:
    count = len(mark.look.colors)
    is_grouped = mark.kind == "points" and 1 < count <= _ENSEMBLE and len(mark.y) >= 5 * count
    is_grouped = is_grouped and (count > 2 or _are_two_groups(mark))
    on_named_axis = any(scene.panels[mark.panel].axis(letter).names for letter in "xy")
    return count if is_grouped and not on_named_axis and len(series_identity.notes_in(scene, group)) < count - 1 else 0


def _are_two_groups(points: Mark) -> bool:
    """Not a few that are highlighted, nor those above and below a level."""
    is_first = points.shades == 0
    if len(is_first) != len(points.y) or not 0.15 < is_first.mean() < 0.85:
        return False
    sides = [(values[is_first], values[~is_first]) for values in (points.x, points.y)]
    is_split = [np.nanmax(a) <= np.nanmin(b) or np.nanmax(b) <= np.nanmin(a) for a, b in sides]
    return not any(is_split) and all(np.ptp(color[:3]) > 0.1 for color in points.look.colors)


def _has_a_coloured_axis(scene: Scene, mark: Mark) -> bool:
    return any(
        text.panel == mark.panel
        and text.role in ("xlabel", "ylabel", "ytick")
        and same_color(text.color, mark.look.color)
        for text in scene.texts
        if np.ptp(text.color[:3]) > 0.05
    )


def _is_explained_elsewhere(scene: Scene, group: int, marks: list[Mark]) -> bool:
    """By another panel's legend or direct labels in the same colours, or in the words of a title."""
    if _names_a_style(scene):
        return True
    known = [key.look.color for legend in scene.legends for key in legend.keys if key.look]
    known += [
        text.color for text in scene.texts if np.ptp(text.color[:3]) > 0.05 and not label_values.numbers([text.content])
    ]
    own = {mark.look.color for mark in marks if _is_a_series(mark)}
    if sum(any(same_color(color, other) for other in known) for color in own) >= max(2, len(own) - 1):
        return True
    return bool(scene.legends) and len(own) == 1


RULE = Rule(
    "missing-legend",
    "error",
    "Several series differ by colour or style, and nothing names them.",
    "A legend, direct labels, a colour bar, the category axis, coloured twin axes or the words of a title all count as "
    "names. Points with their fit, rings around some of them, bands, straight guide lines and bundles of more than "
    "twelve runs need none. A legend must not leave out series that are as prominent as those that it names.",
    "Nothing: the names are yours or the coder's to give.",
    check,
)
