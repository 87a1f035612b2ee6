"""One job, into one run folder. It is the same here and on a worker."""

from pathlib import Path

from figloop.api.figures import improving_session
from figloop.apps.batch.jobs import Job
from figloop.creators.draw_session import DrawSession
from figloop.creators.model_setup import Staff
from figloop.creators.options import Choices, Options
from figloop.creators.plot_session import PlotSession
from figloop.creators.session import Session
from figloop.errors import FigloopError
from figloop.models.meter import Meter, SharedLimits, metering
from figloop.records import Stop, Usage
from figloop.runs.folder import RECORD, RunFolder
from figloop.runs.journal import Journal
from figloop.tables.sources import without_url_secrets


async def perform(job: Job, out: Path, options: Options, staff: Staff, allowance: SharedLimits) -> None:
    """Whatever goes wrong, `out` then holds a run that says so."""
    try:
        session = _session(job, options | {"out": out, "budget": None})
        session.borrow(staff)
        with metering(Meter(shared=allowance)):
            await session.run(job.request)
    except Exception as error:
        record_failure(job, out, error)


def record_failure(job: Job, out: Path, error: Exception) -> None:
    if not (out / RECORD).exists():
        journal = Journal(RunFolder(out), lambda _: None)
        journal.begin(without_url_secrets(job.request))
        reason = str(error) if isinstance(error, FigloopError) else f"The job failed ({type(error).__name__}: {error})."
        journal.finish(Stop.ERROR, reason, Usage())


def _session(job: Job, options: Options) -> Session:
    if job.script:
        script = Path(job.script)
        is_drawing = script.suffix.lower() == ".svg"
        choices = Choices(options | {"style": None, "size": None} if is_drawing else options, script.parent)
        return improving_session(script, list(job.data), None, choices)
    if job.data:
        return PlotSession(list(job.data), Choices(options), names_in_prose=False)
    return DrawSession(None, Choices(options | {"style": None, "size": None}), "resvg")
