"""SVG, PDF, EPS and TIFF files that show what the judged picture shows."""

import base64
from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import BaseModel, StrictBytes

from figloop.command_line import option_advice
from figloop.configs.journals import MEGABYTE, JournalRules
from figloop.configs.settings import Settings
from figloop.errors import SandboxError
from figloop.notes import tell_user
from figloop.render.capture import ExportFormat
from figloop.sandbox.jobs import run_job
from figloop.sandbox.policy import Limits, Policy
from figloop.sandbox.worker.packing import unpack
from figloop.text import listing, one_line

_TIFF_DPI = 300


class _Result(BaseModel):
    files: dict[ExportFormat | Literal["tiff"], StrictBytes]
    are_pictures: list[ExportFormat | Literal["tiff"]]


async def faithful_exports(
    png: bytes,
    dpi: float,
    formats: Sequence[str],
    limits: Limits,
    *,
    settings: Settings,
    drawing: str = "",
    vectors: Mapping[ExportFormat, bytes] | None = None,
) -> dict[str, bytes]:
    """Made of a `drawing`, or of the `vectors` that a script saved. One that differs from `png` holds that instead."""
    encoded = {kind: base64.b64encode(content).decode() for kind, content in (vectors or {}).items()}
    order = {"png": base64.b64encode(png).decode(), "dpi": dpi, "formats": list(formats), "vectors": encoded}
    journal = settings.journal_rules
    order["tiff_dpi"] = settings.dpi or (journal.tiff_dpi if journal else _TIFF_DPI)
    outcome = await run_job("render.probe.exports", drawing, Policy(limits=limits), [], **order)
    if outcome.ended_badly:
        cause = one_line(outcome.output.strip().rpartition("\n")[2], 300)
        raise SandboxError(f"The export {outcome.ended_badly}{f' ({cause})' if cause else ''}. Use the PNG.")
    try:
        result = _Result.model_validate(unpack(outcome.result))
    except ValueError:
        raise SandboxError("The export left a result that cannot be read. Use the PNG.") from None
    if journal:
        _refuse_what_it_does_not_take(journal, result)
    if result.are_pictures:
        names = listing(kind.upper() for kind in result.are_pictures)
        tell_user(
            f"In {names} the figure looked different from the one that was judged, so that picture is exported in "
            f"place of vectors, at {dpi:g} dpi.{option_advice(' --dpi makes it finer.')}"
        )
    return {str(kind): content for kind, content in result.files.items()}


def _refuse_what_it_does_not_take(journal: JournalRules, result: _Result) -> None:
    for kind, content in result.files.items():
        if kind not in journal.formats:
            continue
        if kind != "tiff" and kind in result.are_pictures and journal.needs_editable_text:
            raise SandboxError(
                f"In {kind.upper()} the figure looked different from the one that was judged, and {journal.title} "
                "takes no picture in its place. Make the script draw the same each time, without filters on its parts."
            )
        if journal.megabytes and len(content) > journal.megabytes * MEGABYTE:
            raise SandboxError(
                f"The {kind.upper()} file has {len(content) / MEGABYTE:.1f} MB, and {journal.title} takes "
                f"{journal.megabytes:g}. Lower --dpi or --size."
            )
