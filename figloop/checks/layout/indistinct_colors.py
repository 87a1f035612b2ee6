from collections.abc import Iterator
from functools import partial

from figloop.checks import colors, series_identity
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import series_style
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import in_panel, name_pairs
from figloop.checks.rule import Fault, Rule
from figloop.checks.series_identity import Entry


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    for group, marks in scene.marks_by_group.items():
        ground = series_identity.background_of(marks) or scene.backdrop
        pairs = [
            (a, b)
            for a, b in series_identity.rivals(scene, group)
            if series_identity.look_alike(a.look, b.look, ground)
        ]
        if pairs:
            names = name_pairs([(a.name, b.name) for a, b in pairs])
            message = f"the series {names}{in_panel(scene, group)} look the same: give each its own colour or style"
            legend = pairs[0][0].legend
            yield Fault(
                group,
                message,
                legend.box if legend else scene.panels[group].box,
                partial(_fixes, group, pairs),
                parts=[*pairs[0][1].marks, *pairs[0][0].marks],
            )


def _fixes(group: int, pairs: list[tuple[Entry, Entry]], target: Target) -> Iterator[Fix]:
    marks = target.scene.marks_by_group[group]
    ground = series_identity.background_of(marks) or target.scene.backdrop
    taken = [color for mark in marks[:40] for color in mark.look.colors or [mark.look.color]][:40]
    chosen: dict[Entry, colors.Rgb] = {}
    for later in dict.fromkeys(other for _, other in pairs):
        chosen[later] = colors.unlike([*taken, *chosen.values()], ground)
    description = "give each series its own colour"
    edits = [series_style.respelled(target, entry.look.color, color) for entry, color in chosen.items()]
    if all(edits) and not target.constraints.colors:
        yield Fix(description, edits=[edit for group in edits for edit in group])
    if not all(entry.marks for entry in chosen):
        return
    recolored, restyled = [], []
    for turn, (entry, color) in enumerate(chosen.items()):
        keys = [f"{target.legend(entry.legend)}.legend_handles[{entry.key}]"] if entry.legend else []
        recolored += series_style.recolored(target, entry.marks, keys, color)
        restyled += series_style.restyled(target, entry.marks, keys, turn)
        if entry.legend is None:  # On twin axes, the axis label's colour then says which line is which.
            for named, own in ((pairs[0][0], pairs[0][0].look.color), (entry, color)):
                recolored.append(f'{target.panel(named.marks[0].panel)}.yaxis.label.set_color("{colors.as_hex(own)}")')
    if not target.constraints.colors:
        yield Fix(description, recolored)
    if restyled:
        yield Fix("give each series its own style", restyled)


RULE = Rule(
    "indistinct-colors",
    "error",
    "Two series in one panel that the reader must tell apart look the same.",
    "They have different names in the legend, or are on twin axes, and have the same dashes, marker and hatch, with "
    f"colours closer than {series_identity.SAME_COLOR:g} in CIEDE2000. "
    "Series that the axis or a direct label names may match.",
    "Gives the later series a colour unlike the others; dashes or hatching if you asked for the colours.",
    check,
)
