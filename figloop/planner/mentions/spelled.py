"""Columns and cells that are named in full."""

import re
from collections.abc import Collection
from dataclasses import replace

from figloop.planner import vocabulary
from figloop.planner.forks import Fork
from figloop.planner.lexicon import Cell
from figloop.planner.mentions.matching import LONGEST, Taken, named_in_full, neighbours, spans
from figloop.planner.patterns import Context
from figloop.planner.terms import Term, stems_of, terms_of
from figloop.tables.calendar_words import MONTHS, WEEKDAYS
from figloop.text import quoted

_PUNCTUATED = re.compile(r"[^\W\d].*[(\[:;,?]|^\[\w")
_PICKING = ("only", "excluding", "exclude", "except", "for")
_SHORT = 4
_LINKS = ("is", "not", "=", "or", "and", "vs", "versus", ",")
_STATISTICS = ("total", "sum", "mean", "average", "median", "max", "min", "cumulative", "of")
_CALENDAR = {name[:end].lower() for name in (*MONTHS, *WEEKDAYS) for end in (3, None)} - {"may"}


def as_written(terms: list[Term], context: Context) -> list[Term]:
    """Tags the names and cells with punctuation that were copied from the table, such as `Output (W)`."""
    lexicon, text = context.lexicon, context.text.lower()

    def may_be_copied(words: str) -> bool:
        is_short_enough = len(words) <= 2 * len(text)  # A very long cell takes minutes to search.
        return is_short_enough and bool(_PUNCTUATED.search(words)) and words.split()[0].lower() in text

    known: list[tuple[str, str, object]] = [(column, "COL", column) for column in filter(may_be_copied, lexicon.words)]
    holders: dict[str, list[tuple[str, str]]] = {}
    for column, values in lexicon.values.items():
        for cell in filter(may_be_copied, values):
            holders.setdefault(cell.lower(), []).append((column, cell))
    known += [(words, "VAL", Cell(tuple(places))) for words, places in holders.items()]
    for words, tag, value in sorted(known, key=lambda entry: -len(entry[0])):
        spelling = r"\s+".join(map(re.escape, words.lower().split()))
        for found in re.finditer(rf"(?<!\w){spelling}(?!\w)", text):
            touched = [term for term in terms if term.start < found.end() and found.start() < term.end]
            if touched and all(term.tag not in ("COL", "VAL", "QUOTE", "SETTING") for term in touched):
                place, typed = terms.index(touched[0]), context.text[found.start() : found.end()]
                meant = _as_typed(value, typed, context) if isinstance(value, Cell) else value
                terms = [*terms[:place], Term("", *found.span(), tag, meant), *terms[place + len(touched) :]]
    return terms


def spelled_out(terms: list[Term], context: Context, keywords: Collection[str]) -> list[Term]:
    """Tags the columns that are named in full as COL, and the cells as VAL."""
    lexicon, taken = context.lexicon, Taken(_unquoted(terms))
    names = {"".join(words): column for column, words in lexicon.words.items() if words}
    names |= {"".join(stems_of(column)): column for column in lexicon.words}
    for start, end in spans(taken.terms, 2 * LONGEST):
        run = taken.terms[start:end]
        spelling, words = "".join(term.stem for term in run), context.words(*run)
        cell, akin = lexicon.cells.get(spelling), named_in_full(run, context)
        column = words if words in lexicon.words else names.get(spelling) or names.get(spelling.removesuffix("s"))
        if not column and len(run) > 1 and len(akin) == 1 and not cell:
            column = _unless_a_statistic_of_another(akin[0], run, names, context)
        if column and (words == column or len(spelling) > _SHORT or spelling not in vocabulary.HARMLESS):
            taken.take(start, end, "COL", column)
        elif cell and not column and not (akin and start and taken.terms[start - 1].stem in _STATISTICS):
            is_everyday = all(
                (term.stem in keywords and term.stem not in _CALENDAR) or len(term.stem) < 2 for term in run
            )
            is_the_cell = words.lower() in map(str.lower, cell.texts_in(*cell.columns))
            is_a_number = not any(map(str.isalpha, words)) or (words[0].isdigit() and not is_the_cell)
            if not (is_everyday or is_a_number) or _is_stated(taken.terms, start, end, cell, context):
                taken.take(start, end, "VAL", _as_typed(cell, words, context))
    return [_as_a_name(term, names, context) for term in taken.result()]


