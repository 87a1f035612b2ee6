import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from figloop.apps.cli.loop_flags import with_loop_options

if TYPE_CHECKING:
    from figloop.runs.gallery import JobSummary


@with_loop_options(without=("out", "like"))
def batch(
    file: Annotated[Path, typer.Argument(metavar="JOBS.jsonl", help='One job a line: {"id", "data", "request"}.')],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a run folder for each job, and index.html.")],
    jobs: Annotated[int, typer.Option(metavar="N", help="How many jobs run at once.")] = 4,
    rate: Annotated[float | None, typer.Option(metavar="N", help="The most model calls a minute, in all.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster; 'local' starts one.")
    ] = None,
    **options: Any,
) -> None:
    """Run many jobs. The same command continues where it stopped, and --budget is for all jobs together.

    Exits 0 if every job was approved, 1 if not, and 2 if the batch could not run.

    Example: figloop batch jobs.jsonl --out figures --jobs 8
    """
    from figloop.sandbox.selection import warm_up

    if scheduler is None:
        warm_up()
    from figloop.apps.batch.jobs import read_jobs
    from figloop.apps.batch.runner import Batch
    from figloop.apps.cli import terminal
    from figloop.blocking import run_blocking
    from figloop.records import Usage
    from figloop.runs.gallery import GALLERY, tally

    as_json, listed = options.pop("as_json"), read_jobs(file)
    for line, job in listed.items():
        for missing in (file for file in job.named_files() if not os.path.exists(file)):
            terminal.show_note(f"{file}, line {line}: {missing} does not exist, so that job will fail.")
    with _progress(len(listed)) as show, suppress(KeyboardInterrupt):
        work = Batch(list(listed.values()), out.expanduser(), options, jobs, rate, scheduler, terminal.show_note, show)  # type: ignore[arg-type]
        run_blocking(work.run())
    outcomes = list(work.outcomes.values())
    approved = sum(job.approved for job in outcomes)
    unfinished = len(listed) - sum(job.is_finished for job in outcomes)
    terminal.show_cost(sum((job.usage for job in outcomes), Usage()))
    if as_json:
        rows = [
            {
                "id": job.id,
                "stop": job.stop,
                "approved": job.approved,
                "reason": job.reason,
                "verdict": job.verdict.as_dict(),
            }
            for job in outcomes
        ]
        terminal.show_json({"gallery": str(out / GALLERY), "jobs": rows})
    else:
        rest = (
            f" {unfinished:,} failed or did not finish, and the same command tries those again." if unfinished else ""
        )
        summary = f"Gallery: {out / GALLERY}\n{tally(outcomes, len(listed))}.{rest}"
        terminal.result_console.print(terminal.styled(summary))
    raise typer.Exit(0 if approved == len(listed) else 1)


@contextmanager
def _progress(total: int) -> Iterator[Callable[["JobSummary", bool], None]]:
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    from figloop.apps.cli.terminal import progress_console, styled

    columns = (
        BarColumn(),
        "{task.fields[done]:,} done, {task.fields[failed]:,} failed of " + f"{total:,}",
        TimeRemainingColumn(),
        "left",
    )
    counts = {"done": 0, "failed": 0}
    with Progress(*columns, console=progress_console, transient=True, disable=not progress_console.is_terminal) as bar:
        task = bar.add_task("", total=total, done=0, failed=0)

        def show(outcome: "JobSummary", earlier: bool) -> None:
            counts["done" if outcome.is_finished else "failed"] += 1
            # A job that was finished before says nothing of the speed.
            left = {"total": (bar.tasks[0].total or 0) - 1} if earlier else {"advance": 1}
            bar.update(task, **left, **counts)  # type: ignore[arg-type]
            if not earlier and not (outcome.state == "approved" and progress_console.is_terminal):
                details = outcome.verdict.remarks if outcome.approved else (outcome.reason,)
                said = ". ".join([outcome.state, " ".join(details)]) if details else outcome.state
                progress_console.print(styled(f"[{sum(counts.values())}/{total}] {outcome.id}: {said}"))

        yield show
