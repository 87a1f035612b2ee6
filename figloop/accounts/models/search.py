"""Gives an Account to each curve that is a model of some rows, and to what is drawn with it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from figloop.accounts.account import Account, Basis, fixed_in_all
from figloop.accounts.curves import is_a_plain_curve
from figloop.accounts.drawn import MOST_SERIES, Drawn
from figloop.accounts.group_names import named_apart
from figloop.accounts.models.bands import BOOTSTRAP, USUAL_LEVEL, intervals_with
from figloop.accounts.models.curve import Curve, Estimate, Match, match_in, matches_among
from figloop.accounts.models.densities import densities_of, violins_in
from figloop.accounts.models.effects import effects_account, is_a_forest
from figloop.accounts.models.fits import Fit, fits_of
from figloop.accounts.models.means import as_a_centre, intervals_of_means
from figloop.accounts.models.model import Interval
from figloop.accounts.models.sources import ResultSource, Source, TableSource, Work
from figloop.accounts.models.survival import survival_curves
from figloop.accounts.models.traced_fits import TracedFit, traced_fits
from figloop.accounts.origins import origins_of_pairs
from figloop.accounts.recomputed import Recomputed, Views
from figloop.render.scene import Floats, Scene

_MOST_BAND_POINTS = 400


@dataclass(frozen=True, eq=False)
class Offer:
    """The rows that a claim or a Chart gives for some series."""

    marks: Sequence[Drawn]
    results: Sequence[Recomputed]
    """As it is written; then with each other column as the value."""
    basis: Basis
    unmatched_claim: str = ""
    """Where the claim is and what it says, if no series has shown it yet."""


def with_models(accounts: Sequence[Account], scene: Scene, views: Views, offers: Sequence[Offer]) -> list[Account]:
    """Violins that stand around boxes get an Account of their own, after those."""
    search, found = _Search(traced_fits(scene.calls), views, offers), list[Account]()
    looked_at = accounts[:MOST_SERIES]
    with np.errstate(all="ignore"):
        for panel in dict.fromkeys(account.drawn.panel for account in looked_at):
            found += search.in_panel([account for account in looked_at if account.drawn.panel == panel])
    return [*(_held_to_its_claims(account, offers) for account in found), *accounts[MOST_SERIES:]]


def is_drawn_as_curves(offer: Offer) -> bool:
    """Some of its series are models of its rows, and the rest are no more than other curves and bands."""
    with np.errstate(all="ignore"):
        accounts = _Search([], {}, [offer]).in_panel([Account(mark) for mark in offer.marks])
    others = [account.drawn for account in accounts if account.model is None]
    are_curves = all(drawn.series[0].edge or is_a_plain_curve(drawn) for drawn in others)
    return len(others) < len(accounts) and are_curves


def _held_to_its_claims(account: Account, offers: Sequence[Offer]) -> Account:
    """A claim on a curve is known to be wrong once other rows, or other events, are found to give it."""
    if account.model is None or account.model.kind == "fit" or account.rows is None or account.query is None:
        return account
    if account.basis == "claim" and account.model.takes_no_for_the_event:
        problem = "its events are the rows where the claim's event is 0 or false: the curve or the claim is inverted"
        return replace(account, verified=False, refutation=problem)
    for offer in offers:
        result = offer.results[0]
        is_about_it = offer.unmatched_claim and any(account.drawn.series[0] in mark.series for mark in offer.marks)
        rows = result.rows_behind(np.arange(len(result.values))) if is_about_it else None
        if rows is not None and result.view is account.view and not result.query.combines_rows:
            has_other_rows = (account.rows & ~rows).any() or account.query.measure not in result.query.columns_read
            if has_other_rows:
                problem = f"it is the {account.description} ({offer.unmatched_claim})"
                return replace(account, verified=False, refutation=problem)
    return account


@dataclass
class _Search:
    traced: Sequence[TracedFit]
    views: Views
    offers: Sequence[Offer]
    work: Work = field(default_factory=Work)
    _of_results: dict[Recomputed, ResultSource] = field(default_factory=dict)

    @cached_property
    def _tables(self) -> list[TableSource]:
        return [TableSource(view, self.views, self.work) for view in self.views.values()]

    def in_panel(self, accounts: Sequence[Account]) -> list[Account]:
        data = [account for account in accounts if account.verified and account.shown is not None]
        found: dict[Account, list[Account]] = {}
        matches = list(filter(None, map(as_a_centre, data))) if len(data) < len(accounts) else []
        # Lines come first, since bands and ticks belong to them.
        for account in sorted(accounts, key=lambda account: account.drawn.shape != "line"):
            drawn = account.drawn
            if account.refutation:
                continue
            if violins := self._violins(drawn):
                found[account] = [account, *violins] if drawn.shape == "box" else violins
            elif part := _as_a_part(account, matches, accounts):
                found[account] = [part]
            elif match := self._match(self._curves(account, data, accounts), drawn):
                matches.append(match)
                found[account] = [_in_place_of(account, _with_its_band(match))]
            elif not account.verified and is_a_forest(drawn):
                effects = (effects_account(drawn, table, self.work) for table in self._tables)
                found[account] = [next(filter(None, effects), account)]
            elif account.verified and (intervals := intervals_of_means(account)):
                found[account] = [_with_intervals(account, intervals)]
        return named_apart(
            _with_densities_whole([own for account in accounts for own in found.get(account, [account])])
        )

    def _curves(self, account: Account, data: Sequence[Account], panel: Sequence[Account]) -> list[Curve]:
        """A survival curve that its claim verifies is still looked at, for the sake of its band and its rows."""
        drawn = account.drawn
        if account.verified:
            return [*survival_curves(drawn)] if account.basis == "claim" and not account.is_a_histogram else []
        points = [own for own in data if own.drawn.shape in ("points", "line", "bars", "area") and own.along]
        densities = densities_of(drawn, [own.drawn for own in panel])
        return [*survival_curves(drawn), *densities, *fits_of(drawn, points, self.traced)]

    def _match(self, curves: Sequence[Curve], drawn: Drawn) -> Match | None:
        self.work.turn_to_a_curve()
        return next((match for curve in curves for match in self._matches(curve, drawn) if match), None)

    def _matches(self, curve: Curve, drawn: Drawn) -> Iterator[Match | None]:
        """From the likeliest rows to the least likely."""
        if isinstance(curve, Fit):
            for part, columns in curve.drawn_data():
                yield from matches_among(curve, [part], [columns], self.work)
        yield from (match_in(curve, source, self.work) for source in self._sources(drawn))
        if isinstance(curve, Fit):
            yield from self._on_the_rows_of_a_call(curve)

    def _sources(self, drawn: Drawn) -> Iterator[Source]:
        for offer in (offer for offer in self.offers if drawn in offer.marks):
            for result in (result for result in offer.results if not result.answer.error):
                yield self._of_results.setdefault(result, ResultSource(result, offer.basis))
        yield from self._tables

    def _on_the_rows_of_a_call(self, fit: Fit) -> Iterator[Match]:
        """Rows that were chosen in a way that the script does not spell out, as outliers are dropped."""
        for table in self._tables:
            for call in self.traced:
                if self.work.allows(table.view.size) and (origins := origins_of_pairs(call.x, call.y, [table.view])):
                    part = table.part_with(origins[0].rows & origins[1].rows)
                    yield from matches_among(fit, [part], fit.columns_in(table), self.work)

    def _violins(self, drawn: Drawn) -> list[Account]:
        """One Account for those that show one Query."""
        groups: dict[object, list[Account]] = {}
        for readings in filter(None, violins_in(drawn)):
            match = self._match(readings, drawn)
            account = match.account if match else Account(readings[0].drawn)
            groups.setdefault(account if account.holds_group else account.result, []).append(account)
        return [_together(group) for group in groups.values()]


def _together(violins: Sequence[Account]) -> Account:
    first = violins[0]
    drawn = replace(first.drawn, series=tuple(series for own in violins for series in own.drawn.series))
    if first.model is None or not violins[1:]:
        return replace(first, drawn=drawn)
    shown = np.concatenate([own.shown for own in violins if own.shown is not None])
    fixed = fixed_in_all(violins)
    details = {own.model.detail for own in violins if own.model}
    model = replace(first.model, n=len(shown), parameters={}, detail=details.pop() if len(details) == 1 else "")
    is_verified = all(own.is_named for own in violins)
    return replace(first, drawn=drawn, verified=is_verified, fixed=fixed, part=shown, shown=shown, model=model)


def _in_place_of(account: Account, modelled: Account) -> Account:
    """What a claim has verified stays so."""
    if not account.verified:
        return modelled
    if modelled.holds_group:
        return account
    return replace(modelled, basis=account.basis, is_named=True, claimed_ends=account.claimed_ends)


def _with_its_band(match: Match) -> Account:
    drawn = match.account.drawn
    if drawn.ends is None:
        return match.account
    if intervals := _intervals(match.estimate, drawn.x, *drawn.ends):
        return _with_intervals(match.account, intervals)
    # A curve that passes through the error bars of its data may have been taken for their owner.
    has_a_band = any(mark.kind == "area" for mark in drawn.marks_of_ends)
    return match.account if has_a_band else replace(match.account, drawn=replace(drawn, ends=None, marks_of_ends=()))


def _with_intervals(account: Account, intervals: Sequence[Interval]) -> Account:
    """Noise leaves the level of a bootstrap open. It is then the usual one, unless the script names another."""

    def is_unlikely(interval: Interval) -> bool:
        if interval.method != BOOTSTRAP or interval.size == USUAL_LEVEL or account.view is None:
            return False
        return not account.view.mentions(rf"\b{interval.size:g}\b")

    intervals = sorted(intervals, key=is_unlikely)
    has_another_level = bool(intervals) and (intervals[0].kind, intervals[0].size) != ("CI", USUAL_LEVEL)
    return replace(account, intervals=intervals, spreads=account.spreads - ({"CI"} if has_another_level else set()))


def _with_densities_whole(accounts: Sequence[Account]) -> list[Account]:
    """One density may be drawn as a line and its filling, and a filling may have been read as two edges."""
    groups: dict[object, list[Account]] = {}
    for account in accounts:
        model = account.model if account.model and account.model.kind == "density" else None
        alike = model and (account.result, *account.fixed.items(), model.detail, account.holds_group)
        groups.setdefault(alike or account, []).append(account)
    found = []
    for group in groups.values():
        first, *rest = sorted(group, key=lambda own: (own.drawn.shape != "line", own.drawn.series[0].edge == "lower"))
        series = tuple(one for own in (first, *rest) for one in own.drawn.series)
        found.append(replace(first, drawn=replace(first.drawn, series=series)) if rest else first)
    return found


def _as_a_part(account: Account, matches: Sequence[Match], panel: Sequence[Account]) -> Account | None:
    """A limit or the censored times of a curve in its panel."""
    drawn = account.drawn
    for match in matches:
        part, intervals = match.estimate.part_shown_by(drawn), list[Interval]()
        if not (part or account.verified):
            part, intervals = _as_a_limit(drawn, match.estimate, panel)
        if part:
            model = replace(match.estimate.model, part=part)
            return _in_place_of(account, _with_intervals(replace(match.account, drawn=drawn, model=model), intervals))
    return None


def _as_a_limit(drawn: Drawn, estimate: Estimate, panel: Sequence[Account]) -> tuple[str, list[Interval]]:
    if edge := drawn.series[0].edge:
        edges = [own.drawn for own in panel if own.drawn.mark is drawn.mark]
        is_whole = len(edges) == 2 and np.array_equal(edges[0].x, edges[1].x)
        intervals = _intervals(estimate, drawn.x, edges[0].values, edges[1].values) if is_whole else []
        return f"{edge} limit" if intervals else "", intervals
    unknown = np.full(len(drawn.x), np.nan)
    for side, ends in (("lower", (drawn.values, unknown)), ("upper", (unknown, drawn.values))):
        intervals = _intervals(estimate, drawn.x, *ends) if drawn.shape == "line" else []
        if intervals:
            return f"{side} limit", intervals
    return "", []


def _intervals(estimate: Estimate, x: Floats, low: Floats, high: Floats) -> list[Interval]:
    """Of several values at one place, as at the corner of a step, the last holds."""
    last = np.flatnonzero(np.append(np.diff(x) != 0, True))
    chosen = last[np.linspace(0, len(last) - 1, min(len(last), _MOST_BAND_POINTS)).astype(int)]
    x, low, high = x[chosen], low[chosen], high[chosen]
    found = intervals_with(low, high, estimate.bands(x))
    # Another group's line may well lie as near as one end of a resampled band does.
    has_both_ends = np.isfinite(low + high).any()
    return intervals_with(low, high, estimate.resampled_bands(x)) if has_both_ends and not found else found
