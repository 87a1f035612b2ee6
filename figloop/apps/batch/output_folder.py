"""The batch's folder. A job is run in a place of its own, and moved to DIR/ID in one step."""

import itertools
import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from figloop.apps.batch.jobs import GALLERY, Job
from figloop.errors import InputError
from figloop.records import Stop
from figloop.runs.folder import FORMAT, RunFolder
from figloop.runs.report import templates
from figloop.text import listing, one_line

_MARK, _WORK, _EARLIER = ".job", ".work", ".earlier"
_FINISHED = (Stop.APPROVED, Stop.MAX_ROUNDS, Stop.STALLED)
_SIGNATURE = b'<meta name="generator" content="figloop">'


class JobSummary(NamedTuple):
    id: str
    title: str
    stop: str = "waiting"
    reason: str = ""
    has_figure: bool = False
    approved: bool = False
    errors: tuple[str, ...] = ()

    @property
    def is_finished(self) -> bool:
        """Running it again as it is would gain nothing."""
        return self.stop in _FINISHED


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def refuse_others_files(self, jobs: Iterable[Job]) -> None:
        taken = [job.id for job in jobs if (self.path / job.id).exists() and not (self.path / job.id / _MARK).is_file()]
        gallery = self.path / GALLERY
        taken += [GALLERY] if gallery.exists() and _SIGNATURE not in gallery.read_bytes() else []
        if taken:
            raise InputError(f"{self.path} contains {listing(taken)}, which no batch wrote. Choose another --out.")

    def clear_work(self) -> None:
        shutil.rmtree(self.path / _WORK, ignore_errors=True)

    def workplace(self) -> Path:
        (self.path / _WORK).mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(dir=self.path / _WORK), "run")

    def finished(self, job: Job, fingerprint: str) -> JobSummary | None:
        try:
            mark = json.loads((self.path / job.id / _MARK).read_bytes())
            outcome = _outcome(job.id, self.path / job.id)
            return outcome if mark["fingerprint"] == fingerprint and mark["finished"] else None
        except (OSError, ValueError, LookupError, TypeError, InputError):
            return None

    def put(self, job: Job, fingerprint: str, run: Path) -> JobSummary:
        outcome, home = _outcome(job.id, run), self.path / job.id
        RunFolder(run).write(
            _MARK, json.dumps({"format": FORMAT, "fingerprint": fingerprint, "finished": outcome.is_finished})
        )
        if home.exists():
            home.rename(run.with_name("old") if _is_superseded(home, outcome) else self._place_aside(job))
        run.rename(home)
        shutil.rmtree(run.parent, ignore_errors=True)
        return outcome

    def _place_aside(self, job: Job) -> Path:
        (self.path / _EARLIER).mkdir(exist_ok=True)
        places = (self.path / _EARLIER / f"{job.id}-{number}" for number in itertools.count(1))
        return next(each for each in places if not each.exists())

    def write_gallery(self, outcomes: Iterable[JobSummary]) -> None:
        ordered = sorted(outcomes, key=lambda each: (each.approved, each.stop == "waiting", each.has_figure))
        RunFolder(self.path).write(
            GALLERY, templates(__package__).get_template("gallery.html").render(outcomes=ordered)
        )


def _outcome(id: str, folder: Path) -> JobSummary:
    run = RunFolder.open(folder)[1]
    errors = tuple(one_line(each.message) for each in run.best.errors[:3]) if run.best else ()
    errors += tuple(f"Not carried out: {one_line(each)}" for each in run.unmet if one_line(each) not in run.reason)
    return JobSummary(
        id, one_line(run.title), run.state or "error", one_line(run.reason, 500), bool(run.best), run.approved, errors
    )


def _is_superseded(home: Path, new: JobSummary) -> bool:
    """An earlier run is deleted only if nobody has worked on it, and no figure is lost by that."""
    try:
        folder, run = RunFolder.open(home)
        files = (file.relative_to(home).as_posix() for file in home.rglob("*"))
        is_touched = len(run.requests) > 1 or any(
            folder.was_changed(name) for name in files if name not in (_MARK, "run.json")
        )
    except InputError:
        return False
    return not is_touched and (run.best is None or (new.has_figure and new.is_finished))
