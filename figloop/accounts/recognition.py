"""Recognises a series with no claim: finds the rows, the key and the statistic that give its values."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from figloop.accounts.account import Account
from figloop.accounts.comparison import SCALES, UNLIKELY, Comparison, compare, tolerance
from figloop.accounts.correlations import as_correlations
from figloop.accounts.drawn import Drawn
from figloop.accounts.group_names import with_group_checked
from figloop.accounts.keys import OUTSIDE, REST, Key, Places
from figloop.accounts.row_matching import as_histogram, as_rows
from figloop.accounts.summaries import Summaries, Summary, statistic_of, summaries
from figloop.accounts.table_view import Grouping, Rows, Subset, TableView, one_slice, slice_codes
from figloop.render.scene import Floats
from figloop.text import listing

_MOST_CELLS = 200_000
_MOST_COMPARED = 60
_FORMS = {
    "": "",
    "share": ", as a share of {whole}",
    "cumulative": ", added up",
    "change": ", as the change from the one before",
    "growth": ", as the growth from the one before",
}


class Recognizer:
    def __init__(self, view: TableView) -> None:
        self._view = view
        self._summaries: dict[tuple[Subset, tuple[Grouping, ...]], Summaries | None] = {}

    def account_of(self, drawn: Drawn) -> Account | None:
        """A reading under which the figure is right wins over one under which it is wrong."""
        best = None
        with np.errstate(all="ignore"):
            for account in self._readings(drawn):
                account = with_group_checked(account)
                if account.verified:
                    return account
                best = max(best or account, account, key=_is_wrong)
        return best

    def _readings(self, drawn: Drawn) -> Iterator[Account]:
        view, is_plain = self._view, drawn.shape in ("line", "points", "area")
        if histogram := as_histogram(view, drawn):
            yield histogram
        yield from as_correlations(view, drawn)
        rows = as_rows(view, drawn) if is_plain or (drawn.shape == "bars" and drawn.labels is None) else None
        if rows and rows.verified:
            yield rows
        places = {each: each.key.places(drawn) for each in view.groupings if _may_key(each.key, drawn)}
        matched = {each: float((places[each] >= 0).mean()) for each in places}
        likely = [each for each in places if matched[each] >= 0.5]
        for groupings in (likely, [each for each in places if each not in likely]):
            searches = [self._keyed(drawn, each, places[each]) for each in sorted(groupings, key=lambda g: -matched[g])]
            yield from _in_turn(searches)
            if groupings is likely:
                yield from self._by_column(drawn)
            if drawn.labels is not None and any(each.key.kind == "text" and matched[each] == 1 for each in likely):
                break  # The labels leave no doubt what it is keyed by.
        if rows:
            yield rows

    def _keyed(self, drawn: Drawn, grouping: Grouping, labelled: Places) -> Iterator[list[Account]]:
        """For each way to slice the table, the readings that it gives."""
        for subset, cuts in self._view.slicings(grouping):
            if found := self._summaries_of(subset, cuts, grouping):
                yield list(self._matches(drawn, grouping.key, labelled, found, subset, cuts, grouping))

    def _summaries_of(self, subset: Subset, cuts: tuple[Grouping, ...], grouping: Grouping | None) -> Summaries | None:
        view, groupings = self._view, (*cuts, *([grouping] if grouping else []))
        if (subset, groupings) not in self._summaries or not grouping:
            measures = [name for name in view.measures if name not in [each.key.name for each in groupings]]
            cells, keys = int(np.prod([len(each.key) for each in groupings])), len(grouping.key) if grouping else 1
            if cells > _MOST_CELLS or not view.may_spend((view.size + 10 * cells + 4000) * (1 + len(measures))):
                return None
            is_ordered = grouping is not None and grouping.key.kind != "text"
            found = summaries(
                view, slice_codes(subset, groupings)[0], cells // keys, keys, measures, is_ordered=is_ordered
            )
            if not grouping:
                return found
            self._summaries[subset, groupings] = found
        return self._summaries[subset, groupings]

    def _by_column(self, drawn: Drawn) -> Iterator[Account]:
        """A value for each of several columns, as `df[columns].mean()` gives."""
        measures = self._view.measures
        key = Key("column", None, "text", np.array(measures, dtype=object))
        labelled = key.places(drawn)
        for subset, cuts in self._view.slicings() if len(drawn.values) > 1 and (labelled >= 0).mean() > 0.5 else ():
            if found := self._summaries_of(subset, cuts, None):
                statistics = [each.statistic for each in found.names if each.measure == measures[0] and not each.form]
                # A column that the rows are cut by has no summaries.
                statistics = [
                    e for e in statistics if e != "count" and all(Summary(e, m) in found.names for m in measures)
                ]
                if not statistics:
                    continue
                rows = [[found.names.index(Summary(each, name)) for name in measures] for each in statistics]
                turned = Summaries(
                    [Summary(each, None) for each in statistics], found.values[rows, :, 0].transpose(0, 2, 1)
                )
                yield from self._matches(drawn, key, labelled, turned, subset, cuts, None)

    def _matches(
        self,
        drawn: Drawn,
        key: Key,
        labelled: Places,
        found: Summaries,
        subset: Subset,
        cuts: tuple[Grouping, ...],
        grouping: Grouping | None,
    ) -> Iterator[Account]:
        is_sliced = bool(cuts or subset.conditions)
        for summary, place, scales in _candidates(drawn, labelled, found)[:_MOST_COMPARED]:
            name, expected = found.names[summary], found.values[summary, place]
            comparison = compare(drawn, key, labelled, expected, scales)
            is_plain = (
                comparison.outcome == "agrees" and not is_sliced and len(drawn.values) > 1 and comparison.scale > 0
            )
            if comparison.outcome == "differs" or not (
                is_plain or comparison.chance * found.values.shape[1] < UNLIKELY
            ):
                continue
            if comparison.outcome == "unmatched" and not name.statistic and name.form not in ("", "share"):
                continue
            if drawn.shape == "box" and name.statistic not in ("median", None):
                continue
            alike = [
                other.statistic
                for other, values in zip(found.names, found.values[:, place], strict=True)
                if (other.form, other.measure or name.measure) == (name.form, name.measure or other.measure)
                and _gives(drawn, comparison, values)
            ]
            plain = Account(
                drawn,
                basis="recognition",
                view=self._view,
                statistics=frozenset(filter(None, alike)),
                grouping=grouping,
                key=key,
                expected=expected,
                comparison=comparison,
            )
            yield _account(self._view, plain, name, one_slice(subset, cuts, place))


def _in_turn(searches: list[Iterator[list[Account]]]) -> Iterator[Account]:
    """So that a simple reading by any key comes before an intricate one by the first."""
    while searches:
        search = searches.pop(0)
        if (accounts := next(search, None)) is not None:
            searches.append(search)
            yield from accounts


def _may_key(key: Key, drawn: Drawn) -> bool:
    return int(np.count_nonzero(drawn.values)) - 1 <= len(key) <= _MOST_CELLS and len(drawn.values) <= _MOST_CELLS


def _is_wrong(account: Account) -> bool:
    return bool(account.holds_group or (account.comparison and account.comparison.outcome == "misplaced"))


def _candidates(drawn: Drawn, labelled: Places, found: Summaries) -> list[tuple[int, int, tuple[float, ...]]]:
    """The summaries and slices that hold a few of the drawn values, which is quick to find out."""
    if drawn.shape == "wedge":
        return [
            (n, place, SCALES)
            for n, name in enumerate(found.names)
            if not name.form
            for place in range(found.values.shape[1])
        ]
    usable = np.flatnonzero((labelled != REST) & (drawn.values != 0))
    values, slack = drawn.values, tolerance(drawn.values)
    candidates: list[tuple[int, int, tuple[float, ...]]] = []
    for scale in SCALES if len(usable) else ():
        summary, place = np.nonzero((np.abs(found.values * scale - values[usable[0]]) <= slack[usable[0]]).any(axis=2))
        for each in (usable[-1], usable[len(usable) // 2], usable[len(usable) // 3]):
            holds = (np.abs(found.values[summary, place] * scale - values[each]) <= slack[each]).any(axis=1)
            summary, place = summary[holds], place[holds]
        candidates += [(int(n), int(each), (scale,)) for n, each in zip(summary, place, strict=True)]
    return candidates


def _gives(drawn: Drawn, comparison: Comparison, expected: Floats) -> bool:
    known = comparison.true >= 0
    gaps = np.abs(expected[comparison.true[known]] * comparison.scale - drawn.values[known])
    return bool(
        (gaps <= np.minimum(tolerance(drawn.values)[known], 0.499 if (expected % 1 == 0).all() else np.inf)).all()
    )


def _account(view: TableView, plain: Account, name: Summary, scope: Subset) -> Account:
    """Fills in the words and the rows."""
    key, grouping, comparison = plain.key, plain.grouping, plain.comparison
    assert key is not None and comparison is not None
    rows = scope.rows & np.isfinite(view.numbers(name.measure)) if name.measure else scope.rows
    is_right = comparison.outcome == "agrees" and not (comparison.labelled == OUTSIDE)[plain.drawn.values != 0].any()
    has_a_rest = bool((comparison.labelled == REST).any())
    if grouping is not None and has_a_rest:
        is_right &= _is_the_rest(view, plain, name, rows & ~grouping.rows_with(comparison.true) & (grouping.codes >= 0))
    elif grouping is not None:
        rows = rows & grouping.rows_with(comparison.true)
    what = name.measure or (
        "rows" if grouping else listing((key.text(each) for each in comparison.true if each >= 0), 8)
    )
    words = f"{name.statistic} of {what}" if name.statistic else what if name.form else f"{what} as is"
    words += f" by {key.name}" if grouping and (name.statistic or name.form) else ""
    words += scope.where + _FORMS[name.form].format(whole=name.whole.replace("{key}", key.name))
    x_column = key.column if not name.statistic and key.kind == "number" else None
    return replace(
        plain,
        description=words,
        verified=is_right,
        has_a_rest=has_a_rest,
        measure=name.measure,
        form=name.form,
        x_column=x_column,
        scope=scope.rows,
        rows=rows,
    )


def _is_the_rest(view: TableView, account: Account, name: Summary, rest: Rows) -> bool:
    """An "Other" is the other keys' values together, or the same statistic of their rows."""
    comparison, values = account.comparison, account.drawn.values
    assert comparison is not None and account.expected is not None
    others = np.delete(account.expected, comparison.true[comparison.true >= 0])
    totals = [np.nansum(others), np.nansum(others) / max(1, np.isfinite(others).sum())]
    if name.measure and name.statistic:
        totals.append(statistic_of(view.numbers(name.measure), (~rest).astype(np.intp), 1, name.statistic)[0])
    place = int(np.argmax(comparison.labelled == REST))
    return bool((np.abs(np.array(totals) * comparison.scale - values[place]) <= tolerance(values)[place]).any())
