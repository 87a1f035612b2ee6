"""A function of the user's as a critic."""

import asyncio
import inspect
from collections.abc import Awaitable, Callable, Iterable, Sequence

from figloop.checks.evidence import Evidence
from figloop.errors import InputError
from figloop.records import Finding, Review
from figloop.text import one_line

Problems = Iterable[str | Finding] | str | None
CriticFunction = Callable[[Evidence], Problems | Awaitable[Problems]]
"""Gives what is wrong with a rendering; nothing means approval."""


class FunctionCritic:
    def __init__(self, function: CriticFunction) -> None:
        self.name: str = getattr(function, "__name__", type(function).__name__)
        self._function = function

    async def review(self, evidence: Evidence, measured: Sequence[Finding]) -> Review:
        try:
            said = await asyncio.to_thread(self._function, evidence)
            said = await said if inspect.isawaitable(said) else said
            problems = [said] if isinstance(said, str) else list(said or ())
        except Exception as error:
            raise InputError(f"The critic {self.name} raised {type(error).__name__}: {one_line(str(error))}") from error
        findings = tuple(
            each if isinstance(each, Finding) else Finding(rule=self.name, severity="error", message=str(each))
            for each in problems
            if each
        )
        has_errors = any(finding.severity == "error" for finding in findings)
        return Review(critic=self.name, verdict="revise" if has_errors else "approved", findings=findings)
