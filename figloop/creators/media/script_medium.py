"""Plotting scripts as the loop's medium."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from figloop.blocking import in_daemon_thread
from figloop.configs.settings import Settings
from figloop.creators.loading import load_checks
from figloop.creators.media.users_script import UsersScript, judged_in, main_figure
from figloop.creators.protocols import Brief, Rendering, fixed_draft
from figloop.creators.secret_arguments import hiding_keys
from figloop.editing.final_script import deliverable
from figloop.editing.house_style import HouseStyle
from figloop.errors import SandboxError
from figloop.records import Draft, Round
from figloop.render import pictures
from figloop.render.capture import Capture, capture
from figloop.render.exports import faithful_exports
from figloop.runs.folder import PICTURE, SCRIPT
from figloop.sandbox.consent import DeclinedError, extend_permission, permit
from figloop.sandbox.policy import Policy
from figloop.tables.arrays.data_file import DataFile
from figloop.tables.private_columns import printed_for_a_model, withheld_from_output
from figloop.tables.table import Table

if TYPE_CHECKING:
    from figloop.creators.media.examiner import Examiner
    from figloop.creators.media.stale_numbers import Listed

_FIXING_TIMEOUTS = 2  # All the fixes of one round may take as long as this many scripts.


@dataclass(frozen=True)
class ScriptMedium:
    policy: Policy
    """For what a model or the planner wrote."""
    settings: Settings
    house: HouseStyle
    tables: Sequence[Table] = ()
    own_policy: Policy | None = None
    """For the user's own script, until a model touches it."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """Paths in the script that have another name in the run folder."""
    script: UsersScript | None = None
    _captures: dict[str, Capture] = field(default_factory=dict)
    """The last script that ran, and what came of it, so that none is drawn twice."""
    data_files: Sequence[DataFile] = ()
    listed_in: Callable[[Round], "Listed"] | None = None
    """Reads the values of an earlier round."""

    async def render(self, draft: Draft, brief: Brief) -> Rendering:
        draft = draft.with_source(
            (self.house.for_charts() if draft.origin == "chart" else self.house).apply(draft.source)
        )
        try:
            await self._permit(draft)
        except DeclinedError as error:
            return Rendering(draft, failure=f"{error} Use draw_chart, or a simpler script.")
        # This process would be idle while the script runs.
        captured, examiner = await asyncio.gather(self._run(draft), in_daemon_thread(self._examiner_of, draft))
        if not captured.error and (resized := self.house.resized(draft.source, main_figure(captured, self.script))):
            extend_permission(draft.source, resized)
            draft = draft.with_source(resized)
            captured = await self._run(draft)
        if captured.error or main_figure(captured, self.script).scene.is_blank:
            failure = (
                self._without_private_values(captured).failure or "The last figure that the script saved is blank."
            )
            failure = hiding_keys(failure, self.policy.arguments)
            return Rendering(draft, failure=failure, files={SCRIPT: deliverable(draft, None, self.renamed)})
        return await examiner.rendering(draft, captured, brief)

    async def fix(self, rendering: Rendering, brief: Brief) -> Rendering | None:
        from figloop.checks.autofix import AutoFixer

        draft, evidence = rendering.draft, rendering.evidence
        assert evidence is not None
        await self._permit(draft)
        original = await self._run(draft)
        if original.error:
            return None
        places = [original.shots.index(shot) for shot in judged_in(original, self.script)]
        seconds = _FIXING_TIMEOUTS * self.policy.limits.seconds * min(len(places), 5)
        fixer = AutoFixer(evidence, lambda script: self._run(draft.with_source(script)), seconds, places)
        fixed = await fixer.fix(original)
        extend_permission(draft.source, fixed.script)
        if not fixed.done:
            return None
        draft = fixed_draft(draft, fixed.script, fixed.done)
        examiner = await in_daemon_thread(self._examiner_of, draft)
        return await examiner.rendering(draft, fixed.captured, brief)

    async def export(self, draft: Draft, formats: Sequence[str], png: bytes) -> Mapping[str, bytes]:
        await self._permit(draft)
        saved = {"svg" if kind == "svg" else "pdf" for kind in formats}  # EPS and TIFF are made of the PDF.
        captured = await capture(draft.source, self._policy_for(draft), sorted(saved))
        if captured.error:
            raise SandboxError(withheld_from_output(captured.error, self.tables))
        shot = main_figure(captured, self.script)
        # The script ran again. If it drew anything else this time, such as the time of day, nobody judged that.
        is_the_same = pictures.decode(shot.png, PICTURE).tobytes() == pictures.decode(png, PICTURE).tobytes()
        vectors = shot.exports if is_the_same else {}
        return await faithful_exports(
            png, shot.scene.dpi, formats, self.policy.limits, settings=self.settings, vectors=vectors
        )

    def _without_private_values(self, captured: Capture) -> Capture:
        """A round's failure reaches models by many ways, so it never holds any."""
        words = {
            "error": captured.error and withheld_from_output(captured.error, self.tables),
            "trace": withheld_from_output(captured.trace, self.tables),
            "output": printed_for_a_model(captured.output, self.tables),
        }
        return captured.model_copy(update=words)

    async def _permit(self, draft: Draft) -> None:
        if draft.origin == "model":
            await permit(draft.source, self.policy.python, trusted=self.settings.trust_code)

    def _policy_for(self, draft: Draft) -> Policy:
        return self.own_policy if draft.origin == "user" and self.own_policy else self.policy

    async def _run(self, draft: Draft) -> Capture:
        policy = self._policy_for(draft)
        captured = self._captures.get(draft.source) or await capture(draft.source, policy)
        self._captures.clear()
        self._captures[draft.source] = captured
        return captured

    def _examiner_of(self, draft: Draft) -> "Examiner":
        load_checks(for_tables=bool(self.tables))
        from figloop.creators.media.examiner import Examiner, values_of_its_chart

        return Examiner(
            self._policy_for(draft),
            self.settings,
            self.house,
            self.tables,
            self.data_files,
            self.renamed,
            self.script,
            self.listed_in,
            chart_values=values_of_its_chart(draft, self.tables),
        )
