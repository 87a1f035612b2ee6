"""The parts that the commander works with: a medium and a coder. Scripts and drawings each have their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, Self

from figloop.checks.evidence import Evidence
from figloop.records import Answer, Box, Caption, Draft, PrintedNumber, Round, Run, Source
from figloop.text import listing, quoted

_REQUESTS_KEPT = 6

if TYPE_CHECKING:
    from figloop.checks.auditing import AnalystsValues


@dataclass(frozen=True)
class Rendering:
    draft: Draft
    """As it was rendered, with the house style in it."""
    evidence: Evidence | None = None
    failure: str | None = None
    files: Mapping[str, bytes | str] = field(default_factory=dict)
    """What the round's folder holds."""
    sources: Sequence[Source] = ()
    numbers: Sequence[PrintedNumber] = ()
    refuted: Sequence[tuple[float, ...]] = ()
    drawn: Sequence[str] = ()
    unchecked: Sequence[str] = ()
    needs_a_critic: bool = False
    needs_a_look: bool = False
    alt_text: str = ""
    caption: Caption | None = None
    output: str = ""
    """What the script printed."""

    @property
    def facts(self) -> dict[str, object]:
        """The fields of its Round that need no review."""
        return {
            "draft": self.draft,
            "failure": self.failure,
            "size": self.evidence.scene.size if self.evidence else None,
            "sources": tuple(self.sources),
            "numbers": tuple(self.numbers),
            "texts": self.evidence.scene.texts_with_numbers if self.evidence else (),
            "refuted": tuple(self.refuted),
            "drawn": tuple(self.drawn),
            "unchecked": tuple(self.unchecked),
            "needs_a_critic": self.needs_a_critic,
            "needs_a_look": self.needs_a_look,
            "alt_text": self.alt_text,
            "caption": self.caption,
        }


def fixed_draft(draft: Draft, source: str, fixes: Sequence[str]) -> Draft:
    summary = f"With no model: {listing(dict.fromkeys(fixes), 10)}."
    return draft.model_copy(update={"source": source, "author": "mechanical fixes", "summary": summary})


class LoopMedium(Protocol):
    """What the commander renders with: scripts, SVG, a bare picture, or a user's Medium."""

    async def render(self, draft: Draft, brief: "Brief") -> Rendering: ...

    async def fix(self, rendering: Rendering, brief: "Brief") -> Rendering | None:
        """A better rendering by mechanical fixes, if there is one."""

    async def export(self, draft: Draft, formats: Sequence[str], png: bytes) -> Mapping[str, bytes]:
        """Each file shows what `png` does, which is the picture that was judged."""


@dataclass(frozen=True)
class Brief:
    """What a coder works from. Its prompt is derived from this afresh, so old drafts and pictures stay out."""

    requests: Sequence[str]
    """The user's own words, and nothing else: rules and prompts give way to what these say."""
    history: Sequence[Round] = ()
    """The rounds that lead to the one to revise, oldest first."""
    open_requests: Sequence[str] = ("",)
    """In the user's own words, those that no figure in the history answers."""
    is_new: bool = True
    """The coder has had no turn at the last request."""
    picture: bytes | None = None
    """The figure to revise, where a critique or a remark is about how it looks."""
    box: Box | None = None
    """The part of that picture which the user marked."""
    reference: bytes | None = None
    sketch: bytes | None = None
    """The picture to redraw."""
    context: Sequence[str] = ()
    """What figloop adds about the requests. It is for a model to read, and never for code."""
    answers: Sequence[Answer] = ()
    outdated_rounds: int = 0
    """How many of the run's first rounds show a table that has changed since."""
    expected: "AnalystsValues | None" = None
    """For the medium to verify a figure with. No coder sees it."""
    is_about_a_box: bool = False
    """The last request came with one, whether or not its picture is shown."""

    @classmethod
    def of(cls, run: Run, history: Sequence[Round]) -> Self:
        """A request that failed, or that only another branch of the run answered, no longer holds."""
        latest = len(run.requests) - 1
        answered = {round.request for round in history if round.size and round.request is not None}
        earlier = [place for place in run.requests_behind(history) if place != latest]
        earlier = [place for place in earlier if place in answered or run.requests[place] != run.requests[latest]]
        places = [*earlier, latest]
        requests = [run.requests[place] for place in places]
        marked = [place for place in places[-_REQUESTS_KEPT:] if place in run.regions]
        context = [f"{run.regions[place].about}. That goes with: {run.requests[place]}" for place in marked]
        answers = run.answers_behind(history)
        context += map(_for_a_model, answers)
        open_requests = [run.requests[place] for place in places if place > max(answered, default=-1)]
        is_new = all(round.request != latest for round in history)
        return cls(
            requests,
            history,
            open_requests,
            is_new,
            context=context,
            answers=tuple(answers),
            outdated_rounds=run.outdated_rounds,
            is_about_a_box=latest in run.regions,
        )

    @classmethod
    def of_request(cls, request: str) -> Self:
        return cls([request], open_requests=[request])

    @property
    def last_drawn(self) -> Round | None:
        return next((round for round in reversed(self.history) if round.failure is None), None)

    @property
    def request(self) -> str:
        """The first request and its latest follow-ups, as one text."""
        first, *follow_ups = [request for request in self.requests if request] or [""]
        return "\nThen: ".join([first, *follow_ups[-_REQUESTS_KEPT:]])


def _for_a_model(answer: Answer) -> str:
    """A question about a table shows its cells, which may be private."""
    doubt, choice = answer.doubt, answer.choice
    if doubt.file:
        return f"The user says of the column {quoted(doubt.column)} in {doubt.file}: {choice.reading or 'as-is'}."
    return f"The user was asked: {doubt.question} They chose: {choice.text}."


class NoDraftError(Exception):
    """The coder took its turn and submitted nothing. The message tells it why."""


class QuestionError(Exception):
    """The coder cannot go on without the user's answer. The message is its question."""


@dataclass(frozen=True)
class NoCoder:
    advice: str
    """What the user can do, when the figure needs a change."""


class Coder(Protocol):
    @property
    def name(self) -> str: ...

    async def write(self, brief: Brief) -> Draft | None:
        """None if it has nothing further to try."""
