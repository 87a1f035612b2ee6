from collections.abc import Iterator

from figloop.checks.evidence import Evidence
from figloop.checks.rule import Fault, Rule
from figloop.text import listing, quoted


def check(evidence: Evidence) -> Iterator[Fault]:
    if left_out := evidence.scene.left_out:
        yield Fault(
            None, f"the drawing links to {listing(map(quoted, left_out))}, which is not drawn: embed it instead"
        )


RULE = Rule(
    "external-reference",
    "warning",
    "A drawing links to a file or an address.",
    "No link is followed, so the rendering lacks its content. Embedded PNG, JPEG, GIF and WebP pictures are drawn.",
    "Nothing: it is a warning.",
    check,
    media=("drawing",),
)
