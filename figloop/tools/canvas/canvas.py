"""One drawing. Every change is made on a copy, which takes the drawing's place only if the change succeeds."""

import copy
import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import shapely

from figloop.editing.svg_source import SvgSource
from figloop.editing.svg_text import set_lines, spelled
from figloop.errors import InputError
from figloop.render import svg_document
from figloop.text import listing, one_line, quoted
from figloop.tools.canvas import arrows, boxes, outlines
from figloop.tools.canvas.description import described
from figloop.tools.canvas.fields import MAX_SIDE
from figloop.tools.canvas.routes import Router

MAX_SHAPES = 2000
UNDO_STEPS = 50
_DRAWN = ("rect", "circle", "ellipse", "line", "polyline", "polygon", "path", "text", "image", "use", "g")
_OWN_WORDS = "data-generated"
"""Marks a `<desc>` that is kept up to date."""


class Canvas:
    def __init__(self, document: str) -> None:
        self._source = SvgSource(document)
        self._root = self._source.tree()
        self._earlier: deque[Element] = deque(maxlen=UNDO_STEPS)
        self._given_ids: set[str] = set()
        self.title: str | None = None
        """With one, the document gets a `<title>` and a `<desc>` if it lacks them."""
        self.keeps_its_size = False
        self.fits_its_diagram = False

    @classmethod
    def blank(cls, width: int, height: int) -> Self:
        canvas = cls(f'<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n</svg>\n')
        canvas.title = "Drawing"
        return canvas

    @classmethod
    def of(cls, document: str) -> Self:
        """Any SVG document. Shapes that have no id get one, so that the tools can reach them."""
        canvas = cls(document)
        svg_document.disarm(canvas._root)
        for *_, shape in canvas._chains([canvas._root]):
            if not shape.get("id"):
                shape.set("id", id := canvas.free_id(shape.tag))
                canvas._given_ids.add(id)
        return canvas

    @property
    def document(self) -> str:
        root = copy.deepcopy(self._root)
        if self.title and root.find("title") is None:
            root.insert(0, Element("title"))
            root[0].text = one_line(self.title, 150)
        if self.title and root.find("desc") is None:
            root.insert(1, Element("desc", {_OWN_WORDS: "true"}))
        for words in root.iterfind(f"desc[@{_OWN_WORDS}]"):
            words.text = described(root)
        joined = {each.get(end) for each in root.iter() for end in ("data-from", "data-to")}
        return self._source.written(root, self._given_ids - joined)

    @property
    def document_with_ids(self) -> str:
        """For a model, which needs a name for every shape."""
        return self._source.written(self._root)

    @property
    def ids(self) -> list[str]:
        """From the back to the front."""
        return [chain[-1].get("id", "") for chain in self._chains([self._root])]

    @property
    def view(self) -> list[float]:
        return svg_document.view_box(self._root) or [0, 0, *svg_document.size_of(self._root)]

    @property
    def unit(self) -> float:
        """Canvas units to a pixel: about a quarter in a millimetre document."""
        return float(self._root.get("data-unit") or self.view[2] / svg_document.size_of(self._root)[0])

    @property
    def flow(self) -> str:
        return self._root.get("data-flow", "")

    @flow.setter
    def flow(self, direction: str) -> None:
        self._root.set("data-flow", direction)

    @property
    def turns_groups(self) -> bool:
        return self._root.get("data-groups") == "across"

    @turns_groups.setter
    def turns_groups(self, is_turned: bool) -> None:
        self._root.set("data-groups", "across" if is_turned else "along")

    def make_room(self, width: float, height: float, *, exactly: bool = False) -> None:
        """The canvas grows. One that keeps its size shows more, and so smaller."""
        (left, top, *sides), unit, pixels = self.view, self.unit, svg_document.size_of(self._root)
        if width <= sides[0] and height <= sides[1] and not exactly:
            return
        zoom = max(width / sides[0], height / sides[1])
        wanted = (
            [each * zoom for each in sides] if self.keeps_its_size else [max(width, sides[0]), max(height, sides[1])]
        )
        wanted = [round(width), round(height)] if exactly else wanted
        grown = [round(old * new / side) for old, new, side in zip(pixels, wanted, sides, strict=True)]
        if max(grown) > MAX_SIDE:
            raise InputError(f"boxes: the diagram would be more than {MAX_SIDE} pixels long. Split or group it.")
        self._root.set("viewBox", " ".join(map(spelled, (left, top, *wanted))))
        sized = (
            {"data-unit": f"{unit:.6g}"} if self.keeps_its_size else {"width": str(grown[0]), "height": str(grown[1])}
        )
        self._root.attrib |= sized

    def _chains(self, parents: list[Element]) -> Iterator[list[Element]]:
        """The parts of a box, of a group's frame and of an arrow are no shapes of their own."""
        for child in parents[-1]:
            if child.tag in _DRAWN and "data-label-of" not in child.attrib:
                yield [*parents, child]
            if child.tag in ("g", "a") and not (boxes.is_a_box(child) or boxes.is_a_group(child)):
                yield from self._chains([*parents, child])

    def chains(self) -> dict[str, list[Element]]:
        """Each shape by its id, after the elements that it lies in."""
        found: dict[str, list[Element]] = {}
        for chain in self._chains([self._root]):
            found.setdefault(chain[-1].get("id", ""), chain)
        return found

    def free_id(self, stem: str) -> str:
        taken = {element.get("id") for element in self._root.iter()}
        return next(name for number in itertools.count(1) if (name := f"{stem}-{number}") not in taken)

    def _chain(self, id: str, field: str = "id") -> list[Element]:
        if (found := self.chains().get(id)) is None:
            raise InputError(
                f"{field}: there is no shape {quoted(id)}. The ids are: {listing(self.ids, 30) or 'none yet'}."
            )
        return found

    def shape(self, id: str, field: str = "id") -> Element:
        return self._chain(id, field)[-1]

    def members(self, group: str) -> list[str]:
        return [
            id for id, (*_, each) in self.chains().items() if each.get("data-group") == group and boxes.is_a_box(each)
        ]

    @contextmanager
    def changing(self, new_arrows: Sequence[str] = ()) -> Iterator[None]:
        before, self._root = self._root, copy.deepcopy(self._root)
        try:
            yield
            self._settle(new_arrows)
        except BaseException:
            self._root = before
            raise
        self._earlier.append(before)

    def clashes_after(self, change: Callable[[], None]) -> int:
        """How tangled its arrows would be. Nothing changes."""
        before, self._root = self._root, copy.deepcopy(self._root)
        try:
            change()
            return self._settle(())
        finally:
            self._root = before

    def _settle(self, new_arrows: Sequence[str]) -> int:
        self._fit_groups()
        left, top, width, height = self.view
        router = Router(self.unit, shapely.box(left, top, left + width, top + height), self.flow != "right")
        return arrows.redraw(self.chains(), router, new_arrows)

    def _fit_groups(self) -> None:
        chains = self.chains()
        for id, (*_, parent, group) in ((id, chain) for id, chain in chains.items() if boxes.is_a_group(chain[-1])):
            if inside := [found for each in self.members(id) if (found := outlines.outline(chains[each]))]:
                boxes.fit_group(group, shapely.GeometryCollection(inside).bounds, self.unit)
            else:
                parent.remove(group)

    def undo(self) -> None:
        if not self._earlier:
            raise InputError("There is nothing to undo.")
        self._root = self._earlier.pop()

    def put(self, shape: Element, behind: Element | None = None) -> bool:
        """Returns whether it took the place of a shape with the same id."""
        chains = self.chains()
        if chain := chains.get(shape.get("id", "")):
            chain[-2][list(chain[-2]).index(chain[-1])] = shape
            self._remove_label(shape.get("id", ""), chain[-2])
            return True
        if len(chains) >= MAX_SHAPES:
            raise InputError(f"The canvas has {MAX_SHAPES:,} shapes, which is the limit. Delete some first.")
        self._root.insert(next((at for at, each in enumerate(self._root) if each is behind), len(self._root)), shape)
        return False

    def _remove_label(self, id: str, parent: Element) -> None:
        parent[:] = [each for each in parent if each.get("data-label-of") != id]

    def delete(self, id: str) -> None:
        """A box takes its arrows with it. A group's boxes stay."""
        *_, parent, shape = self._chain(id)
        for member in self.members(id):
            del self.shape(member).attrib["data-group"]
        parent.remove(shape)
        self._remove_label(id, parent)
        for other, (*_, arrow) in self.chains().items() if boxes.is_a_box(shape) or boxes.is_a_group(shape) else ():
            if id in (arrow.get("data-from"), arrow.get("data-to")):
                self.delete(other)

    def move(self, id: str, dx: float, dy: float) -> None:
        *parents, shape = self._chain(id)
        if boxes.is_a_group(shape):
            for member in self.members(id):
                self.move(member, dx, dy)
            return
        try:
            step = outlines.placement(parents).inverse().transformVector((dx, dy))
        except (ValueError, ZeroDivisionError):
            step = dx, dy
        for part in shape if boxes.is_a_box(shape) and "transform" not in shape.attrib else [shape]:
            outlines.shift(part, *step)

    def reword(self, id: str, text: str, detail: str | None) -> None:
        chain = self._chain(id)
        shape, texts = chain[-1], list(self._chains(chain)) if chain[-1].tag == "g" else [chain]
        texts = [each for each in texts if each[-1].tag == "text"]
        if boxes.is_a_box(shape):
            old = boxes.Label.of(shape)
            label = boxes.Label(text, old.detail if detail is None else detail.strip(), old.width)
            size = [
                max(new, float(shape[0].get(side, 0)))
                for new, side in zip(label.size(self.unit), ("width", "height"), strict=True)
            ]
            boxes.fit(shape, label, boxes.centre_of(shape), self.unit, (size[0], size[1]))
        elif detail is not None:
            raise InputError("detail: only a box has one.")
        elif boxes.is_a_group(shape) or "data-from" in shape.attrib:
            shape.set("data-heading" if boxes.is_a_group(shape) else "data-label", text)
        elif len(texts) == 1:
            set_lines(texts[0], text.splitlines())
        else:
            found = listing((each.get("id", "") for each in self._root.iter("text") if "id" in each.attrib), 30)
            raise InputError(f"id: {quoted(id)} is not one text. The texts are: {found or 'none'}.")

    def restack(self, id: str, *, in_front: bool, of: str | None) -> None:
        (*_, parent, shape), other = self._chain(id), None if of is None else self.shape(of, "of")
        if other is shape or (other is not None and other not in parent):
            raise InputError("of: it must be another shape in the same group.")
        parent.remove(shape)
        place = len(parent) * in_front if other is None else list(parent).index(other) + in_front
        parent.insert(place, shape)

    def paint(self, id: str, properties: dict[str, str]) -> None:
        whole = self.shape(id)
        shape = whole[0] if boxes.is_a_box(whole) or boxes.is_a_group(whole) else whole
        if "data-from" in shape.attrib and (color := properties.get("stroke") or properties.get("fill")):
            properties = properties | {"fill": color, "stroke": color}  # An arrow's head and shaft are one thing.
        is_styled = "style" in shape.attrib or "class" in shape.attrib  # Those would override an attribute.
        shape.attrib |= {name: value for name, value in properties.items() if not is_styled or name in shape.attrib}
        if is_styled:
            parts = (each.partition(":") for each in shape.get("style", "").split(";") if each.strip())
            style = {name.strip(): value for name, _, value in parts} | properties
            shape.set("style", ";".join(f"{name}:{value}" for name, value in style.items()))
        if shape is not whole:
            boxes.match_ink(whole)

    def gradient(self, colors: list[str], direction: str) -> str:
        """Defines one, and returns the paint that refers to it."""
        defs = self._root.find("defs")
        if defs is None:
            self._root.insert(0, defs := Element("defs"))
        if len(defs) >= MAX_SHAPES:
            raise InputError(f"The canvas has {MAX_SHAPES:,} gradients, which is the limit.")
        ends = {"x2": "0", "y2": "1"} if direction == "vertical" else {}
        tag, id = "radialGradient" if direction == "radial" else "linearGradient", self.free_id("gradient")
        gradient = ElementTree.SubElement(defs, tag, {"id": id, **ends})
        for place, color in enumerate(colors):
            paint = {"stop-color": "white", "stop-opacity": "0"} if color == "none" else {"stop-color": color}
            ElementTree.SubElement(gradient, "stop", {"offset": spelled(place / (len(colors) - 1)), **paint})
        return f"url(#{id})"
