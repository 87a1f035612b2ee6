"""The fix for type that is too large for its figure."""

import ast
import re
from collections.abc import Iterator

import numpy as np

from figloop.checks.fixes import layout
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.editing.source import called

_NAME = re.compile(r"(font|label|title)_?size$|^font\.size$|^font_scale$")
_LARGE_TYPE = 14
_USUAL_SHARE = 1 / 27
"""Of the figure's mean side: a little above matplotlib's own 10 pt."""


def shrunk(target: Target) -> Iterator[Fix]:
    sizes = [text.size for text in target.scene.texts if text.role not in ("note", "caption")]
    fitting = max(10, 72 * float(np.sqrt(np.prod(target.scene.inches))) * _USUAL_SHARE)
    if target.max_font_size < _LARGE_TYPE:  # A journal's own rule makes the type smaller, and by its own sizes.
        return
    if target.constraints.font_size or not sizes or max(np.median(sizes), 0.6 * max(sizes)) < 1.2 * fitting:
        return
    largest = max(float(np.median(sizes)), 0.6 * max(sizes))
    for factor in (fitting / largest, 0.8 * fitting / largest):
        edits = [
            target.source.replace(
                node, f"{max(1, node.value * factor):.2g}" if node.value < 6 else f"{max(10, node.value * factor):.0f}"
            )
            for node in _sizes_in(target.source.tree)
            if isinstance(node.value, int | float) and (node.value > 10 or 1 < node.value < 6)
        ]
        text, description = target.variable("text"), "make the oversized type smaller"
        lines = [
            f"for {text} in {{*{target.figure}.findobj(plt.Text)}}:",
            f"    {text}.set_fontsize(max(8, {factor:.2f} * {text}.get_fontsize()))",
        ]
        yield from [Fix(description, (), True, layout.free_part(target), edits)] if edits else []
        yield Fix(description, lines, True, layout.free_part(target))


def _sizes_in(tree: ast.AST) -> Iterator[ast.Constant]:
    for node in ast.walk(tree):
        pairs: list[tuple[object, ast.expr]] = []
        if isinstance(node, ast.Call):
            pairs = [
                ("fontsize" if e.arg == "size" and called(node) == "rc" else e.arg, e.value) for e in node.keywords
            ]
        elif isinstance(node, ast.Dict):
            pairs = [(getattr(key, "value", None), value) for key, value in zip(node.keys, node.values, strict=True)]
        elif isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Subscript):
            pairs = [(getattr(node.targets[0].slice, "value", None), node.value)]
        yield from (value for name, value in pairs if _NAME.search(str(name)) and isinstance(value, ast.Constant))
