"""Boxes that own their labels, and the frames that group them."""

from dataclasses import dataclass
from typing import Self
from xml.etree.ElementTree import Element

from figloop.checks import colors
from figloop.editing.svg_text import LINE_HEIGHT, new_text, spelled, width_of, wrapped
from figloop.records import Box

TITLE_SIZE, DETAIL_SIZE = 14, 11.5
GROUP_PADDING, HEADING = 14, 24
"""In pixels, like all lengths here."""
_PADDING, _WIDTHS, _LEAST_WIDTH = 11, (170, 220, 280), 90
_FILL, _STROKE, _INK = "#e8f0fa", "#3b5b80", "#1a1a1a"


@dataclass(frozen=True)
class Label:
    title: str
    detail: str = ""
    width: float | None = None
    """The box's, in canvas units, if it is set."""

    @classmethod
    def of(cls, box: Element) -> Self:
        width = box.get("data-width")
        return cls(box.get("data-box", ""), box.get("data-detail", ""), float(width) if width else None)

    def lines(self, unit: float) -> tuple[list[str], list[str]]:
        """A box widens before it gets tall, and before it breaks the items of a list."""
        for width in [self.width] if self.width else [each * unit for each in _WIDTHS]:
            room = width - 2 * _PADDING * unit
            title = wrapped(self.title, TITLE_SIZE * unit, room, bold=True)
            detail = wrapped(self.detail, DETAIL_SIZE * unit, room)
            if len(title) <= 3 and len(detail) <= (self.detail.count("\n") + 1 if "\n" in self.detail else 3):
                break
        return title, detail

    def size(self, unit: float) -> tuple[float, float]:
        title, detail = self.lines(unit)
        widths = [*(width_of(e, TITLE_SIZE, bold=True) for e in title), *(width_of(e, DETAIL_SIZE) for e in detail)]
        height = LINE_HEIGHT * (TITLE_SIZE * len(title) + DETAIL_SIZE * len(detail)) + (3 if detail else 0)
        return max(self.width or _LEAST_WIDTH * unit, (max(widths) + 2 * _PADDING) * unit), (
            height + 2 * _PADDING
        ) * unit


def is_a_box(shape: Element) -> bool:
    return "data-box" in shape.attrib and len(shape) > 0 and shape[0].tag == "rect"


def is_a_group(shape: Element) -> bool:
    return "data-heading" in shape.attrib and len(shape) > 0 and shape[0].tag == "rect"


def new_box(id: str, unit: float) -> Element:
    box = Element("g", id=id)
    box.append(
        Element(
            "rect", {"rx": spelled(6 * unit), "fill": _FILL, "stroke": _STROKE, "stroke-width": spelled(1.5 * unit)}
        )
    )
    return box


def centre_of(box: Element) -> tuple[float, float]:
    x, y, width, height = (float(box[0].get(each, 0)) for each in ("x", "y", "width", "height"))
    return x + width / 2, y + height / 2


def fit(
    box: Element, label: Label, centre: tuple[float, float], unit: float, size: tuple[float, float] | None = None
) -> None:
    """`size` is for boxes that should match."""
    (x, y), (width, height), (title, detail) = centre, size or label.size(unit), label.lines(unit)
    facts = {
        "data-box": label.title,
        "data-detail": label.detail,
        "data-width": spelled(label.width) if label.width else "",
    }
    box.attrib = {name: value for name, value in (box.attrib | facts).items() if value}
    _place(box[0], (x - width / 2, y - height / 2, x + width / 2, y + height / 2))
    above, below = (LINE_HEIGHT * unit * each for each in (TITLE_SIZE * len(title), DETAIL_SIZE * len(detail)))
    gap = 3 * unit if detail else 0
    box[1:] = [new_text(title, x, y - (below + gap) / 2, TITLE_SIZE * unit, bold=True)]
    box.extend([new_text(detail, x, y + (above + gap) / 2, DETAIL_SIZE * unit)] if detail else [])
    match_ink(box)


def match_ink(box: Element) -> None:
    """Light words on a dark box."""
    from coloraide import Color

    fill = Color.match(box[0].get("fill", ""))
    ground = colors.over([*fill.color.convert("srgb").coords(), fill.color.alpha()], (1, 1, 1)) if fill else (1, 1, 1)
    for text in box[1:]:
        text.set("fill", "#ffffff" if colors.luminance(ground) < 0.2 else _INK)


def new_group(id: str, heading: str, unit: float) -> Element:
    group = Element("g", {"id": id, "data-heading": heading})
    paint = {"fill": "#f6f6f4", "stroke": "#a8a8a4", "stroke-width": spelled(unit)}
    group.append(Element("rect", {"rx": spelled(9 * unit), **paint}))
    return group


def group_frame(heading: str, inside: Box, unit: float) -> Box:
    left, top, right, bottom = inside
    more = max(0, width_of(heading, 12 * unit, bold=True) - (right - left)) / 2 + GROUP_PADDING * unit
    return left - more, top - (HEADING + GROUP_PADDING / 2) * unit, right + more, bottom + GROUP_PADDING * unit


def fit_group(group: Element, inside: Box, unit: float) -> None:
    heading = " ".join(group.get("data-heading", "").split())
    left, top, _, _ = frame = group_frame(heading, inside, unit)
    _place(group[0], frame)
    group[1:] = [new_text([heading], left + 10 * unit, top + 15 * unit, 12 * unit, "start", bold=True)]
    match_ink(group)


def _place(rect: Element, box: Box) -> None:
    sides = {"x": box[0], "y": box[1], "width": box[2] - box[0], "height": box[3] - box[1]}
    rect.attrib |= {name: spelled(value) for name, value in sides.items()}
