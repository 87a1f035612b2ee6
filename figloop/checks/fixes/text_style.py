"""Lines that restyle, wrap or move texts."""

import math
import textwrap
from collections.abc import Iterator

import numpy as np

from figloop.checks.colors import as_hex, contrast
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import by_kind
from figloop.render.scene import Text
from figloop.text import keywords, literal

_TICK_OPTIONS = {"fontsize": "labelsize", "color": "labelcolor"}


def restyled(target: Target, texts: list[Text], **style: object) -> list[str]:
    return [line for group in by_kind(texts).values() for line in _restyled_kind(target, group, style)]


def _restyled_kind(target: Target, texts: list[Text], style: dict[str, object]) -> list[str]:
    first = texts[0]
    axes = "" if first.panel is None else target.panel(first.panel)
    if first.role in ("xtick", "ytick"):
        options = {_TICK_OPTIONS[name]: value for name, value in style.items()}
        return [f'{axes}.tick_params(axis="{first.role[0]}", which="both"{keywords(options)})']
    if first.role == "offset":
        return [f"plt.setp([{axes}.xaxis.get_offset_text(), {axes}.yaxis.get_offset_text()]{keywords(style)})"]
    if first.role == "title" and any(text.place for text in texts):
        return [_title_set_again(target, text, None, style) for text in texts]
    if first.legend is not None and len(texts) > 1:
        legend = target.legend(target.scene.legends[first.legend])
        titles = [f"plt.setp({target.text(text)}{keywords(style)})" for text in texts if text.place is None]
        return [f"plt.setp({legend}.get_texts(){keywords(style)})", *titles]
    if first.role == "note" and len(texts) > 1:
        everyone = sum(text.role == "note" and text.panel == first.panel for text in target.scene.texts)
        chosen = f"[{axes}.texts[i] for i in {literal(tuple(text.place for text in texts))}]"
        return [f"plt.setp({f'{axes}.texts' if len(texts) == everyone else chosen}{keywords(style)})"]
    if first.role == "cell" and "fontsize" in style:
        table = f"{axes}.tables[{first.place}]"
        return [
            f"{table}.auto_set_font_size(False)",
            f"{table}.set_fontsize({style['fontsize']})",
            f"{table}.auto_set_column_width(sorted({{column for _, column in {table}.get_celld()}}))",
        ]
    if first.role in ("cell", "other"):
        contents, text = literal(sorted({text.content for text in texts})), target.variable("text")
        return [
            f"for {text} in {target.figure}.findobj(plt.Text):",
            f"    if {text}.get_text() in {contents}:",
            f"        {text}.set({keywords(style)[2:]})",
        ]
    return [f"{target.text(text)}.set({keywords(style)[2:]})" for text in texts]


def boxed(target: Target, texts: list[Text]) -> Iterator[Fix]:
    """In white or black, whichever they stand out from."""
    names = [target.text(text) for text in texts]
    ground = "white" if contrast(texts[0].color, (1, 1, 1)) > 2.5 else "black"
    box = literal({"facecolor": ground, "edgecolor": "none", "alpha": 0.85, "pad": 1})
    if all(names) and len(names) <= 12:
        yield Fix("put a plain box behind the text", [f"{name}.set_bbox({box})" for name in names])


def _title_set_again(target: Target, title: Text, width: int | None, style: dict[str, object]) -> str:
    """A left or right title can be reached only through `set_title`, which resets its font."""
    assert title.panel is not None
    axes, side = target.panel(title.panel), target.title_side(title)
    content = f'{axes}.get_title("{side}")'
    weight = int(title.weight) if title.weight.isdecimal() else title.weight
    font = {"loc": side, "fontsize": title.size, "fontweight": weight, "color": as_hex(title.color)} | style
    return f"{axes}.set_title({f'textwrap.fill({content}, {width})' if width else content}{keywords(font)})"


def length(text: Text) -> float:
    """Of its longest line, in pixels."""
    return float(np.linalg.norm(text.outlines[:, 1] - text.outlines[:, 0], axis=1).max())


def characters_in(text: Text, room: float) -> int:
    """About how many of its characters fit in so many pixels."""
    return int(max(map(len, text.content.splitlines())) * room / max(length(text), 1))


def wrapped(target: Target, text: Text, room: float) -> list[str]:
    """Nothing for a text that fits, that has no name, or whose formula a line break would spoil."""
    fits = characters_in(text, room)
    if length(text) <= room or fits < 8 or text.content.count("$") > 1:
        return []
    # Lines of about equal length read better than a full one and a stub.
    lines = len(textwrap.wrap(text.content, fits))
    width = next(width for width in range(4, fits + 1) if len(textwrap.wrap(text.content, width)) <= lines)
    width = max(width, *map(len, text.content.split()))
    if text.role == "title" and text.place:
        return [_title_set_again(target, text, width, {})]
    name = target.text(text)
    return [f"{name}.set_text(textwrap.fill({name}.get_text(), {width}))"] if name else []


def moved(target: Target, text: Text, right: float, down: float) -> list[str]:
    name = target.text(text)
    if name is None or text.anchor is None or not np.isfinite(text.anchor).all():
        return []
    position = text.anchor[0] + text.anchor[1] * right + text.anchor[2] * down
    a_pixel = np.abs(text.anchor[1:]).max(axis=0)
    digits = [max(0, math.ceil(-math.log10(step))) if step else 3 for step in a_pixel.tolist()]
    return [f"{name}.set_position({literal(tuple(map(round, position.tolist(), digits)))})"]
