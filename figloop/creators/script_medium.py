"""Plotting scripts as the loop's medium."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from figloop.checks.evidence import Evidence
from figloop.configs.settings import Settings
from figloop.creators.parts import Rendering
from figloop.editing.delivery import deliverable
from figloop.editing.house_style import HouseStyle
from figloop.errors import SandboxError
from figloop.records import Draft
from figloop.render.capture import Capture, capture
from figloop.render.policy import Policy
from figloop.render.workers import require_guards
from figloop.runs.folder import PICTURE, SCRIPT, VALUES
from figloop.runs.values import values_csv
from figloop.tables.table import Table


@dataclass
class ScriptMedium:
    policy: Policy
    settings: Settings
    house: HouseStyle
    tables: list[Table] = field(default_factory=list)

    async def render(self, draft: Draft, request: str) -> Rendering:
        draft = draft.model_copy(update={"source": self.house.apply(draft.source)})
        captured = await self._run(draft)
        if not captured.error and (resized := self.house.resized(draft.source, captured.shot)):
            draft = draft.model_copy(update={"source": resized})
            captured = await self._run(draft)
        if captured.error or captured.shot.scene.is_blank:
            failure = captured.failure or "The last figure that the script saved is blank."
            return Rendering(draft, failure=failure, files={SCRIPT: deliverable(draft, None)})
        shot = captured.shot
        evidence = Evidence(shot.scene, shot.png, draft.source, request, self.tables, None, self.settings)
        files: dict[str, bytes | str] = {
            SCRIPT: deliverable(draft, shot),
            PICTURE: shot.png,
            VALUES: values_csv(evidence.series),
        }
        return Rendering(draft, evidence, files=files)

    async def mend(self, rendering: Rendering) -> Rendering | None:
        return None

    async def export(self, draft: Draft, formats: Sequence[str]) -> Mapping[str, bytes]:
        captured = await self._run(draft, formats)
        if captured.error:
            raise SandboxError(captured.error)
        return {kind: content for kind, content in captured.shot.exports.items() if kind in formats}

    async def _run(self, draft: Draft, formats: Sequence[str] = ()) -> Capture:
        if draft.origin == "model":
            require_guards(trusted=self.settings.trust_code)
        return await capture(draft.source, replace(self.policy), formats)
