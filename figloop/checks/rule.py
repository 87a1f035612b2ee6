"""What a rule is: a pure function from Evidence to faults, each of which may know how it can be fixed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.doubts import Doubt
from figloop.records import Box, MediumName, Severity
from figloop.render.scene import Made, Text


@dataclass(frozen=True)
class Fault:
    subject: object
    """What is at fault, in a form that stays the same when the figure is drawn again."""
    message: str
    box: Box | None = None
    fixes: Callable[[Target], Iterable[Fix]] = lambda _: ()
    """Things to try, the least intrusive first."""
    mendable: bool = True
    severity: Severity | None = None
    """Set where it is milder than its rule."""
    texts: Sequence[Text] = ()
    parts: Sequence[Made] = ()
    """What else is at fault, the likeliest cause first."""
    doubt: Doubt | None = None
    """What the loop asks before it approves, where only a reader can tell whether this is meant."""

    @property
    def lines(self) -> list[int]:
        return [part.line for part in (*self.parts, *self.texts) if part.line]


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Severity
    summary: str
    description: str
    fix: str
    """What `improve` does about it."""
    check: Callable[[Evidence], Iterable[Fault]]
    media: tuple[MediumName, ...] = ("plot",)
