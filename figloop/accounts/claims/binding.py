"""Holds each claim against the marks that its lines draw. It must match some, and says nothing of the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from figloop.accounts import binned
from figloop.accounts.account import Account
from figloop.accounts.claims.comments import Claim, claims_in, why_useless
from figloop.accounts.claims.ends import differing_ends, with_claimed_ends
from figloop.accounts.claims.shown_otherwise import are_levels_or_printed, spreads_of
from figloop.accounts.claims.unions import by_its_branches
from figloop.accounts.differences import distance, stands_at_its_keys
from figloop.accounts.drawn import Drawn
from figloop.accounts.holding import readings
from figloop.accounts.models.search import Offer, is_drawn_as_curves
from figloop.accounts.omissions import dropped_keys
from figloop.accounts.recomputed import Recomputed, Views, recompute
from figloop.blocking import in_daemon_thread
from figloop.queries.pitfalls import pitfalls_in
from figloop.queries.query import Query, by_variable
from figloop.queries.rewriting import branches_of, summarised, unpivoted
from figloop.render.scene import Scene
from figloop.text import listing, one_line, quoted

_MOST_VALUE_COLUMNS = 6
_SMOOTH = 50  # Points on an even grid, as a density or a fitted curve has.


@dataclass
class Verdicts:
    accounts: dict[Drawn, Account] = field(default_factory=dict)
    refutations: dict[Drawn, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    offers: list[Offer] = field(default_factory=list)
    """Rows that a curve may be a model of."""

    def accept(self, account: Account) -> None:
        best = self.accounts.get(account.drawn)
        if best is None or _rank(account) > _rank(best):
            self.accounts[account.drawn] = account


@dataclass(frozen=True)
class _Held:
    claim: Claim
    results: Sequence[Recomputed]
    """As it is written; then with another of its columns as the value, or summarised as its marks do."""
    marks: Sequence[Drawn]
    found: Sequence[Account]

    @property
    def matches(self) -> list[Account]:
        return [account for account in self.found if account.refutation is None]


async def claimed(
    script: str, scene: Scene, drawn: Sequence[Drawn], elsewhere: Sequence[Drawn], views: Views
) -> Verdicts:
    """`elsewhere` are the series of the script's other figures."""
    lines = {line for mark in (*drawn, *elsewhere) for line in mark.lines_with_ends}
    lines |= {line for mark in scene.marks if mark.guide and mark.kind == "line" for line in mark.lines}
    claims, everything = claims_in(script, by_variable(views), lines), [*drawn, *elsewhere]
    variants = {claim: _variants(claim.query, _marks_of(claim, everything)) for claim in claims if claim.query}
    unions = {claim.query: branches_of(claim.query) for claim in claims if claim.query}
    queries = [query for own in (*variants.values(), *unions.values()) for query in own]
    results = dict(zip(queries, await recompute(queries, views), strict=True))
    recomputed = {claim: [results[query] for query in variants.get(claim, ())] for claim in claims}
    verdicts = await in_daemon_thread(_Judge(script, scene, drawn, elsewhere).verdicts_on, recomputed)
    for mark, account in verdicts.accounts.items():
        if account.query and (branches := [results[query] for query in unions.get(account.query, ())]):
            verdicts.accounts[mark] = await in_daemon_thread(by_its_branches, account, branches)
    return verdicts


