"""`figloop.describe` and `figloop.review`: a model looks at pictures that already exist."""

import asyncio
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from typing import TYPE_CHECKING, get_args

from figloop.api.conversations import ConversationSession, Message, attachments_of
from figloop.api.vision_model import NEEDS_A_MODEL, seeing_model
from figloop.blocking import run_blocking
from figloop.configs.model_list import Config
from figloop.creators.model_setup import find_models
from figloop.creators.options import checked_request
from figloop.critics.critic import all_at_once
from figloop.critics.merged_points import merged_critique
from figloop.critics.panel import Critics
from figloop.critics.vision import VisionCritic
from figloop.errors import InputError, ModelError
from figloop.group_chats.answering import Audience
from figloop.group_chats.image_agent import MAX_PICTURES
from figloop.group_chats.personas import personas_from
from figloop.models.client import ModelClient
from figloop.models.images import ModelImage
from figloop.models.roles import ModelChoice
from figloop.records import APPROVAL, Record, Review
from figloop.render.picture_sources import PictureSource, load_picture
from figloop.runs.transcript import Description
from figloop.turns import MAX_TURNS, Discussion, FinalKind, SavedTurn, Turn

if TYPE_CHECKING:
    from figloop.tables.sources import Data


class Opinion(Record):
    approved: bool
    critique: str
    """NO_ISSUES, or every critic's faults as one list."""
    reviews: list[Review]


def model_client(model: str | None = None, *, config: Config | None = None) -> ModelClient:
    """An AutoGen client for a configured model, with retries, fallbacks and the cache. By default, the critic's."""
    return seeing_model(config, model)


def describe(
    images: PictureSource | Sequence[PictureSource],
    request: str = "Describe what you see.",
    *,
    personas: Mapping[str, str] | Sequence[str] | None = None,
    turns: int | None = None,
    manager: ModelChoice | None = None,
    summary: bool = False,
    final: FinalKind | None = None,
    data: "Data | None" = None,
    config: Config | None = None,
    model: ModelChoice | None = None,
    out: str | os.PathLike[str] | None = None,
    on_turn: Callable[[Turn], None] = lambda _: None,
) -> Description:
    """A group chat of describers. Each speaks once, unless `turns` says otherwise; a `manager` model chairs it.

    Of a run folder or a script they also get the drawn values, and `data` are the script's tables.
    It is saved as a run, which `figloop.improve` continues.
    """
    discussion = new_discussion(personas, turns, manager, final, summary=summary)
    session = ConversationSession(discussion, out=out, config=config, model=model, manager=manager)

    def hear(turn: SavedTurn) -> None:
        if turn.role == "describer":
            on_turn(Turn(speaker=turn.speaker, text=turn.text))

    async def work() -> Description:
        async with aclosing(session):
            return await session.say(await opening_message(images, request, data), Audience(hear))

    return with_a_turn(run_blocking(work()))


def new_discussion(
    personas: Mapping[str, str] | Sequence[str] | None,
    turns: int | None,
    manager: ModelChoice | None,
    final: FinalKind | None,
    *,
    summary: bool,
) -> Discussion:
    describers = personas_from(personas)
    if final not in (None, *get_args(FinalKind)):
        raise InputError(f"Give `final` as one of {', '.join(get_args(FinalKind))}.")
    turns = len(describers) if turns is None else turns
    if not 1 <= turns <= MAX_TURNS:
        raise InputError(f"Give from 1 to {MAX_TURNS} turns.")
    chair = manager if isinstance(manager, str) else None
    return Discussion(personas=describers, turns_left=turns, manager=chair, summary=summary, final=final)


async def opening_message(
    images: PictureSource | Sequence[PictureSource], request: str, data: "Data | None"
) -> Message:
    sources = images if isinstance(images, list | tuple) else [images]
    if not 1 <= len(sources) <= MAX_PICTURES:
        raise InputError(f"Give from 1 to {MAX_PICTURES} pictures.")
    return await Message.read(request, await attachments_of(sources, data), data)


def with_a_turn(description: Description) -> Description:
    if not description.turns:
        raise ModelError(description.error)
    return description


def review(
    image: PictureSource,
    request: str = "",
    *,
    critics: Critics = (),
    guide: str = "",
    config: Config | None = None,
    model: ModelChoice | None = None,
) -> Opinion:
    """The vision critic, or a panel, on any picture. Nothing is measured: `check` does that, from the script."""

    async def work() -> Opinion:
        picture = ModelImage(await load_picture(image))
        models = await asyncio.to_thread(
            find_models, {"config": config, "critic_model": model, "critics": critics}, coder=False
        )
        try:
            panel = [critic for critic in models.critics if isinstance(critic, VisionCritic)]
            if len(panel) < len(models.critics):
                raise InputError("A critic that is a function needs a rendering. Use it in plot, improve or draw.")
            if not panel:
                raise InputError(NEEDS_A_MODEL)
            context = [f"House guide: {guide}"] if guide else []
            reviews = await all_at_once(critic.look(picture, checked_request(request), context) for critic in panel)
        finally:
            await models.close()
        approved = all(review.verdict == "approved" for review in reviews)
        critique = merged_critique(reviews) or "\n".join(
            review.critique for review in reviews if review.verdict != "approved"
        )
        if not approved and not critique.strip():
            raise ModelError('The critic gave no verdict. Raise its "max_tokens", or use another model.')
        return Opinion(
            approved=approved,
            critique=APPROVAL if approved else critique.replace(APPROVAL, "no issues"),
            reviews=reviews,
        )

    return run_blocking(work())
