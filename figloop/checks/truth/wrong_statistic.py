import re
from collections.abc import Iterator

import numpy as np

from figloop.accounts.account import Account
from figloop.accounts.printed.notation import without_mathtext
from figloop.accounts.words import meanings, stems
from figloop.checks.evidence import Evidence
from figloop.checks.figure_words import headings, panel_box, value_label
from figloop.checks.interval_words import misnamed_interval
from figloop.checks.part_names import in_panel
from figloop.checks.rule import Fault, Rule
from figloop.tables.unit_words import is_surely_a_unit
from figloop.text import quoted

# Each word, and the statistics that it may fairly stand for.
_STATISTICS = {
    r"means?|avg": {"mean"},
    r"averages?": {"mean", "median"},
    r"medians?": {"median"},
    r"totals?|sums?|summed": {"sum", "count"},
    r"counts?|numbers? of|no\. of": {"count", "sum"},
    r"maximum|max|peak": {"max"},
    r"minimum|^min": {"min"},
    r"standard deviation|^sd|^std": {"std"},
}
_A_COUNT = re.compile(
    r"(?i)(?:total )?(?:(?:number|count|no\.) of (?P<of>\w+)|(?:(?P<before>\w+) )?count\s*(?:$|\(|by |per ))"
)
_A_SHARE = re.compile(r"(?i)%|percent|share|proportion|fraction|density|probability|normali|relative")
_MAY_COUNT = re.compile(r"\b(count|freq\w*|weight|fte|population|estimate|total)\b")
_IS_SCALED = re.compile(r"(?i)thousand|million|billion|\b0{3}|[\d,]0{3}|\((k|m|bn)\)")
_OPENS_WITH_AN_AVERAGE = re.compile(r"(?i)(mean|average|median)( \w+){1,3} (by|per) ")


def check(evidence: Evidence) -> Iterator[Fault]:
    scene, faults = evidence.scene, {}
    accounts = [account for account in evidence.accounts if account.verified and account.drawn.shape != "box"]
    in_legends = {key.label for legend in scene.legends for key in legend.keys}
    for account in accounts:
        drawn = account.drawn
        on_its_axis = evidence.accounts_by_panel[drawn.panel]
        # pandas names a series after its column, whatever was done to it.
        is_named = account.view and drawn.name not in account.view.table.kinds and drawn.name in in_legends
        for label, sharing in ((value_label(scene, drawn), on_its_axis), (drawn.name if is_named else "", [account])):
            if all(_contradicts(label, own, is_a_title=False) for own in sharing):
                faults[label] = account, f"the label {quoted(label)}", f"is on the {account.description}"
        if misnamed := misnamed_interval(evidence, account):
            named, true = misnamed
            faults[named] = account, "the error bars or band", f"are called {quoted(named)}, and are {true}"
    for text, under in headings(evidence):
        has_guides = any(mark.guide for mark in scene.marks) and re.search(r"(?i)mean|average|median", text.content)
        is_wrong = all(own in accounts and _contradicts(text.content, own, is_a_title=True) for own in under)
        if is_wrong and not has_guides and not any(faulty in under for faulty, *_ in faults.values()):
            faults[text.content] = under[0], f"the title {quoted(text.content)}", f"is over the {under[0].description}"
    for label, account, true in _misnamed_guides(evidence):
        faults[label] = account, f"the line {quoted(label)}", f"lies at the {true}"
    for subject, (account, thing, problem) in faults.items():
        message = f"{thing}{in_panel(scene, account.drawn.panel)} {problem}: correct the words or the calculation"
        yield Fault(subject, message, panel_box(scene, account.drawn))


def _group_names(account: Account) -> list[str]:
    splits = account.view.splits_of_text if account.view else []
    return [name for split in splits for name in split.key.values]


