"""Words that are a part of a column's name, a synonym of one, or what the rows are. Each is only a candidate."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from figloop.planner import vocabulary
from figloop.planner.forks import Fork
from figloop.planner.mentions.matching import Taken, covered_words, neighbours, spans
from figloop.planner.patterns import Context
from figloop.planner.terms import NO_TERM, Term, root, stems_of
from figloop.tables import column_names
from figloop.text import listing, quoted
from figloop.words import synonyms

_LONGEST = 3
_MOST_OFFERED = 6
_MOST_DRAWN_TOGETHER = 4
_ROWS = "The rows"

_TagAndValue = tuple[str, object]


class _Mention(NamedTuple):
    start: int
    end: int
    columns: list[str]
    is_a_row: bool


def with_partial_names(terms: list[Term], context: Context, keywords: Collection[str]) -> list[Term]:
    """Tags them as ROW, as PART, or as FAMILY where several measures are meant at once."""
    taken, found = Taken(terms), list[_Mention]()
    for start, end in spans(taken.terms, _LONGEST):
        run = taken.terms[start:end]
        if any(term.tag for term in run):
            continue
        columns, is_a_row = _columns(run, context), _names_the_rows(run, context)
        is_grammar = all(term.stem in keywords for term in run) and not _is_a_noun(terms, start, end, columns, context)
        if (columns or is_a_row) and not is_grammar:
            taken.take(start, end, "PART", None)
            found.append(_Mention(start, end, columns, is_a_row))
        elif len(run) == 1 and run[0].stem not in keywords and (cell := context.lexicon.cell_like(run[0].stem)):
            taken.take(start, end, "VAL", cell)
        elif len(run) == 1 and run[0].stem in vocabulary.VERBS_TOO & column_names.AMOUNTS and context.is_plural(run[0]):
            taken.take(start, end, "UNKNOWN", None)  # "Orders by country" asks for no order.
    for start, end, columns, is_a_row in sorted(found, key=lambda mention: len(mention.columns)):  # The surest first.
        run = terms[start:end]
        if _is_a_whole_beside_its_part(columns, taken.terms, start):
            taken.terms[start:end] = run
            taken.take(start, end, "UNKNOWN", None)
            continue
        columns = _in_this_place(columns, taken.terms, start, run, context)
        taken.terms[start:end] = run
        taken.take(start, end, *_chosen(run, columns, is_a_row, taken.terms, context))
    return taken.result()


def _is_a_whole_beside_its_part(columns: list[str], terms: list[Term], start: int) -> bool:
    """ "Ebook loans as a share of all loans" means a sum of columns, which the grammar cannot make of it."""
    named = {term.value for term in terms if term.tag in ("COL", "PART")} & {*columns}
    return start > 0 and terms[start - 1].stem in ("all", "total") and 0 < len(named) < len(columns)


def _columns(run: Sequence[Term], context: Context) -> list[str]:
    """Those that the words fit best."""
    lexicon, stems = context.lexicon, {term.stem for term in run}
    covered = {column: words for column in lexicon.words if (words := covered_words(run, column, context))}

    def fit(column: str) -> tuple[bool, bool]:
        return covered[column] == {*lexicon.words[column]}, bool(covered[column] & stems)

    best = max(map(fit, covered), default=None)
    columns = [column for column in covered if fit(column) == best]
    if not columns and len(run) == 1 and run[0].stem in vocabulary.PLACES:
        return [column for column in lexicon.values if lexicon.holds_places(column, run[0].stem)]
    if not columns and stems <= column_names.NUMBERED | column_names.PEOPLE and lexicon.profile.first_row_fields:
        return list(dict.fromkeys(lexicon.profile.first_row_fields.values()))
    if not columns and stems <= column_names.PEOPLE:  # "People", where the column is called `subject` or `id`.
        kin = column_names.PEOPLE | column_names.IDENTIFIERS
        return [column for column in lexicon.profile.things if {*lexicon.words[column]} <= kin]
    return columns


def _names_the_rows(run: Sequence[Term], context: Context) -> bool:
    stems, row_words = [term.stem for term in run], context.lexicon.row_words
    return "".join(stems) in row_words or all(row_words.intersection(synonyms(stem)) for stem in stems)


def _is_a_noun(terms: list[Term], start: int, end: int, columns: list[str], context: Context) -> bool:
    """Of words that the grammar has too, such as "order", "size" or "high"."""
    word, lexicon = terms[end - 1].stem, context.lexicon
    before, after = neighbours(terms, start, end)
    if word in ("before", "after"):
        return after.tag not in ("DATE", "NUM")
    if any(term.stem in vocabulary.FUNCTION_WORDS for term in terms[start:end]):
        return False
    is_countable = word in column_names.AMOUNTS | vocabulary.VERBS_TOO or before.tag == "COUNT"
    if is_countable and context.is_plural(terms[end - 1]):
        return word not in vocabulary.UNITS_OF_TIME
    if word in vocabulary.VERBS_TOO and before.stem not in ("per", "each", "every"):
        is_a_command = before.tag in ("STOP", "COMMA", "DIR") or before.stem in ("and", "to", "you")
        return after.stem == "rate" or not (is_a_command or after.stem == "by" or after.tag in ("DIR", "AXIS", "KIND"))
    if word == "name" and after.stem == "of" and any(term.tag == "COL" for term in terms[end + 1 : end + 2]):
        return False
    if word == "time":
        return before.stem not in ("over", "across", "through")
    said = {synonym for stem in stems_of(context.text) for synonym in synonyms(stem)}
    is_named_in_pieces = any(lexicon.words[column][1:] and {*lexicon.words[column]} <= said for column in columns)
    if is_named_in_pieces and word not in vocabulary.UNITS_OF_TIME:  # "High and low temperature".
        return True
    return word in vocabulary.NOUNS_TOO or (word in lexicon.row_words and word not in vocabulary.HARMLESS)


def _in_this_place(columns: list[str], terms: list[Term], start: int, run: list[Term], context: Context) -> list[str]:
    """The words around a mention may rule some of its columns out."""
    lexicon, profile, stems = context.lexicon, context.profile, {term.stem for term in run}
    before = terms[start - 1] if start else NO_TERM
    named = {term.value for term in terms if term.tag in ("COL", "PART")}
    said = {root(term.stem) for term in terms if term.stem not in {*stems, *vocabulary.HARMLESS}}

    def rest(column: str) -> set[str]:
        return {*lexicon.words[column]} - {synonym for stem in stems for synonym in synonyms(stem)}

    signs: list[Callable[[str], object]] = [
        lambda column: before.tag == "STAT" and (column in profile.measures or column in lexicon.table.not_numbers),
        lambda column: said & {*map(root, rest(column))},
        lambda column: rest(column) <= {"id"} and before.tag == "COUNT",
        lambda column: rest(column) <= {"name", "title"},  # "Product" is the product's name, and not its price.
        lambda column: rest(column) <= column_names.IDENTIFIERS | lexicon.row_words,
        lambda column: column in named or (context.previous and column in context.previous.columns),
    ]
    for sign in signs:
        columns = list(filter(sign, columns)) or columns
    return columns


def _chosen(run: list[Term], columns: list[str], is_a_row: bool, terms: list[Term], context: Context) -> _TagAndValue:
    lexicon, profile, words = context.lexicon, context.profile, context.words(*run)
    if len(columns) > 1 and {*columns} <= {term.value for term in terms if term.tag in ("COL", "PART")}:
        return "GONE", None  # "Temperature, high and low".
    if is_a_row:  # In a table of orders, "orders" are not their dates or their status.
        columns = [column for column in columns if _may_stand_for_rows(column, run, context)]
    meanings: dict[str, _TagAndValue] = {column: ("PART", column) for column in columns[:_MOST_OFFERED]}
    if 1 < len(columns) <= _MOST_DRAWN_TOGETHER and {*columns} <= {*profile.measures}:
        meanings = {listing(columns): ("FAMILY", tuple(columns)), **meanings}
    is_own_name = any(lexicon.words[column][0] in synonyms(run[0].stem) for column in columns)
    is_counted = context.is_plural(run[-1]) and {*columns}.isdisjoint(profile.first_row_fields.values())
    if is_a_row and is_counted and not is_own_name:
        meanings[_ROWS] = ("ROW", run[-1].stem)
    if not meanings:
        return ("ROW", run[-1].stem) if is_a_row else ("", None)
    fork = Fork("which-column", f"What does {quoted(words)} mean?", columns[0] if columns else "", words)
    tag, value = context.choose(fork, meanings)
    if isinstance(value, str) and tag == "PART" and run[0].stem[:3] not in {word[:3] for word in lexicon.words[value]}:
        context.notes.append(f"{quoted(words)} is read as {quoted(value)}.")
    return tag, value


def _may_stand_for_rows(column: str, run: list[Term], context: Context) -> bool:
    lexicon, profile = context.lexicon, context.profile
    if len(lexicon.words[column]) <= len(run) or column in profile.things:
        return not (profile.is_identifier(column) and profile.is_unique(column))
    is_a_quantity = run[-1].stem in column_names.QUANTITIES - column_names.TALLIES or not context.is_plural(run[-1])
    is_its_amount = is_a_quantity and run[-1].stem not in column_names.NUMBERED | column_names.PEOPLE
    return column in profile.measures and (is_its_amount or profile.is_a_tally(column))
