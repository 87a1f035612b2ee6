"""Places boxes in layers along their arrows. grandalf lays out each group, and then the groups among the rest."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from types import SimpleNamespace

import numpy as np
from grandalf.graphs import Edge, Graph, Vertex
from grandalf.layouts import SugiyamaLayout

from figloop.tools.canvas.boxes import group_frame

Size = tuple[float, float]
Link = tuple[str, str, Size]
"""From, to, and the size of its label."""
_ACROSS, _ALONG = 30, 46


@dataclass(frozen=True)
class Layout:
    centres: dict[str, Size]
    """From its top left corner."""
    size: Size


@dataclass(frozen=True)
class Style:
    is_downward: bool
    is_turned: bool
    """Arrows within a group run across the main direction."""
    lines_up: bool
    spacing: float


def laid_out(
    sizes: Mapping[str, Size],
    links: Sequence[Link],
    groups: Mapping[str, tuple[str, list[str]]],
    unit: float,
    style: Style,
) -> Layout:
    """`groups` have a heading and members."""
    down, gaps = style.is_downward, unit * style.spacing
    owners = {member: id for id, (_, members) in groups.items() for member in members}
    outer, offsets = dict[str, Size](), dict[str, Size]()
    for id in sizes:
        if id not in owners:
            outer[id] = sizes[id]
        elif owners[id] not in outer:
            heading, members = groups[owners[id]]
            own = [each for each in links if {*each[:2]} <= {*members}]
            inner = _layers(
                {each: sizes[each] for each in members}, own, gaps, down=down != (style.is_turned and bool(own))
            )
            left, top, right, bottom = group_frame(heading, (0, 0, *inner.size), unit)
            outer[owners[id]] = right - left, bottom - top
            offsets |= {
                each: (x - (left + right) / 2, y - (top + bottom) / 2) for each, (x, y) in inner.centres.items()
            }
    between = [(owners.get(start, start), owners.get(end, end), label) for start, end, label in links]
    whole = _layers(outer, between, gaps, down=down)
    centres = {id: np.add(whole.centres[owners.get(id, id)], offsets.get(id, (0, 0))).tolist() for id in sizes}
    along = int(down)
    _untangle(centres, links, [members for _, members in groups.values()], along)
    for id in sorted((each for each in sizes if each in outer), key=lambda each: centres[each][along]):
        # A box that has a layer to itself lines up with the one that leads to it.
        before = {
            start
            for start, end, _ in links
            if end == id and start in sizes and centres[start][along] < centres[id][along]
        }
        is_alone = all(
            abs(at[along] - centres[id][along]) > (outer[e][along] + sizes[id][along]) / 2
            for e, at in whole.centres.items()
            if e != id
        )
        if style.lines_up and is_alone and len(before) == 1:
            half = sizes[id][1 - along] / 2
            centres[id][1 - along] = min(max(centres[before.pop()][1 - along], half), whole.size[1 - along] - half)
    return Layout({id: (x, y) for id, (x, y) in centres.items()}, whole.size)


def _untangle(centres: dict[str, list[float]], links: Sequence[Link], groups: Sequence[list[str]], along: int) -> None:
    """A group was laid out alone, so neighbours in it swap places where that shortens and uncrosses the arrows."""
    ends = [each[:2] for each in links if {*each[:2]} <= {*centres}]

    def cost() -> float:
        return sum(math.dist(centres[start], centres[end]) ** 2 for start, end in ends)

    pairs = [pair for members in groups for pair in combinations(members, 2)]
    for one, other in 3 * [(a, b) for a, b in pairs if abs(centres[a][along] - centres[b][along]) < 1e-6]:
        before = cost()
        centres[one], centres[other] = centres[other], centres[one]
        if cost() > before - 1e-6:
            centres[one], centres[other] = centres[other], centres[one]


def _layers(sizes: Mapping[str, Size], links: Sequence[Link], unit: float, *, down: bool) -> Layout:
    across, along = (0, 1) if down else (1, 0)
    links = [each for each in links if each[0] != each[1] and {*each[:2]} <= {*sizes}]
    vertices = {id: Vertex(id) for id in sizes}
    for id, vertex in vertices.items():
        vertex.view = SimpleNamespace(w=sizes[id][across], h=sizes[id][along], xy=(0, 0))
    edges = [Edge(vertices[start], vertices[end]) for start, end in _without_cycles(list(sizes), links)]
    order, centres, edge = list(sizes), dict[str, Size](), 0.0
    for part in sorted(
        Graph(list(vertices.values()), edges).C, key=lambda each: min(order.index(e.data) for e in each.sV)
    ):
        layout = SugiyamaLayout(part)
        layout.xspace, layout.dw = _ACROSS * unit, 4 * unit
        layout.init_all(
            roots=[each for each in vertices.values() if each in part.sV and not each.e_in()],
            inverted_edges=[],
            optimize=True,
        )
        layout.draw(3)
        layers = [
            sorted((e for e in layer if e in part.sV), key=lambda each: each.view.xy[0]) for layer in layout.layers
        ]
        found = _spaced([each for each in layers if each], links, along, unit)
        low = min(found[id][0] - sizes[id][across] / 2 for id in found)
        centres |= {id: (x - low + edge, y) for id, (x, y) in found.items()}
        edge = max(centres[id][0] + sizes[id][across] / 2 for id in found) + _ACROSS * unit
    centres = {id: each if down else (each[1], each[0]) for id, each in centres.items()}
    width, height = (max(centres[id][side] + sizes[id][side] / 2 for id in sizes) for side in (0, 1))
    return Layout(centres, (width, height))


def _spaced(layers: Sequence[Sequence[Vertex]], links: Sequence[Link], along: int, unit: float) -> dict[str, Size]:
    """Each gap between layers has room for the labels of its arrows, and no two boxes of a layer touch."""
    centres, level = dict[str, Size](), 0.0
    for layer, following in zip(layers, [*layers[1:], []], strict=True):
        depth, edge = max(each.view.h for each in layer), -np.inf
        for vertex in layer:
            centre = max(vertex.view.xy[0], edge + vertex.view.w / 2)
            centres[vertex.data], edge = (centre, level + depth / 2), centre + vertex.view.w / 2 + _ACROSS * unit
        here, there = ({each.data for each in side} for side in (layer, following))
        labels = [label[along] for *ends, label in links if here & {*ends} and there & {*ends}]
        level += depth + max(_ALONG * unit * (1.2 if len(labels) > 1 else 1), max(labels, default=0) + 30 * unit)
    return centres


def _without_cycles(ids: Sequence[str], links: Sequence[Link]) -> list[tuple[str, str]]:
    """Of a loop, the arrow that points back to an earlier box is left out."""
    pairs = sorted(dict.fromkeys(each[:2] for each in links), key=lambda each: ids.index(each[0]) > ids.index(each[1]))
    reaches, kept = {id: {id} for id in ids}, []
    for start, end in pairs:
        if start not in reaches[end]:
            kept.append((start, end))
            for reached in (each for each in reaches.values() if start in each):
                reached |= reaches[end]
    return kept
