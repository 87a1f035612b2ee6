"""`figloop.describe` and `figloop.review`: a model looks at pictures that already exist."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, get_args

from figloop.api.described_figures import opened
from figloop.blocking import run_blocking
from figloop.configs.model_list import Config, find_entries
from figloop.creators.model_setup import find_models
from figloop.creators.options import checked_request
from figloop.critics.critic import all_at_once
from figloop.critics.merged_points import merged_critique
from figloop.critics.panel import Critics
from figloop.critics.vision import VisionCritic
from figloop.errors import InputError, ModelError
from figloop.group_chats.describers import MAX_TURNS, Description, Turn, discuss, personas_from
from figloop.group_chats.final_text import FinalKind
from figloop.group_chats.image_agent import MAX_PICTURES
from figloop.models.client import ModelClient
from figloop.models.images import ModelImage
from figloop.models.roles import ModelChoice, model_for
from figloop.records import APPROVAL, Record, Review
from figloop.render.picture_sources import PictureSource, load_picture

if TYPE_CHECKING:
    from figloop.tables.sources import Data

_NEEDS_A_MODEL = (
    'This needs a vision model. List one in OAI_CONFIG_LIST, untagged or with the tag "critic", '
    "or set OPENAI_API_KEY and pass --model."
)


class Opinion(Record):
    approved: bool
    critique: str
    """NO_ISSUES, or every critic's faults as one list."""
    reviews: list[Review]


def seeing_model(config: Config | None, model: ModelChoice | None) -> ModelClient:
    entries = find_entries(config) if model is None or isinstance(model, str) else []
    if (found := model_for("critic", entries, model, None)) is None:
        raise InputError(_NEEDS_A_MODEL)
    return found.client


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
    on_turn: Callable[[Turn], None] = lambda _: None,
) -> Description:
    """A group chat of describers. Each speaks once, unless `turns` says otherwise; a `manager` model chairs it.

    Of a run folder or a script they also get the drawn values, and `data` are the script's tables.
    """
    sources, cast_list = images if isinstance(images, list | tuple) else [images], personas_from(personas)
    if final not in (None, *get_args(FinalKind)):
        raise InputError(f"Give `final` as one of {', '.join(get_args(FinalKind))}.")
    turns = len(cast_list) if turns is None else turns
    if not (1 <= len(sources) <= MAX_PICTURES and 1 <= turns <= MAX_TURNS):
        raise InputError(f"Give from 1 to {MAX_PICTURES} pictures, and from 1 to {MAX_TURNS} turns.")

    async def work() -> Description:
        figures = [await opened(source, data) for source in sources]
        pictures = [ModelImage(picture) for picture, _ in figures]
        clients = [await asyncio.to_thread(seeing_model, config, each) for each in (model, *filter(None, [manager]))]
        try:
            chair = clients[1] if manager else None
            return await discuss(
                pictures,
                checked_request(request),
                clients[0],
                cast_list,
                turns=turns,
                manager=chair,
                summary=summary,
                on_turn=on_turn,
                final=final,
                facts=[facts for _, facts in figures if facts],
            )
        finally:
            for client in clients:
                await client.close()

    return run_blocking(work())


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
                raise InputError(_NEEDS_A_MODEL)
            context = [f"House guide: {guide}"] if guide else []
            reviews = await all_at_once(critic.look(picture, checked_request(request), context) for critic in panel)
        finally:
            await models.close()
        approved = all(each.verdict == "approved" for each in reviews)
        critique = merged_critique(reviews) or "\n".join(
            each.critique for each in reviews if each.verdict != "approved"
        )
        if not approved and not critique.strip():
            raise ModelError('The critic gave no verdict. Raise its "max_tokens", or use another model.')
        return Opinion(
            approved=approved,
            critique=APPROVAL if approved else critique.replace(APPROVAL, "no issues"),
            reviews=reviews,
        )

    return run_blocking(work())
