"""A function of the user's as a critic."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence

from figloop.checks.evidence import Evidence
from figloop.critics.critic import verdict_on
from figloop.errors import InputError
from figloop.records import Finding, Review
from figloop.text import one_line

Problems = Iterable[str | Finding] | str | None
CriticFunction = Callable[[Evidence], Problems | Awaitable[Problems]]
"""Gives what is wrong with a rendering; nothing means approval."""


class FunctionCritic:
    def __init__(self, function: CriticFunction, taken: Collection[str] = ()) -> None:
        """Reviews are told apart by their critic's name, so it takes none of those that are `taken`."""
        self._function = function
        self._rule: str = getattr(function, "__name__", type(function).__name__)
        self.name = f"{self._rule} function" if self._rule in taken else self._rule

    async def review(self, evidence: Evidence, measured: Sequence[Finding]) -> Review:
        try:
            said = await asyncio.to_thread(self._function, evidence)
            said = await said if inspect.isawaitable(said) else said
            problems = [said] if isinstance(said, str) else list(said or ())
        except Exception as error:
            raise InputError(f"The critic {self.name} raised {type(error).__name__}: {one_line(str(error))}") from error
        findings = tuple(self._as_finding(problem) for problem in problems if problem)
        return Review(critic=self.name, verdict=verdict_on(findings), findings=findings)

    def _as_finding(self, problem: str | Finding) -> Finding:
        if isinstance(problem, Finding):
            return problem
        return Finding(rule=self._rule, severity="error", message=str(problem))
