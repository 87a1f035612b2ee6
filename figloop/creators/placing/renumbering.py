"""A drawing's numbers follow their table, with no model."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from xml.etree.ElementTree import Element

from figloop.accounts.printed.drawing_claims import ABOUT, PRINTED, claims_of
from figloop.creators.placing.materials import Materials
from figloop.editing.svg_text import lines_of
from figloop.errors import InputError
from figloop.tools.canvas import pages, retyping
from figloop.tools.canvas.canvas import Canvas

_DIGITS = re.compile(r"(?:(?<![\w)])-)?\d+(?:,\d{3})*(?:\.\d+)?")
_WORDS = ("data-box", "data-heading", "data-label", "data-words")


async def renumbered(document: str, materials: Materials) -> str | None:
    """None if no number has changed, or none can be told from the others in its shape."""
    canvas = pages.opened(document, (1, 1), materials.settings)
    claims = claims_of(canvas.root)
    results = await materials.calculator.computed([claim.sql for claim in claims])
    now = {sql: result.written for sql, result in results.items() if not result.problem}
    outdated = [claim.about for claim in claims if claim.printed and now.get(claim.sql, claim.printed) != claim.printed]
    before = canvas.document
    for id in dict.fromkeys(outdated):
        with suppress(InputError), canvas.changing():  # Its error stays, for the coder or the user.
            _renumber(canvas, id, now)
    return None if canvas.document == before else canvas.document


def _renumber(canvas: Canvas, id: str, now: Mapping[str, str]) -> None:
    shape, claims = canvas.shape(id), [claim for claim in canvas.root if claim.get(ABOUT) == id]
    words = [_words_of(shape), *([shape.attrib["data-detail"]] if "data-detail" in shape.attrib else [])]
    claimed = Counter(claim.get(PRINTED, "") for claim in claims)
    printed = [number for part in words for number in _DIGITS.findall(part)]
    if Counter(number for number in printed if number in claimed) != claimed:
        raise InputError("Its words have changed since, or have the same number for another reason.")
    title, *detail = _with_new_numbers(words, claims, now)
    retyping.reword(canvas, id, title, detail[0] if detail else None)


def _words_of(shape: Element) -> str:
    return next((shape.attrib[name] for name in _WORDS if name in shape.attrib), None) or "\n".join(lines_of(shape))


def _with_new_numbers(words: Sequence[str], claims: Sequence[Element], now: Mapping[str, str]) -> list[str]:
    """The claims are in the order of their numbers, and come to record the new ones."""
    waiting = list(claims)

    def new_number(old: re.Match[str]) -> str:
        claim = next((claim for claim in waiting if claim.get(PRINTED) == old[0]), None)
        if claim is None:
            return old[0]
        waiting.remove(claim)
        claim.set(PRINTED, now.get(claim.text or "", old[0]))
        return claim.attrib[PRINTED]

    return [_DIGITS.sub(new_number, part) for part in words]
