"""Runs a plotting script in the sandbox, and validates the figures that come back."""

import re
import struct
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, StrictBytes, StringConstraints, model_validator

from figloop.blocking import in_daemon_thread
from figloop.configs.journals import STAND_IN
from figloop.render import notebooks
from figloop.render.scene import Call, Part, Scene, Words
from figloop.render.stand_in_font import provide_stand_in
from figloop.sandbox.jobs import run_job
from figloop.sandbox.policy import MB, Policy
from figloop.sandbox.worker.packing import unpack
from figloop.text import printable

TASK = "render.probe.capture"
ExportFormat = Literal["svg", "pdf", "eps"]
_PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"

# These names go into scripts, so only plain expressions pass.
_FigureName = Annotated[str, StringConstraints(pattern=r"^(\w+(\.figure)?|plt\.gcf\(\))$")]
_PanelName = Annotated[str, StringConstraints(pattern=r"^\w+(\[\d+(, \d+)?\])?$")]
_OptionName = Literal["dpi", "bbox_inches", "pad_inches", "facecolor", "edgecolor", "transparent"]


class SaveSite(Part):
    """A line of the script that saves or shows the figure, and the names that are in reach there."""

    line: int | None
    """None for the end of the script."""
    figure: _FigureName
    panels: dict[int, _PanelName]
    taken: frozenset[str]


class CapturedFigure(Part):
    """One figure that a script made."""

    png: StrictBytes
    scene: Scene
    saved_as: list[str] = []
    missing_folders: list[str] = []
    """Those that the script saves any figure into, and that had to be made for it."""
    order: int = 0
    sites: list[SaveSite] = []
    options: dict[_OptionName, bool | int | float | str] = {}
    exports: dict[ExportFormat, StrictBytes] = {}

    @property
    def save_lines(self) -> list[int]:
        return [site.line for site in self.sites if site.line]

    @model_validator(mode="after")
    def _is_the_scenes_picture(self) -> Self:
        if not self.png.startswith(_PNG_START + struct.pack(">II", *(side % 2**32 for side in self.scene.size))):
            raise ValueError("the picture is not a PNG of the scene's size")
        return self


class WorkbookRead(Part):
    sheets: tuple[str, ...]
    read: tuple[str, ...]


class _Crash(BaseModel):
    kind: Words
    message: Words
    trace: Words
    line: int | None


class _Result(BaseModel):
    failure: _Crash | None
    figures: list[CapturedFigure]
    calls: list[Call] = []
    files_read: list[str]
    folders_written: list[str]
    workbooks: list[WorkbookRead] = []


class Capture(BaseModel):
    """What came of running a script."""

    model_config = ConfigDict(frozen=True)

    shots: list[CapturedFigure] = []
    error: str | None = None
    """One sentence, which starts with the line where there is one."""
    trace: str = ""
    output: str = ""
    crashed: bool = False
    """The script raised, as opposed to breaking a limit or drawing nothing."""
    drew_nothing: bool = False
    files_read: list[str] = []
    folders_written: list[str] = []
    workbooks: list[WorkbookRead] = []

    @property
    def shot(self) -> CapturedFigure:
        """The figure that a loop judges: the last saved, else the last open."""
        return max(self.shots, key=lambda shot: (bool(shot.saved_as), shot.order))

    @property
    def failure(self) -> str | None:
        """The error as its author needs it: with the lines that led there, and what the script printed."""
        if self.error is None:
            return None
        printed = f"It printed:\n{self.output}" if self.output else ""
        return "\n".join(filter(None, [self.error, self.trace, printed]))


async def capture(source: str, policy: Policy, formats: Sequence[str] = ()) -> Capture:
    if STAND_IN in source:
        await in_daemon_thread(provide_stand_in)
    outcome = await run_job(TASK, source, policy, formats=list(formats), is_a_notebook=notebooks.MARK in source)
    if outcome.ended_badly:
        return Capture(error=f"The script {outcome.ended_badly}.", output=outcome.output)
    captured = read_result(outcome.result, outcome.output, policy)
    library = other_library(source)
    if library and captured.error and (captured.drew_nothing or "matplotlib" not in source):
        error = f"The script draws with {library}, which is not supported. Export an SVG file, and check that."
        return captured.model_copy(update={"error": error, "trace": ""})
    return (
        captured.model_copy(update={"error": notebooks.with_cells(captured.error, source)})
        if captured.error
        else captured
    )


def other_library(source: str) -> str | None:
    match = re.search(r"(?m)^\s*(?:import|from)\s+(plotly|altair|bokeh|holoviews|pygal)\b", source)
    return match[1].title() if match else None


def read_result(packed: bytes, output: str, policy: Policy) -> Capture:
    try:
        result = _Result.model_validate(unpack(packed))
    except ValueError:
        return Capture(error="The script left a result that cannot be read.", output=output)
    facts: dict[str, Any] = {"output": output, "files_read": result.files_read, "workbooks": result.workbooks}
    if result.failure:
        crash = result.failure
        return Capture(error=_explain(crash, policy), trace=printable(crash.trace[:1200]), crashed=True, **facts)
    shots = [
        shot.model_copy(update={"scene": shot.scene.model_copy(update={"calls": result.calls})})
        for shot in result.figures
    ]
    found = Capture(shots=shots, folders_written=result.folders_written, **facts)
    if not found.shots or all(shot.scene.is_blank for shot in found.shots):
        error = "The script drew nothing: it saved no figure with content, and left none open."
        return Capture(error=error, drew_nothing=True, **facts)
    return found


def _explain(crash: _Crash, policy: Policy) -> str:
    message = printable(f"{crash.kind[:80]}: {crash.message[:1000]}").rstrip(": ")
    confined = policy.home is None or policy.home.readable is not None
    inputs = ", ".join(name for name in policy.inputs if "/" not in name) or "none"
    hint = ""
    if crash.kind == "MemoryError":
        hint = f"A script may use {policy.limits.memory_bytes / MB:g} MB of memory."
    elif message == "SystemExit: 2":
        hint = 'If it needs arguments, give them with --args "…".'
    elif "File too large" in message:
        hint = f"A script may write {policy.limits.file_bytes / MB:g} MB."
    elif crash.kind in ("URLError", "gaierror", "ConnectionError") or "Operation not permitted" in message:
        hint = "Scripts have no network, and cannot reach other processes."
    elif crash.kind in ("FileNotFoundError", "PermissionError") and confined:
        hint = f"This script may read only its inputs ({inputs}), and write only in its own folder."
    return (f"line {crash.line}: " if crash.line else "") + message + (f" ({hint})" if hint else "")
