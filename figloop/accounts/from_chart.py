"""Holds a Chart's picture against the Queries that it is lowered to. All that they give must be drawn."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from figloop.accounts.account import Account
from figloop.accounts.claims.binding import Verdicts
from figloop.accounts.differences import distance
from figloop.accounts.drawn import Drawn
from figloop.accounts.holding import readings
from figloop.accounts.models.search import Offer
from figloop.accounts.recomputed import Recomputed, Views, recompute_here
from figloop.accounts.table_view import TableView
from figloop.charts.chart import Chart
from figloop.charts.compiler import Compiled, compile_chart, tables_for
from figloop.charts.plot import Ends, Shown
from figloop.errors import InputError
from figloop.queries.query import Query, by_variable
from figloop.queries.words import in_words
from figloop.render.scene import Scene
from figloop.tables.table import Table

_THINNED_FROM = 20_000
"""With more values than this, a Chart draws a sample or the extremes."""


@dataclass(frozen=True)
class ChartValues:
    """What a Chart must draw. That needs no picture, so it can be computed while the Chart is drawn."""

    chart: Chart
    compilations: Sequence[Compiled]
    """One, but for a stored Chart that does not say which of several tables it is of."""
    views: Views
    results: Mapping[str, Recomputed]
    """By their SQL."""


def values_to_draw(chart: Chart, tables: Sequence[Table], script: str) -> ChartValues:
    compilations = _compilations(chart, tables)
    views = {table: TableView(table, script) for table in tables}
    named = by_variable(tables)
    statements = dict.fromkeys(sql for compiled in compilations for sql in _statements_of(compiled))
    results = {sql: recompute_here(Query.parse(sql, named, is_trusted=True), views) for sql in statements}
    return ChartValues(chart, compilations, views, results)


def _statements_of(compiled: Compiled) -> Iterator[str]:
    for panel in compiled.panels:
        for shown in panel.drawing.shown:
            yield shown.sql
            yield from shown.ends[1:] if shown.ends else ()


def _compilations(chart: Chart, tables: Sequence[Table]) -> list[Compiled]:
    meant = [] if chart.panels else tables_for(chart, tables)
    candidates = [chart.changed(table=table.title) for table in meant] if len(meant) > 1 else [chart]
    found = []
    for candidate in candidates:
        with suppress(InputError):
            found.append(compile_chart(candidate, tables))
    return found


def charted(
    compiled: Compiled, scene: Scene, drawn: Sequence[Drawn], values: ChartValues, *, is_whole: bool
) -> Verdicts:
    """Unless `is_whole`, the figure has more series than are looked at."""
    verdicts = Verdicts()
    for number, panel in enumerate(compiled.panels):
        own = _in_frame(number, scene, drawn) if len(compiled.panels) > 1 else drawn
        for shown in panel.drawing.shown:
            result = values.results[shown.sql]
            if result.answer.error:
                verdicts.notes.append(f"The Chart's values could not be recomputed: {result.answer.error}")
                continue
            if shown.distribution == "smoothed":
                verdicts.offers.append(Offer(own, [result], "chart"))
                continue
            marks = [mark for mark in own if _may_show(mark, shown) and mark not in verdicts.accounts]
            _judge(result, marks, verdicts, is_whole=is_whole)
            if shown.ends:
                results = [values.results[sql] for sql in shown.ends[1:]]
                _judge_ends(shown.ends, results, [mark for mark in marks if mark in verdicts.accounts], verdicts)
    return verdicts


def _in_frame(number: int, scene: Scene, drawn: Sequence[Drawn]) -> list[Drawn]:
    """Twin axes are one frame, and a colour bar is none."""
    frames = list(dict.fromkeys(panel.group for panel in scene.panels if panel.kind != "colorbar"))
    return [mark for mark in drawn if scene.panels[mark.panel].group in frames[number : number + 1]]


def _judge_ends(ends: Ends, results: Sequence[Recomputed], marks: Sequence[Drawn], verdicts: Verdicts) -> None:
    """Each end of the error bars is held to its Query as a series of its own."""
    with_ends = [mark for mark in marks if mark.ends is not None]
    if not marks or any(result.answer.error for result in results):
        return
    if not with_ends and len(results[0].values):
        verdicts.refutations.setdefault(marks[0], f"its error bars, the {ends.name}, are not drawn around it")
    is_verified = dict.fromkeys(with_ends, True)
    for side, result in enumerate(results):
        owners, found = {_one_end(mark, side): mark for mark in with_ends}, Verdicts()
        _judge(result, list(owners), found, is_whole=True)
        for end, mark in owners.items():
            is_verified[mark] &= end in found.accounts and found.accounts[end].verified
            if problem := found.refutations.get(end):
                verdicts.refutations.setdefault(
                    mark, f"at the {('low', 'high')[side]} ends of its error bars, {problem}"
                )
    for mark in filter(is_verified.get, with_ends):
        verdicts.accounts[mark] = replace(verdicts.accounts[mark], claimed_ends=f"show the {ends.name}")


def _one_end(mark: Drawn, side: int) -> Drawn:
    assert mark.ends is not None
    has_one = mark.ends[0] < mark.ends[1]
    labels = mark.labels and [label for label, is_kept in zip(mark.labels, has_one, strict=True) if is_kept]
    return replace(mark, x=mark.x[has_one], values=mark.ends[side][has_one], given_labels=labels, ends=None, edges=None)


def _may_show(mark: Drawn, shown: Shown) -> bool:
    return not mark.is_outline and (
        mark.shape == shown.shape or shown.distribution is not None or mark.cell_y is not None
    )


def _judge(result: Recomputed, marks: Sequence[Drawn], verdicts: Verdicts, *, is_whole: bool) -> None:
    is_drawn, differing = np.zeros(len(result.values), dtype=bool), list[Account]()
    for mark in marks:
        found = list(readings(mark, result, "chart"))
        matches = [account for account in found if account.refutation is None and account.shown is not None]
        # Of series with equal values, each shows a group of its own.
        best = max(
            matches,
            key=lambda own: (own.verified, not own.has_unexplained_rows, not is_drawn[own.shown].all()),
            default=None,
        )
        if best is None or best.shown is None:
            differing += found
        elif not is_drawn[best.shown].all() or not best.drawn.values.any() or best.fixed:
            is_drawn[best.shown[best.shown >= 0]] = True
            verdicts.accounts[mark] = best
    is_missing = ~is_drawn & np.isfinite(result.values) & (result.values != 0)
    may_lack_some = not is_whole or len(result.values) > _THINNED_FROM
    if not marks or not is_missing.any() or (may_lack_some and is_drawn.any()):
        return
    nearest = min(differing, key=distance, default=None)
    problem = nearest.refutation if nearest else f"{is_missing.sum():,} of the chart's values are not drawn"
    verdicts.refutations.setdefault(
        nearest.drawn if nearest else marks[0], f"{problem} (the chart: {in_words(result.query)})"
    )