@dataclass(frozen=True)
class _Judge:
    script: str
    scene: Scene
    drawn: Sequence[Drawn]
    elsewhere: Sequence[Drawn]
    verdicts: Verdicts = field(default_factory=Verdicts)

    def verdicts_on(self, claims: Mapping[Claim, Sequence[Recomputed]]) -> Verdicts:
        usable = []
        for claim, variants in claims.items():
            results = _with_a_number_first(variants)
            if problem := claim.problem or why_useless(results[0]):
                self.verdicts.notes.append(claim.unusable(problem))
            else:
                usable.append(_hold(claim, results, _marks_of(claim, self.drawn)))
        for account in (account for held in usable for account in held.matches):
            self.verdicts.accept(account)
        for mark, account in self.verdicts.accounts.items():
            about_it = [result for held in usable if mark in held.marks for result in held.results]
            self.verdicts.accounts[mark] = with_claimed_ends(account, about_it)
        for held in usable:
            self._check_its_ends(held)
            offer = Offer(held.marks, held.results, "claim")
            if held.matches:
                self._check_its_groups(held)
                self._check_its_categories(held)
            elif not is_drawn_as_curves(offer):
                self._explain_or_refute(held)
                offer = replace(offer, unmatched_claim=_named(held.claim))
            self.verdicts.offers.append(offer)
        return self.verdicts

    def _check_its_ends(self, held: _Held) -> None:
        """Where it states a band or error bars, and its lines draw some that nothing explains."""
        for mark in filter(self._has_unexplained_ends, held.marks):
            nearest = min(differing_ends(mark, held.marks, held.results, held.matches), key=distance, default=None)
            if nearest and stands_at_its_keys(nearest):
                self._refute(held, mark, f"in its band or error bars, {nearest.refutation}")
                return

    def _has_unexplained_ends(self, mark: Drawn) -> bool:
        account = self.verdicts.accounts.get(mark)
        return (mark.is_an_edge and not account) or (mark.ends is not None and not (account and account.claimed_ends))

    def _check_its_groups(self, held: _Held) -> None:
        """A claim with several groups is about each series that is named after one, and drawn like the others."""
        matched = {(account.result, *account.fixed.items()) for account in held.matches}
        looks = {(account.result, account.drawn.shape) for account in held.matches}
        for account in sorted(self._comparable(held), key=distance):
            group, mark = (account.result, *account.fixed.items()), account.drawn
            is_named_after_it = account.fixed and account.is_named and (mark.name or mark.headings)
            if is_named_after_it and group not in matched and (account.result, mark.shape) in looks:
                matched.add(group)
                self._refute(held, mark, account.refutation)

    def _check_its_categories(self, held: _Held) -> None:
        for account in held.matches:
            is_taken = self.verdicts.accounts[account.drawn].shown is account.shown
            if is_taken and (missing := dropped_keys(account, held.matches)):
                problem = f"the claim has {listing(map(quoted, missing))} too, and the figure does not"
                self._refute(held, account.drawn, problem)
                return

    def _explain_or_refute(self, held: _Held) -> None:
        comparable, values = self._comparable(held), held.results[0].values
        others = [*spreads_of(held.marks), *_marks_of(held.claim, self.elsewhere)]
        if _hold(held.claim, held.results, others).matches:
            return
        if not comparable and are_levels_or_printed(values, self.scene):
            return
        unexplained = [mark for mark in held.marks if mark not in self.verdicts.accounts]
        if not comparable and (self.scene.has_unread_panels or any(map(cannot_be_compared, unexplained))):
            self.verdicts.notes.append(held.claim.unusable("figloop cannot compare it with the curve below it"))
        elif nearest := min(reversed(comparable or self._free(held) or held.found), key=distance, default=None):
            self._refute(held, nearest.drawn, nearest.refutation)
        elif held.marks:
            self._refute(held, held.marks[0], f"the lines below the claim draw none of its {len(values):,} values")

    def _free(self, held: _Held) -> list[Account]:
        """Its readings of the marks that no claim matches."""
        return [account for account in held.found if account.drawn not in self.verdicts.accounts]

    def _comparable(self, held: _Held) -> list[Account]:
        return [account for account in self._free(held) if stands_at_its_keys(account)]

    def _refute(self, held: _Held, drawn: Drawn, problem: str | None) -> None:
        pitfalls = dict.fromkeys(pitfalls_in(held.results[0].query, self.script))
        hints = "".join(f"; mind that {pitfall}" for pitfall in pitfalls)
        self.verdicts.refutations.setdefault(drawn, f"{problem} ({_named(held.claim)}){hints}")


def _named(claim: Claim) -> str:
    return f"the claim on line {claim.line}: {one_line(claim.text, 400)}"


def _marks_of(claim: Claim, drawn: Sequence[Drawn]) -> list[Drawn]:
    """A live Figure has no lines."""
    return [mark for mark in drawn if not mark.lines or any(line in claim.about for line in mark.lines_with_ends)]


def _variants(query: Query, marks: Sequence[Drawn]) -> list[Query]:
    if query.combines_rows:
        places = query.value_places
        return [*(query.about(place) for place in places[:_MOST_VALUE_COLUMNS]), *filter(None, [unpivoted(query)])]
    places = [-1, *range(len(query.outputs) - 2, -1, -1)]
    summaries = {"median" for mark in marks if mark.shape == "box"}
    summaries |= {"avg" for mark in marks if mark.ends or (mark.shape in ("bars", "line") and mark.edges is None)}
    summarised_too = filter(None, (summarised(query, function) for function in sorted(summaries)))
    return [*(query.about(place) for place in places[:_MOST_VALUE_COLUMNS]), *summarised_too]


def _with_a_number_first(results: Sequence[Recomputed]) -> Sequence[Recomputed]:
    """A claim of rows may end with a label or an event, and is then about one of its other columns."""
    if not results or results[0].answer.error or results[0].query.combines_rows:
        return results
    return [result for result in results if result.gives_numbers] or results


def _hold(claim: Claim, results: Sequence[Recomputed], marks: Sequence[Drawn]) -> _Held:
    found: list[Account] = []
    for mark in (mark for mark in marks if not mark.is_outline):
        for result in results:
            own = list(readings(mark, result, "claim"))
            is_as_written = result is results[0] or (mark.shape == "box" and result.query.combines_rows)
            found += [account for account in own if is_as_written or account.refutation is None]
            if any(account.verified for account in own):
                break
    return _Held(claim, results, marks, found)


def _rank(account: Account) -> tuple[bool, bool, bool]:
    return account.verified, account.is_named, not account.has_unexplained_rows


def cannot_be_compared(mark: Drawn) -> bool:
    if mark.is_outline:
        return True
    if mark.shape not in ("line", "area") or len(mark.x) < _SMOOTH or mark.is_dated or binned.is_binned(mark):
        return False
    with np.errstate(all="ignore"):
        return any(np.allclose(np.diff(x), x[1] - x[0]) for x in (mark.x, np.log(mark.x)))
