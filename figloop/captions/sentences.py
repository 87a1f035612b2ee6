"""What a caption says of some series: what their marks are, n, their error bars, and the tests.

Only what is verified is stated. For the rest, brackets tell the author what to fill in.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from sqlglot import exp

from figloop.accounts.account import Account, Audit
from figloop.accounts.words import without_its_n
from figloop.captions.headings import kind_of, plain
from figloop.captions.whiskers import whiskers_of
from figloop.checks.listed_values import as_a_series
from figloop.queries.words import in_prose, is_said_in_full, rows_in_words
from figloop.render.scene import Scene
from figloop.text import listing

_STATISTICS = {
    "sum": "totals",
    "mean": "means",
    "median": "medians",
    "min": "the lowest values",
    "max": "the highest values",
    "std": "standard deviations",
    "count": "counts",
}
_OF_AMOUNTS = _STATISTICS.keys() - {"count"}
_SPREADS = {"SD": "standard deviation", "SEM": "standard error of the mean", "CI": "95% confidence interval"}
_GROUPS_LISTED = 8


def sentences_on(accounts: Sequence[Account], audit: Audit, scene: Scene, letter: str = "") -> list[str]:
    verified = [account for account in accounts if audit.is_verified(account)]
    if audit.chart_words:  # Its titles and remarks say what the marks are.
        remarks = audit.chart_words.get(letter.lower(), audit.chart_words[""]).remarks
        ends = _ends([account for account in verified if not account.model], scene)
        return list(dict.fromkeys([*_sizes(verified, scene), *ends, *remarks, *_periods(verified), *_scales(accounts)]))
    sentences = [*filter(None, map(_marks, verified)), *filter(None, map(_formula, verified))]
    sentences += [*_rows(verified), *_periods(verified)]
    sentences += [*_ends(verified, scene), *_sizes(verified, scene)]
    sentences += [*_tests(accounts, audit, scene), *_scales(accounts)]
    if unchecked := dict.fromkeys(kind_of(account) for account in accounts if account not in verified):
        sentences.append(f"[Say what the {listing(unchecked)} show, since not all could be verified.]")
    return list(dict.fromkeys(sentences))


def _marks(account: Account) -> str:
    kind, query = kind_of(account), account.query
    if account.model:
        return f"{kind.capitalize()} show the {account.model.part or account.model.name}."
    if account.branches and all(part.query and is_said_in_full(part.query) for part in account.branches):
        parts = listing((f"the {part.prose}" for part in account.branches), _GROUPS_LISTED)
        return f"{kind.capitalize()} show {parts}."
    if query is None or not is_said_in_full(query):
        return f"[Say how the {kind} were computed.]"
    if not _is_plain(account):
        return f"{kind.capitalize()} show the {account.prose}."
    if kind == "boxes":
        return f"Boxes show the median and quartiles, and whiskers {whiskers_of(account) or '[say what]'}."
    if query.value.statistic in _STATISTICS:
        return f"{kind.capitalize()} show {_STATISTICS[query.value.statistic]}."
    return "Each point is one observation." if kind == "points" and account.drawn.ends is None else ""


def _is_plain(account: Account) -> bool:
    """It shows one column, a statistic of rows, or a count of them, which its axis names better than a Query can."""
    counts_rows = account.query is not None and account.query.value.argument is None
    return (account.measure is not None or counts_rows or bool(_formula(account))) and not account.form


def _formula(account: Account) -> str:
    """What each row gives to a statistic, where that is worked out from its cells. It takes a sentence of its own."""
    query = account.query
    if query is None or account.model or account.form or query.value.statistic not in _OF_AMOUNTS:
        return ""
    amount = query.value.argument
    if amount is None or query.column_of(amount) or amount.find(exp.AggFunc, exp.Window, exp.Query):
        return ""
    is_only_that = query.value.factor == 1 and not query.outputs[query.place].find(exp.Filter)
    return f"Each row counts as {in_prose(query, amount)}." if is_only_that and is_said_in_full(query) else ""


def _periods(verified: Sequence[Account]) -> list[str]:
    return [f"{words.capitalize()}." for account in verified for words in account.partial_periods]


def _rows(verified: Sequence[Account]) -> list[str]:
    """Filters that only share the table out among the series need no mention."""
    plain_ones = [account for account in verified if account.model or _is_plain(account)]
    kept = [account.scope for account in plain_ones if account.scope is not None and account.view is plain_ones[0].view]
    if len(kept) == len(plain_ones) and np.logical_or.reduce(kept).all():
        return []
    queries = [account.query for account in plain_ones if account.query and is_said_in_full(account.query)]
    clauses = dict.fromkeys(filter(None, map(rows_in_words, queries)))
    return [f"The data are those {'; and '.join(clauses)}."] if clauses else []


def _ends(verified: Sequence[Account], scene: Scene) -> Iterator[str]:
    for account in verified:
        if account.drawn.ends is None:
            continue
        has_areas = any(mark.kind == "area" and mark.panel == account.drawn.panel for mark in scene.marks)
        noun = "Bands" if has_areas and kind_of(account) == "lines" else "Error bars"
        if account.spreads:
            yield f"{noun} show the {' or '.join(sorted(_SPREADS.get(name, name) for name in account.spreads))}."
        elif account.intervals:
            yield f"{noun} show {'the ' if account.intervals[0].has_a_level else ''}{account.intervals[0]}."
        elif account.claimed_ends and account.query and not account.query.combines_rows:  # They are columns.
            yield f"{noun} {account.claimed_ends}."
        else:
            yield f"[Say what the {noun.lower()} show.]"


def _sizes(verified: Sequence[Account], scene: Scene) -> list[str]:
    """The exact n of each group where they are few, as journals ask."""
    # Points over a bar or a box may each be the mean of one subject's rows, and those rows are not the n.
    sized = [account for account in verified if account.group_sizes is not None]
    summaries = [account for account in sized if kind_of(account) != "points"] or sized
    accounts = summaries or verified
    groups = [group for account in accounts for group in _groups(account, scene, is_alone=len(accounts) == 1)]
    groups = [(name, size) for name, size in groups if size > 0]
    sizes = sorted({size for _, size in groups})
    if not sizes or sizes == [1]:
        return _sample_size(verified)
    named, unit = dict(groups), "value" if summaries else "group"
    if len(sizes) == 1:
        return [f"n = {sizes[0]:,} for each {unit}." if len(named) > 1 else f"n = {sizes[0]:,}."]
    is_over_time = any(account.drawn.x_axis and account.drawn.x_axis.kind == "date" for account in accounts)
    if len(named) == len({*groups}) <= _GROUPS_LISTED and all(named) and not is_over_time:
        return [f"n = {listing((f'{size:,} ({name})' for name, size in named.items()), _GROUPS_LISTED)}."]
    return [f"n = {sizes[0]:,} to {sizes[-1]:,} for each {unit}."]


def _groups(account: Account, scene: Scene, *, is_alone: bool) -> Iterator[tuple[str, int]]:
    """The name and the number of rows of each value, or of a whole curve."""
    series = [without_its_n(plain(name)) for name in account.fixed.values() or filter(None, [account.drawn.name])]
    if account.model and not account.model.part:
        yield ", ".join(series), account.model.n
    elif account.group_sizes is not None and account.statistics - {"count"}:
        places = as_a_series(account.drawn, scene).x_text
        for place, size in zip(places, np.nan_to_num(account.group_sizes), strict=True):
            yield ", ".join([*([] if is_alone else series), without_its_n(plain(place))]), int(size)


def _sample_size(verified: Sequence[Account]) -> list[str]:
    """A row of a line or a bar is no sample. Nor is an estimate with its interval, or a row of what is counted once."""
    samples = [
        account
        for account in verified
        if "count" in account.statistics or (kind_of(account) == "points" and account.drawn.ends is None)
        if not (account.query and account.query.value.statistic == "distinct")
    ]
    rows = [account.rows for account in samples if account.rows is not None and account.view is samples[0].view]
    return [f"n = {int(np.logical_or.reduce(rows).sum()):,}."] if rows else []


def _scales(accounts: Sequence[Account]) -> list[str]:
    logarithmic = {
        "horizontal" if is_of_values == account.drawn.lies_across else "vertical"
        for account in accounts
        for axis, is_of_values in ((account.drawn.x_axis, False), (account.drawn.value_axis, True))
        if axis is not None and axis.scale == "log"
    }
    if len(logarithmic) > 1:
        return ["Both axes are logarithmic."]
    return [f"The {side} axis is logarithmic." for side in logarithmic]


def _tests(accounts: Sequence[Account], audit: Audit, scene: Scene) -> list[str]:
    frames = {scene.panels[account.drawn.panel].group for account in accounts}
    tests = [test for test in audit.tests if test.panel is None or scene.panels[test.panel].group in frames]
    names = dict.fromkeys(test.name for test in tests)
    return [f"Statistics: {'; '.join(names)}."] if names else []
