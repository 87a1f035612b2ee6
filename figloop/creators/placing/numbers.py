"""`{SELECT …}` in a drawing's words. The number takes its place, and the SELECT stays in the document as its claim."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, Any

from figloop.accounts.printed.drawing_claims import (
    ABOUT,
    MAX_CLAIMS,
    NumberClaim,
    claims_of,
    numbers_of,
    texts_of,
    words_of,
)
from figloop.editing.svg_source import SvgSource
from figloop.errors import InputError
from figloop.render import svg_document
from figloop.tables.private_columns import withheld_from_output
from figloop.text import one_line, printable

if TYPE_CHECKING:
    from figloop.accounts.drawing_numbers import Calculator

_SELECT = re.compile(r"\{\s*((?:select|with)\s(?:'[^']*'|[^{}'])*)\}", re.IGNORECASE)


@dataclass
class ClaimedNumbers:
    """For one turn of the coder."""

    calculator: "Calculator"
    _calls: list[Sequence[NumberClaim]] = field(default_factory=list)

    async def filled(self, arguments: Any) -> tuple[Any, list[NumberClaim]]:
        """A tool's arguments with the numbers in them, and the claims to `keep` if the call succeeds."""
        claims = list[NumberClaim]()

        def noted(words: str, id: str) -> str:
            claims.extend(NumberClaim(id, printable(sql.strip())) for sql in _SELECT.findall(words))
            return words

        _rewritten(arguments, noted)
        if len(claims) > MAX_CLAIMS:
            raise InputError(f"A drawing may have {MAX_CLAIMS} numbers from the tables. Use a chart.")
        results = await self.calculator.computed([claim.sql for claim in claims])
        for sql, result in results.items():
            if result.problem:
                problem = withheld_from_output(one_line(result.problem, 400), self.calculator.tables)
                raise InputError(f"{{{one_line(sql, 200)}}} gives no number: {problem}")

        def with_numbers(words: str, _: str) -> str:
            return _SELECT.sub(lambda found: results[printable(found[1].strip())].written, words)

        return _rewritten(arguments, with_numbers), claims

    def keep(self, claims: Sequence[NumberClaim]) -> None:
        self._calls.append(claims)

    async def filled_document(self, document: str) -> str:
        """For a model that writes the document itself."""
        source = SvgSource(document)
        root = source.tree()
        for text in root.iter("text"):
            for part in text.iter():
                filled, claims = await self.filled({"id": text.get("id", ""), "words": part.text})
                part.text = filled["words"]
                self.keep(claims)
        return source.written(root)

    async def recorded_in(self, document: str, earlier: str) -> str:
        """Each printed number keeps the newest claim that gives it. One that fails ends only with its words."""
        source = SvgSource(document)
        root = source.tree()
        before, earlier_root = claims_of(root), svg_document.parse(earlier)
        new = [claim for claims in reversed(self._calls) for claim in claims]
        candidates = [*new[:MAX_CLAIMS], *before]
        results = await self.calculator.computed([claim.sql for claim in candidates])
        kept = list[NumberClaim]()
        for id in dict.fromkeys(claim.about for claim in chain(before, *self._calls)):
            words = words_of(texts_of(root, id))
            if words == words_of(texts_of(earlier_root, id)) and all(claim.about != id for claim in new):
                kept += [claim for claim in before if claim.about == id]
                continue
            unused = [claim for claim in candidates if claim.about == id]
            for number in numbers_of(words):
                if fitting := next((claim for claim in unused if results[claim.sql].is_printed_as(number)), None):
                    unused.remove(fitting)
                    kept.append(fitting._replace(printed=results[fitting.sql].written))
        if kept == before:
            return document
        root[:] = [*(child for child in root if ABOUT not in child.attrib), *(claim.as_element() for claim in kept)]
        return source.written(root)


def _rewritten(value: Any, rewrite: Callable[[str, str], str], id: str = "") -> Any:
    """Each text in a tool's arguments is given with the id of the shape that it belongs to."""
    if isinstance(value, str):
        return rewrite(value, id)
    if isinstance(value, list):
        return [_rewritten(item, rewrite, id) for item in value]
    if isinstance(value, dict):
        of_an_arrow = f"{value['from_id']}-{value['to_id']}" if {"from_id", "to_id"} <= value.keys() else id
        return {name: _rewritten(item, rewrite, str(value.get("id", of_an_arrow))) for name, item in value.items()}
    return value