def _misnamed_guides(evidence: Evidence) -> Iterator[tuple[str, Account, str]]:
    """A line across the panel that is called the mean and lies at the median, or the other way round."""
    for mark in (mark for mark in evidence.scene.marks if mark.guide and mark.kind == "line" and len(mark.x) == 2):
        named = re.findall(r"\b(mean|average|median)\b", mark.label.lower())
        level = mark.x[0] if mark.x[0] == mark.x[1] else mark.y[0]
        for account in evidence.accounts if len(named) == 1 else ():
            column = account.measure or account.x_column
            if account.drawn.panel != mark.panel or not (account.view and column) or account.rows is None:
                continue
            samples = (account.view.numbers(column)[account.rows], account.drawn.values)
            lies_at = {
                name
                for name, statistic in (("mean", np.nanmean), ("median", np.nanmedian))
                for values in samples
                if np.isclose(statistic(values) * np.array([1, 1e-3, 1e-6, 100]), level, 1e-9, 0).any()
            }
            if lies_at and named[0].replace("average", "mean") not in lies_at:
                yield mark.label, account, f"{lies_at.pop()} of {column}"


def _contradicts(label: str, account: Account, *, is_a_title: bool) -> bool:
    if not account.verified or account.view is None or not label:
        return False
    if account.is_a_histogram:
        return not is_a_title and _misnames_its_bins(label, account)
    if not is_a_title and re.search(r"(?i)\b(cumulative|running total)\b", label) and not account.form:
        steps = np.diff(account.drawn.values[np.argsort(account.drawn.x)])
        return bool(account.statistics and account.key and account.key.kind != "text" and (steps < 0).any())
    if not account.statistics or account.form:
        return False
    for name in (*(account.drawn.labels or ())[:50], *_group_names(account)):  # A category may be called "Total Care".
        label = re.sub(rf"(?<!\w){re.escape(name)}(?!\w)", " ", label).strip() if name.strip() else label
    if _calls_it_a_count(label, account):
        return True
    named = _named_in(without_mathtext(label), account, is_a_title=is_a_title)
    if "count" in account.statistics and len(account.statistics) == 1:
        return _overstates_a_count(label, account, named, is_a_title=is_a_title)
    if not named or any(meant & account.statistics for meant in named):
        return False
    # "Total spend per customer" and "number of visits" may be means of totals and of numbers.
    is_a_rate = re.search(r"(?i)\bper\b|/|\b(daily|typical|each)\b", label) and not _is_per_key(label, account)
    is_loose = {"count", "sum"} in named and (is_a_rate or not re.search(r"(?i)total|sum", label))
    return not (is_loose and account.statistics & {"mean", "median", "max", "min"})


def _misnames_its_bins(label: str, account: Account) -> bool:
    """Shares that are called counts, or counts that are called shares."""
    heights, size = account.drawn.values, len(account.shown) if account.shown is not None else 0
    if (heights.round(6) % 1).any():
        is_qualified = _A_SHARE.search(label) or _IS_SCALED.search(label) or re.search(r"(?i)\bper\b|/", label)
        return bool(_A_COUNT.match(label) and not is_qualified)
    are_counts = size in (heights.sum(), heights.max()) and size not in (1, 100)
    has_percent_ticks = account.drawn.value_axis and any("%" in tick for _, tick in account.drawn.value_axis.ticks)
    says_counts = re.search(r"(?i)count|number|\bn\b", label)
    return bool(are_counts and _A_SHARE.search(label) and not (says_counts or has_percent_ticks))


def _words_of_the_measure(account: Account) -> set[str]:
    """Of each column that the statistic is taken of."""
    columns = account.query.columns_of(account.query.value.argument) if account.query else []
    return {word for column in columns for word in meanings(column.name)}


def _calls_it_a_count(label: str, account: Account) -> bool:
    """A sum of visitors is a number of visitors, and perhaps of people. A sum of revenue is no number of orders."""
    match, view = _A_COUNT.match(label), account.view
    if not match or view is None or "count" in account.statistics or not account.statistics & {"sum", "mean"}:
        return False
    measure, counted = _words_of_the_measure(account), meanings(match["of"] or match["before"] or "")
    units = view.table.units.get(account.measure or "", "")
    if meanings(re.sub(r"[()\[\]]", " ", label)) & (measure | meanings(units)) or _MAY_COUNT.search(" ".join(measure)):
        return False
    sums = account.for_each_value("sum")
    if sums is not None and (np.nan_to_num(sums).round(6) % 1).any():
        # Where each row is a day, a number of days is a count of rows.
        steps = {view.table.profile.dates(name).step for name, kind in view.table.kinds.items() if kind == "date"}
        names_a_unit = any(is_surely_a_unit(word) and word not in steps for word in counted)
        return not (names_a_unit or _IS_SCALED.search(label))
    highest = account.for_each_value("max")
    if highest is None or np.nanmax(highest, initial=0) <= 1:  # Flags add up to a count.
        return False
    things = [name for name in view.table.kinds if view.table.profile.is_identifier(name)]
    return any(counted and counted <= meanings(name) for name in things)


