"""`figloop.plot`, `figloop.improve`, `figloop.draw` and `figloop.suggest`.

Bad input raises `FigloopError`. Once a loop has begun, a failure or Ctrl-C ends it with a Result that says so.
"""

import os
from pathlib import Path
from typing import Unpack

from figloop.blocking import run_blocking
from figloop.charts.chart import Chart
from figloop.charts.planner.planning import plan
from figloop.configs.settings import DateOrder, DecimalMark, load_settings
from figloop.creators.draw_session import DrawSession
from figloop.creators.improve_session import ImproveSession
from figloop.creators.options import Choices, Options
from figloop.creators.plot_session import PlotSession
from figloop.creators.resumed_session import ResumedSession, Steering
from figloop.creators.session import Session, checked_request
from figloop.errors import InputError
from figloop.render.svg import Renderer
from figloop.render.svg_document import is_svg_file
from figloop.runs.result import Result
from figloop.sandbox.policy import ReadableFiles, interpreter
from figloop.tables.sources import Data, TableSource, as_list, load_table


def plot(data: Data | None, request: str = "", **options: Unpack[Options]) -> Result:
    """Make a reviewed figure from tables and a request."""
    return _finished(PlotSession(as_list(data), Choices(options)), request)


def improve(
    file: str | os.PathLike[str],
    request: str = "",
    *,
    data: Data | None = None,
    python: str | os.PathLike[str] | None = None,
    renderer: Renderer = "resvg",
    from_round: int | None = None,
    **options: Unpack[Options],
) -> Result:
    """Start the loop from a script or an SVG file, which is left untouched, or go on with a run folder."""
    path = Path(file).expanduser()
    if path.is_dir():
        steering = Steering(from_round, data=as_list(data), python=interpreter(python), renderer=renderer)
        return _finished(ResumedSession(path, options, steering), request)
    if from_round is not None:
        raise InputError(f"--from-round needs a run folder, and {path} is none.")
    choices = Choices(options, path.parent)
    return _finished(improving_session(path, as_list(data), interpreter(python), choices, renderer=renderer), request)


def improving_session(
    path: Path,
    data: list[TableSource],
    python: Path | None,
    choices: Choices,
    *,
    renderer: Renderer = "resvg",
    reach: ReadableFiles = None,
) -> Session:
    if not is_svg_file(path):
        return ImproveSession(path, data, python, choices, reach)
    if data or python:
        raise InputError("--data and --python do not apply to an SVG file. Leave them out.")
    return DrawSession(path, choices, renderer)


def draw(request: str, *, renderer: Renderer = "resvg", **options: Unpack[Options]) -> Result:
    """Have a model draw a picture or a diagram as SVG, and review it. `size` is the canvas in pixels."""
    return _finished(DrawSession(None, Choices(options), renderer), request)


def suggest(
    data: TableSource, request: str = "", *, decimal: DecimalMark | None = None, date_order: DateOrder | None = None
) -> Chart:
    """The chart that the planner would draw, with no model."""
    settings = load_settings(decimal=decimal, date_order=date_order)
    return plan(run_blocking(load_table(data, settings=settings)), checked_request(request)).chart


def _finished(session: Session, request: str) -> Result:
    async def work() -> None:
        try:
            await session.run(request)
        finally:
            await session.close()

    try:
        run_blocking(work())
    except KeyboardInterrupt:
        if session.result is None:
            raise
    assert session.result is not None
    return session.result
