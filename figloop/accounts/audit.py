"""Gives every drawn series its Account: from its Chart, from a claim, or by recognition."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from figloop.accounts.account import Account, Audit
from figloop.accounts.ambiguity import without_ambiguous
from figloop.accounts.claims import run_claims, unusable
from figloop.accounts.comparison import SCALES, tolerance
from figloop.accounts.drawn import Drawn, drawn_in
from figloop.accounts.error_bars import with_spreads
from figloop.accounts.from_chart import compilations, references_of
from figloop.accounts.group_names import named_apart
from figloop.accounts.recognition import Recognizer
from figloop.accounts.references import Reference
from figloop.accounts.table_view import TableView
from figloop.blocking import in_daemon_thread
from figloop.charts.chart import Chart
from figloop.render.scene import Scene
from figloop.render.series import Series
from figloop.tables.table import Table
from figloop.text import listing, quoted

_MOST_SERIES, _LONG = 120, 500_000
_STILL_REFUTED = "these values disagreed with an earlier claim, and no claim verifies them now"


async def audit(
    scene: Scene,
    series: Sequence[Series],
    script: str,
    tables: Sequence[Table],
    chart: Chart | None = None,
    refuted: Collection[tuple[float, ...]] = (),
) -> Audit:
    """`refuted` are the fingerprints of series whose claim failed in an earlier round."""
    views = [TableView(table, script) for table in tables]
    references, notes = await run_claims(script, views)

    def work() -> Audit:
        drawn = drawn_in(scene, series)
        compiled = compilations(chart, tables) if chart else []
        stated = [*references, *(one for each in compiled for one in references_of(each, views, script))]
        recognizers = [Recognizer(view) for view in views]
        readings = {
            each: [
                (one, reading) for one in stated if _is_in_its_panel(one, each, scene) for reading in one.readings(each)
            ]
            for each in drawn[:_MOST_SERIES]
        }
        # On a long table, what recognition would add to a verified series is not worth its time.
        is_long = any(view.size > _LONG for view in views)
        recognized = {
            each: Account(each) if is_long and any(r.verified for _, r in found) else _recognized(each, recognizers)
            for each, found in readings.items()
        }
        held, unused = _held_against(recognized, readings, [each for each in stated if not _is_a_guide(each, scene)])
        accounts = [_with_history(held.get(each) or Account(each), refuted) for each in drawn]
        found = Audit(
            named_apart(accounts), notes=[*notes, *(unusable(each, "it matches no series") for each in unused)]
        )
        if not compiled:  # A Chart refuses an ambiguous column.
            for table in tables:
                found = without_ambiguous(found, table, script)
            return found
        remarks = [*(remark for panel in compiled[0].panels for remark in panel.drawing.remarks), *compiled[0].notes]
        return replace(found, title=compiled[0].title, remarks=list(dict.fromkeys(remarks)))

    return await in_daemon_thread(work)


def _is_in_its_panel(reference: Reference, drawn: Drawn, scene: Scene) -> bool:
    return not reference.letter or scene.panels[scene.panels[drawn.panel].group].title.startswith(
        f"({reference.letter})"
    )


def _recognized(drawn: Drawn, recognizers: Sequence[Recognizer]) -> Account:
    best = None
    for recognizer in recognizers:
        found = recognizer.account_of(drawn)
        best = found if found and (found.verified or not best) else best
        if best and best.verified:
            break
    return with_spreads(best) if best else Account(drawn)


def _held_against(
    recognized: dict[Drawn, Account],
    readings: dict[Drawn, list[tuple[Reference, Account]]],
    references: Sequence[Reference],
) -> tuple[dict[Drawn, Account], list[str]]:
    """The Accounts, and the claims that are about no series."""
    accounts, used, settled = dict(recognized), set(), set()
    for drawn, found in readings.items():
        fitting = [(one, reading) for one, reading in found if reading.refutation is None]
        if fitting:
            _, reading = max(fitting, key=lambda each: each[1].verified)
            accounts[drawn] = _merged(reading, recognized[drawn])
            used |= {one.description for one, each in fitting if each.verified == reading.verified}
            settled.add(drawn)
            if missing := _dropped_keys(reading, [each for found in readings.values() for _, each in found]):
                refutation = f"the claim has {listing(map(quoted, missing))} too, and the figure does not"
                accounts[drawn] = replace(accounts[drawn], verified=False, refutation=refutation)
    # Of two series with the same values and different names, the second may be what an unused claim is about.
    firsts = {drawn.fingerprint: drawn for drawn in reversed(readings)}
    copies = {
        each
        for each in settled
        if (each.name, each.panel) != (firsts[each.fingerprint].name, firsts[each.fingerprint].panel)
    }
    for reference in references:
        is_used = reference.description in used
        rivals = [
            reading
            for drawn, found in readings.items()
            for one, reading in found
            if one is reference
            and reading.refutation
            and (drawn not in settled or (drawn in copies and not is_used and reference.basis == "claim"))
            and _is_about(reference, reading, recognized[drawn], is_used=is_used)
        ]
        for reading in sorted(rivals, key=_distance)[: None if len(reference.keys) > 1 else 1]:
            if not accounts[reading.drawn].refutation:
                refutation = f"{reading.refutation} (the {reference.basis}: {reading.description})"
                accounts[reading.drawn] = replace(recognized[reading.drawn], verified=False, refutation=refutation)
                settled.add(reading.drawn)
                used.add(reference.description)
    return accounts, list(
        dict.fromkeys(e.description for e in references if e.basis == "claim" and e.description not in used)
    )


def _dropped_keys(reading: Account, readings: Sequence[Account]) -> list[str]:
    """Categories of a claim that no series draws. Drawing only the largest or the smallest is a choice."""
    key, expected = reading.key, reading.expected
    if reading.basis != "claim" or not reading.verified or reading.has_a_rest or key is None or expected is None:
        return []
    parts = [each.comparison for each in readings if each.description == reading.description and not each.refutation]
    is_shown = np.isin(np.arange(len(key)), np.concatenate([each.true for each in parts if each]))
    missing = ~is_shown & np.isfinite(expected) & (expected != 0)
    if key.kind != "text" or not missing.any() or not is_shown.any():
        return []
    is_an_end = (
        expected[missing].max() <= expected[is_shown].min() or expected[missing].min() >= expected[is_shown].max()
    )
    return [] if is_an_end else [key.text(int(place)) for place in np.flatnonzero(missing)]


def _is_a_guide(reference: Reference, scene: Scene) -> bool:
    """One value, at which a line crosses the panel."""
    levels = [
        each[0] for mark in scene.marks if mark.guide and mark.kind == "line" for each in (mark.x, mark.y) if len(each)
    ]
    return len(reference.values) == 1 and bool(np.isclose(levels, reference.values[0]).any())


def _is_about(reference: Reference, reading: Account, recognized: Account, *, is_used: bool) -> bool:
    """Whether a series that differs from a claim is the one that the claim is about."""
    drawn, comparison = reading.drawn, reading.comparison
    assert comparison is not None and reading.expected is not None
    is_at_its_keys = (comparison.labelled >= 0).mean() >= 0.5
    has_as_many = np.isfinite(reading.expected).sum() == len(drawn.values) > 1
    if reference.basis == "chart":  # Its outliers and its bands stand at the same keys.
        is_a_part = drawn.shape == "points" or len({*drawn.x}) < len(drawn.x) or drawn.series[0].name.endswith("edge)")
        is_a_part |= "R² = " in drawn.name
        return bool(is_at_its_keys and not recognized.verified and not is_a_part)
    if drawn.ends is not None and re.search(r"(?i)stddev|sqrt|quantile", reference.description):
        return False  # It may be about the error bars.
    if is_used:  # Other series agree with it, so only one that is named after another of its groups can be meant.
        return bool(is_at_its_keys and len(reference.keys) > 1 and _names_a_group(reference, drawn))
    if drawn.shape == "box" and reference.statistic != "median":
        return False
    return bool(
        is_at_its_keys
        or comparison.outcome == "misplaced"
        or (has_as_many and (drawn.labels is not None or drawn.is_dated))
    )


def _names_a_group(reference: Reference, drawn: Drawn) -> bool:
    names = [drawn.name] if drawn.name or drawn.shape not in ("bars", "wedge") else [drawn.series[0].panel]
    return any((each.key.places_named(names, loosely=False) >= 0).any() for each in reference.keys)


def _distance(reading: Account) -> tuple[float, float]:
    comparison, values = reading.comparison, reading.drawn.values
    assert comparison is not None and reading.expected is not None
    known = comparison.labelled >= 0
    gaps = np.abs(reading.expected[comparison.labelled[known]] * comparison.scale - values[known])
    gaps = gaps[np.isfinite(gaps)]
    return -known.mean(), float(gaps.mean() / (np.abs(values).max() or 1)) if len(gaps) else np.inf


def _merged(stated: Account, recognized: Account) -> Account:
    """Recognition knows more of a series than its claim tells: its groups, its rows and its error bars."""
    is_plain = not (stated.form and stated.basis == "chart")
    is_plain &= not (stated.basis == "chart" and _agree_by_chance(stated, recognized))
    if stated.verified and recognized.verified and is_plain and stated.measure in (None, recognized.measure):
        has_better_words = recognized.rows is not None and bool(recognized.statistics or stated.basis == "claim")
        has_better_words &= "; " not in stated.description or stated.basis == "claim"  # Only a Chart knows its steps.
        has_better_words &= stated.basis == "claim" or stated.statistics <= recognized.statistics
        worded = recognized if has_better_words else stated
        return replace(
            recognized,
            basis=stated.basis,
            description=worded.description,
            is_a_histogram=worded.is_a_histogram,
            has_unexplained_rows=worded.has_unexplained_rows,
            statistics=recognized.statistics | stated.statistics,
        )
    return stated if stated.verified or recognized.basis is None else replace(recognized, verified=False)


def _agree_by_chance(stated: Account, recognized: Account) -> bool:
    """The same values from other groups, as when February's mean equals the first quarter's."""
    own, other = stated.group_sizes, recognized.group_sizes
    return own is not None and other is not None and bool((np.abs(own - other) > 0).any())


def _with_history(account: Account, refuted: Collection[tuple[float, ...]]) -> Account:
    """Values that were only sorted, rounded or rescaled have not changed."""
    if account.refutation or (account.verified and account.basis != "recognition"):
        return account
    count, *values = account.drawn.fingerprint
    slack = tolerance(account.drawn.values).max()
    earlier = [np.array(each[1:]) for each in refuted if each[0] == count and len(each) == len(values) + 1]
    is_same = any(np.abs(each * scale - values).max() <= slack for each in earlier for scale in SCALES)
    return replace(account, verified=False, refutation=_STILL_REFUTED) if is_same else account
