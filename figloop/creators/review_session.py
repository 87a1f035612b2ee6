"""The vision critics on a picture that has no source, kept as a run of its own."""

import asyncio
import time
from pathlib import Path

from figloop.creators.options import Choices
from figloop.creators.session import Session, checked_request
from figloop.critics.critic import all_at_once
from figloop.errors import FigloopError, InputError
from figloop.models.meter import Meter, metering
from figloop.records import Draft, Round, Stop, Working
from figloop.render import pictures
from figloop.render.picture_sources import load_picture
from figloop.runs.folder import PICTURE
from figloop.runs.lock import held


class ReviewSession(Session):
    medium_name = "picture"

    def __init__(self, path: Path, choices: Choices) -> None:
        super().__init__(choices)
        self._path = path

    async def run(self, request: str) -> None:
        request, picture, staff = checked_request(request), await load_picture(self._path), await self._hired()
        if not staff.critics:
            raise InputError("A picture can be reviewed only by a vision model. Add one, or give its script or SVG.")
        from figloop.critics.vision import VisionCritic  # AutoGen is slow to import.
        from figloop.models.images import ModelImage

        self._open_journal(f"review {self._path.stem}", {})
        journal = self._journal
        assert journal is not None
        draft = Draft(source="", author=self._path.name, origin="user")
        round = Round(index=0, parent=None, request=0, draft=draft, size=picture.size)
        ending, started = (Stop.CANCELLED, "The run was cancelled."), time.monotonic()
        with held(journal.folder.path), metering(Meter(self._choices.budget, journal.note)) as meter:
            journal.begin(request)
            try:
                journal.add(round, {PICTURE: await asyncio.to_thread(pictures.encode, picture)})
                self.listener(Working(step="Waiting for the critic"))
                critics = [critic for critic in staff.critics if isinstance(critic, VisionCritic)]
                reviews = await all_at_once(critic.look(ModelImage(picture), request, []) for critic in critics)
                approved = bool(reviews) and all(review.verdict == "approved" for review in reviews)
                facts = {"reviews": tuple(reviews), "approved": approved, "usage": meter.usage}
                journal.complete(round.model_copy(update=facts | {"seconds": time.monotonic() - started}))
                ending = (
                    (Stop.APPROVED, "Approved by eye alone: a picture cannot be measured.")
                    if approved
                    else (Stop.STALLED, "A picture has no source to revise. Give its script or SVG to have it mended.")
                )
            except FigloopError as error:
                ending = Stop.ERROR, str(error)
            finally:
                journal.finish(*ending, meter.usage)
