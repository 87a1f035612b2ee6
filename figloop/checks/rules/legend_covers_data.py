from collections.abc import Iterator
from functools import partial

from figloop.checks import geometry
from figloop.checks.covering import covered_marks
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import legends
from figloop.checks.rule import Fault, Rule
from figloop.checks.wording import in_panel, name_mark
from figloop.text import listing

_RIM_POINTS = 1.5


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    for index, legend in enumerate(scene.legends):
        if covered := covered_marks(scene, geometry.grown(legend.box, -_RIM_POINTS * scene.point)):
            names = listing(dict.fromkeys(name_mark(scene, mark) for mark in covered), 3)
            message = (
                f"the legend{in_panel(scene, legend.panel)} covers part of {names}: move it to a free corner or outside"
            )
            yield Fault(index, message, legend.box, partial(legends.relocations, legend=legend))


RULE = Rule(
    "legend-covers-data",
    "error",
    "The legend hides data marks.",
    "What counts is the marks under it, on any panel: a stretch of a line, a few points, the end of a bar or the edge "
    "of an area. A legend in an empty hollow of the data, or over a grid or guide line, passes.",
    "Moves the legend to a free corner, else beside or below the panel.",
    check,
)
