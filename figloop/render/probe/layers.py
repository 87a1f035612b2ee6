"""Measures a drawing's shapes by painting each alone, so that styles, transforms and fonts all count as they show."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from .texts import fonts_covering, is_invisible

Paint = Callable[[str, float], bytes]

MAX_SHAPES, MAX_TEXTS = 500, 300
_MEASURED_SIDE = 1000
_SVG = "{http://www.w3.org/2000/svg}"
_SHAPES = ("rect", "circle", "ellipse", "line", "polyline", "polygon", "path", "text", "image", "use")
_GROUPS = ("g", "a", "svg", "switch")
_FORCED_PAINT = ";fill:#000;stroke:#000;stroke-width:1;opacity:1;fill-opacity:1;stroke-opacity:1"
_SHOWS = 0.3  # Two antialiased edges on top of each other still let a quarter through.
_QUARTER_OF_A_LETTER = 0.25
_WIDEST_BORDER = 6  # In the document's pixels.
# Inkscape labels the outlines of a text with its words. Vega labels its marks too, and gives them a role.
_OUTLINED_TEXT = re.compile(r'href="#(glyph|g\d+-\d)|<(path|g)(?![^>]* role="graphics-)[^>]* aria-label=')


def _tag(element: Element) -> str:
    """Typeset mathematics is one text, and a placed figure one image, whatever they are made of."""
    if "data-placed" in element.attrib:
        return "image"
    return "text" if "data-words" in element.attrib else element.tag.replace(_SVG, "")


def _is_switched_off(element: Element) -> bool:
    said = f"display:{element.get('display')};visibility:{element.get('visibility')};{element.get('style', '')}"
    return bool(re.search(r"display\s*:\s*none|visibility\s*:\s*hidden", said))


def _drawn(parents: list[Element]) -> Iterator[list[Element]]:
    """Each shape with its ancestors, in the order of painting."""
    for child in parents[-1]:
        if _tag(child) in _GROUPS and not _is_switched_off(child):
            yield from _drawn([*parents, child])
        elif _tag(child) in _SHAPES and not _is_switched_off(child):
            yield [*parents, child]


class _Drawing:
    def __init__(self, document: str, scale: float, paint: Paint) -> None:
        ElementTree.register_namespace("", _SVG[1:-1])
        self.root = ElementTree.fromstring(document)
        self.size = np.array([float(self.root.get(side, 1)) for side in ("width", "height")])
        self.zoom = min(2, _MEASURED_SIDE / self.size.max())
        self.to_image = scale / self.zoom
        self._paint = paint
        named = set(re.findall(r"(?:href=\"|url\(['\"]?)#([^\"')]+)", document))
        placed = {part for figure in self.root.iterfind(".//*[@data-placed]") for part in figure.iter()}
        own = [element for element in self.root.iter() if element not in placed]
        self._shared = [element for element in own if _tag(element) == "style" or element.get("id") in named]

    def alone(self, chain: list[Element], *, forced: bool = False, wide: bool = False) -> Any:
        """One shape's RGBA. A wide view has a canvas's worth of margin on each side."""
        part = Element(chain[-1].tag, chain[-1].attrib)
        part.text = chain[-1].text
        part.extend(chain[-1])
        if forced:
            part.set("style", (part.get("style", "").rstrip("; ") + _FORCED_PAINT).lstrip(";"))
        for parent in reversed(chain[:-1]):
            inner, part = part, Element(parent.tag, parent.attrib)
            part.append(inner)
        ElementTree.SubElement(part, f"{_SVG}defs").extend(self._shared)
        part.set("style", re.sub(r"background[\w-]*\s*:[^;]*;?", "", part.get("style", "")))
        if wide:
            (width, height), inner = self.size, part
            inner.attrib.update(x=str(width), y=str(height), overflow="visible")
            part = Element(inner.tag, width=str(3 * width), height=str(3 * height))
            part.append(inner)
        return self.pixels(part)

    def pixels(self, root: Element) -> Any:
        png = self._paint(ElementTree.tostring(root, encoding="unicode"), self.zoom)
        return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def measure(document: str, scale: float, paint: Paint, texts_only: bool) -> dict[str, Any]:
    drawing = _Drawing(document, scale, paint)
    chains = list(_drawn([drawing.root]))
    is_simple = len(chains) <= MAX_SHAPES and not texts_only
    texts = [chain for chain in chains if _tag(chain[-1]) == "text"]
    unchecked = [] if is_simple else [f"its shapes and its texts' colours, since it has more than {MAX_SHAPES} shapes"]
    unchecked += [f"its texts after the first {MAX_TEXTS}"] if len(texts) > MAX_TEXTS and not is_simple else []
    unchecked += ["its texts that are stored as outlines"] if _OUTLINED_TEXT.search(document) else []
    if texts_only and not texts:
        return {"shapes": [{"id": "", "tag": "g", "place": 0, "content": "", "state": "shown"}], "unchecked": []}
    if not is_simple:  # Then only the texts' outlines are measured.
        chains = texts[:MAX_TEXTS] or chains[:1]
    places = {element: place for place, element in enumerate(drawing.root.iter())}
    empty = drawing.pixels(Element(drawing.root.tag, drawing.root.attrib)).astype(np.float32) / 255
    below = empty[..., :3] * empty[..., 3:] + 1 - empty[..., 3:]
    shapes, layers = [], []
    for chain in chains:
        shape, layer = _measure_one(drawing, chain, below)
        if not is_simple:
            shape.update(behind=np.empty((0, 3)), state="shown")
        shapes.append({**shape, "place": places[chain[-1]]})
        layers.append(layer)
    if is_simple:
        _note_what_is_covered(shapes, layers, below.shape[:2], drawing.to_image)
    return {"shapes": shapes, "unchecked": unchecked}


def _note_what_is_covered(shapes: list[dict[str, Any]], layers: list[Any], size: Any, to_image: float) -> None:
    """From the front to the back."""
    clear = np.ones(size, np.float32)
    covers = np.zeros(size, np.int32)  # The place of a shape that hides each pixel. Lines have a rule of their own.
    for shape, layer in zip(reversed(shapes), reversed(layers)):
        if layer is None:
            continue
        window, alpha = layer
        if (alpha * clear[window]).max() < _SHOWS * alpha.max():
            shape["state"] = "hidden"
        if shape["tag"] == "text":
            shape["covered_by"] = _cover_of(covers[window][alpha >= 0.5 * alpha.max()], shape["content"])
            continue
        if "stroke" in shape:
            shape["stroke"] = _stroke(window, alpha, clear, to_image)
        else:
            covers[window][1 - alpha < _SHOWS] = shape["place"]
        clear[window] *= 1 - alpha


def _cover_of(over_ink: Any, content: str) -> int | None:
    covered, letters = over_ink[over_ink > 0], max(1, len(content.replace(" ", "")))
    is_covered = len(covered) >= _QUARTER_OF_A_LETTER * len(over_ink) / letters
    return int(np.bincount(covered).argmax()) if is_covered else None


def _measure_one(drawing: _Drawing, chain: list[Element], below: Any) -> tuple[dict[str, Any], Any]:
    """Also paints the shape onto `below`."""
    element = chain[-1]
    words = element.get("data-words") or " ".join(element.itertext())
    content = " ".join(words.split()) if _tag(element) == "text" else ""
    shape: dict[str, Any] = {"id": element.get("id", ""), "tag": _tag(element), "content": content}
    shape["inside"] = next((parent.get("id", "") for parent in chain if "data-box" in parent.attrib), "")
    if "data-from" in element.attrib:
        shape["joins"] = element.get("data-from"), element.get("data-to", "")
    if "data-words" in element.attrib and "data-page" in drawing.root.attrib:
        shape["smallest"] = _smallest_type(element, drawing)
    rgba = drawing.alone(chain)
    window = _window(rgba[..., 3])
    if window is None:
        return {**shape, **_why_blank(drawing, chain, content)}, None
    part = rgba[window].astype(np.float32) / 255
    alpha = part[..., 3]
    core = alpha >= 0.7 * alpha.max()
    shown = part[..., :3] * part[..., 3:] + below[window] * (1 - part[..., 3:])
    shape.update(
        state="shown" if np.abs(shown - below[window]).max() > 0.015 else "blended",
        outline=_outline(rgba[..., 3]) * drawing.to_image,
        color=[*np.median(part[core][:, :3], axis=0).tolist(), float(alpha.max())],
        two_toned=bool(np.ptp(part[core][:, :3], axis=0).max() > 0.3),
        behind=below[window][core][:: max(1, int(core.sum()) // 48)].copy(),
    )
    if _tag(element) in ("line", "polyline", "path") and _is_thin(core, drawing.zoom):
        marked = " ".join(str(element.attrib) for element in chain)
        is_an_arrow = re.search(r"data-from|marker-(end|start)\W+url|\barrow", marked, re.IGNORECASE)
        shape.update(stroke=np.empty((0, 3)), is_an_arrow=bool(is_an_arrow))
    elif not content:
        shape["border"] = _border(part, drawing.zoom) * drawing.to_image
    if content:
        strange = {character for character in content if not character.isascii() and not is_invisible(character)}
        shape["missing"] = "".join(sorted(strange - fonts_covering(strange).keys())) if strange else ""
        if _nears_an_edge(window, rgba.shape):
            shape["outline"] = (
                _outline(drawing.alone(chain, wide=True)[..., 3]) - drawing.size * drawing.zoom
            ) * drawing.to_image
    below[window] = shown
    return shape, (window, alpha)


def _smallest_type(formula: Element, drawing: _Drawing) -> float | None:
    """In points."""
    stated = [part.get("font-size", "") for part in formula.iter()]
    sizes = [float(size) for size in stated if re.fullmatch(r"\d{1,6}(\.\d+)?", size)]
    pixels_a_unit = drawing.size[0] / float(drawing.root.attrib["viewBox"].replace(",", " ").split()[2])
    return float(min(sizes) * pixels_a_unit * 72 / 96) if sizes else None


def _border(rgba: Any, zoom: float) -> float:
    """How far its colours differ from those inside it, going in from the middle of its left side."""
    row = rgba[len(rgba) // 2, : min(int(_WIDEST_BORDER * zoom) + 2, rgba.shape[1] // 2 + 1)]
    differs = np.abs(row * row[:, 3:] - row[-1] * row[-1, 3]).max(axis=1) > _SHOWS
    return float((differs & (row[:, 3] > 0.5)).sum())


def _is_thin(ink: Any, zoom: float) -> bool:
    """On the whole, so that an arrow's head does not count."""
    padded = np.pad(ink, 1)
    edges = (padded[1:] != padded[:-1]).sum() + (padded[:, 1:] != padded[:, :-1]).sum()
    return bool(2 * ink.sum() / edges <= 6 * zoom and max(ink.shape) > 12 * zoom)


