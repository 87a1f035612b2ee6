from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import name_texts
from figloop.checks.rule import Fault, Rule
from figloop.text import listing, literal


def check(evidence: Evidence) -> Iterator[Fault]:
    texts = [text for text in geometry.visible_texts(evidence.scene) if text.missing]
    for has_font in (True, False):
        group = [text for text in texts if ("" not in text.fonts) == has_font]
        if not group:
            continue
        characters = dict.fromkeys("".join(text.missing for text in group))
        shown = listing(
            (character if character.isprintable() else f"U+{ord(character):04X}" for character in characters), 6
        )
        fonts = sorted({font for text in group for font in text.fonts if font})
        others = f" and {len(group) - 1} more" if len(group) > 1 else ""
        remedy = (
            f"use the font {listing(fonts)}" if has_font else "no installed font has them, so install one that does"
        )
        message = f"the font cannot draw {shown} in the {name_texts(group[:1])}{others}: {remedy}"
        box = geometry.union(text.box for text in group)
        yield Fault(has_font, message, box, partial(_fixes, fonts if has_font else []), mendable=has_font, parts=group)


def _fixes(fonts: list[str], target: Target) -> Iterator[Fix]:
    text = target.variable("text")
    lines = [
        f"for {text} in {target.figure}.findobj(plt.Text):",
        f"    {text}.set_fontfamily([*{text}.get_fontfamily(), {literal(fonts)[1:-1]}])",
    ]
    if fonts:
        yield Fix("fall back on a font that has the glyphs", lines)


RULE = Rule(
    "missing-glyph",
    "error",
    "Characters that the font cannot draw show as boxes.",
    "Each character is looked up in the text's font and its fallbacks.",
    "Adds an installed font that has the glyphs. If there is none, the fault is reported and costs no rounds.",
    check,
    media=("plot", "drawing"),
)
