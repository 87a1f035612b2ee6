"""Tries mechanical fixes on a script, and keeps those that a new rendering proves."""

import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice

from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix, merged, written
from figloop.checks.fixes.invariants import is_kept
from figloop.checks.fixes.target import Target
from figloop.checks.run_rules import Measured, measure
from figloop.editing.source import ScriptSource
from figloop.planner.constraints import Constraints
from figloop.render.capture import CapturedFigure

MAX_RENDERINGS = 80
_KNOCK_ON = ("text-overlap", "text-clipped", "legend-covers-data")
_KNOCK_ON_TRIES = 3

Key = tuple[str, object]


@dataclass(frozen=True)
class Attempt:
    script: str
    shot: CapturedFigure
    errors: dict[Key, Measured]
    done: tuple[str, ...] = ()
    """The fixes that led here."""


class AutoFixer:
    def __init__(
        self, evidence: Evidence, render: Callable[[str], Awaitable[CapturedFigure | None]], seconds: float
    ) -> None:
        self._evidence = replace(evidence, tracing=None, tables=())  # A fix cannot change where values come from.
        self._render = render
        self._wishes = Constraints.read(evidence.request, evidence.settings)
        self._deadline = time.monotonic() + seconds
        self._tried: dict[str, Attempt | None] = {}

    async def mend(self, shot: CapturedFigure) -> Attempt:
        """Goes on until no fix helps, so that a second pass changes nothing."""
        current = self._attempt(self._evidence.source, shot)
        while better := await self._improved(current):
            current = better
        return current

    async def _improved(self, current: Attempt) -> Attempt | None:
        target = self._target(current)
        if target is None:
            return None
        for rule in dict.fromkeys(name for name, _ in current.errors):
            faults = {key: each.fault for key, each in current.errors.items() if key[0] == rule}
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
            if attempt and attempt.errors.keys() < current.errors.keys():
                return attempt
        return None

    async def _without_knock_on_faults(self, attempt: Attempt, before: Attempt) -> Attempt | None:
        """Larger text or a new scale often needs a new layout too. The two then count as one fix."""
        while new := [key for key in attempt.errors if key not in before.errors]:
            target = self._target(attempt)
            if target is None or any(rule not in _KNOCK_ON for rule, _ in new):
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
            if len(self._tried) >= MAX_RENDERINGS or time.monotonic() > self._deadline:
                return None
            shot = await self._render(script)
            kept = shot is not None and is_kept(current.shot.scene, shot.scene)
            self._tried[script] = (
                self._attempt(script, shot, (*current.done, fix.description)) if shot and kept else None
            )
        return self._tried[script]

    def _attempt(self, script: str, shot: CapturedFigure, done: tuple[str, ...] = ()) -> Attempt:
        measured = measure(replace(self._evidence, scene=shot.scene, png=shot.png, source=script))
        errors = {(each.rule.name, each.fault.subject): each for each in measured if each.severity == "error"}
        return Attempt(script, shot, errors, done)

    def _target(self, attempt: Attempt) -> Target | None:
        try:
            source = ScriptSource(attempt.script)
        except SyntaxError:  # It ran under --python in a newer Python than this one.
            return None
        smallest = self._evidence.settings.min_font_size
        sites = attempt.shot.sites
        return Target(source, sites[0], attempt.shot.scene, self._wishes, smallest) if sites else None
