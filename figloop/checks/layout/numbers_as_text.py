from collections.abc import Iterator
from functools import partial

import numpy as np

from figloop.checks import geometry, label_values
from figloop.checks.evidence import Evidence
from figloop.checks.fixes import type_conversion
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule
from figloop.render.scene import Axis, Floats, Mark, Scene
from figloop.render.series import is_data
from figloop.text import listing, quoted

_UNEVEN_NUMBERS = 1.5
_UNEVEN_DATES = 4.5  # Trading days skip weekends and holidays, and that is no fault.


def check(evidence: Evidence) -> Iterator[Fault]:
    scene, reported = evidence.scene, set()
    for index, panel in enumerate(scene.panels):
        marks = [mark for mark in scene.marks if mark.panel == index and is_data(mark)]
        for letter in "xy" if panel.kind == "cartesian" and marks else "":
            axis = panel.axis(letter)
            if (
                len(axis.names) >= 3
                and (letter, axis.shared) not in reported
                and (fault := _fault(scene, marks, letter))
            ):
                reported.add((letter, axis.shared))
                yield fault


def _fault(scene: Scene, marks: list[Mark], letter: str) -> Fault | None:
    index = marks[0].panel
    axis = scene.panels[index].axis(letter)
    places, labels = (list(column) for column in zip(*sorted(axis.names), strict=True))
    numbers = label_values.numbers(labels)
    readings: list[tuple[str | None, list[float]]] = [(None, numbers)] if numbers else [*label_values.dates(labels)]
    problems = [
        _problem(axis, marks, letter, np.array(places), np.array(values), not numbers) for _, values in readings
    ]
    if not problems or not all(problems):
        return None
    spelling = min(readings, key=lambda way: np.abs(np.diff(way[1])).sum())[0]
    what = "numbers" if numbers else "dates"
    message = (
        f"the {letter} axis{in_panel(scene, index)} shows {what} as text ({listing(map(quoted, labels), 3)}), so it is "
        f"{problems[0]}: convert them with pd.{'to_numeric' if numbers else 'to_datetime'}"
    )
    ticks = [text.box for text in scene.texts if text.panel == index and text.role == f"{letter}tick"]
    zigzags = letter == "x" and problems[0] == "out of order" and any(mark.kind == "line" for mark in marks)
    fixes = partial(
        type_conversion.conversions,
        letter=letter,
        labels=labels,
        date_format=spelling,
        unordered=index if zigzags else None,
    )
    return Fault((letter, axis.shared), message, geometry.union(ticks or [scene.panels[index].box]), fixes)


def _problem(axis: Axis, marks: list[Mark], letter: str, places: Floats, values: Floats, are_dates: bool) -> str | None:
    steps = np.diff(values) / np.maximum(np.diff(places), 1e-9)
    in_order = bool((steps > 0).all() or (steps < 0).all())
    bars = [mark for mark in marks if mark.kind == "bars"]
    if axis.kind == "category" and any(mark.horizontal == (letter == "x") for mark in bars):
        return "not a scale at all"
    spanning = [
        m for m in marks if m.kind in ("line", "points") and len(np.unique((m.x if letter == "x" else m.y).round())) > 2
    ]
    if not spanning:
        # Bars and boxes stand for categories, which may be in any order but the alphabet's: 1, 10, 2.
        labels = [name for _, name in sorted(axis.names)]
        by_size = any((np.diff(mark.y) <= 0).all() or (np.diff(mark.y) >= 0).all() for mark in bars)
        return "out of order" if bars and labels == sorted(labels) and not in_order and not by_size else None
    if any(mark.kind == "field" for mark in marks) or not _are_row_numbers(axis, spanning, letter):
        return None
    if not in_order:
        return None if _is_a_ranking(spanning, letter) else "out of order"
    # Doublings are a log scale. Levels that were given their own ticks or slots are meant as categories.
    is_geometric = (values > 0).all() and np.ptp(np.diff(np.log(values))) < 0.5 * abs(np.diff(np.log(values)).mean())
    has_slots = sorted(axis.limits) == [places[0] - 0.5, places[-1] + 0.5] or bool(bars)
    is_meant = has_slots or (not are_dates and ((axis.fixed_ticks and axis.kind == "labelled") or is_geometric))
    unevenness = np.abs(steps).max() / np.abs(steps).min()
    return "wrongly spaced" if unevenness > (_UNEVEN_DATES if are_dates else _UNEVEN_NUMBERS) and not is_meant else None


def _are_row_numbers(axis: Axis, marks: list[Mark], letter: str) -> bool:
    """pandas plots a text index at 0, 1, 2 and labels the ticks. Other hand-made labels are the author's business."""
    return axis.kind == "category" or all(letter == "x" and np.array_equal(m.x, np.arange(len(m.x))) for m in marks)


def _is_a_ranking(marks: list[Mark], letter: str) -> bool:
    """A dot plot of codes or years, sorted by its measure."""
    measures = [np.diff(mark.y if letter == "x" else mark.x) for mark in marks]
    uneven = all(np.ptp(steps) > 1e-9 for steps in measures)
    return marks[0].kind == "points" and uneven and any((steps <= 0).all() or (steps >= 0).all() for steps in measures)


RULE = Rule(
    "numbers-as-text",
    "error",
    "Numbers or dates are plotted as strings, so that the axis is out of order or wrongly spaced.",
    "Strings that happen to be in order and evenly spaced pass, as do bars and boxes for numbered categories, "
    "doublings, and trading days.",
    "Converts them where they are plotted, with `pd.to_numeric` or `pd.to_datetime`.",
    check,
)
