"""Fixes for crowded or overlong tick labels."""

import math
from collections.abc import Iterator

import numpy as np

from figloop.checks import label_values
from figloop.checks.fixes import layout, text_style
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.render.scene import Text

_COMFORTABLE_POINTS = 8


def uncrowded(target: Target, panel: int, letter: str) -> Iterator[Fix]:
    """Only the labels of a scale are thinned: a category never loses its name."""
    labels = [text for text in target.scene.texts if text.panel == panel and text.role == f"{letter}tick"]
    axis = target.scene.panels[panel].axis(letter)
    is_scale = axis.kind in ("number", "date") or label_values.is_a_scale([name for _, name in sorted(axis.names)])
    spacing = _spacing(labels, letter)
    fits_slanted = spacing > 1.5 * labels[0].size * target.scene.point
    turned = list(_turned(target, panel, fits_slanted)) if letter == "x" and not target.constraints.label_angle else []
    if letter == "x" and not is_scale:
        yield from wrapped(target, labels, 0.92 * spacing)
    if is_scale and axis.kind != "number" and fits_slanted:
        yield from turned[:1]
    if is_scale:
        yield from _thinned(target, panel, letter, labels, spacing)
    yield from turned
    smaller = min(math.floor(spacing / target.scene.point), _COMFORTABLE_POINTS)
    if max(target.min_font_size, 6) <= smaller < labels[0].size and not target.constraints.font_size:
        lines = [*(turned[-1].lines if turned else []), *text_style.restyled(target, labels, fontsize=smaller)]
        yield Fix(f"make the {letter} tick labels smaller", lines, True, layout.free_part(target))
    for larger in layout.enlargements(target, wider=letter == "x", higher=letter == "y"):
        yield Fix(larger.description, [*(turned[-1].lines if turned else []), *larger.lines], True, larger.room)


def wrapped(target: Target, labels: list[Text], pixels: float) -> Iterator[Fix]:
    first = max(labels, key=text_style.length)
    assert first.panel is not None
    letter, axes = first.role[0], target.panel(first.panel)
    width = text_style.characters_in(first, pixels)
    words = [word for label in labels for word in label.content.split()]
    named = target.scene.panels[first.panel].axis(letter).names
    if named and len(words) > len(labels) and max(map(len, words)) <= width and "$" not in "".join(words):
        texts = f"[textwrap.fill(label.get_text(), {width}) for label in {axes}.get_{letter}ticklabels()]"
        line = f"{axes}.set_{letter}ticks({axes}.get_{letter}ticks(), {texts})"
        yield Fix(f"wrap the {letter} tick labels", [line], True, layout.free_part(target))


def _spacing(labels: list[Text], letter: str) -> float:
    """Pixels from one label to the next."""
    centres = np.unique([label.outlines[:, :, "xy".index(letter)].mean().round(1) for label in labels])
    return float(np.ptp(centres) / (len(centres) - 1)) if len(centres) > 1 else 1.0


def _turned(target: Target, panel: int, fits_slanted: bool) -> Iterator[Fix]:
    labels = f"{target.panel(panel)}.get_xticklabels()"
    on_top = any(
        text.box[3] < target.scene.panels[panel].box[1]
        for text in target.scene.texts
        if text.panel == panel and text.role == "xtick"
    )
    side = "left" if on_top else "right"
    slanted = f'plt.setp({labels}, rotation=45, ha="{side}", rotation_mode="anchor")'
    upright = f'plt.setp({labels}, rotation=90, ha="center", rotation_mode="default")'
    for line in (slanted, upright) if fits_slanted else (upright,):
        yield Fix("rotate the x tick labels", [line], True, layout.free_part(target))


def _thinned(target: Target, panel: int, letter: str, labels: list[Text], spacing: float) -> Iterator[Fix]:
    axes, axis = target.panel(panel), target.scene.panels[panel].axis(letter)
    side = "xy".index(letter)
    widest = max(label.box[side + 2] - label.box[side] for label in labels)
    box = target.scene.panels[panel].box
    fitting = max(2, min(10, int((box[side + 2] - box[side]) / (1.4 * widest))))
    description, setter = f"show fewer {letter} ticks", f"{axes}.{letter}axis.set_major_locator"
    if axis.kind == "date":
        formatter = f"{axes}.{letter}axis.set_major_formatter"
        concise = f"{formatter}(mdates.ConciseDateFormatter({axes}.{letter}axis.get_major_locator()))"
        locator = f"{setter}(mdates.AutoDateLocator(minticks=3, maxticks={max(fitting, 7)}))"
        yield Fix(description, [locator, concise], True, layout.free_part(target))
    elif axis.kind == "number" and axis.scale == "linear":
        whole = ", integer=True" if abs(axis.limits[1] - axis.limits[0]) >= 2 else ""
        yield Fix(description, [f"{setter}(plt.MaxNLocator({fitting}{whole}, steps=[1, 2, 5, 10]))"])
    elif axis.kind == "number":
        yield Fix(description, [f"{axes}.{letter}axis.set_minor_formatter(plt.NullFormatter())"])
    else:
        step = max(2, math.ceil(1.3 * widest / spacing))
        kept = f"{axes}.get_{letter}ticks()[::{step}], {axes}.get_{letter}ticklabels()[::{step}]"
        yield Fix(description, [f"{axes}.set_{letter}ticks({kept})"], True, layout.free_part(target))
