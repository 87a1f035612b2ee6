"""The loop for drawings, started from a request or from an SVG file."""

import re
from pathlib import Path
from typing import get_args

from figloop.creators.options import Choices
from figloop.creators.protocols import Coder
from figloop.creators.session import UNANSWERED, Session, checked_request
from figloop.creators.svg_medium import SvgMedium
from figloop.errors import InputError
from figloop.records import Draft
from figloop.render.svg import Renderer
from figloop.render.svg_document import read_svg
from figloop.sandbox.workers import warm_up
from figloop.tools.canvas.fields import MAX_SIDE

DEFAULT_SIZE = "400x300"
_TRIAL = '<svg width="1" height="1"/>'
_NEEDS_A_MODEL = (
    "`draw` needs a model. List one in OAI_CONFIG_LIST, or set OPENAI_API_KEY and pass --model. "
    "With no key, `figloop serve` gives the canvas to an assistant that you already have."
)


class DrawSession(Session):
    medium_name = "drawing"

    def __init__(self, path: Path | None, choices: Choices, renderer: Renderer) -> None:
        super().__init__(choices)
        if renderer not in get_args(Renderer):
            raise InputError(f"--renderer {renderer!r} is not known. Choose resvg or cairo.")
        for name in ("style", *(["size"] if path else [])):
            if choices.given.get(name):
                raise InputError(f"--{name} does not apply to {'an SVG file' if path else 'a drawing'}. Leave it out.")
        self._path = path
        self._size = _canvas_size(choices.given.get("size") or DEFAULT_SIZE)
        self._medium = SvgMedium(choices.limits, choices.settings, renderer)

    async def run(self, request: str) -> None:
        request, path = checked_request(request), self._path
        if not request and path is None:
            raise InputError("Say what to draw, as in 'a lighthouse at night'.")
        warm_up(preload=())
        start = Draft(source=read_svg(path), author=path.name, origin="user") if path else None
        staff = await self._hired()
        if staff.coder is None and start is None:
            raise InputError(_NEEDS_A_MODEL)
        # A file that cannot be read, or a missing cairo, is found out before any model is paid.
        if (start or self._medium.renderer == "cairo") and (
            error := (await self._medium.capture(start.source if start else _TRIAL)).error
        ):
            raise InputError(f"{path}: {error}" if path else error)
        coder: Coder | None = None
        if staff.coder is not None:
            from figloop.creators.draw_coder import DrawCoder  # fastmcp is slow to import.

            coder = DrawCoder("coder", staff.coder, self._size, self._choices)
        self._open_journal(f"improve {path.stem}" if path else request, {}, keep=path)
        await self._command(self._medium, coder, request, [UNANSWERED] if request and coder is None else [], start)


def _canvas_size(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})\s*[x×]\s*(\d{1,9})\s*(?:px)?", size.strip(), re.IGNORECASE)
    if not match or not all(1 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise InputError(
            f"--size {size!r} is no canvas size. Write it in pixels, as in 400x300, up to {MAX_SIDE} a side."
        )
    return int(match[1]), int(match[2])