def _named_in(label: str, account: Account, *, is_a_title: bool) -> list[set[str]]:
    """In a title, only a word that stands right before the measure counts. One in the column's own name never does."""
    measure, named = _words_of_the_measure(account), []
    own = measure | meanings(account.key.column or "") if account.key else measure
    for other in map(meanings, account.view.table.kinds if account.view else ()):
        if other & measure and other <= meanings(label):  # A sister column, which `mislabelled-series` reports.
            own = own | other
    for pattern, statistics in _STATISTICS.items():
        for match in re.finditer(rf"(?i)(?<!\w)(?:{pattern})(?!\w)", label):
            after = re.split(r"(?i)\b(?:by|per|in|for|over|across|and|vs)\b|[,:;(]", label[match.end() :])[0]
            is_compared = re.search(
                r"(?i)\b(above|below|than|from|to|of|vs\.?|versus|against)( the)? $", label[: match.start()]
            )
            is_beside = bool(meanings(" ".join(after.split()[:4])) & measure) or account.measure is None
            is_beside |= bool(_OPENS_WITH_AN_AVERAGE.match(label)) and not match.start()
            speaks_of_it = not is_a_title or (is_beside and not is_compared) or statistics & account.statistics
            if speaks_of_it and not meanings(match[0]) & own:
                named.append(statistics)
    return named


def _is_per_key(label: str, account: Account) -> bool:
    per = re.search(r"(?i)\bper (\w+)", label)
    return bool(per and account.key and meanings(per[1]) & meanings(account.key.name))


def _overstates_a_count(label: str, account: Account, named: list[set[str]], *, is_a_title: bool) -> bool:
    """Rows are counted, and the words speak of a mean, of a percentage or of a column's total."""
    view, comparison = account.view, account.comparison
    assert view is not None
    if is_a_title and not re.match(r"(?i)mean|average|median|total|sum", label):
        return False
    if named and all(meant <= {"mean", "median"} for meant in named):
        return True
    if not is_a_title and re.search(r"(?i)%|percent", label) and not re.search(r"(?i)count|number|\bn\b", label):
        return comparison is not None and comparison.scale == 1 and view.size != 100
    head = re.split(r"(?i)\b(?:by|per|in|for|over)\b", label)[0]
    said = {word for word in stems(head) - {"total", "sum", "of"} if not re.fullmatch(r".{3,}ed|sold|paid|spent", word)}
    columns = [
        name
        for name, kind in view.table.kinds.items()
        if kind == "number" and said and said == _without_unit(name, said)
    ]
    columns = [name for name in columns if name != (account.key and account.key.column)]
    # An identifier names what is counted, and the total of a flag is a count.
    return any(not view.table.profile.is_identifier(name) and np.nanmax(view.numbers(name)) > 1 for name in columns)


def _without_unit(column: str, said: set[str]) -> set[str]:
    """The column's words, less short ones such as `usd` that the label leaves out. `order_value` is not "Orders"."""
    return {word for word in stems(column) if word in said or (len(word) > 3 and word not in ("total", "sold"))}


RULE = Rule(
    "wrong-statistic",
    "error",
    "A label or title names another statistic or error measure than the one that is drawn.",
    "Needs `--data`, and a verified series: sums called a mean, a mean called the median, a count called a total of a "
    "column, revenue called a number of orders, SD called SEM, a 90% interval called 95%, "
    "1.96 standard errors of ten rows or fewer called a 95% interval, a prediction band called a confidence band. "
    "A word that is part of the column's name, as in `total_hours`, claims nothing.",
    "Nothing: only you or the coder can say whether the words or the calculation are wrong.",
    check,
)
