"""The rules, one to a file, in the order in which their faults are mended: values first, layout last."""

from figloop.checks.rule import Rule
from figloop.checks.rules import empty_plot, text_clipped, text_overlap

RULES: dict[str, Rule] = {module.RULE.name: module.RULE for module in (empty_plot, text_overlap, text_clipped)}
