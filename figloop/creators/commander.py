"""The commander's loop: draft, render, review, and again until every critic approves."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from figloop.checks.evidence import Evidence
from figloop.command_line import option_advice
from figloop.creators.media.exports import exports_of
from figloop.creators.open_doubts import (
    about_counts,
    beyond_the_planner,
    chart_in,
    open_on_chart,
    open_on_script,
    unanswered,
)
from figloop.creators.protocols import Brief, Coder, LoopMedium, NoCoder, NoDraftError, QuestionError, Rendering
from figloop.creators.reviewing import reviewed, with_opinion, with_undecided
from figloop.creators.second_reader import SecondReader
from figloop.creators.unmet import unmet_by
from figloop.creators.waivers import REVISIONS, asked_about, offer_waivers, unmended, without_waived
from figloop.critics.critic import Critic, measured_review
from figloop.critics.endings import Ending, ending_after, lacks_a_verdict
from figloop.critics.merged_points import merged_critique
from figloop.doubts import Identity, as_unmet, distinct
from figloop.editing.final_script import deliverable
from figloop.errors import BudgetError, FigloopError
from figloop.models.meter import Meter, current_meter, metering
from figloop.notes import notes_to
from figloop.records import NOT_DRAWN, PLANNER, Answer, Asked, Draft, Region, Round, Run, Stop, Usage
from figloop.runs.folder import SCRIPT, VALUES, RunFolder, round_file, source_name
from figloop.runs.journal import Files, Journal
from figloop.text import count_of, listing, one_line
from figloop.verdicts import judged

if TYPE_CHECKING:
    from figloop.teams.posts import AnalysisPost, DraftPost


@dataclass(frozen=True)
class Task:
    request: str
    start: Draft | None = None
    """The user's own figure or edit, which is judged before any coder is asked."""
    base: Round | None = None
    """The round that it continues from."""
    region: Region | None = None
    unmet: tuple[str, ...] = ()
    """What no draft of this run can carry out."""
    answer: Answer | None = None
    """To a Doubt of `base`, in place of a request."""
    settled: Collection[Identity] = ()
    """The Doubts of `base` that end here."""
    unreviewed: Round | None = None
    """The request is the run's latest, and goes on with the review of this round, whose draft is `start`."""


