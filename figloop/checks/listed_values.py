"""The values that a figure shows, as they are listed beside it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from figloop.accounts.drawn import Drawn
from figloop.checks.evidence import Evidence
from figloop.render.scene import Floats, Scene
from figloop.render.series import Series


def as_a_series(drawn: Drawn, scene: Scene) -> Series:
    first = drawn.series[0]
    lies = drawn.x_axis is scene.panels[drawn.panel].y
    mark = first.mark.model_copy(update={"horizontal": lies})
    labels = list(drawn.given_labels) if drawn.given_labels else None
    return replace(
        first,
        mark=mark,
        name=drawn.title,
        x=drawn.x,
        y=drawn.values,
        x_axis=drawn.x_axis,
        y_axis=drawn.value_axis,
        x_names=labels,
    )


def listed_series(evidence: Evidence) -> list[Series]:
    """For values.csv. A box plot is its medians, and not each stroke of its boxes and violins."""
    boxes = [account.drawn for account in evidence.accounts if account.drawn.shape == "box"]
    panels = {box.panel for box in boxes}
    strokes = {
        series.mark for box in boxes for series in box.series if not series.named or series.mark.kind != "points"
    }
    strokes |= {mark for mark in evidence.scene.marks if mark.panel in panels and mark.kind == "area"}
    if evidence.accounts:  # Error bars and bands are in details.csv, and decoration is nowhere.
        drawn = {series.mark for account in evidence.accounts for series in account.drawn.series}
        strokes |= {mark for mark in evidence.scene.marks if mark not in drawn}
    kept = [series for series in evidence.series if series.mark not in strokes]
    return [*(as_a_series(box, evidence.scene) for box in boxes), *kept]


def details_of(evidence: Evidence) -> list[tuple[Series, Sequence[Floats]]]:
    details: list[tuple[Series, Sequence[Floats]]] = []
    for account in evidence.accounts:
        sizes, ends, unknown = account.group_sizes, account.drawn.ends, np.full(len(account.drawn.x), np.nan)
        if sizes is not None or ends is not None:
            columns = [unknown if sizes is None else sizes, *(ends or (unknown, unknown))]
            details.append((as_a_series(account.drawn, evidence.scene), columns))
    return details
