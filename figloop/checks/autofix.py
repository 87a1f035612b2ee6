"""Tries mechanical fixes on a script, and keeps those that a new rendering proves."""

import math
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix, merged, written
from figloop.checks.fixes.invariants import is_kept
from figloop.checks.fixes.target import Target
from figloop.checks.fixes.visibility import hides_nothing
from figloop.checks.run_rules import Measured, measure
from figloop.editing.source import ScriptSource
from figloop.render.capture import Capture

MAX_RENDERINGS = 80
_KNOCK_ON = ("text-overlap", "text-clipped", "legend-covers-data", "panel-overlap", "text-on-data")
_KNOCK_ON_TRIES = 3

Key = tuple[int, str, object]
"""The figure, the rule, and what is at fault."""


@dataclass(frozen=True)
class Attempt:
    script: str
    captured: Capture
    errors: dict[Key, Measured]
    done: tuple[str, ...] = ()
    """The fixes that led here."""


def _hides_nothing(before: Attempt, after: Attempt) -> bool:
    shots = zip(before.captured.shots, after.captured.shots, strict=True)
    return all(old.png == new.png or hides_nothing(old.scene, new.scene) for old, new in shots)


class AutoFixer:
    def __init__(
        self, evidence: Evidence, render: Callable[[str], Awaitable[Capture]], seconds: float, figures: Sequence[int]
    ) -> None:
        """Only `figures` are repaired, but one line may save several, so none of the others may get worse."""
        self._figures = figures
        self._evidence = replace(evidence, audit=None, tables=())  # A fix cannot change where values come from.
        self._render = render
        self._wishes = replace(evidence.constraints, size=True) if evidence.settings.journal else evidence.constraints
        self._deadline = time.monotonic() + seconds
        self._tried: dict[str, Attempt | None] = {}

    async def fix(self, captured: Capture) -> Attempt:
        """Goes on until no fix helps, so that a second pass changes nothing."""
        current = self._attempt(self._evidence.source, captured)
        for figure in self._figures:
            while better := await self._improved(current, figure):
                current = better
        return current

    async def _improved(self, current: Attempt, figure: int) -> Attempt | None:
        target = self._target(current, figure)
        if target is None:
            return None
        for rule in dict.fromkeys(name for place, name, _ in current.errors if place == figure):
            faults = {key: error.fault for key, error in current.errors.items() if key[:2] == (figure, rule)}
            firsts = [fix for fault in faults.values() for fix in islice(fault.fixes(target), 1)]
            # Panels often share one fault, and one rendering can prove the fix for all of them.
            if len(firsts) > 1 and (better := await self._first_that_helps([merged(firsts)], current, target)):
                return better
            for fault in faults.values():
                if better := await self._first_that_helps(fault.fixes(target), current, target):
                    return better
        return None

    async def _first_that_helps(self, fixes: Iterable[Fix], current: Attempt, target: Target) -> Attempt | None:
        for fix in fixes:
            attempt = await self._try(fix, current, target)
            if attempt and not attempt.errors.keys() >= current.errors.keys():
                attempt = await self._without_knock_on_faults(attempt, current)
            if attempt and attempt.errors.keys() < current.errors.keys() and _hides_nothing(current, attempt):
                return attempt
        return None

    async def _without_knock_on_faults(self, attempt: Attempt, before: Attempt) -> Attempt | None:
        """Larger text or a new scale often needs a new layout too. The two then count as one fix."""
        while new := [key for key in attempt.errors if key not in before.errors]:
            target = self._target(attempt, new[0][0])
            if target is None or any(rule not in _KNOCK_ON for _, rule, _ in new):
                return None
            for fix in islice(attempt.errors[new[0]].fault.fixes(target), _KNOCK_ON_TRIES):
                further = await self._try(fix, attempt, target)
                if further and further.errors.keys() < attempt.errors.keys():
                    attempt = further
                    break
            else:
                return None
        return attempt

    async def _try(self, fix: Fix, current: Attempt, target: Target) -> Attempt | None:
        try:
            script = written(fix, target)
        except SyntaxError:
            return None
        if script == current.script:
            return None
        if script not in self._tried:
            if len(self._tried) >= MAX_RENDERINGS * len(self._figures) or time.monotonic() > self._deadline:
                return None
            captured = await self._render(script)
            old, new = current.captured.shots, captured.shots
            kept = len(old) == len(new) and all(
                a.png == b.png or is_kept(a.scene, b.scene) for a, b in zip(old, new, strict=True)
            )
            self._tried[script] = self._attempt(script, captured, (*current.done, fix.description)) if kept else None
        return self._tried[script]

    def _attempt(self, script: str, captured: Capture, done: tuple[str, ...] = ()) -> Attempt:
        errors: dict[Key, Measured] = {}
        for figure, shot in enumerate(captured.shots):
            evidence = replace(
                self._evidence, scene=shot.scene, png=shot.png, source=script, save_lines=shot.save_lines
            )
            errors |= {(figure, e.rule.name, e.fault.subject): e for e in measure(evidence) if e.severity == "error"}
        return Attempt(script, captured, errors, done)

    def _target(self, attempt: Attempt, figure: int) -> Target | None:
        try:
            source = ScriptSource(attempt.script)
        except SyntaxError:  # It ran under --python in a newer Python than this one.
            return None
        settings = self._evidence.settings
        sizes = settings.smallest_type, settings.journal_rules.type_sizes.most if settings.journal_rules else math.inf
        shot = attempt.captured.shots[figure]
        return Target(source, shot.sites[0], shot.scene, self._wishes, *sizes) if shot.sites else None
