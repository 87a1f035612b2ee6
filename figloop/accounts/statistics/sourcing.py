"""Gives each number in a figure's text, and in its caption, a source."""

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from figloop.accounts.origins import Origin
from figloop.accounts.printed.sourced import FALSE_STATISTIC, REPEATED_SUBJECTS, WRONG_STARS, Sourced
from figloop.accounts.printed.statements import Statement
from figloop.accounts.statistics.claims import Printing
from figloop.accounts.statistics.counts import source_of_count
from figloop.accounts.statistics.describing import backed, origins_behind, test_behind
from figloop.accounts.statistics.estimates import PrintedEstimate
from figloop.accounts.statistics.figure import Figure
from figloop.accounts.statistics.methods import ONE_SAMPLE, Method, methods_named
from figloop.accounts.statistics.p_values import PrintedP
from figloop.accounts.statistics.plain_numbers import PlainNumbers
from figloop.accounts.statistics.results import Result
from figloop.accounts.statistics.stars import Stars
from figloop.accounts.statistics.subjects import repeats_in, units_within
from figloop.render.scene import Text

MOST_STATISTICS = 300
_THRESHOLDS = (0.1, 0.05, 0.025, 0.01, 0.005, 0.001, 0.0001, 5e-8)
_OF_A_THRESHOLD = re.compile(
    r"(?i)threshold|cut-?off|α|alpha|significance|consider|letters|\b(dashed|dotted|line|filled|open|bold|shaded|red|colou?red)\b"
    r"|\b(with|where|if|at) (adj\w* )?(p|q|fdr) ?[<≤]"
)
_MAY_BE_A_MARK = ("mean", "median", "ratio", "bound", "difference", "measure", "r", "rho", "r2", "slope", "parameter")


