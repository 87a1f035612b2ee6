"""The ten checks of the unicorn benchmark."""

from collections.abc import Callable
from xml.etree.ElementTree import Element

from figloop.checks.evidence import Evidence
from figloop.errors import InputError
from figloop.render import svg_document
from figloop.tools.canvas.outlines import points_of

_LEGS = [f"leg{number}" for number in range(1, 5)]
_TAGS = {"body": "ellipse", "head": "circle", "horn": "polygon", "eye": "circle", "tail": "polyline"}
_TAGS |= dict.fromkeys(_LEGS, "rect")

DEMANDS = {
    "valid_xml": "the document must be well-formed",
    "canvas_size": "the canvas must be 400 x 300",
    "required_ids_present": "there must be shapes with the ids body, head, horn, eye, leg1 to leg4 and tail",
    "no_extra_ids": "there must be no other shapes",
    "element_types": "body must be an ellipse, head and eye circles, horn a triangle, legs rects, tail a polyline",
    "horn_above_head": "every point of the horn must be above the head's centre",
    "legs_below_body_center": "every leg must start below the body's centre",
    "eye_inside_head": "the eye's centre must be inside the head",
    "all_colored": "each shape must have a fill or a stroke",
    "colorful": "there must be at least three different fills",
}


def unicorn_checks(svg: str) -> dict[str, bool]:
    """Which of the ten checks an SVG document passes. Each is worth a point."""
    try:
        root = svg_document.parse(svg)
    except InputError:
        return dict.fromkeys(DEMANDS, False)
    defined = {element for defs in root.iter("defs") for element in defs.iter()}
    drawn = [element for element in root.iter() if element not in defined and element is not root]
    parts = {element.attrib["id"]: element for element in drawn if "id" in element.attrib}
    tests: dict[str, Callable[[], object]] = {
        "valid_xml": lambda: True,
        "canvas_size": lambda: svg_document.size_of(root) == (400, 300),
        "required_ids_present": lambda: parts.keys() >= _TAGS.keys(),
        "no_extra_ids": lambda: parts.keys() <= _TAGS.keys(),
        "element_types": lambda: all(parts[id].tag == tag for id, tag in _TAGS.items()),
        "horn_above_head": lambda: max(y for _, y in points_of(parts["horn"])) < _centre(parts["head"]).imag,
        "legs_below_body_center": lambda: all(
            float(parts[leg].attrib["y"]) > _centre(parts["body"]).imag for leg in _LEGS
        ),
        "eye_inside_head": lambda: (
            abs(_centre(parts["eye"]) - _centre(parts["head"])) < float(parts["head"].attrib["r"])
        ),
        "all_colored": lambda: all({"fill", "stroke"} & parts[id].attrib.keys() for id in _TAGS),
        "colorful": lambda: len({element.get("fill", "none").strip().lower() for element in drawn} - {"none"}) >= 3,
    }
    return {name: _passes(test) for name, test in tests.items()}


def _centre(shape: Element) -> complex:
    return complex(float(shape.attrib["cx"]), float(shape.attrib["cy"]))


def _passes(test: Callable[[], object]) -> bool:
    """A check that lacks the shape or the number it needs fails."""
    try:
        return bool(test())
    except (KeyError, ValueError, InputError):
        return False


def unicorn_critic(evidence: Evidence) -> list[str]:
    return [DEMANDS[name] for name, passed in unicorn_checks(evidence.source).items() if not passed]
