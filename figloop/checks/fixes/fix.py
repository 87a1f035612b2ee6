"""A fix, and how it is written into a script."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass

from figloop.checks.fixes.target import Target
from figloop.editing.source import Edit, called, with_imports
from figloop.text import literal

Rect = tuple[float, float, float, float]
WHOLE: Rect = (0, 0, 1, 1)


@dataclass(frozen=True)
class Fix:
    description: str
    """An order in lower case, such as `rotate the x tick labels`. It becomes the comment above the lines."""
    lines: Sequence[str] = ()
    """They go just before the figure is saved or shown."""
    relayout: bool = False
    room: Rect = WHOLE
    """The part of the figure that the panels may then use."""
    edits: Sequence[Edit] = ()
    """Changes elsewhere in the script."""


def merged(fixes: Sequence[Fix]) -> Fix:
    blocks = dict.fromkeys(tuple(fix.lines) for fix in fixes)
    lefts, bottoms, rights, tops = zip(*(fix.room for fix in fixes), strict=True)
    return Fix(
        " and ".join(dict.fromkeys(fix.description for fix in fixes)),
        [line for block in blocks for line in block],
        any(fix.relayout for fix in fixes),
        (max(lefts), max(bottoms), min(rights), min(tops)),
        [edit for fix in fixes for edit in fix.edits],
    )


def written(fix: Fix, target: Target) -> str:
    """The script with the fix in it."""
    source, statement = target.source, target.statement
    lines = list(fix.lines)
    earlier = source.previous(statement)
    laid_out = isinstance(earlier, ast.Expr) and called(earlier.value) == "tight_layout"
    edits = list(fix.edits)
    if fix.relayout and not target.scene.constrained:
        rect = literal(tuple(round(side, 2) for side in fix.room))
        if not (laid_out and isinstance(earlier, ast.Expr) and isinstance(earlier.value, ast.Call)):
            lines.append(f"{target.figure}.tight_layout({'' if fix.room == WHOLE else f'rect={rect}'})")
        else:
            statement = earlier  # The script's own call then serves, with its own arguments.
            edits += [] if fix.room == WHOLE else [source.set_keyword(earlier.value, "rect", rect)]
    if lines:
        comment = f"# {fix.description[0].upper()}{fix.description[1:]}."
        edits += source.insert_before(statement, [comment, *lines])
    return with_imports(source.edited(edits), [*lines, *(edit.text for edit in fix.edits)])
