from collections.abc import Iterator
from functools import partial

from figloop.checks import colors, telling
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import recoloring
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.rule import Fault, Rule
from figloop.checks.telling import Entry
from figloop.checks.wording import in_panel, name_pairs


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    for group, marks in scene.marks_by_group.items():
        ground = telling.background_of(marks) or scene.backdrop
        pairs = [(a, b) for a, b in telling.rivals(scene, group) if telling.look_alike(a.look, b.look, ground)]
        if pairs:
            names = name_pairs([(a.name, b.name) for a, b in pairs])
            message = f"the series {names}{in_panel(scene, group)} look the same: give each its own colour or style"
            legend = pairs[0][0].legend
            yield Fault(
                group, message, legend.box if legend else scene.panels[group].box, partial(_fixes, group, pairs)
            )


def _fixes(group: int, pairs: list[tuple[Entry, Entry]], target: Target) -> Iterator[Fix]:
    later = list(dict.fromkeys(other for _, other in pairs))
    if not all(entry.marks for entry in later):
        return
    marks = target.scene.marks_by_group[group]
    ground = telling.background_of(marks) or target.scene.backdrop
    taken: list[colors.Rgb] = [*dict.fromkeys(mark.look.color for mark in marks[:40])]
    recolored, restyled = [], []
    for turn, entry in enumerate(later):
        keys = [f"{target.legend(entry.legend)}.legend_handles[{entry.key}]"] if entry.legend else []
        taken.append(colors.unlike(taken, ground))
        recolored += recoloring.recolored(target, entry.marks, keys, taken[-1])
        restyled += recoloring.restyled(target, entry.marks, keys, turn)
        if entry.legend is None:  # On twin axes, the axis label's colour then says which line is which.
            for each, color in ((pairs[0][0], pairs[0][0].look.color), (entry, taken[-1])):
                recolored.append(f'{target.panel(each.marks[0].panel)}.yaxis.label.set_color("{colors.as_hex(color)}")')
    if not target.wishes.colors:
        yield Fix("give each series its own colour", recolored)
    if restyled:
        yield Fix("give each series its own style", restyled)


RULE = Rule(
    "indistinct-colors",
    "error",
    "Two series in one panel that the reader must tell apart look the same.",
    "They have different names in the legend, or lie on twin axes, and have the same dashes, marker and hatch, with "
    f"colours closer than {telling.SAME_COLOR:g} in CIEDE2000. Series that the axis or a direct label names may match.",
    "Gives the later series a colour unlike the others; dashes or hatching if you asked for the colours.",
    check,
)
