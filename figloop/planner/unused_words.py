"""Words that the planner does not know. They are ignored, or stand for a column or a cell: the user says which."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from figloop.charts.chart import Chart
from figloop.doubts import UNUSED_WORDS, Choice, Doubt
from figloop.planner.clauses import GroupBy, Kind, Measure
from figloop.planner.forks import Fork
from figloop.planner.lexicon import Cell, Lexicon
from figloop.planner.parser import ParsedRequest, parse
from figloop.planner.terms import Term, root, stems_of
from figloop.tables.column_names import QUANTITIES, TALLIES, is_money
from figloop.text import listing, one_line, quoted

_MOST_MEANINGS = 8  # With "ignore it", one digit picks each.
_MOST_ALIKE, _LEAST_LIKENESS = 3, 75
_GROUPING = re.compile(r"(?i)\b(by|per|each|every|across|against|vs\.?|versus|function of)( the)? $")
_RELATING = re.compile(r"(?i)\b(per|against|vs\.?|versus|function of)( the)? $")
_SPLITTING = re.compile(r"(?i)\b(split|colou?r\w*|stack\w*|panels?|lines?|down)( \w+)? (by|per|each)( the)? $")
_FILTERING = re.compile(
    r"(?i)\d|\b(for|in|at|from|among|during|where|who|that|with|without|only|just|except|not|no|"
    r"exclud\w+|ignor\w+|omit\w*|skip\w*|drop\w*|remov\w+|leave|keep|filter)\b"
)
_CORRECTING = re.compile(r"(?i)\bI meant?\b")
_IS_THE_COLUMN = " is the column "
_NUMBER = re.compile(r"[1-9]\d*")
_OF_THE_LOOK = {"look", "title", "y_label", "labels", "log", "horizontal", "sort", "sort_by", "top"}

Meanings = Iterator[tuple[str, Term]]


def with_a_meaning_for_each_word(parsed: ParsedRequest, lexicon: Lexicon, *, may_guess: bool) -> ParsedRequest:
    """One question covers all unknown words, so that a right figure costs one key.

    A choice gives one of them a meaning and ignores the rest, unless one of those is in a cell or is needed.
    """
    given: list[Term] = []
    while parsed.unknown:
        context = parsed.context
        sure, possible = _guesses(parsed) if may_guess else ({}, {})
        ignoring = "Ignore them" if len(parsed.unknown) > 1 else "Ignore it"
        likely: dict[str, Term | None] = {**sure, ignoring: None}
        fork = _fork_for_unknown_words(parsed, is_always_asked=not given)
        meaning = context.choose(fork, likely, possible) if given else context.choose(fork, likely | possible)
        if meaning is None:
            break
        given.append(meaning)
        parsed = parse(context.text, lexicon, context.previous, context.route, given)
    return parsed


def _fork_for_unknown_words(parsed: ParsedRequest, *, is_always_asked: bool) -> Fork:
    names = listing(quoted(one_line(words, 300)) for words in parsed.unknown)
    question = f"The planner does not understand {names}. What is meant?"
    parts = () if len(parsed.unknown) > 1 else _parts_named(parsed.left_over[0], parsed.context.text)
    return Fork(UNUSED_WORDS, question, words=", ".join(parsed.unknown), is_always_asked=is_always_asked, parts=parts)


def _guesses(parsed: ParsedRequest) -> tuple[dict[str, Term], dict[str, Term]]:
    """The meanings that are likelier than that the words mean nothing, and those that are only possible."""
    runs = [run for run in parsed.left_over if all(term.stem and not term.value for term in run)]
    runs.sort(key=lambda run: not _is_a_quantity(run))
    cells = [meaning for run in runs for meaning in _cells_that_have(run, parsed)][:_MOST_ALIKE]
    sure = {text: term for text, term in cells if term.value.columns[0] in parsed.context.profile.categories}
    meanings = dict(cells)
    for source in (_alike, _by_its_place):
        for run in runs:
            meanings.update(source(run, parsed))
    possible = [(text, term) for text, term in meanings.items() if text not in sure]
    return sure, dict(possible[: _MOST_MEANINGS - len(sure)])


def _meaning(run: Sequence[Term], parsed: ParsedRequest, value: str | Cell) -> tuple[str, Term]:
    words, span = quoted(one_line(parsed.context.words(*run), 40)), Term("", run[0].start, run[-1].end)
    rest = "; ignore the rest" if len(parsed.left_over) > 1 else ""
    if isinstance(value, Cell):
        return f"{words} is {quoted(value.text)} in {value.columns[0]}", replace(span, tag="VAL", value=value)
    return f"{words}{_IS_THE_COLUMN}{value}{rest}", replace(span, tag="COL", value=value)


def _cells_that_have(run: Sequence[Term], parsed: ParsedRequest) -> Meanings:
    roots = {root(term.stem) for term in run}
    for cell in parsed.context.lexicon.labels:
        stems = stems_of(cell.text)
        if roots <= {*map(root, stems)} or (len(stems) > 1 and roots == {"".join(stem[0] for stem in stems)}):
            yield _meaning(run, parsed, cell)


def _alike(run: Sequence[Term], parsed: ParsedRequest) -> Meanings:
    lexicon = parsed.context.lexicon
    spellings: list[tuple[str, str | Cell]] = [
        (word, name) for name, words in lexicon.words.items() for word in (*words, *sorted(lexicon.units(name)))
    ]
    spellings += [(cell.text.lower(), cell) for cell in lexicon.labels]
    texts = [text for text, _ in spellings]
    for term in run:
        for _, _, place in process.extract(term.stem, texts, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, limit=2):
            yield _meaning(run, parsed, spellings[place][1])


def _by_its_place(run: Sequence[Term], parsed: ParsedRequest) -> Meanings:
    """The unused columns that can play its part: a group after "by", and a number too after "against" or "per".

    Where nothing is measured it may be any measure, or what the rows are.
    """
    context, profile, named = parsed.context, parsed.context.profile, {*parsed.columns}
    if not (parsed.clauses or context.previous):
        return
    names_a_measure = any(map(profile.is_measure, filter(None, named)))
    is_measured = names_a_measure or any(measure.column for measure in parsed.all(Measure))
    is_counted = Measure(None, "count") in parsed.clauses
    follows_a_statistic = any(
        term.tag == "MEASURE" and not term.value.column and term.end + 1 == run[0].start for term in parsed.terms
    )
    is_a_group = _parts_named(run, context.text) not in ((), ("y",))
    lacks_a_group = is_measured and len(named) == 1 and not (context.previous or parsed.has(Kind))
    keys = []
    if is_a_group or lacks_a_group:
        levels = filter(profile.is_discrete, context.lexicon.quantities)
        keys = [*profile.categories, *profile.times, *profile.things, *levels]
    if is_measured or context.previous:
        keys = _with_numbers(keys, run, parsed)
    measures = []
    if follows_a_statistic or not (is_measured or is_counted or context.previous):
        is_of_money = is_money(context.words(*run))
        measures = sorted(
            context.lexicon.quantities, key=lambda name: (is_money(name) != is_of_money, not profile.adds_up(name))
        )
    columns = [*keys, *measures] if named <= {None} or not measures else [*measures, *keys]
    meanings = [_meaning(run, parsed, column) for column in columns if column not in named]
    if measures and not parsed.has(Measure):
        are_things = context.is_plural(run[-1]) and not _is_a_quantity(run)
        rows = ("Count the rows", Term("", run[0].start, run[-1].end, "ROW", "row"))
        meanings.insert(0 if are_things else _MOST_MEANINGS - _MOST_ALIKE, rows)
    yield from meanings


def _with_numbers(keys: list[str], run: Sequence[Term], parsed: ParsedRequest) -> list[str]:
    """They come first where the words are set beside a measure. Some room is left for the keys."""
    lead = _lead_of(run, parsed.context.text)
    is_related = parsed.hints("relation") or Kind("scatter") in parsed.clauses
    before = [term.tag or term.stem for term in parsed.terms if term.end <= run[0].start]
    is_listed = before[-2:] in (["MEASURE", "and"], ["GROUPBY", "and"])
    is_beside = _RELATING.search(lead) or is_listed or (is_related and not _GROUPING.search(lead))
    if not is_beside or _SPLITTING.search(lead):
        return keys
    numbers = [column for column in parsed.context.lexicon.quantities if column not in parsed.columns]
    room = _MOST_MEANINGS // 2
    return [*numbers[:room], *keys, *numbers[room:]]


def _lead_of(run: Sequence[Term], request: str) -> str:
    return re.sub(r"\s+", " ", re.split("[,;]", request[: run[0].start])[-1])


def _is_a_quantity(run: Sequence[Term]) -> bool:
    return any(term.stem in QUANTITIES - TALLIES or is_money(term.stem) for term in run)


def _parts_named(run: Sequence[Term], request: str) -> tuple[str, ...]:
    """By the words that lead up to it. None for a filter, since another filter does not stand in for it."""
    lead = _lead_of(run, request)
    if _SPLITTING.search(lead):
        return ("color", "facet")
    if _GROUPING.search(lead):
        return ("x",)
    return () if _FILTERING.search(lead + request[run[0].start : run[-1].end]) else ("y",)


def column_only_named(follow_up: ParsedRequest, asked: Sequence[Doubt]) -> str | None:
    """As in "I meant dose", which does not say what to do with it. It may repeat the words that were asked about."""
    said, repeated = {*stems_of(follow_up.context.text)}, {stem for doubt in asked for stem in stems_of(doubt.words)}
    is_understood = all({*stems_of(words)} <= repeated for words in follow_up.unknown)
    match follow_up.clauses:
        case [GroupBy(role=None, unit=None) as named] if is_understood and "instead" not in said:
            is_bare = not named.link or (named.link != "split" and _CORRECTING.search(follow_up.context.text))
            return named.column if is_bare else None
    return None


def choice_of(column: str, asked: Sequence[Doubt]) -> tuple[Doubt, Choice] | None:
    """The answer that the unknown words are this column. The latest question comes first."""
    choices = ((doubt, option) for doubt in reversed(asked) for option in doubt.options)
    return next((choice for choice in choices if choice[1].text.endswith(_IS_THE_COLUMN + column)), None)


def are_put_right(words: str, follow_up: str, before: Chart, after: Chart) -> bool:
    """By a correction that changes the values, or by a new filter that has their number."""
    if _CORRECTING.search(follow_up):
        return before.model_dump(exclude=_OF_THE_LOOK) != after.model_dump(exclude=_OF_THE_LOOK)
    added = " ".join(str(test.values) for test in after.where if test not in before.where)
    return not {*_NUMBER.findall(words)}.isdisjoint(_NUMBER.findall(added))
