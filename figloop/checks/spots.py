"""Where each drawn value lies on the picture, so that a page can show it under the pointer."""

import json
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from figloop.checks import geometry
from figloop.checks.captions import listed_series
from figloop.checks.evidence import Evidence
from figloop.render.scene import Floats, Mark, Scene
from figloop.render.series import Series

MAX_SPOTS = 3000


def spots_json(evidence: Evidence) -> str:
    """A list of `box`, `series`, `x`, `y` and `rows`. A series that would pass the limit has none."""
    sizes: dict[tuple[Mark, float], list[tuple[float, float]]] = defaultdict(list)
    for account in (each for each in evidence.accounts if each.verified and len(each.drawn.x) <= MAX_SPOTS):
        counts = account.group_sizes
        if counts is None and account.rows is not None and not (account.statistics or account.form):
            counts = np.ones(len(account.drawn.x))
        for x, y, count in zip(account.drawn.x, account.drawn.values, () if counts is None else counts, strict=False):
            for series in account.drawn.series:
                sizes[series.mark, y].append((x, count))
    spots: list[dict[str, object]] = []
    for series in (each for each in listed_series(evidence) if len(spots) + len(each.x) <= MAX_SPOTS):
        for place, box in enumerate(_boxes(evidence.scene, series)):
            if np.isfinite(box).all() and series.y_text[place]:
                near = min(
                    sizes[series.mark, series.y[place]], key=lambda e: abs(e[0] - series.x[place]), default=(0, np.nan)
                )
                facts = {"series": series.name, "x": series.x_text[place], "y": series.y_text[place]}
                spots.append({"box": box.round(1).tolist(), **facts, "rows": int(near[1]) if near[1] > 0 else None})
    return json.dumps(spots)


def _boxes(scene: Scene, series: Series) -> Iterator[Floats]:
    mark, panel = series.mark, scene.panels[series.mark.panel]
    if mark.kind == "wedge":
        for wedge in (each for each in scene.marks if each.panel == mark.panel and each.kind == "wedge"):
            yield np.tile(np.nanmean(wedge.pixels, axis=0), 2)
    elif mark.kind == "bars" and len(mark.pixels) == 5 * len(series.x):
        for corners in mark.pixels.reshape(-1, 5, 2)[:, :4]:
            box = geometry.extent(corners)
            yield np.array((box and geometry.overlap(geometry.grown(box, 0.1), panel.box)) or [np.nan] * 4)
    elif mark.kind in ("line", "points") and series.x is mark.x and len(mark.pixels) == len(series.x):
        yield from np.tile(mark.pixels, 2)
