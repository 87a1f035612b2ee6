"""Finds the texts of matplotlib's SVG output, which are stored as the outlines of their letters."""

import html
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np
from fontTools.misc.transform import Transform
from fontTools.pens.boundsPen import ControlBoundsPen
from fontTools.svgLib.path import parse_path

from figloop.records import Box
from figloop.render.scene import Role, Text
from figloop.render.svg_transforms import transform_of

_COMMENTED = re.compile(r'<!-- ((?:(?!-->).){0,500}) -->\s*<g [^>]*?transform="([^"]*)"')
_MOST_TEXTS = 5000
_ROLES: dict[str, Role] = {"xtick": "xtick", "ytick": "ytick", "legend": "legend", "axes": "note", "figure": "caption"}


def is_from_matplotlib(root: Element) -> bool:
    return any(
        child.get("id") == "figure_1" and any(e.get("id", "").startswith(("patch_", "axes_")) for e in child)
        for child in root
    )


def outlined_texts(root: Element, document: str, to_pixels: Transform, point: float) -> list[Text]:
    """`point` is the pixels to one."""
    words = {transform: html.unescape(content) for content, transform in _COMMENTED.findall(document)}
    named = {f"#{element.get('id')}": element for element in root.iter() if "id" in element.attrib}
    glyphs: dict[str, Box | None] = {}

    def ink_of(use: Element) -> Box | None:
        link = next((value for key, value in use.items() if key.endswith("href")), "")
        if link not in glyphs:
            glyphs[link] = _bounds(named[link]) if link in named else None
        box = glyphs[link]
        place = transform_of(use).translate(float(use.get("x", 0)), float(use.get("y", 0)))
        return (*place.transformPoint(box[:2]), *place.transformPoint(box[2:])) if box else None

    texts: list[Text] = []
    for line, outer, role, clip in _lines(root, to_pixels, "other", None):
        boxes = np.array([box for glyph in line if glyph.tag.endswith("use") and (box := ink_of(glyph))])
        if not len(boxes) or len(texts) >= _MOST_TEXTS:
            continue
        (left, bottom), (right, top) = boxes.reshape(-1, 2).min(axis=0), boxes.reshape(-1, 2).max(axis=0)
        place = outer.transform(transform_of(line))
        opacity = re.search(r"opacity: ?([\d.]+)", line.get("style", ""))
        frame = next(iter(named.get(clip or "", ())), None)
        texts.append(
            Text(
                content=words.get(line.get("transform", ""), "a text"),
                role=role,
                size=100 * float(np.hypot(place.xx, place.xy)) / point,
                weight="normal",
                color=(0, 0, 0, min(1, float(opacity[1])) if opacity else 1),
                rotation=0,
                haloed=False,
                clip=_frame(frame, outer) if frame is not None else None,
                outlines=np.array(
                    [place.transformPoints([(left, bottom), (right, bottom), (right, top), (left, top)])]
                ),
                behind=np.empty((0, 3)),
                missing="",
                fonts=[],
            )
        )
    return texts


def _lines(
    group: Element, outer: Transform, role: Role, clip: str | None
) -> Iterator[tuple[Element, Transform, Role, str | None]]:
    """Each group of letters, which is scaled and turned upside down as a whole."""
    for child in (child for child in group if child.tag.endswith("}g") or child.tag == "g"):
        name = child.get("id", "").rpartition("_")[0]
        own = child.get("clip-path", "")[4:-1] or clip
        if re.search(r"scale\(\S+[ ,]+-", child.get("transform", "")) and not name:
            yield child, outer, role, own
        else:
            inner = (
                "xlabel"
                if name == "matplotlib.axis" and int(child.get("id", "")[-1]) % 2
                else "ylabel"
                if name == "matplotlib.axis"
                else _ROLES.get(name, role)
            )
            yield from _lines(child, outer.transform(transform_of(child)), inner, own)


def _bounds(path: Element) -> Box | None:
    pen = ControlBoundsPen(None)
    parse_path(path.get("d", ""), pen)
    place = transform_of(path)
    return (*place.transformPoint(pen.bounds[:2]), *place.transformPoint(pen.bounds[2:])) if pen.bounds else None


def _frame(rect: Element, outer: Transform) -> Box | None:
    x, y, width, height = (float(rect.get(name, 0)) for name in ("x", "y", "width", "height"))
    return (*outer.transformPoint((x, y)), *outer.transformPoint((x + width, y + height))) if width else None
