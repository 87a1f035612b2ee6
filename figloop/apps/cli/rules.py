from typing import Annotated

import typer


def rules(rule: Annotated[str | None, typer.Argument(metavar="[RULE]", help="The rule to explain.")] = None) -> None:
    """List the rules, or explain one.

    Example: figloop rules text-overlap
    """
    import textwrap

    from figloop.apps.cli.terminal import STYLES, result_console, styled
    from figloop.checks.rules import RULES
    from figloop.checks.run_rules import rule_named

    for shown in RULES.values() if rule is None else [rule_named(rule)]:
        result_console.print(
            styled((f"{shown.name:20}", "bold"), (f"{shown.severity:9}", STYLES[shown.severity]), shown.summary)
        )
        for paragraph in (shown.description, f"What improve does: {shown.fix}") if rule else ():
            result_console.print(styled("\n", textwrap.fill(paragraph, 100)))
