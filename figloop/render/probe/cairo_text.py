"""cairo draws a text in one font, letter by letter: it has no fallback, and does not join letters."""

from __future__ import annotations

import unicodedata
from typing import Any

from .texts import fonts_covering, is_invisible

_JOINED = ("ARABIC", "HEBREW", "DEVANAGARI", "BENGALI", "TAMIL", "TELUGU", "THAI", "KHMER", "MYANMAR", "SYRIAC")


def with_fitting_fonts(node: Any, cairo: Any) -> list[str]:
    """Gives each text of a cairosvg tree a font that has its characters. Returns those that will still be wrong."""
    wrong = [text for child in node.children for text in with_fitting_fonts(child, cairo)]
    text = node.text or "" if node.tag in ("text", "tspan", "textPath", "a") else ""
    strange = {each for each in text if not each.isascii() and not is_invisible(each) and not each.isspace()}
    if not strange:
        return wrong

    def has_all(family: str) -> bool:
        glyphs = cairo.ScaledFont(cairo.ToyFontFace(family)).text_to_glyphs(0, 0, "".join(strange), False)
        return all(index for index, _, _ in glyphs)

    is_drawn = has_all(node.get("font-family", "sans-serif").split(",")[0].strip("\"' "))
    if not is_drawn and (family := next(filter(has_all, sorted({*fonts_covering(strange).values()})), None)):
        node["font-family"], is_drawn = family, True
    is_joined = any(unicodedata.name(each, "").startswith(_JOINED) for each in strange)
    return [*wrong, text.strip()] if is_joined or not is_drawn else wrong
