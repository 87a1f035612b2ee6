"""`figloop.plot` and `figloop.suggest`."""

from typing import Unpack

from figloop.apps.blocking import run_blocking
from figloop.charts.chart import Chart
from figloop.charts.planner.planning import plan
from figloop.creators.options import Choices, Options
from figloop.creators.plot_session import PlotSession, checked_request
from figloop.runs.result import Result
from figloop.tables.sources import Data, TableSource, as_list, load_table


def plot(data: Data | None, request: str, **options: Unpack[Options]) -> Result:
    """Make a reviewed figure from tables and a request.

    Bad input raises `FigloopError`. Once the loop has begun, a failure or Ctrl-C ends it with a Result that says so.
    """
    session = PlotSession(as_list(data), Choices(options))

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


def suggest(data: TableSource, request: str) -> Chart:
    """The chart that the planner would draw, with no model."""
    return plan(run_blocking(load_table(data)), checked_request(request)).chart