def _stroke(window: tuple[slice, slice], alpha: Any, clear: Any, to_image: float) -> Any:
    rows, columns = np.nonzero(alpha >= 0.5 * alpha.max())
    places = np.stack([columns + window[1].start + 0.5, rows + window[0].start + 0.5], axis=1) * to_image
    return np.column_stack([places, clear[window][rows, columns]])[:: len(rows) // 4000 + 1]


def _why_blank(drawing: _Drawing, chain: list[Element], content: str) -> dict[str, Any]:
    element = chain[-1]
    has_no_size = any(re.fullmatch(r"0*\.?0*|-.*", element.get(name, "1")) for name in ("r", "width", "height"))
    is_clipped = any("clip-path" in str(element.attrib) or "mask" in element.attrib for element in chain)
    if (
        _tag(element) in ("image", "use")
        or (_tag(element) == "text" and not content)
        or "pointer-events" in str(element.attrib)
        or element.get("role") == "graphics-symbol"
    ):
        return {"state": "shown"}  # A place holder, a click target, or a chart's mark for a value of zero.
    forced = drawing.alone(chain, forced=True)[..., 3]
    if forced.any() or has_no_size:
        return {"state": "unpainted", "outline": _outline(forced) * drawing.to_image}
    if is_clipped:
        return {"state": "shown"}
    around = drawing.alone(chain, wide=True)[..., 3]
    if not around.any():
        return {"state": "shown" if "class" in element.attrib else "outside"}
    return {"state": "outside", "outline": (_outline(around) - drawing.size * drawing.zoom) * drawing.to_image}


def _window(alpha: Any) -> tuple[slice, slice] | None:
    rows, columns = np.flatnonzero(alpha.any(axis=1)), np.flatnonzero(alpha.any(axis=0))
    return (slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)) if len(rows) else None


def _nears_an_edge(window: tuple[slice, slice], size: tuple[int, ...]) -> bool:
    """A gap between two words may fall on the edge."""
    reach = min(span.stop - span.start for span in window)
    return any(span.start < reach or span.stop > side - reach for span, side in zip(window, size))


def _outline(alpha: Any) -> Any:
    """The first and the last inked pixel of each row: enough for the convex hull."""
    inked = alpha > 0.25 * alpha.max()
    rows = np.flatnonzero(inked.any(axis=1))
    left, right = inked[rows].argmax(axis=1), inked.shape[1] - inked[rows, ::-1].argmax(axis=1)
    return np.concatenate([np.stack([side, rows + step], axis=1) for side in (left, right) for step in (0, 1)]).astype(
        float
    )