def _unless_a_statistic_of_another(column: str, run: list[Term], names: dict[str, str], context: Context) -> str | None:
    """ "Average CT" may be the column `CT Mean`, or the average of the column `CT`."""
    other = names.get("".join(term.stem for term in run[1:])) if run[0].stem in _STATISTICS else None
    if other is None:
        return column
    words = context.words(*run)
    readings = {f"The {context.words(run[0]).lower()} of {other}": None, column: column}
    return context.choose(Fork("which-column", f"What does {quoted(words)} mean?", other, words), readings)


def _unquoted(terms: list[Term]) -> list[Term]:
    """Quotes around the whole request mean nothing."""
    is_whole = len(terms) == 1 and terms[0].tag == "QUOTE"
    return terms_of(terms[0].value, terms[0].start + 1) if is_whole else terms


def _as_a_name(term: Term, names: dict[str, str], context: Context) -> Term:
    spelling = "".join(stems_of(term.value)) if term.tag == "QUOTE" else ""
    if spelling and spelling in names:
        return replace(term, tag="COL", value=names[spelling])
    cell = context.lexicon.cells.get(spelling)
    return replace(term, tag="VAL", value=_as_typed(cell, term.value, context)) if cell else term


def _as_typed(cell: Cell, words: str, context: Context) -> Cell:
    """A column's labels may differ only in a capital or an ending, as `Aa` and `aa` do."""
    spellings = []
    for column in cell.columns:
        alike = cell.texts_in(column)
        meant = [text for text in alike if text == words] or [text for text in alike if text.lower() == words.lower()]
        fork = Fork("which-value", f"Which value is {quoted(words)}?", column, words)
        spellings.append((column, context.choose(fork, {text: text for text in meant or alike})))
    return Cell(tuple(sorted(spellings, key=lambda spelling: spelling[1] != words)))  # The likeliest column first.


def _is_stated(terms: list[Term], start: int, end: int, cell: Cell, context: Context) -> bool:
    """An everyday word or a number is a cell only beside its column or its like, or where its capital shows it."""
    lexicon, words = context.lexicon, context.words(*terms[start:end])
    names = [word for column in cell.columns for word in lexicon.words[column][-1:]]
    is_exact = words in cell.texts_in(*cell.columns)
    before, after = neighbours(terms, start, end)
    lead = next((term for term in reversed(terms[:start]) if term.stem not in _LINKS), before)
    follower = next((term for term in terms[end:] if term.stem not in _LINKS), after)
    is_telling = words.lower() not in vocabulary.HARMLESS or is_exact
    listed = [lead.value] if lead.tag == "VAL" and lead is not before else []
    listed += [lexicon.cells.get(follower.stem, Cell())] if follower is not after else []
    is_listed = any(column in cell.columns for other in listed for column in other.columns)
    is_led = lead.stem in names and (is_exact or lead is not before)
    is_followed = after.stem in {*lexicon.row_words, *names, "only", "day"} and len(words) > 2 and words[0].isalpha()
    stands_alone = after.tag in ("STOP", "COMMA") and words.lower() not in vocabulary.FUNCTION_WORDS
    is_picked = before.stem in _PICKING and (stands_alone or (is_telling and before.stem != "for"))
    is_within = before.tag not in ("STOP", "COMMA") or (words[1:].isupper() and not context.text.isupper())
    has_a_capital = is_within and is_exact and words[0].isupper() and words not in "IXYA"
    return (is_listed and is_telling) or is_led or is_followed or is_picked or has_a_capital
