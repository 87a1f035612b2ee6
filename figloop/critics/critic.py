"""What the loop asks of a critic, and the review that needs no model."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from typing import Protocol, runtime_checkable

from figloop.checks.evidence import Evidence
from figloop.checks.run_rules import findings_in
from figloop.checks.truth import in_doubt
from figloop.errors import InputError
from figloop.records import MEASURING_CRITIC, Finding, Review, Verdict

CUT_OFF = " [The reply was cut off.]"


@runtime_checkable
class Critic(Protocol):
    @property
    def name(self) -> str: ...

    async def review(self, evidence: Evidence, measured: Sequence[Finding]) -> Review | None:
        """None if it turns out that this critic cannot take part."""


def measured_review(evidence: Evidence) -> Review:
    """A round has its Doubts as questions, so they are no findings here."""
    findings = [finding for finding in findings_in(evidence) if finding.rule != in_doubt.RULE.name]
    return Review(critic=MEASURING_CRITIC, verdict=verdict_on(findings), findings=tuple(findings))


def verdict_on(findings: Iterable[Finding]) -> Verdict:
    return "revise" if any(finding.severity == "error" for finding in findings) else "approved"


def refuse_the_measuring_critics_name(name: str) -> None:
    """Only findings count in a review of that name, so an objection in words would go unheard."""
    if name == MEASURING_CRITIC:
        raise InputError(f"{name!r} is the name of figloop's own critic. Give yours another name.")


async def all_at_once(questions: Iterable[Awaitable[Review | None]]) -> list[Review]:
    """If one critic fails, the others are not left running."""
    asked = [asyncio.ensure_future(question) for question in questions]
    try:
        return [review for review in await asyncio.gather(*asked) if review is not None]
    finally:
        for question in asked:
            question.cancel()
