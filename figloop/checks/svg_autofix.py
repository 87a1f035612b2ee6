"""Mechanical fixes for the texts of a drawing. As with scripts, one stays only if a new rendering proves it."""

import re
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from figloop.checks import colors, geometry
from figloop.checks.autofix import MAX_RENDERINGS
from figloop.checks.evidence import Evidence
from figloop.checks.run_rules import measure
from figloop.editing.svg_source import with_attributes
from figloop.planner.constraints import Constraints
from figloop.records import Box
from figloop.render import svg_document
from figloop.render.capture import CapturedFigure
from figloop.render.scene import Scene, Text

Change = tuple[str, int, dict[str, str]]
"""What it does, the element's place, and the attributes to set."""

Fault = tuple[str, int | None]


async def mend_drawing(
    evidence: Evidence, render: Callable[[str], Awaitable[CapturedFigure | None]]
) -> tuple[str, list[str]]:
    """The mended document, and what was done to it."""
    constraints = Constraints.read(evidence.request, evidence.settings)
    done: list[str] = []
    tried: set[str] = set()
    improved = True
    while improved:
        improved, before = False, _faults(evidence)
        for description, place, attributes in _changes(evidence, before, constraints):
            document = with_attributes(evidence.source, {place: attributes})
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
    """Each rule with each text at fault, so that mending one text of several counts as progress."""
    faults: set[Fault] = set()
    for each in (each for each in measure(evidence) if each.severity == "error"):
        places: list[object] = [*(text.place for text in each.fault.texts)] or [each.fault.subject]
        faults |= {(each.rule.name, place if isinstance(place, int) else None) for place in places}
    return faults


def _changes(evidence: Evidence, faults: set[Fault], constraints: Constraints) -> Iterator[Change]:
    scene, root = evidence.scene, svg_document.parse(evidence.source)
    elements = list(root.iter())
    parents = {child: parent for parent in elements for child in parent}
    view = svg_document.view_box(root)
    units_a_pixel = (view[2] if view else svg_document.size_of(root)[0]) / scene.size[0]
    for text in (each for each in reversed(scene.texts) if each.place is not None):
        place = text.place or 0
        rules, element = {rule for rule, at in faults if at == place}, elements[place]
        if "low-contrast" in rules and not constraints.colors:
            color = colors.readable(text.color, tuple(np.median(text.behind, axis=0).tolist()), 7)
            yield "give a text more contrast", place, _styled(element, "fill", colors.as_hex(color))
        for right, down in _shifts(scene, text, rules):
            shift = f"translate({right * units_a_pixel:.4g} {down * units_a_pixel:.4g})"
            yield "move a text", place, {"transform": f"{shift} {element.get('transform', '')}".strip()}
        size = _font_size(element, parents)
        for share in (
            (0.9, 0.8, 0.7, 0.6) if rules & {"text-spills", "text-clipped"} and not constraints.font_size else ()
        ):
            yield "make a text smaller", place, _styled(element, "font-size", f"{size[0] * share:.3g}{size[1]}")


def _shifts(scene: Scene, text: Text, rules: set[str]) -> Iterator[tuple[float, float]]:
    box: Box = geometry.grown(text.box, 3 * scene.point)
    if "text-clipped" in rules:
        yield max(0, -box[0]) - max(0, box[2] - scene.size[0]), max(0, -box[1]) - max(0, box[3] - scene.size[1])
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


def _font_size(element: Element | None, parents: dict[Element, Element]) -> tuple[float, str]:
    while element is not None:
        said = f"{element.get('style', '')};font-size:{element.get('font-size', '')}"
        if match := re.search(r"font-size\s*:\s*(\d*\.?\d+)(px|pt|)(?![\w%.])", said):
            return float(match[1]), match[2]
        element = parents.get(element)
    return 16.0, ""
