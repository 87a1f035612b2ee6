"""Finds out where a figure's values come from, running its script again on changed tables where that is needed."""

import asyncio
import re
import tempfile
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from figloop.checks.data.matching import Matcher
from figloop.checks.data.origin import Origin, Tracing
from figloop.checks.evidence import Evidence
from figloop.render.capture import CapturedFigure
from figloop.render.series import Series, series_in
from figloop.tables.perturbation import perturbed
from figloop.tables.table import Table

Rerun = Callable[[Mapping[Table, Path]], Awaitable[CapturedFigure | None]]
"""Runs the script with each table replaced by a file, and gives the same figure; None if the script failed."""

_MOST_SERIES = 60
# These open files without Python, so they would not see a replaced table.
_READS_NATIVELY = re.compile(r"\b(polars|duckdb|pyarrow)\b")


async def traced(evidence: Evidence, rerun: Rerun | None) -> Evidence:
    """The evidence with its tracing. Without `rerun`, values are only matched."""
    if not evidence.tables:
        return evidence
    origins = await asyncio.to_thread(_origins, evidence)
    tracing = Tracing(origins)
    wanted = "data-not-used" not in evidence.settings.ignore and not _READS_NATIVELY.search(evidence.source)
    if rerun is not None and wanted and _is_in_doubt(evidence, origins):
        tracing = await _by_rerunning(evidence, tracing, rerun)
    return replace(evidence, tracing=tracing)


def _origins(evidence: Evidence) -> list[Origin | None]:
    matchers = [Matcher(table, evidence.source) for table in evidence.tables]
    with np.errstate(all="ignore"):
        return [
            next(filter(None, (each.origin_of(series) for each in matchers)), None) if place < _MOST_SERIES else None
            for place, series in enumerate(evidence.series)
        ]


def _is_in_doubt(evidence: Evidence, origins: Sequence[Origin | None]) -> bool:
    if not origins:
        return _has_unread_marks(evidence)
    typed = {float(number) for number in re.findall(r"\d+\.?\d*", evidence.source)}
    return any(
        origin is None or not origin.whole or np.isin(np.abs(series.y[:50]), list(typed)).mean() > 0.8
        for series, origin in zip(evidence.series, origins, strict=True)
    )


def _has_unread_marks(evidence: Evidence) -> bool:
    """Contours, 3D and the like give no series, and can be compared only as pixels."""
    scene = evidence.scene
    unread = any(
        not mark.guide
        and not mark.helper
        and (mark.kind in ("shape", "segments") or (mark.kind == "field" and not len(mark.y)))
        for mark in scene.marks
    )
    return unread or any(panel.unknown or panel.kind == "other" for panel in scene.panels)


async def _by_rerunning(evidence: Evidence, tracing: Tracing, rerun: Rerun) -> Tracing:
    still = set(range(len(evidence.series)))
    has_dates = any("date" in table.kinds.values() for table in evidence.tables)
    for dates in (False, True) if has_dates else (False,):
        with tempfile.TemporaryDirectory(prefix="figloop-") as folder:
            copies = {table: Path(folder, str(place)) for place, table in enumerate(evidence.tables)}
            for table, copy in copies.items():
                copy.write_bytes(await asyncio.to_thread(perturbed, table, dates=dates))
            shot = await rerun(copies)
        if shot is None:
            return tracing  # A script that trips over the changes depends on them.
        if shot.png != evidence.png and _has_unread_marks(evidence):
            return tracing
        again = series_in(shot.scene)
        if len(again) != len(evidence.series):
            return tracing
        still = {index for index in still if not _moved(evidence.series[index], again[index], y_alone=dates)}
        if not still and evidence.series:
            break
    return replace(tracing, still=frozenset(still), ignores_tables=len(still) == len(evidence.series))


def _moved(before: Series, after: Series, *, y_alone: bool) -> bool:
    """Made-up values are often drawn over the table's real dates, unless the dates are the point, as on a timeline."""
    pairs = [(before.y, after.y)]
    if not y_alone or len(np.unique(before.y)) <= 8 or np.ptp(np.diff(before.y)) == 0:
        pairs.append((before.x, after.x))
    return any(old.shape != new.shape or not np.allclose(old, new, 1e-9, 0, equal_nan=True) for old, new in pairs)
