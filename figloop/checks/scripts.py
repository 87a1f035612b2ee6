"""Checks every figure that a script file makes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from figloop.blocking import in_daemon_thread
from figloop.checks.evidence import Evidence
from figloop.checks.ignore_comments import rules_named
from figloop.checks.journal.submitted import unchecked_for
from figloop.checks.numbers import numbers_in, unchecked_numbers
from figloop.checks.run_rules import findings_in, rule_named
from figloop.checks.sources import sources_of, unchecked_spreads
from figloop.configs.constraints import Constraints
from figloop.configs.journals import JournalRules
from figloop.configs.settings import Settings
from figloop.doubts import Doubt, distinct
from figloop.editing.final_script import is_model_written
from figloop.records import MEASURING_CRITIC, Draft, Finding, PrintedNumber, Review, Round, Source
from figloop.render.capture import Capture, CapturedFigure, capture, other_library
from figloop.render.scene import Scene
from figloop.render.svg import UNCHECKED_CLAIMS
from figloop.render.user_scripts import recorded_inputs, run_by_hand, with_replaced
from figloop.sandbox.consent import permit
from figloop.sandbox.policy import Policy, ReadableFiles
from figloop.sandbox.selection import is_guarded
from figloop.text import count_of
from figloop.verdicts import Verdict, judged, verdict_of

if TYPE_CHECKING:
    from figloop.tables.table import Table


@dataclass
class CheckedFile:
    file: str
    findings: list[Finding] = field(default_factory=list)
    error: str | None = None
    shots: list[CapturedFigure] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    numbers: list[PrintedNumber] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    unchecked: list[str] = field(default_factory=list)
    """The parts that the rules cannot see, each as a sentence."""
    doubts: tuple[Doubt, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """That of a round which was only measured."""
        round = Round(
            index=0,
            parent=None,
            request=0,
            draft=Draft(source="", author=self.file, origin="user"),
            failure=self.error,
            reviews=(Review(critic=MEASURING_CRITIC, verdict="approved", findings=tuple(self.findings)),),
            doubts=self.doubts,
            sources=tuple(self.sources),
            unchecked=tuple(self.unchecked),
        )
        return verdict_of(judged(round))


async def run_file(
    script: str, path: Path, policy: Policy, settings: Settings, reach: ReadableFiles = None
) -> tuple[Capture, Policy]:
    """The user's own script runs in its folder. One that a model touched gets only its run's inputs."""
    if is_model_written(script) or reach is not None:
        await permit(script, policy.python, trusted=settings.trust_code)
    if not is_model_written(script):
        return await run_by_hand(script, path, policy, reach if is_guarded(policy.python) else None)
    inputs = {**recorded_inputs(path.resolve()), **policy.inputs}
    strict = Policy(inputs, limits=policy.limits, python=policy.python, arguments=policy.arguments, forgiving=True)
    return await capture(script, strict), strict


async def rerun_on(
    script: str, policy: Policy, files_read: list[str], figure: int | None, copies: Mapping["Table", Path]
) -> CapturedFigure | None:
    """One figure of the script, drawn from changed tables. None for `figure` is the one that a loop judges."""
    replacements = {name: copy for table, copy in copies.items() for name in (table.name, (table.path or copy).name)}
    captured = await capture(script, with_replaced(policy, replacements, files_read))
    if captured.error or (figure or 0) >= len(captured.shots):
        return None
    return captured.shot if figure is None else captured.shots[figure]


def unchecked_in(scene: Scene, figure: int | None = None, journal: JournalRules | None = None) -> list[str]:
    count = sum(bool(panel.unknown) or (panel.kind == "other" and panel.child is None) for panel in scene.panels)
    parts = [f"the marks in {count_of(count, 'panel')}, such as contours, 3D or a map"] if count else []
    return [
        f"Not checked{f' in figure {figure}' if figure is not None else ''}: {part}."
        for part in (*scene.unchecked, *parts, *unchecked_for(scene, journal))
    ]


async def check_drawing(
    document: str, name: str, captured: Capture, tables: Sequence["Table"], settings: Settings, constraints: Constraints
) -> CheckedFile:
    checked = CheckedFile(name, error=captured.error, shots=captured.shots)
    for shot in captured.shots:
        evidence = Evidence(shot.scene, shot.png, settings=settings, constraints=constraints)
        checked.unchecked = unchecked_in(shot.scene, None, settings.journal_rules)
        if tables:
            from figloop.accounts.drawing_numbers import Calculator, audit_drawing  # Needs pandas and sqlglot.

            evidence = replace(evidence, audit=await audit_drawing(document, shot.scene, Calculator(tables)))
            checked.unchecked = [sentence for sentence in checked.unchecked if UNCHECKED_CLAIMS not in sentence]
        checked.findings, checked.numbers = findings_in(evidence), numbers_in(evidence)
        checked.unchecked += unchecked_numbers(evidence)
    return checked


async def check_script(
    script: str,
    name: str,
    captured: Capture,
    policy: Policy,
    tables: Sequence["Table"],
    settings: Settings,
    constraints: Constraints,
) -> CheckedFile:
    checked = CheckedFile(name, error=captured.error, shots=captured.shots)
    own = "" if is_model_written(script) else script
    for rule in rules_named(own):
        rule_named(rule)
    if tables and captured.workbooks:
        from figloop.checks.sheets_read import with_sheets_read  # Needs pandas, which is slow to import.

        tables = await in_daemon_thread(with_sheets_read, tables, captured, settings)
    if captured.shots and (library := other_library(script)):
        checked.unchecked.append(f"Not checked: what it draws with {library}, which is not supported.")
    for figure, shot in enumerate(captured.shots):
        evidence = Evidence(
            shot.scene,
            shot.png,
            script,
            tables=tables,
            settings=settings,
            constraints=constraints,
            users_script=own,
            save_lines=shot.save_lines,
            number=figure,
        )
        checked.unchecked += unchecked_in(shot.scene, figure if captured.shots[1:] else None, settings.journal_rules)
        if tables:
            from figloop.checks.auditing import audited  # Needs pandas, which is slow to import.

            rerun = partial(rerun_on, script, policy, captured.files_read, figure)
            evidence = await audited(evidence, rerun, scenes=[own.scene for own in captured.shots])
        checked.findings += findings_in(evidence)
        checked.sources += sources_of(evidence)
        checked.numbers += numbers_in(evidence)
        checked.unchecked += [*unchecked_spreads(evidence), *unchecked_numbers(evidence)]
        checked.doubts = distinct([*checked.doubts, *evidence.doubts])
        notes = evidence.audit.notes if evidence.audit else ()
        checked.notes += [note for note in notes if note not in checked.notes]
    return checked
