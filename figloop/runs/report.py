"""report.html: one page that needs no other file, and holds no script."""

import base64
from collections.abc import Callable
from functools import cache

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from figloop.records import Round, Run
from figloop.runs.diff import diff_lines
from figloop.runs.markdown import as_html
from figloop.runs.summary import standing
from figloop.text import count_of
from figloop.verdicts import verdict_of

_LATEST_ROUNDS, _LATEST_WHILE_UNFINISHED = 5, 2


@cache
def templates(*packages: str) -> Environment:
    """Those that show a run, and those of other packages that build on them."""
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in ("figloop.runs", *packages)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"counted": count_of, "standing": standing, "markdown": as_html, "verdict": verdict_of}
    return environment


def report_html(run: Run, picture_of: Callable[[Round], bytes]) -> str:
    def changes(round: Round) -> list[str]:
        parent = None if round.parent is None else run.rounds[round.parent]
        has_both = parent is not None and parent.draft.source and round.draft.source
        return diff_lines(parent.draft.source, round.draft.source) if parent and has_both else []

    def picture(round: Round) -> str:
        return base64.b64encode(picture_of(round)).decode()

    page = templates().get_template("report.html")
    return page.render(run=run, rounds=_shown_rounds(run), picture=picture, changes=changes)


def _shown_rounds(run: Run) -> list[Round]:
    """The best first. Each step writes the page anew with its pictures, so it must not grow with the run."""
    best, request = run.best, len(run.requests) - 1
    first = len(run.rounds) - (_LATEST_ROUNDS if run.stop else _LATEST_WHILE_UNFINISHED)
    latest = [round for round in run.rounds if round.index >= first or round.request == request]
    return [best, *(round for round in latest if round is not best)] if best else latest
