"""Counts what model calls cost, for whichever run makes them. Clients can then be shared between runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from figloop.errors import BudgetError
from figloop.records import Usage


@dataclass
class Meter:
    budget: int | None = None
    note: Callable[[str], None] = lambda _: None
    """Hears of retries and fallbacks."""
    usage: Usage = field(default_factory=Usage)
    spent: int = 0
    """Tokens, estimated for a server that reports none."""

    def admit(self) -> None:
        if self.budget is not None and self.spent >= self.budget:
            raise BudgetError(
                f"The budget of {self.budget:,} tokens is spent ({self.spent:,}). Raise --budget to go on."
            )

    def record(self, usage: Usage, estimate: int) -> None:
        self.usage += usage
        self.spent += usage.tokens or estimate


_current: ContextVar[Meter | None] = ContextVar("meter", default=None)


def current_meter() -> Meter:
    return _current.get() or Meter()


@contextmanager
def metering(meter: Meter) -> Iterator[Meter]:
    token = _current.set(meter)
    try:
        yield meter
    finally:
        _current.reset(token)
