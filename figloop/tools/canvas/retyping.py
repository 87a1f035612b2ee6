"""Changes the words of what is on a canvas, or their type. Boxes refit."""

import json
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from figloop.configs.journals import JournalRules
from figloop.editing.line_breaks import FORMULA
from figloop.editing.svg_text import CAP_MIDDLE, LINE_HEIGHT, lines_of, set_lines, size_of, spelled, style_of
from figloop.errors import InputError
from figloop.render import typefaces
from figloop.text import listing, quoted
from figloop.tools.canvas import boxes, fitting, retracing
from figloop.tools.canvas.arrows import is_an_arrow
from figloop.tools.canvas.canvas import Canvas
from figloop.tools.canvas.fields import numbers_in
from figloop.tools.canvas.frames import is_a_group
from figloop.tools.canvas.lettering import Type, block
from figloop.tools.canvas.style import type_of

_KEPT = ("id", "fill", "transform")


def reword(canvas: Canvas, id: str, words: str, detail: str | None) -> None:
    shape = canvas.shape(id)
    if boxes.is_a_box(shape):
        shape.set("data-box", words)
        if detail is not None:
            shape.set("data-detail", detail.strip())
        if not fitting.lay_out_again(canvas):
            boxes.refit(shape, canvas.style)
    elif detail is not None:
        raise InputError("detail: only a box has one.")
    elif is_a_group(shape) or is_an_arrow(shape):
        shape.set("data-heading" if is_a_group(shape) else "data-label", words)
        fitting.lay_out_again(canvas)
    elif len(texts := [chain for chain in _texts(canvas) if shape in chain]) != 1:
        found = listing((chain[-1].get("id", "") for chain in _texts(canvas)), 30)
        raise InputError(f"id: {quoted(id)} is not one text. The texts are: {found or 'none'}.")
    elif texts[0][-1].tag == "text" and not FORMULA.search(words):
        set_lines(texts[0], words.replace(r"\$", "$").splitlines())
    else:
        _set_afresh(texts[0], words, canvas.style.typeface, 1)


def set_type(canvas: Canvas, typeface: str | None, points: float | None, journal: JournalRules | None) -> None:
    if typeface is None and points is None:
        raise InputError("Give a typeface, or a size in points.")
    name = typefaces.known_as(typeface) if typeface else canvas.style.typeface
    if name is None:
        raise InputError(f"typeface: {quoted(typeface or '')} is not installed. {listing(typefaces.ALWAYS_THERE)} are.")
    if journal and not journal.takes_typeface(name):
        raise InputError(f"typeface: {journal.title} takes only {listing(journal.typefaces)}.")
    if journal and points and not journal.type_sizes.holds(points):
        raise InputError(f"points: {journal.title} takes type of {journal.type_sizes} pt.")
    (size, small), before = type_of(canvas.root), canvas.style
    with retracing.following_the_type(canvas):
        canvas.root.set("data-typeface", name)
        if points:
            small = min(points, max(small * points / size, canvas.room.least_type if canvas.room else 0))
            canvas.root.attrib |= {"data-type": f"{points:g} {small:.3g}", "data-type-is-set": "true"}
            canvas.root.attrib.pop("data-type-scale", None)
    follow_the_type(canvas, canvas.style.size / before.size, has_a_new_typeface=typeface is not None)


def follow_the_type(canvas: Canvas, factor: float, *, has_a_new_typeface: bool) -> None:
    """After the canvas's type changed. The texts outside the diagram grow by the factor."""
    style = canvas.style
    for chain in _texts(canvas):
        if "data-words" in chain[-1].attrib:
            _set_afresh(chain, chain[-1].attrib["data-words"], style.typeface, factor)
        else:
            _restyle(chain, style.typeface if has_a_new_typeface else None, factor)
    if not fitting.lay_out_again(canvas):
        for box in filter(boxes.is_a_box, canvas.shapes().values()):
            boxes.refit(box, style)


def _texts(canvas: Canvas) -> list[list[Element]]:
    return [chain for chain in canvas.chains().values() if chain[-1].tag == "text" or "data-words" in chain[-1].attrib]


def _restyle(chain: Sequence[Element], typeface: str | None, factor: float) -> None:
    text = chain[-1]
    (first,) = numbers_in(text, "y", (0.0,))
    middle = first + LINE_HEIGHT * size_of(chain) * (len(lines_of(text)) - 1) / 2
    sizes = {part: size_of(chain if part is text else [*chain, part]) for part in text.iter()}
    for part, size in sizes.items():
        changes = {"font-family": typefaces.font_family(typeface)} if typeface else {}
        changes |= {"font-size": f"{spelled(size * factor)}px"} if factor != 1 else {}
        if "style" in part.attrib or "class" in part.attrib:  # Those would override an attribute.
            rules = [part.get("style", "").rstrip("; "), *(f"{name}:{value}" for name, value in changes.items())]
            part.set("style", ";".join(filter(None, rules)))
        else:
            part.attrib |= {name: value for name, value in changes.items() if part is text or name in part.attrib}
        if "y" in part.attrib and "y" in text.attrib and factor != 1:
            part.set("y", spelled(middle + factor * (numbers_in(part, "y", (middle,))[0] - middle)))


def _set_afresh(chain: Sequence[Element], words: str, typeface: str, factor: float) -> None:
    """In the place of a text or a formula."""
    *_, parent, old = chain
    size = size_of(chain)
    try:
        x, y, align = json.loads(old.get("data-at", ""))
        x, y, align = float(x), float(y), str(align)
    except (ValueError, TypeError):
        (x,), (baseline,) = (numbers_in(old, name, (0.0,)) for name in "xy")
        y = baseline - size * (CAP_MIDDLE - LINE_HEIGHT * (len(lines_of(old)) - 1) / 2)
        align = style_of(chain, "text-anchor") or "start"
    new = block(words, Type(typeface, size * factor, style_of(chain, "font-weight") == "bold")).element(x, y, align)
    new.attrib |= {name: old.attrib[name] for name in _KEPT if name in old.attrib}
    parent[list(parent).index(old)] = new
