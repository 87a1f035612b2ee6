"""One drawing. Every change is made on a copy, which takes the drawing's place only if the change succeeds."""

import copy
import itertools
import json
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from figloop.errors import InputError
from figloop.render import svg_document
from figloop.text import listing, quoted
from figloop.tools.canvas import outlines

MAX_SHAPES = 2000
UNDO_STEPS = 50
_DRAWN = ("rect", "circle", "ellipse", "line", "polyline", "polygon", "path", "text", "image", "use", "g")


class Canvas:
    def __init__(self, root: Element) -> None:
        self._root = root
        self._earlier: deque[Element] = deque(maxlen=UNDO_STEPS)

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        return cls(Element("svg", width=str(width), height=str(height), viewBox=f"0 0 {width} {height}"))

    @classmethod
    def of(cls, document: str) -> Self:
        """Any SVG document. Shapes that have no id get one, so that the tools can reach them."""
        canvas = cls(svg_document.parse(document))
        svg_document.disarm(canvas._root)
        for shape in canvas._shapes():
            if not shape.get("id"):
                shape.set("id", canvas._free_id(shape.tag))
        return canvas

    @property
    def document(self) -> str:
        root = copy.deepcopy(self._root)
        if len(root) and not root.text:
            root.text = "\n  "
        for child in root:
            child.tail = "\n" if child is root[-1] else "\n  "
        return svg_document.serialize(root)

    @property
    def ids(self) -> list[str]:
        """From the back to the front."""
        return [shape.get("id", "") for shape in self._shapes()]

    def _shapes(self, parent: Element | None = None) -> Iterator[Element]:
        for child in self._root if parent is None else parent:
            if child.tag in _DRAWN:
                yield child
            if child.tag in ("g", "a"):
                yield from self._shapes(child)

    def _free_id(self, stem: str) -> str:
        taken = {element.get("id") for element in self._root.iter()}
        return next(name for number in itertools.count(1) if (name := f"{stem}-{number}") not in taken)

    def shape(self, id: str, field: str = "id") -> Element:
        found = next((shape for shape in self._shapes() if shape.get("id") == id), None)
        if found is None:
            raise InputError(
                f"{field}: there is no shape {quoted(id)}. The ids are: {listing(self.ids, 30) or 'none yet'}."
            )
        return found

    def _parent(self, shape: Element) -> Element:
        return next(parent for parent in self._root.iter() if shape in parent)

    @contextmanager
    def changing(self) -> Iterator[None]:
        before, self._root = self._root, copy.deepcopy(self._root)
        try:
            yield
            self._reroute_arrows()
        except BaseException:
            self._root = before
            raise
        self._earlier.append(before)

    def undo(self) -> None:
        if not self._earlier:
            raise InputError("There is nothing to undo.")
        self._root = self._earlier.pop()

    def put(self, shape: Element) -> bool:
        """Returns whether it took the place of a shape with the same id."""
        ids = self.ids
        if shape.get("id") in ids:
            old = self.shape(shape.get("id", ""))
            parent = self._parent(old)
            parent[list(parent).index(old)] = shape
            return True
        if len(ids) >= MAX_SHAPES:
            raise InputError(f"The canvas has {MAX_SHAPES:,} shapes, which is the limit. Delete some first.")
        self._root.append(shape)
        return False

    def delete(self, id: str) -> None:
        shape = self.shape(id)
        self._parent(shape).remove(shape)

    def restack(self, id: str, *, in_front: bool, of: str | None) -> None:
        shape, other = self.shape(id), None if of is None else self.shape(of, "of")
        parent = self._parent(shape)
        if other is shape or (other is not None and other not in parent):
            raise InputError("of: it must be another shape in the same group.")
        parent.remove(shape)
        place = len(parent) * in_front if other is None else list(parent).index(other) + in_front
        parent.insert(place, shape)

    def paint(self, id: str, properties: dict[str, str]) -> None:
        shape = self.shape(id)
        if "data-from" in shape.attrib and (color := properties.get("stroke") or properties.get("fill")):
            properties = properties | {"fill": color, "stroke": color}  # An arrow's head and shaft are one thing.
        shape.attrib |= properties
        if "style" in shape.attrib or "class" in shape.attrib:  # Those would override an attribute.
            kept = [
                each
                for each in shape.get("style", "").split(";")
                if each.partition(":")[0].strip() not in ("", *properties)
            ]
            shape.set("style", ";".join([*kept, *(f"{name}:{value}" for name, value in properties.items())]))

    def gradient(self, colors: list[str], direction: str) -> str:
        """Defines one, and returns the paint that refers to it."""
        defs = self._root.find("defs")
        if defs is None:
            self._root.insert(0, defs := Element("defs"))
        if len(defs) >= MAX_SHAPES:
            raise InputError(f"The canvas has {MAX_SHAPES:,} gradients, which is the limit.")
        ends = {"x2": "0", "y2": "1"} if direction == "vertical" else {}
        tag, id = "radialGradient" if direction == "radial" else "linearGradient", self._free_id("gradient")
        gradient = ElementTree.SubElement(defs, tag, {"id": id, **ends})
        for place, color in enumerate(colors):
            paint = {"stop-color": "white", "stop-opacity": "0"} if color == "none" else {"stop-color": color}
            ElementTree.SubElement(gradient, "stop", {"offset": outlines.spelled(place / (len(colors) - 1)), **paint})
        return f"url(#{id})"

    def route(self, start: str, end: str, via: list[list[float]]) -> str:
        ends = []
        for field, id in (("from_id", start), ("to_id", end)):
            shape = self.shape(id, field)
            placed = not any("transform" in each.attrib for each in self._root.iter("g") if shape in each.iter())
            if (outline := outlines.outline(shape)) is None or not placed:
                raise InputError(f"{field}: the place of {quoted(id)} is not known. Draw the arrow with add_path.")
            ends.append(outline)
        d = outlines.arrow_path(ends[0], ends[1], via)
        if d is None:
            raise InputError(
                "to_id: there is no room for an arrow between these shapes. Move them apart, or give `via`."
            )
        return d

    def _reroute_arrows(self) -> None:
        """An arrow follows its shapes. One that no longer can stays where it was."""
        for arrow in (shape for shape in self._shapes() if "data-from" in shape.attrib):
            try:
                via = json.loads(arrow.get("data-via", "[]"))
                arrow.set("d", self.route(arrow.get("data-from", ""), arrow.get("data-to", ""), via))
            except (InputError, ValueError, TypeError):
                continue
