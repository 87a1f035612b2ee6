"""Where each drawn value lies on the picture, so that a page can show it under the pointer."""

import json
import math
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from figloop.checks import geometry
from figloop.checks.evidence import Evidence
from figloop.checks.listed_values import listed_series
from figloop.render.scene import Floats, Mark, Scene
from figloop.render.series import Series

MAX_SPOTS = 3000


def spots_json(evidence: Evidence) -> str:
    """A list of `box`, `series`, `x`, `y` and `rows`. A series that would pass the limit has none."""
    sizes: dict[tuple[Mark, float], dict[float, float]] = defaultdict(dict)
    for account in (account for account in evidence.accounts if account.verified and len(account.drawn.x) <= MAX_SPOTS):
        counts = account.group_sizes
        if counts is None and account.rows is not None and not (account.statistics or account.form or account.model):
            counts = np.ones(len(account.drawn.x))
        known = [] if counts is None else counts.tolist()
        for x, y, count in zip(account.drawn.x.tolist(), account.drawn.values.tolist(), known, strict=False):
            for series in account.drawn.series:
                sizes[series.mark, y][x] = count
    spots: list[dict[str, object]] = []
    for series in (series for series in listed_series(evidence) if len(spots) + len(series.x) <= MAX_SPOTS):
        boxes = np.round(list(_boxes(evidence.scene, series)), 1).tolist()
        values = zip(boxes, series.x.tolist(), series.y.tolist(), series.x_text, series.y_text, strict=False)
        for box, x, y, x_text, y_text in values:
            if math.isfinite(sum(box)) and y_text:
                count = _nearest(sizes[series.mark, y], x)
                rows = int(count) if count > 0 else None
                spots.append({"box": box, "series": series.name, "x": x_text, "y": y_text, "rows": rows})
    return json.dumps(spots)


def _nearest(counts: dict[float, float], x: float) -> float:
    """A bar of a group is drawn beside its key."""
    return counts.get(x if x in counts else min(counts, key=lambda key: abs(key - x), default=x), 0)


def _boxes(scene: Scene, series: Series) -> Iterator[Floats]:
    mark, panel = series.mark, scene.panels[series.mark.panel]
    if mark.kind == "wedge":
        for wedge in (other for other in scene.marks if other.panel == mark.panel and other.kind == "wedge"):
            yield np.tile(np.nanmean(wedge.pixels, axis=0), 2)
    elif mark.kind == "bars" and len(mark.pixels) == 5 * len(series.x):
        for corners in mark.pixels.reshape(-1, 5, 2)[:, :4]:
            box = geometry.extent(corners)
            yield np.array((box and geometry.overlap(geometry.grown(box, 0.1), panel.box)) or [np.nan] * 4)
    elif mark.kind in ("line", "points") and series.x is mark.x and len(mark.pixels) == len(series.x):
        yield from np.tile(mark.pixels, 2)
