from collections.abc import Iterator, Sequence

import numpy as np

from figloop.accounts.drawn import Drawn
from figloop.checks.evidence import Evidence
from figloop.checks.part_names import in_panel
from figloop.checks.printed_numbers import Printed, numbers_on
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Scene, Text
from figloop.text import quoted

_SCALES = (1, 100, 1e-3, 1e3, 1e-6, 1e6)
_NEARLY = 0.25

Labelled = dict[Text, tuple[Printed, list[tuple[Drawn, int]]]]
"""Each number, and the values that it may stand for: several, where bars are stacked."""


def check(evidence: Evidence) -> Iterator[Fault]:
    scene = evidence.scene
    for panel in dict.fromkeys(each.drawn.panel for each in evidence.accounts):
        drawn = [each.drawn for each in evidence.accounts if each.drawn.panel == panel]
        if wrong := _first_wrong(_labelled(scene, drawn)):
            number, value = wrong
            message = (
                f"the number {quoted(number.text.content)}{in_panel(scene, panel)} is printed on a mark of "
                f"{value:,.6g}: print each number from the value that is drawn"
            )
            yield Fault(panel, message, number.text.box)


def _labelled(scene: Scene, drawn: Sequence[Drawn]) -> Labelled:
    found: Labelled = {}
    for each in drawn[:60] if any(text.role in ("note", "legend") for text in scene.texts) else ():
        for place, number in numbers_on(scene, each):
            found.setdefault(number.text, (number, []))[1].append((each, place))
    return found


def _first_wrong(labelled: Labelled) -> tuple[Printed, float] | None:
    """Numbers on marks may tell something else, such as growth. They are wrong only if they plainly are the values."""
    numbers = [number for number, _ in labelled.values()]
    if len(numbers) < 2:
        return None
    readings = list(_readings(labelled))
    right = np.array([[any(map(n.says, fair)) for n, fair in zip(numbers, each, strict=True)] for each in readings])
    if right.any(axis=0).all() and right.mean(axis=1).max() >= 0.5:
        return None
    is_one_format = len({each.is_percent for each in numbers}) == 1
    has_cells = any(drawn.shape == "field" for _, marks in labelled.values() for drawn, _ in marks)
    for reading, agrees in zip(readings, right, strict=True):
        wrong = [(numbers[place], reading[place]) for place in np.flatnonzero(~agrees)]
        is_shuffled = _are_other_marks([number for number, _ in wrong], [each for fair in reading for each in fair])
        is_among_right = len(wrong) <= len(numbers) / 3
        is_near = all(any(abs(number.value - each) <= _NEARLY * abs(each) for each in fair) for number, fair in wrong)
        if is_shuffled or (is_one_format and (is_among_right or (is_near and len(numbers) > 2 and not has_cells))):
            return wrong[0][0], wrong[0][1][0]
    return None


def _readings(labelled: Labelled) -> Iterator[list[list[float]]]:
    """For each way to print values, what each number may fairly say: a mark's own, or its stack's."""
    own = [[float(drawn.values[place]) for drawn, place in marks] for _, marks in labelled.values()]
    for scale in _SCALES:
        yield [[each * scale for each in (*values, sum(values))] for values in own]
    if all(number.is_percent for number, _ in labelled.values()):
        total = sum(drawn.values.sum() for drawn in {drawn for _, marks in labelled.values() for drawn, _ in marks})
        wholes = [[total, sum(values)] if len(values) > 1 else [total] for values in own]
        yield [
            [100 * each / (whole or 1) for whole in fair for each in (*values, sum(values))]
            for values, fair in zip(own, wholes, strict=True)
        ]


def _are_other_marks(numbers: Sequence[Printed], values: Sequence[float]) -> bool:
    """One or two numbers of a single digit could be that by chance."""
    is_telling = len(numbers) > 2 or all(abs(each.value) > 9 * each.slack for each in numbers)
    is_varied = len({each.value for each in numbers}) > 1
    return is_telling and is_varied and all(any(each.says(value, rounded=True) for value in values) for each in numbers)


RULE = Rule(
    "wrong-printed-value",
    "error",
    "A number that is printed on a bar, slice, cell or point is not its value.",
    "Needs `--data`. Rounding, thousands, percentages and a stack's total pass. So do numbers that tell something "
    "else: they count as wrong when they are other marks' values, are slightly off, or appear among right ones.",
    "Nothing: the coder must print the values that are drawn.",
    check,
)
