"""Turns a request into a Chart, or a follow-up into edits of the last one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import ValidationError

from figloop.charts.chart import Chart
from figloop.charts.compiler import tables_for
from figloop.charts.shorthand import prepared
from figloop.charts.validation import validate
from figloop.doubts import UNUSED_WORDS, Choice, Doubt
from figloop.editing.page import Page
from figloop.errors import InputError, NotNumbersError
from figloop.planner import clauses
from figloop.planner.arrangement import first_chart
from figloop.planner.candidates import Candidate, Candidates
from figloop.planner.follow_ups import changed
from figloop.planner.forks import MEAN_OR_TOTAL, PASSING_MENTION, Fork, Route
from figloop.planner.lexicon import Lexicon
from figloop.planner.parser import ParsedRequest, parse
from figloop.planner.reading import reading_of
from figloop.planner.refusals import refusal
from figloop.planner.repeats import with_each_thing_once
from figloop.planner.sources import require_its_periods, sources_of
from figloop.planner.statistics import rows_of
from figloop.planner.unused_words import are_put_right, choice_of, column_only_named, with_a_meaning_for_each_word
from figloop.tables.table import Table

MAX_REQUEST = 2000


@dataclass(frozen=True)
class Plan:
    chart: Chart
    reading: str
    doubts: Sequence[Doubt] = ()
    notes: Sequence[str] = ()
    answered: Collection[str] = ()
    """The codes of the earlier Doubts that it answers."""
    is_undo: bool = False
    readings: Sequence[str] = ()
    """What it states of how rows count, for whichever column that is in doubt."""
    settled: Collection[Doubt] = ()
    """The earlier Doubts about unknown words to which it gives a meaning."""

    @property
    def unknown(self) -> list[str]:
        """The words of the request that were not understood, or had no effect."""
        return [doubt.words for doubt in self.doubts if doubt.code == UNUSED_WORDS]


def plan(
    tables: Sequence[Table],
    request: str,
    earlier: Sequence[Chart] = (),
    page: Page | None = None,
    *,
    may_guess: bool = True,
    open_doubts: Sequence[Doubt] = (),
) -> Plan:
    """With `earlier` Charts, oldest first, the request is a change to the last, or answers one of its `open_doubts`.

    A caller that does not show the Doubts must not let it guess what an unknown word means.
    """
    if len(request) > MAX_REQUEST:
        raise InputError(f"Without a model, a request may have {MAX_REQUEST:,} characters. Shorten it.")
    if earlier and earlier[-1].panels:
        raise InputError("Without a model, a figure of several Charts cannot be changed by a remark. Change its Chart.")
    previous = earlier[-1] if earlier else None
    sources = _best_understood(list(sources_of(tables, previous)), request, previous)
    asked = [doubt for doubt in open_doubts if doubt.code == UNUSED_WORDS]
    named = _column_named(request, sources[0], previous, asked)
    if previous and named and (answer := choice_of(named, asked)):
        return _as_an_answer(*answer, previous, tables)
    candidates = Candidates(partial(_read, request, sources, tables, earlier, page or Page(), may_guess), tables)
    try:
        drawn = candidates.likeliest({})
    except NotNumbersError:
        raise
    except InputError as reason:
        raise refusal(request, sources[0], previous, reason) from None
    parsed, context = drawn.parsed, drawn.parsed.context
    reading = reading_of(drawn.chart, rows_of(drawn.chart.changed(time_unit=None), context))
    notes = [*context.lexicon.notes, *context.notes, *_notes_on_changes(drawn.chart, parsed)]
    readings = ["every-row"] if clauses.Once(None) in parsed.clauses else []
    is_undo = parsed.has(clauses.Undo)
    corrected = asked if previous and not named else []
    settled = [doubt for doubt in corrected if are_put_right(doubt.words, request, earlier[-1], drawn.chart)]
    doubts = candidates.doubts(drawn)
    return Plan(drawn.chart, reading, doubts, notes, _codes_answered(parsed), is_undo, readings, settled)


def _column_named(request: str, lexicon: Lexicon, previous: Chart | None, asked: Sequence[Doubt]) -> str | None:
    if not (previous and asked):
        return None
    try:
        return column_only_named(parse(request, lexicon, previous), asked)
    except InputError:  # It is refused, with advice, when it is planned.
        return None


def _as_an_answer(doubt: Doubt, choice: Choice, previous: Chart, tables: Sequence[Table]) -> Plan:
    chart = previous.changed(**choice.change or {})
    rows = prepared(chart, tables_for(chart, tables)[0], tables).rows
    return Plan(chart, reading_of(chart, rows), choice.then, [f"{choice.text}."], settled=[doubt])


def _best_understood(sources: list[Lexicon], request: str, previous: Chart | None) -> list[Lexicon]:
    """Those on which the fewest words are left over."""
    if len(sources) <= 1:
        return sources
    try:
        left_over = [len(" ".join(parse(request, lexicon, previous).unknown).split()) for lexicon in sources]
    except InputError:
        return sources[:1]
    return [lexicon for lexicon, count in zip(sources, left_over, strict=True) if count == min(left_over)]


def _read(
    request: str,
    sources: Sequence[Lexicon],
    tables: Sequence[Table],
    earlier: Sequence[Chart],
    page: Page,
    may_guess: bool,
    route: Route,
) -> Candidate:
    simplest = {lexicon.name: lexicon for lexicon in sources if len(lexicon.steps) == len(sources[0].steps)}
    others = {lexicon.name: lexicon for lexicon in sources if lexicon.name not in simplest}
    lexicon = route.choose(Fork("which-table", "Which table is meant?", may_fall_back=True), simplest, others)
    parsed = parse(request, lexicon, earlier[-1] if earlier else None, route)
    parsed = with_a_meaning_for_each_word(parsed, lexicon, may_guess=may_guess)
    parsed.context.font_size = page.font
    try:
        chart = changed(parsed, tables, earlier) if earlier else first_chart(parsed, tables)
        chart = with_each_thing_once(chart, parsed)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"{problem['loc'][-1]}: {problem['msg']}.") from None
    require_its_periods(chart)
    validate(chart, rows_of(chart.changed(where=(), time_unit=None), parsed.context))
    return Candidate(chart, parsed)


def _notes_on_changes(chart: Chart, parsed: ParsedRequest) -> list[str]:
    cuts = tuple(test for test in chart.where if chart.x in test.columns)
    if not (cuts and chart.window and chart.window.how in ("change", "growth")):
        return []
    first, earliest = (
        rows_of(chart.changed(where=where, time_unit=None), parsed.context).frame[chart.x].dropna().min()
        for where in (cuts, ())
    )
    note = "The first period has no change, as the filter leaves out the one before it. To draw it, start earlier."
    return [note] if first != earliest else []


def _codes_answered(follow_up: ParsedRequest) -> list[str]:
    """A follow-up may choose what was drawn already, and so answer a Doubt without changing the Chart."""
    names_a_statistic = any(measure.how in ("mean", "sum") for measure in follow_up.all(clauses.Measure))
    answers = {MEAN_OR_TOTAL: names_a_statistic, PASSING_MENTION: follow_up.hints("whole")}
    return [code for code, is_answered in answers.items() if is_answered]
