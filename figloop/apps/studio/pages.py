"""The studio's HTML. Rounds are shown by the same templates as in report.html."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any
from urllib.parse import quote

from figloop.apps.studio.run_manager import RunManager
from figloop.apps.studio.uploads import Upload
from figloop.creators.saved_run import SavedRun
from figloop.records import NOT_DRAWN, USER, Round
from figloop.runs.diff import diff_lines
from figloop.runs.report import templates
from figloop.text import printable

_VIEWS = ("figure", "compare", "source")


class Pages:
    def __init__(self, manager: RunManager, root: str, models: str | None) -> None:
        """`models` says who takes part, or is None with no model."""
        self._manager, self._root, self._models = manager, root, models

    def _render(self, template: str, **facts: Any) -> str:
        page = templates(__package__).get_template(template)
        return printable(page.render(root=self._root, models=self._models, when=_when, **facts))

    def new(self) -> str:
        return self._render("new.html", listed=self._manager.listed(), name=None)

    def problem(self, message: str) -> str:
        return self._render("problem.html", listed=self._manager.listed(), name=None, message=message)

    def preview(self, upload: Upload) -> str:
        return self._render("preview.html", upload=upload, preview=upload.preview)

    def run(self, name: str, query: Mapping[str, str]) -> str:
        saved = SavedRun(self._manager.path_of(name))
        run, work = saved.run, self._manager.working.get(name)
        state = self._manager.state_of(name, run.state)
        if state == "running" and run.rounds and run.rounds[-1].failure == NOT_DRAWN:
            run.rounds.pop()  # It is being drawn.

        def asked(key: str) -> Round | None:
            return next((each for each in run.rounds if str(each.index) == query.get(key)), None)

        drawn = [each for each in run.rounds if each.size]
        latest = (drawn if state == "running" else run.rounds)[-1:]
        is_a_failed_edit = any(each.draft.author == USER and each.failure for each in latest)
        best = None if state == "running" or is_a_failed_edit else run.best
        shown = asked("round") or best or next(iter(latest), None)
        earlier = [each for each in drawn if shown and each.index != shown.index]
        parent = next((each for each in earlier if shown and each.index == shown.parent), None)
        other = asked("against") or parent or next(iter(earlier), None)
        view = query.get("view", "") if query.get("view") in _VIEWS and run.medium != "picture" else "figure"
        return self._render(
            "run.html",
            listed=self._manager.listed(),
            name=name,
            here=f"{self._root}runs/{quote(name, safe='')}",
            run=run,
            state=state,
            step=work and work.step,
            shown=shown,
            other=other,
            view=view,
            changes=diff_lines(other.draft.source, shown.draft.source) if shown and other and view == "compare" else [],
            source=saved.draft_of(shown).source if shown and view == "source" else "",
        )


def _when(timestamp: float) -> str:
    then = datetime.fromtimestamp(timestamp)
    return f"{then:%H:%M}" if then.date() == datetime.now().date() else f"{then.day} {then:%b %Y}"
