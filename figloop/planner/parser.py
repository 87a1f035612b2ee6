"""Reads a request as typed clauses. Every word ends up in a clause, or is harmless, or is listed as not understood."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, pairwise
from typing import Any, TypeVar

from figloop.charts.chart import Chart
from figloop.charts.names import Name
from figloop.planner import vocabulary
from figloop.planner.clauses import Clause, GroupBy, Hint, Measure, Order, Setting
from figloop.planner.forks import Fork, Route
from figloop.planner.free_text import with_free_text
from figloop.planner.grammar import (
    changes,
    comparisons,
    conditions,
    dates,
    formulas,
    groups,
    layers,
    look,
    made_columns,
    measures,
    named_values,
    names,
    phrases,
)
from figloop.planner.lexicon import Lexicon
from figloop.planner.mentions.partial import with_partial_names
from figloop.planner.mentions.spelled import as_written, spelled_out
from figloop.planner.mentions.typos import with_typos_corrected
from figloop.planner.patterns import Context, Rules
from figloop.planner.terms import NO_TERM, Term, root, stems_of
from figloop.tables import column_names
from figloop.words import synonyms

Wanted = TypeVar("Wanted")

_BEFORE_NAMES = (phrases.rules, dates.dates)
_FILTERS = (
    *(made_columns.rules, names.rules, look.early, groups.early),
    *(comparisons.units, layers.early, measures.early),
    *(comparisons.rules, dates.filters, conditions.cells, named_values.early),
)
_REST = (
    *(conditions.combinations, layers.rules, look.rules),
    *(formulas.rules, measures.rules, groups.rules, named_values.leftovers),
)
_IN_A_FIRST_REQUEST = {"add", "also", "include", "plus"}


@dataclass
class ParsedRequest:
    clauses: list[Any]
    left_over: list[list[Term]]
    """The runs of terms that no clause accounts for."""
    context: Context

    @property
    def terms(self) -> list[Term]:
        return self.context.terms

    @property
    def unknown(self) -> list[str]:
        return [self.context.words(*run) for run in self.left_over]

    @property
    def columns(self) -> list[str | None]:
        return [clause.column for clause in self.clauses if isinstance(clause, Measure | GroupBy)]

    @property
    def names_the_rows(self) -> bool:
        """In the plural, as things to count."""
        return any(term.tag == "ROW" and term not in self._subjects for term in self.terms) or self.hints("rows")

    @property
    def names_the_subject(self) -> bool:
        """As "loss" does for loss.csv, or "rent" for a table that says Rent in every row."""
        return bool(self._subjects)

    @property
    def _subjects(self) -> list[Term]:
        lexicon = self.context.lexicon
        things = column_names.NUMBERED | column_names.PEOPLE | column_names.TALLIES

        def is_a_subject(term: Term) -> bool:
            if term.tag not in ("", "ROW") or term.stem in vocabulary.HARMLESS:
                return False
            if lexicon.subject_words.isdisjoint(synonyms(term.stem)):
                return False
            is_a_quantity = term.stem in column_names.QUANTITIES - things
            are_rows_to_count = term.tag == "ROW" and self.context.is_plural(term) and not is_a_quantity
            return bool(lexicon.implied) or not are_rows_to_count

        return list(filter(is_a_subject, self.terms))

    def own_words(self, chart: Chart) -> dict[str, str]:
        """The figure uses the user's word for a column that abbreviates it, or that has no name of its own."""
        lexicon, typed = self.context.lexicon, {*stems_of(self.context.text)}
        labels: dict[str, str] = {}
        for column in () if chart.per else chart.columns:
            for part in lexicon.words.get(column, ()):
                for word in typed.intersection(synonyms(part)) - {part}:
                    if word.startswith(part):
                        labels[column] = str(Name.of(column)).replace(part, word).replace(part.title(), word.title())
        if lexicon.implied and lexicon.implied in chart.measures and self._subjects:
            words = " ".join(map(self.context.words, self._subjects))
            labels[lexicon.implied] = str(Name.of(lexicon.implied).worded(words))
        return labels

    def lead_of(self, clause: object) -> set[str]:
        return {before.stem for before, term in pairwise(self.terms) if term.value == clause}

    def all(self, kind: type[Wanted]) -> list[Wanted]:
        return [clause for clause in self.clauses if isinstance(clause, kind)]

    def has(self, *kinds: type) -> bool:
        return any(isinstance(clause, kinds) for clause in self.clauses)

    def ranked_by(self) -> str | None:
        """The column of numbers that it sorts by."""
        columns = (order.by.column for order in self.all(Order) if isinstance(order.by, Measure))
        return next((column for column in columns if column in self.context.profile.measures), None)

    def hints(self, *names: str) -> bool:
        return any(hint.name in names for hint in self.all(Hint))


@cache
def _keywords() -> frozenset[str]:
    stages: tuple[Rules, ...] = (*_BEFORE_NAMES, *_FILTERS, *_REST, changes.rules)
    return vocabulary.HARMLESS.union(*(rule.keywords for stage in stages for rule in stage.listed))


