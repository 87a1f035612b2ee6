"""Adds boxes and arrows to a canvas, and lays all of them out."""

import json
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Literal
from xml.etree.ElementTree import Element

import numpy as np
from pydantic import BaseModel, ConfigDict

from figloop.editing.svg_text import spelled
from figloop.errors import InputError
from figloop.tools.canvas import boxes
from figloop.tools.canvas.arrows import label_size
from figloop.tools.canvas.boxes import Label
from figloop.tools.canvas.canvas import Canvas
from figloop.tools.canvas.fields import Color, Name, Words
from figloop.tools.canvas.graph_layout import Layout, Link, Size, Style, laid_out
from figloop.tools.canvas.outlines import outline

MAX_BOXES, MAX_ARROWS = 60, 120
Direction = Literal["down", "right"]
PAGE = 900, 900
"""What a diagram aims to fit when its canvas has no size of its own."""
_SEARCH_SECONDS = 5
_MARGIN = 44
"""In pixels. Arrows that go around need it."""


class NewBox(BaseModel):
    model_config = ConfigDict(extra="forbid")

    id: Name
    title: Words
    detail: Words | None = None
    group: Name | None = None
    fill: Color | None = None


class NewArrow(BaseModel):
    model_config = ConfigDict(extra="forbid")

    from_id: Name
    to_id: Name
    label: Words | None = None
    dashed: bool = False

    @property
    def id(self) -> str:
        return f"{self.from_id}-{self.to_id}"


def put_box(canvas: Canvas, new: NewBox, centre: Size, width: float | None = None) -> None:
    box = boxes.new_box(new.id, canvas.unit)
    box[0].attrib |= {"fill": new.fill} if new.fill else {}
    boxes.fit(box, Label(new.title, new.detail or "", width), centre, canvas.unit)
    canvas.put(box)
    if new.group:
        shapes = [chain[-1] for chain in canvas.chains().values()]
        group = next(
            (e for e in shapes if boxes.is_a_group(e) and new.group in (e.get("id"), e.get("data-heading"))), None
        )
        if group is None:
            id = canvas.free_id(new.group) if new.group in canvas.ids else new.group
            group = boxes.new_group(id, new.group, canvas.unit)
            canvas.put(group, behind=next(each for each in shapes if boxes.is_a_box(each)))
        box.set("data-group", group.get("id", ""))


def put_arrow(
    canvas: Canvas, new: NewArrow, id: str, color: str, width: float, via: Sequence[Sequence[float]] = ()
) -> bool:
    canvas.shape(new.from_id, "from_id"), canvas.shape(new.to_id, "to_id")
    arrow = Element("path", {"id": id, "d": "", "stroke-linecap": "round", "stroke-linejoin": "round"})
    arrow.attrib |= {"data-from": new.from_id, "data-to": new.to_id} | ({"data-via": json.dumps(via)} if via else {})
    arrow.attrib |= ({"data-label": new.label} if new.label else {}) | ({"data-dashed": "true"} if new.dashed else {})
    arrow.attrib |= {"fill": color, "stroke": color, "stroke-width": spelled(width)}
    return canvas.put(arrow)


def lay_out(canvas: Canvas, direction: Direction | None) -> None:
    """Under the canvas's other shapes. With no direction, it keeps its earlier one. Tangled layouts are passed over."""
    unit, chains = canvas.unit, canvas.chains()
    shapes = {id: chain[-1] for id, chain in chains.items()}
    own = {id: each for id, each in shapes.items() if boxes.is_a_box(each)}
    arrows = [each for each in shapes.values() if "data-from" in each.attrib]
    if not 0 < len(own) <= MAX_BOXES or len(arrows) > MAX_ARROWS:
        raise InputError(f"boxes: a diagram has from 1 to {MAX_BOXES} boxes, and at most {MAX_ARROWS} arrows.")
    groups = {
        id: (each.get("data-heading", ""), canvas.members(id)) for id, each in shapes.items() if boxes.is_a_group(each)
    }
    sizes = {id: Label.of(each).size(unit) for id, each in own.items()}
    for members in (*(each for _, each in groups.values()), [e for e in own if "data-group" not in own[e].attrib]):
        largest = np.max([sizes[each] for each in members] or [(0, 0)], axis=0).tolist()
        sizes |= dict.fromkeys(members, (largest[0], largest[1]))
    links = [(e.get("data-from", ""), e.get("data-to", ""), label_size(e.get("data-label", ""), unit)) for e in arrows]
    left, top, width, height = canvas.view
    others = [outline(chain) for id, chain in chains.items() if id not in (*own, *groups) and chain[-1] not in arrows]
    below = max([top, *(e.bounds[3] for e in others if e and e.bounds[3] - e.bounds[1] < 0.9 * height)])
    flow = direction or canvas.flow
    # Groups follow a direction that was asked for, and keep theirs when boxes are added.
    is_turned = False if direction else canvas.turns_groups if canvas.flow else None
    styles = [Style(*each) for each in product((True, False), (True, False), (False, True), (1, 1.5, 2.1))]
    layouts = {each: laid_out(sizes, links, groups, unit, each) for each in styles if flow in ("", _flow_of(each))}

    def apply(style: Style) -> None:
        canvas.flow, canvas.turns_groups, layout = _flow_of(style), style.is_turned, layouts[style]
        needed = np.add(layout.size, 2 * _MARGIN * unit) + np.array([0, below - top])
        canvas.make_room(*needed.tolist(), exactly=canvas.fits_its_diagram and not others)
        corner = np.array([left, below]) + (canvas.view[2:] - needed) / 2 + _MARGIN * unit
        for id, (*_, shape) in canvas.chains().items():
            if id in own:
                shape.attrib.pop("transform", None)
                boxes.fit(shape, Label.of(shape), tuple((corner + layout.centres[id]).tolist()), unit, sizes[id])
            elif {shape.get("data-from"), shape.get("data-to")} & {*own}:
                shape.attrib.pop("data-via", None)

    distinct = {str(layout): style for style, layout in layouts.items()}.values()
    ranked = sorted(
        distinct,
        key=lambda each: (
            is_turned not in (None, each.is_turned),
            _cost(layouts[each], links, PAGE if canvas.fits_its_diagram else (width, height))
            * (1 if each.lines_up else 1.2),
        ),
    )
    clashes, deadline = dict[Style, int](), time.monotonic() + _SEARCH_SECONDS
    for style in ranked:
        with suppress(InputError):  # It would be too large.
            clashes[style] = canvas.clashes_after(partial(apply, style))
        if clashes.get(style) == 0 or time.monotonic() > deadline:
            break
    apply(min(clashes, key=clashes.__getitem__, default=ranked[0]))


def _flow_of(style: Style) -> Direction:
    return "down" if style.is_downward else "right"


def _cost(layout: Layout, links: Sequence[Link], room: Size) -> float:
    """How far it must shrink to fit, and a little for long arrows."""
    known = [each for each in links if {*each[:2]} <= {*layout.centres}]
    lengths = [np.abs(np.subtract(layout.centres[start], layout.centres[end])).sum() for start, end, _ in known]
    return float(max(1, *np.divide(layout.size, room)) * np.mean(lengths or [1]) ** 0.5)
