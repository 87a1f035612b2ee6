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

    for each in RULES.values() if rule is None else [rule_named(rule)]:
        result_console.print(
            styled((f"{each.name:20}", "bold"), (f"{each.severity:9}", STYLES[each.severity]), each.summary)
        )
        for paragraph in (each.description, f"What improve does: {each.fix}") if rule else ():
            result_console.print(styled("\n", textwrap.fill(paragraph, 100)))
