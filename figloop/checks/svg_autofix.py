"""Mechanical fixes for the texts of a drawing. As with scripts, one stays only if a new rendering proves it."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from figloop.checks import colors, geometry
from figloop.checks.autofix import MAX_RENDERINGS
from figloop.checks.drawings import container_of
from figloop.checks.evidence import Evidence
from figloop.checks.run_rules import measure
from figloop.configs.constraints import Constraints
from figloop.editing.svg_source import SvgSource
from figloop.editing.svg_text import lines_of, set_lines, size_of, style_of, width_of, wrapped
from figloop.records import Box
from figloop.render import svg_document
from figloop.render.capture import CapturedFigure
from figloop.render.scene import Scene, Text

Change = tuple[str, str]
"""What it does, and the document with it."""

Fault = tuple[str, int | None]


async def fix_drawing(
    evidence: Evidence, render: Callable[[str], Awaitable[CapturedFigure | None]]
) -> tuple[str, list[str]]:
    """The fixed document, and what was done to it."""
    constraints = evidence.constraints
    done: list[str] = []
    tried: set[str] = set()
    improved = True
    while improved:
        improved, before = False, _faults(evidence)
        for description, document in _changes(evidence, before, constraints):
            if document in tried or len(tried) >= MAX_RENDERINGS:
                continue
            tried.add(document)
            shot = await render(document)
            after = replace(evidence, scene=shot.scene, png=shot.png, source=document) if shot else evidence
            if _faults(after) < before and len(after.scene.texts) == len(evidence.scene.texts):
                evidence, improved = after, True
                done.append(description)
                break
    return evidence.source, done


def _faults(evidence: Evidence) -> set[Fault]:
    """Each rule with each text at fault, so that fixing one text of several counts as progress."""
    faults: set[Fault] = set()
    for error in (error for error in measure(evidence) if error.severity == "error"):
        places: list[object] = [*(text.place for text in error.fault.texts)] or [error.fault.subject]
        faults |= {(error.rule.name, place if isinstance(place, int) else None) for place in places}
    return faults


def _changes(evidence: Evidence, faults: set[Fault], constraints: Constraints) -> Iterator[Change]:
    scene, source = evidence.scene, SvgSource(evidence.source)
    root = source.tree()
    view = svg_document.view_box(root)
    units_a_pixel = (view[2] if view else svg_document.size_of(root)[0]) / scene.size[0]

    def edited(place: int, attributes: dict[str, str], lines: Sequence[str] = ()) -> str:
        changed = _chain(source.tree(), place)
        changed[-1].attrib |= attributes
        if lines:
            set_lines(changed, lines)
        return source.written(changed[0])

    for text in reversed(scene.texts):
        if text.place is None or not (rules := {rule for rule, at in faults if at == text.place}):
            continue
        place, chain = text.place, _chain(root, text.place)
        element, size = chain[-1], size_of(chain)
        if "low-contrast" in rules and not constraints.colors:
            color = colors.readable(text.color, tuple(np.median(text.behind, axis=0).tolist()), 7)
            yield "give a text more contrast", edited(place, _styled(element, "fill", colors.as_hex(color)))
        is_typeset = element.tag != "text"  # Mathematics has its letters and its size in its parts.
        breaks = _breaks(element, _room(scene, text, chain)) if "text-spills" in rules and not is_typeset else []
        for lines in breaks:
            yield "break a text into lines", edited(place, {}, lines)
        # A text that spills from its box belongs in it, so moving it is no fix.
        for right, down in _shifts(scene, text, rules) if "text-spills" not in rules else ():
            shift = f"translate({right * units_a_pixel:.4g} {down * units_a_pixel:.4g})"
            yield "move a text", edited(place, {"transform": f"{shift} {element.get('transform', '')}".strip()})
        may_shrink = rules & {"text-spills", "text-clipped"} and not (constraints.font_size or is_typeset)
        for share in (0.9, 0.8, 0.7, 0.6) if may_shrink else ():
            smaller = _styled(element, "font-size", f"{size * share:.3g}")
            yield "make a text smaller", edited(place, smaller)
            for lines in breaks[:2]:
                yield "break a text into lines and make it smaller", edited(place, smaller, lines)


def _chain(root: Element, place: int) -> list[Element]:
    parents = {child: parent for parent in root.iter() for child in parent}
    chain = [list(root.iter())[place]]
    while chain[0] in parents:
        chain.insert(0, parents[chain[0]])
    return chain


def _room(scene: Scene, text: Text, chain: Sequence[Element]) -> float:
    """The share of its width that fits in its box, with a margin, while its anchor stays where it is."""
    (left, _, right, _), container = text.box, container_of(scene, text)
    low, _, high, _ = geometry.grown(container.bounds, -3 * scene.point) if container else text.box
    around_middle = 2 * min((left + right) / 2 - low, high - (left + right) / 2)
    room = {"middle": around_middle, "end": right - low}.get(style_of(chain, "text-anchor") or "", high - left)
    return room / max(right - left, 1)


def _breaks(text: Element, room: float) -> list[list[str]]:
    """Its words in more and more lines, those with a margin first. None if some words have a style of their own."""
    lines = lines_of(text)
    if len(text) not in (0, len(lines)) or any(len(line) for line in text) or len({e.get("style") for e in text}) > 1:
        return []
    words = " ".join(lines)
    ways = (wrapped(words, 1, width_of(words, 1) * share) for share in (0.8, 0.65, 0.5, 0.4, 0.3))
    distinct = {len(way): way for way in ways if len(lines) < len(way) <= 5}.values()
    limit = room * max(width_of(line, 1) for line in lines)
    return sorted(distinct, key=lambda way: max(width_of(line, 1) for line in way) > limit)


def _shifts(scene: Scene, text: Text, rules: set[str]) -> Iterator[tuple[float, float]]:
    box: Box = geometry.grown(text.box, 3 * scene.point)
    if "text-clipped" in rules:
        yield max(0, -box[0]) - max(0, box[2] - scene.size[0]), max(0, -box[1]) - max(0, box[3] - scene.size[1])
    line = min(box[2] - box[0], box[3] - box[1]) * 0.6
    yield from [(0, -line), (0, line)] if "line-through-text" in rules else []
    for other in scene.texts if "text-overlap" in rules else ():
        if other is not text and geometry.overlap(text.box, other.box):
            ways = [
                (0, other.box[3] - box[1]),
                (0, other.box[1] - box[3]),
                (other.box[2] - box[0], 0),
                (other.box[0] - box[2], 0),
            ]
            yield from sorted(ways, key=lambda way: abs(way[0] + way[1]))[:2]


def _styled(element: Element, name: str, value: str) -> dict[str, str]:
    """As an attribute, unless a style or a class would override that."""
    style = element.get("style", "")
    if name not in style and "class" not in element.attrib:
        return {name: value}
    others = [part.strip() for part in style.split(";") if part.strip() and part.partition(":")[0].strip() != name]
    unit = "px" if name == "font-size" and value[-1].isdigit() else ""
    return {"style": "; ".join([*others, f"{name}: {value}{unit}"])}
