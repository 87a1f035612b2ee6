from collections.abc import Iterator
from functools import partial

from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import name_mark
from figloop.checks.rule import Fault, Rule
from figloop.configs.journals import JournalRules
from figloop.render.series import name_of
from figloop.text import listing

_AS_WIDE_AS_A_BAR = 4
"""In points. Such a line is a shape, and would say something else if it were thin."""
_MOST_WIDTHS = 4
"""More than so many stand for values."""


def check(evidence: Evidence) -> Iterator[Fault]:
    scene, journal = evidence.scene, evidence.settings.journal_rules
    if journal is None:
        return
    wrong = [width for width in scene.strokes if not journal.line_widths.holds(width)]
    if wrong:
        marks = [mark for mark in scene.marks if mark.look.family == "line" and round(mark.look.width, 2) in wrong]
        named = [mark for mark in marks if name_of(scene, mark)]
        example = f", such as {name_mark(scene, named[0])}," if named else ""
        message = (
            f"some lines{example} are {listing((f'{width:g}' for width in wrong), 4)} pt wide: "
            f"{journal.title} takes {journal.line_widths} pt"
        )
        yield Fault("widths", message, fixes=partial(_fixes, journal, wrong), parts=marks)


def _fixes(journal: JournalRules, wrong: list[float], target: Target) -> Iterator[Fix]:
    if max(wrong) >= _AS_WIDE_AS_A_BAR or len(wrong) > _MOST_WIDTHS:
        return
    least, most = journal.line_widths
    limits = f"{least:g}, {f'{most:g}' if most < float('inf') else None}"
    part, name, width = map(target.variable, ("part", "name", "width"))
    lines = [
        f"for {part} in {target.figure}.findobj():",
        f'    for {part} in filter(None, [{part}, getattr({part}, "arrow_patch", None)]):',
        f'        for {name} in ("linewidth", "markeredgewidth"):',
        f'            if hasattr({part}, f"set_{{{name}}}") and np.any({width} := plt.getp({part}, {name})):',
        f"                {part}.set(**{{{name}: np.clip({width}, {limits})}})",
    ]
    yield Fix(f"keep the lines within the widths that {journal.title} takes", lines)


RULE = Rule(
    "journal-lines",
    "error",
    "A line is thinner or thicker than the journal takes.",
    "It needs `--journal`. Every stroke counts: series, axes, ticks, arrows and outlines. An edge in the colour of "
    "its fill or of the page does not.",
    "Brings each line to the nearest width that the journal takes, unless the widths stand for values or bars.",
    check,
)
