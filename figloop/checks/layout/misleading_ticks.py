import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from figloop.checks import label_values
from figloop.checks.evidence import Evidence
from figloop.checks.fixes.fix import Fix
from figloop.checks.fixes.target import Target
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Axis, Scene
from figloop.render.series import is_data
from figloop.text import listing

_NUMBER = re.compile(r"[-−]?\d[\d,]*(?:\.(\d+))?")


def check(evidence: Evidence) -> Iterator[Fault]:
    scene, reported = evidence.scene, set()
    for place, panel in enumerate(scene.panels):
        for letter in "xy" if panel.kind in ("cartesian", "colorbar") else "":
            axis = panel.axis(letter)
            texts = [text for text in scene.texts if text.panel == place and text.role == f"{letter}tick"]
            if axis.scale != "linear" or axis.kind in ("date", "category") or len(axis.ticks) < 3 or not texts:
                continue
            if _splits_years(scene, place, letter):
                cause, fixes = "are no whole years: put ticks on whole years", partial(_whole_years, place, letter)
            elif unit := _rounding_unit(axis):
                cause = "are rounded, so they misstate their places: put ticks on round values, or show more digits"
                fixes = partial(_round_places, place, letter, unit)
            else:
                continue
            if (letter, axis.shared) not in reported:
                reported.add((letter, axis.shared))
                labels = listing([label for _, label in axis.ticks[:4]])
                message = f"the {letter} ticks {labels}{in_panel(scene, place)} {cause}"
                yield Fault((letter, axis.shared), message, panel.box, fixes, texts=texts)


def _splits_years(scene: Scene, panel: int, letter: str) -> bool:
    axis = scene.panels[panel].axis(letter)
    marks = [
        mark for mark in scene.marks if is_data(mark) and scene.panels[mark.panel].axis(letter).shared == axis.shared
    ]
    places = [mark.x for mark in marks if mark.horizontal == (letter == "y")]
    values = np.concatenate(places or [np.empty(0)])
    values = values[np.isfinite(values)]
    is_of_bars = all(mark.kind == "bars" for mark in marks)
    is_named = not axis.label or re.search(r"(?i)year|yr|date|time|season|jahr|ann[ée]e|año", axis.label)
    are_years = (
        len(values) > 1 and values.min() >= 1800 and values.max() <= 2100 and (is_of_bars or not (values % 1).any())
    )
    numbers = label_values.numbers([label for _, label in axis.ticks]) or []
    return bool(
        is_named
        and are_years
        and axis.kind == "number"
        and any(number % 1 or number < 1000 for number in numbers)
        and any(at % 1 for at, _ in axis.ticks)
    )


def _rounding_unit(axis: Axis) -> float | None:
    """What one last digit of the labels stands for, if their rounding makes even steps read as uneven ones."""
    found = [_NUMBER.findall(label) for _, label in axis.ticks]
    endings = {_NUMBER.sub("", label) for place, label in axis.ticks if place}
    if any(len(numbers) != 1 for numbers in found) or len(endings) > 1:
        return None
    places = np.array([place for place, _ in axis.ticks])
    numbers = np.array(
        [
            float(match[0].replace("−", "-").replace(",", ""))
            for _, label in axis.ticks
            if (match := _NUMBER.search(label))
        ]
    )
    digit = 10.0 ** -max(len(numbers[0]) for numbers in found)
    for power in (0, -2, 3, 6, 9, 12, -3, -6):
        exact = places / 10.0**power
        errors = np.abs(exact - numbers)
        if errors.max() < digit * 0.999 and numbers.any():
            is_even = np.allclose(np.diff(places), places[1] - places[0])
            is_wrong = np.ptp(np.diff(numbers)) > 0.15 * abs(exact[1] - exact[0]) or not np.diff(numbers).all()
            is_meant = axis.kind == "labelled" and np.diff(numbers).all()  # Such as the thirds, written 33 and 67.
            return digit * 10.0**power if is_even and is_wrong and not is_meant else None
    return None


def _whole_years(panel: int, letter: str, target: Target) -> Iterator[Fix]:
    axes = target.panel(panel)
    lines = [
        f"{axes}.{letter}axis.set_major_locator(plt.MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))",
        f'{axes}.{letter}axis.set_major_formatter("{{x:.0f}}")',
    ]
    yield Fix("put the ticks on whole years", lines)


def _round_places(panel: int, letter: str, unit: float, target: Target) -> Iterator[Fix]:
    span = abs(float(np.subtract(*target.scene.panels[panel].axis(letter).limits)))
    step = next(
        unit * factor * 10**power for power in range(30) for factor in (1, 2, 5) if span < 9 * unit * factor * 10**power
    )
    if span >= 2 * step:
        line = f"{target.panel(panel)}.{letter}axis.set_major_locator(plt.MultipleLocator({step:.12g}))"
        yield Fix("put the ticks on values that their labels can show", [line])


RULE = Rule(
    "misleading-ticks",
    "error",
    "Tick labels misstate their places, or split years.",
    "Evenly spaced ticks read 0, 2, 5, 7 or repeat themselves because their format drops digits, or yearly values have "
    "ticks such as 2021.5.",
    "Puts the ticks on whole years, or on values that their labels can show.",
    check,
)
