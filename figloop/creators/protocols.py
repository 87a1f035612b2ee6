"""The parts that the commander works with: a medium and a coder. Scripts and drawings each have their own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

from figloop.checks.evidence import Evidence
from figloop.records import Draft, Round, Run, Source
from figloop.text import listing

_REQUESTS_KEPT = 6


@dataclass(frozen=True)
class Rendering:
    draft: Draft
    """As it was rendered, with the house style in it."""
    evidence: Evidence | None = None
    failure: str | None = None
    files: Mapping[str, bytes | str] = field(default_factory=dict)
    """What the round's folder holds."""
    sources: Sequence[Source] = ()


def mended_draft(draft: Draft, source: str, fixes: Sequence[str]) -> Draft:
    summary = f"With no model: {listing(dict.fromkeys(fixes), 10)}."
    return draft.model_copy(update={"source": source, "author": "mechanical fixes", "summary": summary})


class Medium(Protocol):
    async def render(self, draft: Draft, request: str) -> Rendering: ...

    async def mend(self, rendering: Rendering) -> Rendering | None:
        """A better rendering by mechanical fixes, if there is one."""

    async def export(self, draft: Draft, formats: Sequence[str]) -> Mapping[str, bytes]: ...


@dataclass(frozen=True)
class Brief:
    """What a coder works from. Its prompt is derived from this afresh, so old drafts and pictures stay out."""

    requests: Sequence[str]
    history: Sequence[Round] = ()
    """The rounds that lead to the one to revise, oldest first."""
    is_new: bool = True
    """No round in the history answers the last request."""

    @classmethod
    def of(cls, run: Run, history: Sequence[Round]) -> Self:
        """A request that only other branches of the run answered no longer holds."""
        answered = {round.request for round in history}
        abandoned = {round.request for round in run.rounds} - answered - {0}
        requests = [
            f"{words} ({run.regions[place].about})" if place in run.regions else words
            for place, words in enumerate(run.requests)
            if place not in abandoned
        ]
        return cls(requests, history, is_new=len(run.requests) - 1 not in answered)

    @property
    def request(self) -> str:
        """The first request and its latest follow-ups, as one text."""
        first, *later = [each for each in self.requests if each] or [""]
        return "\n".join([first, *(f"Then: {each}" for each in later[-_REQUESTS_KEPT:])])


class NoDraftError(Exception):
    """The coder took its turn and submitted nothing. The message tells it why."""


class Coder(Protocol):
    @property
    def name(self) -> str: ...

    async def write(self, brief: Brief) -> Draft | None:
        """None if it has nothing further to try."""
