"""Assertions for pytest."""

from typing import Any

from figloop.api.check import check


def assert_clean(figure: Any, *, warnings: bool = False, **options: Any) -> None:
    """Fail with the findings if a Figure or script has errors; with `warnings`, on those too. Options are `check`'s."""
    __tracebackhide__ = True
    findings = [finding for finding in check(figure, **options) if warnings or finding.severity == "error"]
    if findings:
        raise AssertionError(
            "\n".join(["The figure has faults:", *(f"  {finding.rule}: {finding.message}" for finding in findings)])
        )
