"""What the assistant is given of a run."""

import asyncio
import json
import re
from dataclasses import replace
from itertools import count

from fastmcp import Context
from fastmcp.tools import ToolResult

from figloop.creators.options import ResolvedOptions
from figloop.creators.session import Session, Start
from figloop.errors import InputError
from figloop.records import Event, Working
from figloop.runs import summary
from figloop.runs.folder import VALUES
from figloop.text import fenced
from figloop.tools.mcp_server import picture_result

_VALUES_SHOWN = 40


def in_tool_words(text: str) -> str:
    """The options for reading a table are arguments here."""
    text = re.sub(r"--read-as ('?)(.+?)=([\w:-]+)\1", lambda m: f"read_as={json.dumps({m[2]: m[3]})}", text)
    return re.sub(
        r"--(decimal|date-order|encoding|header-row|missing)\b", lambda m: f"{m[1].replace('-', '_')} ({m[0]})", text
    )


def drawn_values(text: str) -> list[str]:
    lines = text.splitlines()
    more = [f"and {len(lines) - _VALUES_SHOWN:,} more"] if lines[_VALUES_SHOWN:] else []
    return ["Drawn values:", *lines[:_VALUES_SHOWN], *more] if lines[1:] else []


async def followed(
    context: Context, start: Start, options: ResolvedOptions, request: str, *, with_source: bool = True
) -> ToolResult:
    """Runs the loop, with its steps as progress. Cancelling the call cancels the run."""
    steps, reports = count(1), set()

    def report(event: Event) -> None:
        if isinstance(event, Working):
            reports.add(asyncio.ensure_future(context.report_progress(next(steps), None, event.step)))

    try:
        result = await Session(start, replace(options, listener=report)).run(request)
    except InputError as error:
        raise InputError(in_tool_words(str(error))) from None
    finally:
        await asyncio.shield(asyncio.gather(*reports, return_exceptions=True))
    if result.best is None or result.figure is None or result.source is None:
        raise InputError(in_tool_words(result.reason))
    notes = [in_tool_words(each) for each in result.notes if "--no-model" not in each]
    lines = [*summary.closing(result), *notes, summary.as_text(result.best), f"Run folder: {result.folder}"]
    lines += drawn_values((result.folder / VALUES).read_text(encoding="utf-8"))
    if with_source:
        lines += [
            f"{result.source}:",
            fenced(result.source.read_text(encoding="utf-8")[:20_000], result.source.suffix[1:]),
        ]
    return picture_result(lines, result.figure.read_bytes())
