"""The parts of a request that a run, or one of its rounds, does not carry out."""

from collections.abc import Sequence

from figloop.creators.model_setup import Models
from figloop.creators.options import Options
from figloop.creators.reference import Reference
from figloop.creators.request_text import changes_asked, is_about_the_source, missing_library
from figloop.records import PLANNER, Draft, Round, Run
from figloop.runs.folder import RunFolder


def beyond_reach(request: str, given: Options, reference: Reference, models: Models, run: Run) -> tuple[str, ...]:
    """What nobody in this run can do or judge."""
    unmet = list(reference.unmet)
    if not models.clients and not models.critics:
        unmet += [f"--guide {guide}"] if (guide := given.get("guide")) else []
        unmet += ["matching the reference picture"] if reference.png else []
    if not run.language and (library := missing_library(request)):  # A user's Medium may be that very library.
        unmet.append(f"drawing with {library}, which figloop cannot run")
    return tuple(unmet)


def left_out_by_the_coder(draft: Draft) -> tuple[str, ...]:
    """What a model said that it did not do. Only its own word ends that."""
    return tuple(part for part in draft.unmet if part in draft.said)


def unmet_by(line: Sequence[Round], request: str, folder: RunFolder) -> Sequence[str]:
    """Of the last of these rounds: what its draft admits, else the changes after which the picture is the same."""
    round = line[-1]
    before = next((earlier for earlier in reversed(line) if earlier.size and earlier.request != round.request), None)
    if round.draft.unmet or before is None or folder.picture_of(before) != folder.picture_of(round):
        return round.draft.unmet
    return () if _needs_no_new_picture(request, before, round) else changes_asked(request, before.draft.source)


def _needs_no_new_picture(request: str, before: Round, after: Round) -> bool:
    has_the_new_source = is_about_the_source(request) and before.draft.essence != after.draft.essence
    has_a_new_caption = after.caption is not None and not after.caption.is_a_draft and after.caption != before.caption
    # The planner has named all that it did not carry out, so what it set was so already, as when bars were sorted.
    was_so_already = after.draft.author == PLANNER and after.draft.chart != before.draft.chart
    was_an_answer = after.draft.author == before.draft.author == PLANNER and bool(before.doubts)
    return has_the_new_source or has_a_new_caption or was_so_already or was_an_answer
