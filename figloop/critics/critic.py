"""What the loop asks of a critic, and the review that needs no model."""

from collections.abc import Sequence
from typing import Protocol

from figloop.checks.evidence import Evidence
from figloop.checks.measuring import findings_in
from figloop.records import MEASURING_CRITIC, Finding, Review


class Critic(Protocol):
    @property
    def name(self) -> str: ...

    async def review(self, evidence: Evidence, measured: Sequence[Finding]) -> Review | None:
        """None if it turns out that this critic cannot take part."""


def measured_review(evidence: Evidence) -> Review:
    findings = findings_in(evidence)
    has_errors = any(finding.severity == "error" for finding in findings)
    return Review(critic=MEASURING_CRITIC, verdict="revise" if has_errors else "approved", findings=tuple(findings))