def parse(
    text: str, lexicon: Lexicon, previous: Chart | None = None, route: Route | None = None, given: Sequence[Term] = ()
) -> ParsedRequest:
    """With a previous Chart, the text is a follow-up. The `given` terms take the place of the words that they span."""
    context = Context(text, lexicon, previous, route=route or Route())
    terms = _terms_with_full_names(context, given)
    for stage in _BEFORE_NAMES:
        terms = stage.applied(terms, context)
    terms = with_partial_names(terms, context, _keywords())
    context.calendar = _calendar(terms, context)
    for stage in (*_FILTERS, *([changes.rules] if previous else []), *_REST):
        terms = stage.applied(terms, context)
    context.terms = [_finished(term, terms, context) for term in terms]
    clauses = [term.value for term in context.terms if isinstance(term.value, Clause) and term.tag != "TOTAL"]
    return ParsedRequest(clauses, _left_over(context), context)


def _terms_with_full_names(context: Context, given: Sequence[Term]) -> list[Term]:
    def is_replaced(term: Term) -> bool:
        return any(other.start <= term.start < other.end for other in given)

    terms = [term for term in with_free_text(context.text) if not is_replaced(term)]
    terms = sorted([*terms, *given], key=lambda term: term.start)
    terms = as_written(terms, context)
    terms = with_typos_corrected(terms, context, _keywords())
    terms = spelled_out(terms, context, _keywords())
    letters = [after for term, after in pairwise(terms) if term.stem == "letter" and not after.value]  # "The letter a".
    return [term for term in terms if term.tag or term.stem not in vocabulary.SKIPPED or term in letters]


def _finished(term: Term, terms: list[Term], context: Context) -> Term:
    if term.tag == "QUOTE":  # It names nothing in the table.
        return replace(term, tag="SETTING", value=Setting("title", term.value))
    if isinstance(term.value, GroupBy):
        return replace(term, value=_as_it_was_said(term, terms, context))
    return term


def _as_it_was_said(term: Term, terms: list[Term], context: Context) -> GroupBy:
    """The term's GroupBy, with what the terms around it tell."""
    grouping: GroupBy = term.value
    before = [other for other in terms if other.end <= term.start]
    *_, link, adjective = (other.stem for other in (NO_TERM, NO_TERM, *before))
    follows_an_unknown_word = bool(adjective) and adjective not in _keywords()
    is_linked_across_it = follows_an_unknown_word and link in ("by", "per", "each", "every")
    # "For web customers" leads up to them as "of" would.
    lead = frozenset("of" if other.tag == "CONDITION" else other.stem for other in before[-1:])
    return replace(
        grouping,
        link=grouping.link or ("by" if is_linked_across_it else ""),
        lead=grouping.lead or lead,
        is_plural=context.is_plural(term),
        is_in_a_measure=any(other.tag == "MEASURE" and other.start < term.start < other.end for other in terms),
    )


def _calendar(terms: list[Term], context: Context) -> str | None:
    """The one that is named or drawn. Else each is a reading, which matters only if the figure has dates."""
    lexicon, calendars = context.lexicon, context.profile.calendars
    drawn = [context.previous.x, *(test.column for test in context.earlier_filters)] if context.previous else []
    named = [term.value for term in terms if term.tag in ("COL", "PART")]
    said = {root(term.stem) for term in terms} - {"date", "year"}
    named += [column for column in calendars if said & {*map(root, lexicon.words[column])}]
    if column := next((column for column in (*named, *drawn) if column in calendars), None):
        return str(column)
    if not calendars:
        return None
    dates = list(filter(context.profile.is_date, calendars))
    readings = {f"Those of {name}": name for name in dates or calendars}
    return context.choose(Fork("which-dates", "Which dates are meant?", calendars[0]), readings)


def _left_over(context: Context) -> list[list[Term]]:
    suspects = [*_turning_words(context.terms), *(_idle_parts(context.terms) if context.previous else ())]
    runs = groupby(context.terms, lambda term: _is_accounted_for(term, context) and term not in suspects)
    return [list(run) for is_known, run in runs if not is_known]


def _turning_words(terms: list[Term]) -> list[Term]:
    """Harmless elsewhere, these may turn a filter beside them into its opposite."""
    places = [place for place, term in enumerate(terms) if term.tag == "CONDITION"]
    near = [(place - at, term) for at in places for place, term in enumerate(terms) if abs(place - at) <= 2]
    turning = [term for _, term in near if term.stem in ("out", "take", "taken", "up", "down", "or")]
    return turning + [term for distance, term in near if distance == -1 and term.stem in ("but", "over", "between")]


def _idle_parts(terms: list[Term]) -> list[Term]:
    """Of a follow-up, such as "…, and move the legend": each word is harmless, and yet it asks for something."""
    runs = groupby(terms, lambda term: term.tag in ("COMMA", "STOP") or term.stem in ("and", "but", "then"))
    parts = [[*run] for is_a_link, run in runs if not is_a_link]
    idle = [part for part in parts if all(not term.tag or term.value == Hint("adding") for term in part)]
    return [term for part in idle if any(word.stem in vocabulary.LOOKS for word in part) for term in part]


def _is_accounted_for(term: Term, context: Context) -> bool:
    if term.tag:
        return isinstance(term.value, Clause) or term.tag in ("ROW", "COMMA", "STOP", "FILTERED")
    lexicon = context.lexicon
    own = {*map(root, (*lexicon.row_words, *lexicon.subject_words))}
    return (
        term.stem in vocabulary.HARMLESS
        or root(term.stem) in own
        or (term.stem in _IN_A_FIRST_REQUEST and not context.previous)
    )
