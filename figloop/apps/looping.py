"""`figloop.plot`, `figloop.improve` and `figloop.suggest`.

Bad input raises `FigloopError`. Once a loop has begun, a failure or Ctrl-C ends it with a Result that says so.
"""

import os
from pathlib import Path
from typing import Unpack

from figloop.apps.blocking import run_blocking
from figloop.charts.chart import Chart
from figloop.charts.planner.planning import plan
from figloop.creators.improve_session import ImproveSession
from figloop.creators.options import Choices, Options
from figloop.creators.plot_session import PlotSession
from figloop.creators.session import Session, checked_request
from figloop.render.policy import interpreter
from figloop.runs.result import Result
from figloop.tables.sources import Data, TableSource, as_list, load_table


def plot(data: Data | None, request: str, **options: Unpack[Options]) -> Result:
    """Make a reviewed figure from tables and a request."""
    return _finished(PlotSession(as_list(data), Choices(options)), request)


def improve(
    file: str | os.PathLike[str],
    request: str = "",
    *,
    data: Data | None = None,
    python: str | os.PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Result:
    """Start the loop from a script, which is left untouched."""
    path = Path(file).expanduser()
    return _finished(ImproveSession(path, as_list(data), interpreter(python), Choices(options, path.parent)), request)


def suggest(data: TableSource, request: str) -> Chart:
    """The chart that the planner would draw, with no model."""
    return plan(run_blocking(load_table(data)), checked_request(request)).chart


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
