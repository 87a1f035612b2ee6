"""Lines that give a series another look, and its legend key and direct labels with it."""

import ast
import re

from figloop.checks import colors
from figloop.checks.fixes import text_style
from figloop.checks.fixes.target import Target
from figloop.editing.source import Edit
from figloop.render.scene import Look, Mark
from figloop.render.series import same_color, same_look
from figloop.text import keywords


def recolored(target: Target, marks: list[Mark], keys: list[str], color: colors.Rgb) -> list[str]:
    """`keys` are the script's names for the legend keys. Where the old colour was the series' alone, all of it goes."""
    scene, first, code = target.scene, marks[0], colors.as_hex(color)
    same = [mark for mark in scene.marks if mark.panel == first.panel and same_color(mark.look.color, first.look.color)]
    is_sole = all(mark in marks or mark.helper or mark.kind != first.kind or not len(mark.y) for mark in same)
    coloured = max(first.look.color[:3]) - min(first.look.color[:3]) > 0.02
    changed = [mark for mark in same if len(mark.y)] if is_sole and coloured else marks
    lines = [f"plt.setp({target.mark(mark)}{_color_options(mark.look, code, mark)})" for mark in changed]
    lines += [f"plt.setp({key}{_color_options(first.look, code, first)})" for key in keys]
    labels = [text for text in scene.texts if text.panel == first.panel and same_color(text.color, first.look.color)]
    return lines + (text_style.restyled(target, labels, color=code) if is_sole and coloured else [])


def respelled(target: Target, old: colors.Rgb, new: colors.Rgb) -> list[Edit]:
    """Where the script spells the colour out, changing that word is the plainest fix, and reaches all that use it."""
    from matplotlib.colors import get_named_colors_mapping, to_rgb

    names = get_named_colors_mapping()
    spelled = [
        node
        for node in ast.walk(target.source.tree)
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and len(node.value) > 1
        if (node.value in names or re.fullmatch("#([0-9a-fA-F]{3}){1,2}", node.value))
        and same_color(to_rgb(node.value), old)
    ]
    return [target.source.replace(node, f'"{colors.as_hex(new)}"') for node in spelled] if len(spelled) == 1 else []


def restyled(target: Target, marks: list[Mark], keys: list[str], turn: int) -> list[str]:
    """Dashes or hatching, for when the colours must stay."""
    if marks[0].look.family == "points":
        return []
    style = (
        {"linestyle": ("--", ":", "-.")[turn % 3]}
        if marks[0].kind == "line"
        else {"hatch": ("//", "..", "xx")[turn % 3]}
    )
    return [f"plt.setp({name}{keywords(style)})" for name in (*map(target.mark, marks), *keys)]


def keys_of(target: Target, mark: Mark) -> list[str]:
    return [
        f"{target.legend(legend)}.legend_handles[{place}]"
        for legend in target.scene.legends
        for place, key in enumerate(legend.keys)
        if key.look and (key.label == mark.label or same_look(key.look, mark.look) or _is_stand_in(key.look, mark.look))
    ]


def _is_stand_in(key: Look, look: Look) -> bool:
    return key.family == look.family and same_color(key.color, look.color)


def _color_options(look: Look, code: str, mark: Mark) -> str:
    if look.family == "fill" and not look.hollow:
        return keywords({"facecolor": code})
    if mark.list == "lines" and look.marker and not look.marker.endswith("-open"):
        return keywords({"color": code, "markerfacecolor": code, "markeredgecolor": code})
    return keywords({"edgecolor" if look.hollow else "color": code})
