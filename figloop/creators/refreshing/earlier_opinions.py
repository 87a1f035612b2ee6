"""What the critics and the analyst said of a script stands while only its data changes. No model is asked again."""

from collections.abc import Sequence
from dataclasses import dataclass

from figloop.checks.evidence import Evidence
from figloop.checks.sources import sources_of
from figloop.creators.model_setup import Models
from figloop.critics.critic import Critic
from figloop.doubts import TWO_READINGS
from figloop.records import MEASURING_CRITIC, Analysis, Finding, Review, Round, Ruling
from figloop.tables.table import Table


def standing_in(round: Round, own_critics: Sequence[Critic]) -> Models:
    """In the place of those who judged this round. `own_critics` are the user's functions, which judge anew."""
    present = {MEASURING_CRITIC, *(critic.name for critic in own_critics)}
    critics = [_EarlierCritic(review, round) for review in round.reviews if review.critic not in present]
    analyst = _EarlierAnalyst(round.second_reading) if round.second_reading else None
    return Models(critics=[*own_critics, *critics], analyst=analyst)


@dataclass(frozen=True)
class _EarlierCritic:
    """An objection stands as an approval does, so new data never approves what a critic sent back."""

    said: Review
    round: Round

    @property
    def name(self) -> str:
        return self.said.critic

    async def review(self, evidence: Evidence, measured: Sequence[Finding]) -> Review | None:
        if self.said.verdict == "approved" and _is_verified(self.round) and _has_unverified_series(evidence):
            return None  # It relied on a verification that no longer holds.
        asked = {doubt.identity: doubt for doubt in evidence.questions}
        still_asked = [ruling for ruling in self.said.rulings if ruling.doubt.identity in asked]
        ruled = {ruling.doubt.identity: ruling.number for ruling in still_asked}
        if not (self.round.second_reading and self.round.second_reading.outcome == "differs"):
            # The two readings part only on the new data, so no critic has weighed them.
            ruled |= {identity: None for identity, doubt in asked.items() if doubt.code == TWO_READINGS}
        rulings = tuple(Ruling(doubt=asked[identity], number=number) for identity, number in ruled.items())
        seen_in = self.round.index if self.said.of_round is None else self.said.of_round
        approval = f"It approved round {seen_in}, and has not seen this picture."
        critique = approval if self.said.verdict == "approved" else self.said.critique
        return self.said.model_copy(update={"of_round": seen_in, "critique": critique, "rulings": rulings, "seen": ""})


def _is_verified(round: Round) -> bool:
    return all(source.verified for source in round.sources)


def _has_unverified_series(evidence: Evidence) -> bool:
    return not all(source.verified for source in sources_of(evidence))


@dataclass(frozen=True)
class _EarlierAnalyst:
    """Its Queries are run again, on the new tables."""

    said: Analysis

    async def analyse(self, request: str, context: Sequence[str], tables: Sequence[Table]) -> Analysis:
        return self.said.model_copy(update={"request": request})
