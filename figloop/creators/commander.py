"""The commander's loop: draft, render, review, and again until every critic approves."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from figloop.creators.protocols import Brief, Coder, Medium, NoDraftError, Rendering
from figloop.critics.critic import Critic, all_at_once, measured_review
from figloop.errors import BudgetError, FigloopError
from figloop.models.meter import Meter, current_meter, metering
from figloop.records import MEASURING_CRITIC, Draft, Region, Review, Round, Stop, Usage, Working
from figloop.runs.folder import EXPORTS
from figloop.runs.journal import Journal
from figloop.text import count_of, listing, one_line

Ending = tuple[Stop, str]
_NO_CODER = Stop.STALLED, "No mechanical fix mends what is left. Edit the script, or add a model."
_FAILED = Stop.STALLED, "The draft failed, and no model is there to correct it. Edit it, and run it again."
_REPEATED = Stop.STALLED, "The coder repeated an earlier draft."


@dataclass
class Commander:
    medium: Medium
    coder: Coder | None
    critics: Sequence[Critic]
    journal: Journal
    rounds: int
    budget: int | None = None
    formats: Sequence[str] = ()
    line: list[Round] = field(default_factory=list)
    """The rounds that lead to the next one."""
    _meter: Meter = field(default_factory=Meter)
    _since: float = 0.0
    _charged: Usage = field(default_factory=Usage)

    async def run(self, request: str, start: Draft | None = None, region: Region | None = None) -> None:
        """However it ends, the journal holds every round and the true reason."""
        self.journal.begin(request, region)
        self._meter = Meter(self.budget, self.journal.note, shared=current_meter().shared)
        self._since, self._charged = time.monotonic(), Usage()
        ending: Ending = Stop.ERROR, "figloop itself failed."
        try:
            with metering(self._meter):
                ending = await self._loop(start)
        except asyncio.CancelledError:
            ending = Stop.CANCELLED, "The run was cancelled."
            raise
        except FigloopError as error:
            ending = Stop.BUDGET if isinstance(error, BudgetError) else Stop.ERROR, str(error)
        finally:
            self.journal.finish(*ending, self._meter.usage)
        await self._export()

    async def _loop(self, start: Draft | None) -> Ending:
        if start is not None:
            # The user's own figure cannot answer a request for a change, if there is a coder to make it.
            answers = self.coder is None or not self.journal.run.requests[-1]
            if (latest := await self._judge(start, answers=answers)) and answers and (ending := _ending(latest)):
                return ending
        seen: set[str] = set()
        for _ in range(self.rounds):
            try:
                draft = await self._draft()
            except NoDraftError as error:
                self._record_miss(str(error))
                continue
            if draft is None:
                return _FAILED if self.line and self.line[-1].failure else _NO_CODER
            if _essence(draft) in seen:
                return _REPEATED
            latest = await self._judge(draft)
            if ending := _ending(latest):
                return ending
            seen |= {_essence(draft), _essence(latest.draft)}
        return Stop.MAX_ROUNDS, f"No figure was approved in {count_of(self.rounds, 'round')} (--rounds)."

    async def _draft(self) -> Draft | None:
        if self.coder is None:
            return None
        self.journal.listener(Working(step=f"The {self.coder.name} is drafting"))
        return await self.coder.write(self._brief())

    async def _judge(self, draft: Draft, *, answers: bool = True) -> Round:
        """Render and measure, mend what needs no model, and only then ask the other critics."""
        self.journal.listener(Working(step="Rendering"))
        rendering = await self.medium.render(draft, self._brief().request)
        round = self._record(rendering, answers=answers)
        if round.errors and (mended := await self.medium.mend(rendering)):
            self._complete(round)
            rendering, round = mended, self._record(mended, answers=answers)
        try:
            if rendering.evidence is not None and answers:
                reviews = (*round.reviews, *await self._reviews(rendering, round))
                approved = all(review.verdict == "approved" for review in reviews)
                round = round.model_copy(update={"reviews": reviews, "approved": approved})
        finally:
            round = self._complete(round)
        return round

    async def _reviews(self, rendering: Rendering, round: Round) -> list[Review]:
        assert rendering.evidence is not None
        if self.critics:
            self.journal.listener(Working(step=f"Waiting for the {listing(critic.name for critic in self.critics)}"))
        return await all_at_once(critic.review(rendering.evidence, round.findings) for critic in self.critics)

    def _brief(self) -> Brief:
        return Brief.of(self.journal.run, self.line)

    def _record(self, rendering: Rendering, *, answers: bool = True) -> Round:
        run, evidence = self.journal.run, rendering.evidence
        round = Round(
            index=len(run.rounds),
            parent=self.line[-1].index if self.line else None,
            request=len(run.requests) - 1 if answers else None,
            draft=rendering.draft,
            failure=rendering.failure,
            size=evidence.scene.size if evidence else None,
            reviews=(measured_review(evidence),) if evidence else (),
            sources=tuple(rendering.sources),
        )
        self.journal.add(round, rendering.files)
        self.line.append(round)
        return round

    def _record_miss(self, reason: str) -> None:
        assert self.coder is not None
        self._complete(
            self._record(Rendering(Draft(source="", author=self.coder.name, origin="model"), failure=reason))
        )

    def _complete(self, round: Round) -> Round:
        now, usage = time.monotonic(), self._meter.usage
        round = round.model_copy(update={"usage": usage - self._charged, "seconds": float(f"{now - self._since:.2f}")})
        self._since, self._charged = now, usage
        self.line[-1] = round
        self.journal.complete(round)
        return round

    async def _export(self) -> None:
        if self.formats and (best := self.journal.run.best):
            self.journal.listener(Working(step="Exporting"))
            try:
                self.journal.export(
                    {EXPORTS[k]: v for k, v in (await self.medium.export(best.draft, self.formats)).items()}
                )
            except FigloopError as error:
                self.journal.note(f"The figure was not exported. {error}")
                self.journal.export({})


def _essence(draft: Draft) -> str:
    return "\n".join(line.rstrip() for line in draft.source.splitlines() if line.strip())


def _ending(round: Round) -> Ending | None:
    """Why the loop ends after this round, if it does."""
    others = [review for review in round.reviews if review.critic != MEASURING_CRITIC]
    if round.approved:
        names = listing(["the measuring critic", *dict.fromkeys(review.model or review.critic for review in others)], 9)
        unseen = "" if any(review.model for review in others) else " alone: no vision model looked at the figure"
        return Stop.APPROVED, f"Approved by {names}{unseen}."
    if round.failure or any(error.mendable for error in round.errors) or any(r.verdict == "revise" for r in others):
        return None
    if round.errors:
        return Stop.STALLED, f"No edit can mend what is left: {one_line(round.errors[0].message, 300)}."
    silent = next(review for review in others if review.verdict == "unreadable")
    return (
        Stop.ERROR,
        f'{silent.model or silent.critic} gave no verdict. Raise its "max_tokens", or use another critic.',
    )