def numbers_of(figure: Figure, claims: Sequence[Printing], checked: Collection[Text]) -> list[Sourced]:
    """`checked` are the texts that another rule compares with the marks."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # scipy's, about small or constant samples.
        return list(_Sourcing(figure, claims, checked).numbers())


@dataclass(frozen=True)
class _Sourcing:
    figure: Figure
    claims: Sequence[Printing]
    checked: Collection[Text]

    def numbers(self) -> Iterator[Sourced]:
        statistics = 0
        for statement in self.figure.all_statements:
            text = statement.passage.text
            statistics += bool(statement.statistic)
            if text in self.checked and statement.statistic != "n" and not statement.is_a_p:
                yield replace(statement.sourced("drawn"), is_a_statistic=False)
            elif statement.statistic and statistics > MOST_STATISTICS:
                yield statement.sourced("unchecked", f"only {MOST_STATISTICS} statistics are checked")
            elif statement.statistic != "stars" or statement in self._stars.marks:
                yield self._or_claimed(statement, self._source_of(statement))

    @cached_property
    def _stars(self) -> Stars:
        return Stars(self.figure)

    @cached_property
    def _plain(self) -> PlainNumbers:
        return PlainNumbers(self.figure)

    @cached_property
    def _counts(self) -> dict[Statement, Sourced]:
        counts = [own for own in self.figure.all_statements if own.statistic == "n"]
        return {statement: source_of_count(self.figure, statement) for statement in counts[:MOST_STATISTICS]}

    def _source_of(self, statement: Statement) -> Sourced:
        if statement.statistic in ("", "level"):
            return self._as_a_p(statement) or self._plain.source_of(statement)
        if statement.statistic == "n":
            return self._counts[statement]
        if statement.statistic == "stars":
            return self._of_stars(statement)
        if statement in self._stars.key:
            return statement.sourced("key", "what the stars mean")
        if statement.is_a_p and self._is_a_threshold(statement):
            return replace(statement.sourced("unchecked", "a threshold"), is_a_statistic=False)
        if statement.is_a_p:
            found = self._of_a_p(PrintedP.of(self.figure, statement))
        else:
            found = PrintedEstimate(self.figure, statement).source()
        if found.source == "unchecked" and statement.is_cited:
            return statement.sourced("unchecked", "a value from elsewhere")
        if found.source == "unchecked" and found.fault in ("", FALSE_STATISTIC):
            return self._elsewhere(statement, found)
        return found

    def _elsewhere(self, statement: Statement, found: Sourced) -> Sourced:
        """A number of the user's own is theirs to answer for, unless the drawn rows refute it."""
        if not found.fault and statement.number.is_telling and self._plain.requested.hold(statement.number):
            return statement.sourced("request")
        may_be_a_mark = statement.statistic in ("mean", "median") or (
            not found.fault and statement.statistic in _MAY_BE_A_MARK
        )
        drawn = self._plain.among_the_marks(statement) if may_be_a_mark else None
        return drawn or self._plain.in_the_table(statement, by_name=bool(found.fault)) or found

    def _or_claimed(self, statement: Statement, found: Sourced) -> Sourced:
        """A claim says which rows are meant. It excuses no number that is another's, or misnamed."""
        is_open = found.fault in ("", FALSE_STATISTIC) and found.source in ("unchecked", "cell", "drawn", "request")
        claim = next((claim for claim in self.claims if is_open and claim.gives(statement)), None)
        return statement.sourced("claim", claim.words) if claim else found

    def _of_a_p(self, printed: PrintedP) -> Sourced:
        fault = self._over_repeated_rows(printed.statement, printed.support) if printed.support else None
        return fault or printed.source()

    def _over_repeated_rows(self, statement: Statement, result: Result) -> Sourced | None:
        if result.method is None or result.method.purpose in ("model", "assumption"):
            return None
        counted = [count.counted for count in self._counts.values() if count.counted]
        origins = origins_behind(self.figure, result)
        if result.call is None and result.sizes != tuple(origin.rows.sum() for origin in origins):
            return None
        are_of_one_table = len({origin.view.table for origin in origins}) == 1
        if are_of_one_table:
            counted += units_within(origins[0].view.table, [origin.rows for origin in origins])
        found = [repeats_in(origin.view.table, origin.rows, counted) for origin in origins]
        if are_of_one_table and _takes_columns_for_groups(result.method, origins):
            shared = np.logical_and.reduce([origin.rows for origin in origins])
            found.append(repeats_in(origins[0].view.table, shared, counted, columns=len(origins)))
        if repeats := next(filter(None, found), None):
            return statement.faulty(REPEATED_SUBJECTS, f"{test_behind(self.figure, result).name} {repeats}")
        return None

    def _of_stars(self, stars: Statement) -> Sourced:
        low, high = self._stars.range_of(stars)
        if beside := self._stars.p_beside(stars):
            given = PrintedP.of(self.figure, beside)
            is_their_key = beside.relation in "<≤" and not self._stars.key and stars.number.value > 0
            if is_their_key or (given.low < high and low < given.high):
                return stars.sourced("key", "they follow the P value beside them")
            return stars.faulty(WRONG_STARS, f"it disagrees with the {beside.printed} beside it")
        if result := self._of_the_r_beside(stars):
            if low <= result.value <= high:
                return backed(self.figure, stars, result)
            return stars.faulty(WRONG_STARS, f"{test_behind(self.figure, result)}, gives P = {result.value:.2g}")
        return self._of_a_p(PrintedP(self.figure, stars, low, high))

    def _of_the_r_beside(self, stars: Statement) -> Result | None:
        """As in `0.45**`, in a cell of a matrix."""
        numbers = [own.number for own in self.figure.statements[stars.passage] if own.end == stars.start]
        correlations = [result for result in self.figure.results if result.statistic == "r"]
        calls = {result.call for result in correlations if numbers and numbers[0].says(result.value)}
        found = [result for result in self.figure.p_results if result.call in calls and len(result.samples) == 2]
        is_one_pair = found and np.allclose([result.value for result in found], found[0].value, atol=0)
        return found[0] if is_one_pair and not self.figure.may_adjust else None

    def _as_a_p(self, statement: Statement) -> Sourced | None:
        """Some programs put the bare P value on a bracket."""
        passage, number = statement.passage, statement.number
        if passage.role != "note" or not 0 < number.value < 1 or number.is_percent or not self.figure.p_results:
            return None
        has_words = any(map(str.isalpha, statement.before + statement.after))
        if has_words or not self.figure.place_of(statement).has_a_bracket:
            return None
        as_a_p = replace(statement, statistic="p")
        is_one = statement.relation != "=" or any(as_a_p.allows(result.value) for result in self.figure.p_results)
        return self._of_a_p(PrintedP.of(self.figure, as_a_p)) if is_one else None

    def _is_a_threshold(self, statement: Statement) -> bool:
        """`P = 0.05` on a line, or `P < 0.05` as the name of some points."""
        passage = statement.passage
        if self.figure.place_of(statement).has_a_bracket:
            return False
        others = [own for own in self.figure.statements[passage] if own.span == statement.span and not own.is_a_p]
        is_a_result = any(own.statistic not in ("", "n") and own.relation == "=" for own in others)
        if not is_a_result and self._has_a_line_at(statement):
            return True
        if is_a_result or statement.number.value not in _THRESHOLDS:
            return not is_a_result and bool(re.search(r"(?i)threshold|cut-?off", statement.clause))
        if _OF_A_THRESHOLD.search(statement.clause):
            return True
        if "significant" in statement.clause.lower() and len(self.figure.place_of(statement).groups) != 2:
            return not methods_named(statement.clause) or passage.text is None
        if passage.role == "legend":
            return not methods_named(statement.clause)
        return statement.number.value >= _THRESHOLDS[1] and statement.relation == "=" and self._has_a_guide(statement)

    def _has_a_line_at(self, statement: Statement) -> bool:
        """As in a volcano plot."""
        guides = [mark for mark in self.figure.scene.marks if mark.guide and mark.panel in statement.passage.panels]
        levels = [own[0] for mark in guides for own in (mark.x, mark.y) if len(own) == 2 and own[0] == own[1]]
        heights = np.array([10**-level for level in levels if level > 1])
        return (
            statement.number.value > 0 and statement.number.says(heights) and not self.figure.place_of(statement).sides
        )

    def _has_a_guide(self, statement: Statement) -> bool:
        return any(mark.guide and mark.panel in statement.passage.panels for mark in self.figure.scene.marks)


def _takes_columns_for_groups(method: Method, origins: Sequence[Origin]) -> bool:
    """As an unpaired test of the columns before and after does."""
    is_of_groups = method.purpose in ("pair", "several") and not (method.is_paired or method is ONE_SAMPLE)
    return is_of_groups and len({origin.column for origin in origins}) > 1
