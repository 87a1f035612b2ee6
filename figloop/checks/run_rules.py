"""Runs the rules."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from figloop.checks.evidence import Evidence
from figloop.checks.ignore_comments import ignored_lines
from figloop.checks.rule import Fault, Rule
from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.records import Box, Finding, Severity
from figloop.render.notebooks import place_of
from figloop.render.scene import Scene
from figloop.text import quoted

_FINDINGS_SHOWN = 12


class Measured(NamedTuple):
    rule: Rule
    fault: Fault

    @property
    def severity(self) -> Severity:
        return self.fault.severity or self.rule.severity


def all_rules() -> Mapping[str, Rule]:
    from figloop.checks.rules import RULES  # They are slow to load, and not needed until something is drawn.

    return RULES


def rule_named(name: str) -> Rule:
    rules = all_rules()
    if name not in rules:
        close = get_close_matches(name, rules, n=1)
        advice = f"Did you mean {close[0]}?" if close else "`figloop rules` lists them."
        raise InputError(f"There is no rule named {name!r}. {advice}")
    return rules[name]


def active_rules(settings: Settings) -> list[Rule]:
    ignored = [rule_named(name) for name in settings.ignore]
    return [rule for rule in all_rules().values() if rule not in ignored]


def measure(evidence: Evidence) -> list[Measured]:
    rules = [rule for rule in active_rules(evidence.settings) if evidence.scene.medium in rule.media]
    ignored = ignored_lines(evidence.source, evidence.users_script)
    waived = {(finding.rule, finding.message) for finding in evidence.waived}
    return [
        Measured(rule, fault)
        for rule in rules
        for fault in rule.check(evidence)
        if (rule.name, fault.message) not in waived
        and not any((rule.name, line) in ignored for line in (*fault.lines, *evidence.save_lines))
    ]


def findings_in(evidence: Evidence) -> list[Finding]:
    """Errors first."""
    findings = [_finding(measured, evidence) for measured in measure(evidence)]
    for other in evidence.others:  # Their boxes would be drawn on the wrong picture.
        where = f"in the figure {quoted(other.name)}" if other.name else f"in figure {other.number}"
        unplaced = {"box": None} | ({"line": None} if other.name else {})
        own = (_finding(measured, other) for measured in measure(other))
        findings += [found.model_copy(update=unplaced | {"message": f"{where}, {found.message}"}) for found in own]
    return sorted(findings, key=lambda finding: finding.severity)


def _finding(measured: Measured, evidence: Evidence) -> Finding:
    line = next(iter(measured.fault.lines), None)
    cell, _ = place_of(evidence.source, line or next(iter(evidence.save_lines), 0))
    return Finding(
        rule=measured.rule.name,
        severity=measured.severity,
        message=measured.fault.message,
        figure=evidence.number,
        box=_on_the_picture(measured.fault.box, evidence.scene),
        mendable=measured.fault.mendable,
        line=place_of(evidence.source, line)[1] if line else None,
        cell=cell,
    )


def _on_the_picture(box: Box | None, scene: Scene) -> Box | None:
    from figloop.checks import geometry  # It is loaded with the rules.

    part = geometry.overlap(box, (0, 0, *scene.size)) if box else None
    return (round(part[0], 1), round(part[1], 1), round(part[2], 1), round(part[3], 1)) if part else None


def as_list(findings: Sequence[Finding]) -> str:
    """Findings as a model reads them."""
    lines = [f"- {finding.severity} ({finding.rule}): {finding.message}" for finding in findings[:_FINDINGS_SHOWN]]
    hidden = len(findings) - len(lines)
    return "\n".join([*lines, *([f"- and {hidden} more"] if hidden else [])])
