"""The rate limit and the token budget that all the jobs of a batch share."""

import time

from figloop.errors import InputError
from figloop.models.meter import require_budget


class BatchLimits:
    def __init__(self, calls_a_minute: float | None, budget: int | None) -> None:
        if calls_a_minute is not None and not calls_a_minute > 0:
            raise InputError("--rate must be a positive number of model calls a minute.")
        self._gap = 60 / calls_a_minute if calls_a_minute else 0
        self._budget = budget
        self._next_call = 0.0
        self.spent = 0

    async def reserve(self) -> float:
        """Calls are spaced evenly, since services also count over stretches shorter than a minute."""
        require_budget(self._budget, self.spent)
        wait = self._next_call - time.monotonic()
        if wait <= 0:
            self._next_call = time.monotonic() + self._gap
        return max(0, wait)

    async def spend(self, tokens: int) -> None:
        self.spent += tokens
