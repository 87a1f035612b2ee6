"""What holds only for a run that began with a script or a notebook of the user's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figloop.errors import InputError
from figloop.render import notebooks
from figloop.render.capture import Capture, CapturedFigure
from figloop.runs.folder import NOTEBOOK, other_figure
from figloop.text import listing


@dataclass(frozen=True)
class UsersScript:
    text: str
    """As the user wrote it. Only its comments can silence a rule."""
    figure: str | None = None
    """The only one to repair: its number from 0, as `check` gives it, or the name that it is saved under."""
    notebook: dict[str, Any] | None = None

    def main(self, captured: Capture) -> CapturedFigure:
        """The one that becomes figure.png."""
        if self.figure is None:
            return captured.shot
        for place, shot in enumerate(captured.shots):
            names = [Path(name) for name in shot.saved_as]
            if self.figure in (str(place), *(text for path in names for text in (str(path), path.name, path.stem))):
                return shot
        known = (
            f"{place}{f' ({shot.saved_as[0]})' if shot.saved_as else ''}" for place, shot in enumerate(captured.shots)
        )
        raise InputError(f"The script makes no figure {self.figure!r}. Give --figure as one of {listing(known, 20)}.")

    def judged(self, captured: Capture) -> Sequence[CapturedFigure]:
        return captured.shots if self.figure is None else [self.main(captured)]

    def files(self, script: str, captured: Capture) -> dict[str, bytes | str]:
        main = self.main(captured)
        files: dict[str, bytes | str] = {
            other_figure(place): shot.png for place, shot in enumerate(captured.shots) if shot is not main
        }
        if self.notebook and (copy := notebooks.repaired(self.notebook, script)):
            files[NOTEBOOK] = copy
        return files


def main_figure(captured: Capture, script: UsersScript | None) -> CapturedFigure:
    return script.main(captured) if script else captured.shot


def judged_in(captured: Capture, script: UsersScript | None) -> Sequence[CapturedFigure]:
    return script.judged(captured) if script else [captured.shot]