@dataclass
class Commander:
    medium: LoopMedium
    coder: Coder | NoCoder
    critics: Sequence[Critic]
    reader: SecondReader
    journal: Journal
    rounds: int
    budget: int | None = None
    _line: list[Round] = field(default_factory=list)
    """The rounds that lead to the next one."""
    _since: float = field(default_factory=time.monotonic)
    _charged: Usage = field(default_factory=Usage)

    async def run(self, task: Task) -> None:
        if task.unreviewed:
            self.journal.resume()
        else:
            self.journal.begin(task.request, task.region, self._asked(task))
        await self._to_an_end(task, partial(self._loop, task))

    async def take_turn(
        self, task: Task, turn: "DraftPost | None", analysed: "AnalysisPost | None", *, is_new: bool
    ) -> None:
        """One round of a team, whose coder has had its `turn` and whose critics come later."""
        run = self.journal.run
        if is_new:
            self.journal.begin(task.request)
        task = replace(task, request=run.requests[-1], base=run.rounds[-1] if run.rounds else None)
        await self._to_an_end(task, partial(self._one_round, task, turn, analysed))

    def _asked(self, task: Task) -> Asked:
        run = self.journal.run
        return Asked(
            round=task.base.index if task.base else None,
            settings=run.settings_of_a_round,
            reference=run.reference,
            answer=task.answer,
            unmet=task.unmet,
        )

    async def _one_round(self, task: Task, turn: "DraftPost | None", analysed: "AnalysisPost | None") -> Ending:
        if analysed and analysed.analysis:
            await current_meter().record(analysed.usage, 0)
            self.reader.take(analysed.analysis, self._brief())
        if turn is None:
            run = self.journal.run
            language = "python" if run.medium == "plot" else run.language or "svg"
            return Stop.STALLED, f"The request awaits the whole source from the coder, in a fenced {language} block."
        await current_meter().record(turn.usage, 0)
        if turn.draft is None:
            self._record_miss("coder", turn.failure or "", turn.question)
            return Stop.STALLED, "The coder gave no draft."
        round = await self._judge(task, turn.draft, may_approve=False)
        if round.doubts and (ending := ending_after(round)):
            return ending
        awaited = "a revision" if round.failure or round.errors or round.unmet else "a critic"
        return Stop.STALLED, f"Round {round.index} awaits {awaited}."

    async def _to_an_end(self, task: Task, work: Callable[[], Awaitable[Ending]]) -> None:
        """However it ends, the journal holds every round and the true reason."""
        self._line = self.journal.run.lineage(task.base) if task.base else []
        meter = Meter(self.budget, shared=current_meter().shared)
        ending: Ending = Stop.ERROR, "figloop itself failed."
        try:
            with metering(meter), notes_to(self.journal.note):
                ending = await work()
        except asyncio.CancelledError:
            ending = Stop.CANCELLED, "The run was cancelled."
            raise
        except FigloopError as error:
            ending = Stop.BUDGET if isinstance(error, BudgetError) else Stop.ERROR, str(error)
        finally:
            self.reader.stop()
            self.journal.finish(*ending, meter.usage - self._charged)

    async def _loop(self, task: Task) -> Ending:
        self.reader.begin(
            self._brief(), has_a_coder=not isinstance(self.coder, NoCoder), is_an_answer=bool(task.answer)
        )
        if task.start is not None:
            # The user's own figure cannot answer a request for a change, if there is a coder to make it.
            answers = isinstance(self.coder, NoCoder) or not task.request or task.unreviewed is not None
            latest = await self._judge(task, task.start, answers=answers, is_users=True)
            if answers and (ending := ending_after(latest)):
                return ending
        if isinstance(self.coder, NoCoder):
            offer_waivers(self.journal, asked_about(task.base) if task.base and task.answer else [])
            return _without_a_draft(self._line[-1], self.coder.advice)
        seen: set[str] = set()
        drafts = self._line[-1:] if task.start else []
        for _ in range(self.rounds):
            try:
                draft = await self._draft(self.coder)
            except QuestionError as asked:
                self._record_miss(self.coder.name, f"The coder asks: {asked}", question=str(asked))
                return Stop.STALLED, f"The coder asks: {asked} Give your answer as a follow-up."
            except NoDraftError as error:
                self._record_miss(self.coder.name, str(error))
                continue
            if draft is None:
                return _without_a_draft(self._line[-1], "Reword the request, or edit the script.")
            if draft.essence in seen:
                offer_waivers(self.journal, drafts[-1].errors)
                return Stop.STALLED, "The coder repeated an earlier draft."
            latest = await self._judge(task, draft)
            if ending := ending_after(
                latest, by_a_model=latest.draft.origin == "model" or current_meter().usage.calls > 0
            ):
                return ending
            may_work_next_time = latest.failure and self.journal.run.language  # A user's renderer may have been busy.
            seen |= set() if may_work_next_time else {draft.essence, latest.draft.essence}
            drafts.append(latest)
            if errors := unmended(drafts):
                offer_waivers(self.journal, errors)
                return Stop.STALLED, f"The error {errors[0].rule} is still there after {REVISIONS} revisions."
        hint = option_advice(" (--rounds)")
        return Stop.MAX_ROUNDS, f"No figure was approved in {count_of(self.rounds, 'round')}{hint}."

    async def _draft(self, coder: Coder) -> Draft | None:
        self.journal.wait_for(f"The {coder.name} is drafting")
        return await coder.write(with_pictures(self._brief(), self.journal.folder, self.journal.run))

    async def _judge(
        self, task: Task, draft: Draft, *, answers: bool = True, is_users: bool = False, may_approve: bool = True
    ) -> Round:
        """Render and measure, fix what needs no model, and only then ask the other critics."""
        draft = draft.without(task.settled)
        round, unreviewed = self._new_round(draft, answers=answers), task.unreviewed if is_users else None
        if is_users and not unreviewed:
            self._keep(round)
        self.journal.wait_for("Rendering")
        rendering = await self.medium.render(draft, self._brief())
        if unreviewed:
            round = self._in_its_place(round, unreviewed, rendering)
        elif is_users or draft.author != PLANNER:  # The planner has worked out which Doubts its draft leaves open.
            rendering = self._with_open_doubts(rendering, task, by_a_model=not is_users)
        round = await self._record(round, rendering)
        if round.errors:
            self.journal.save_rounds()
        if round.errors and (fixed := await self.medium.fix(rendering, self._brief())):
            self._complete(round.model_copy(update={"awaits_review": False}))
            self.journal.save_rounds()
            rendering, round = fixed, await self._record(self._new_round(fixed.draft, answers=answers), fixed)
        try:
            if rendering.evidence and answers:
                reference, sketch = _given_pictures(self.journal.folder, self.journal.run)
                context = self._brief().context
                evidence = replace(rendering.evidence, reference=reference, sketch=sketch, context=context)
                unmet = (*task.unmet, *unmet_by(self._line, task.request, self.journal.folder))
                round = round.model_copy(update={"unmet": (*unmet, *map(as_unmet, round.draft.doubts))})
                round = await self._reviewed(round, evidence, task, is_final=may_approve)
                round = round.model_copy(update={"awaits_review": lacks_a_verdict(round)})
                round = judged(round) if may_approve else round
        finally:
            round = self._complete(round)
        if unreviewed:  # The coder revises the source as it runs in the folder.
            self._line[-1] = round.model_copy(update={"draft": round.draft.with_source(rendering.draft.source)})
        return round

    def _keep(self, round: Round) -> None:
        """What the user typed is on disk before anything can stop the run."""
        draft, name = round.draft, source_name(self.journal.run)
        if round.request is None:
            self.journal.start_from(round)
        if draft.source:
            self.journal.put(round, {name: deliverable(draft, None, {}) if name == SCRIPT else draft.source})

    def _in_its_place(self, round: Round, unreviewed: Round, rendering: Rendering) -> Round:
        """Only the same picture is the same round."""
        if rendering.evidence is None or rendering.evidence.png != self.journal.folder.picture_of(unreviewed):
            return round
        kept = {name: getattr(unreviewed, name) for name in ("index", "draft", "size", "usage", "seconds")}
        return round.model_copy(update=kept)

    async def _reviewed(self, round: Round, evidence: Evidence, task: Task, *, is_final: bool) -> Round:
        """A critic that approved the picture which the user now accepts is not asked again."""
        if self.reader.analyst:
            self.journal.save_rounds()
        opinion = await self.reader.opinion_of(evidence, self._brief())
        round, evidence = with_opinion(round, evidence, opinion)
        evidence = replace(evidence, earlier_reviews=[review for earlier in self._line for review in earlier.reviews])
        base, approvals = task.base, []
        if base and task.answer and task.answer.accepts and self.journal.folder.picture_of(base) == evidence.png:
            # Two critics may share a name.
            objecting = {review.critic for review in base.reviews if review.verdict != "approved"}
            approvals = [review for review in base.reviews if review.model and review.critic not in objecting]
        critics = [critic for critic in self.critics if all(review.critic != critic.name for review in approvals)]
        if critics:
            self.journal.wait_for(f"Waiting for the {listing(critic.name for critic in critics)}")
        round = await reviewed(round, evidence, critics, approvals)
        round = without_waived(round, self.journal.run.answers_behind(self._line))
        return with_undecided(round, opinion) if is_final else round

    def _with_open_doubts(self, rendering: Rendering, task: Task, *, by_a_model: bool) -> Rendering:
        before, folder = self._brief().last_drawn, self.journal.folder
        if before is None or not before.draft.doubts:
            return rendering
        ended = beyond_the_planner(before.draft.doubts) if by_a_model else []
        doubts = [doubt for doubt in before.draft.doubts if doubt.identity not in task.settled and doubt not in ended]
        old_chart, new_chart = chart_in(before.draft), chart_in(rendering.draft)
        has_the_same_tables = before.index >= self.journal.run.outdated_rounds and not task.answer
        if old_chart and new_chart:
            doubts = open_on_chart(doubts, old_chart, new_chart)
        elif has_the_same_tables and VALUES in rendering.files and VALUES in folder.names_in(before):
            old_values = folder.read(round_file(before, VALUES)).decode(errors="replace")
            doubts = open_on_script(doubts, old_values, str(rendering.files[VALUES]))
        left_open = task.answer.choice.then if task.answer and new_chart and not by_a_model else ()
        return replace(rendering, draft=rendering.draft.model_copy(update={"doubts": distinct([*left_open, *doubts])}))

    def _brief(self) -> Brief:
        brief = Brief.of(self.journal.run, self._line)
        return replace(brief, expected=partial(self.reader.expected, brief))

    def _new_round(self, draft: Draft, *, answers: bool = True) -> Round:
        run = self.journal.run
        return Round(
            index=len(run.rounds),
            parent=self._line[-1].index if self._line else None,
            request=len(run.requests) - 1 if answers else None,
            draft=draft,
            settings=run.settings_of_a_round,
            reference=run.reference,
            failure=NOT_DRAWN,
        )

    async def _record(self, round: Round, rendering: Rendering) -> Round:
        facts = rendering.facts | ({"needs_a_look": True} if self.journal.run.sketch else {})
        if round.size:  # It was drawn before, and stays as it was written.
            facts["draft"] = round.draft
        exports: Files = {}
        answers = self.journal.run.answers_behind(self._line)
        if evidence := rendering.evidence:
            facts["awaits_review"] = round.request is not None
            if evidence.scene.medium != "picture":
                facts["reviews"] = (measured_review(evidence),)
            drafts = [*(earlier.draft for earlier in self._line), rendering.draft]
            of_the_tables = unanswered(evidence.doubts, answers, drafts)
            facts |= {"doubts": distinct([*rendering.draft.doubts, *of_the_tables, *about_counts(evidence, answers)])}
            exports, facts["export_failure"] = await exports_of(
                rendering.draft, self.medium, self.journal.run.formats, rendering.files, evidence.png
            )
        self._line.append(without_waived(round.model_copy(update=facts), answers))
        self.journal.put(self._line[-1], {**rendering.files, **exports})
        return self._line[-1]

    def _record_miss(self, author: str, failure: str, question: str | None = None) -> None:
        round = self._new_round(Draft(source="", author=author, origin="model"))
        self._line.append(round.model_copy(update={"failure": failure, "question": question}))
        self._complete(self._line[-1])

    def _complete(self, round: Round) -> Round:
        now, usage = time.monotonic(), current_meter().usage
        seconds = float(f"{round.seconds + now - self._since:.2f}")
        spent = usage - self._charged
        round = round.model_copy(update={"usage": round.usage + spent, "seconds": seconds})
        self._since, self._charged = now, usage
        self._line[-1] = round
        self.journal.complete(round, spent)
        return round


def with_pictures(brief: Brief, folder: RunFolder, run: Run) -> Brief:
    """The coder sees its figure when it revises on a critique or a remark. Measured findings say enough."""
    drawn, is_a_remark = brief.last_drawn, brief.is_new and brief.requests[-1]
    picture = folder.picture_of(drawn) if drawn and (is_a_remark or merged_critique(drawn.reviews)) else None
    region = run.regions.get(len(run.requests) - 1)
    is_marked = picture and region and picture == folder.picture_of(run.rounds[region.round])
    box = region.box if region and is_marked else None
    reference, sketch = _given_pictures(folder, run)
    return replace(brief, picture=picture, box=box, reference=reference, sketch=sketch)


def _given_pictures(folder: RunFolder, run: Run) -> list[bytes | None]:
    return [folder.read(name) if name else None for name in (run.reference, run.sketch)]


def _without_a_draft(latest: Round, advice: str) -> Ending:
    if latest.failure:
        return (
            Stop.STALLED,
            f"Round {latest.index} failed: {one_line(latest.failure.splitlines()[0]).rstrip('.')}. {advice}",
        )
    return Stop.STALLED, f"No mechanical fix corrects what is left. {advice}"
