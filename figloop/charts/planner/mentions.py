"""Finds the columns that a request names."""

import re
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from figloop.charts.planner.cues import CUE_WORDS
from figloop.charts.planner.words import FILLER, Word, loosely, split
from figloop.tables.table import Table

_REACH = 4
_LEADS = ("number", "order")


@dataclass(frozen=True, eq=False)
class Mention:
    column: str
    at: int
    """The place of its first word in the request."""
    words: tuple[Word, ...]


def words_of(column: str) -> list[Word]:
    """Without a unit in brackets, which people rarely type."""
    return split(re.sub(r"[(\[].*?[)\]]", " ", column)) or split(column)


def _names(table: Table) -> dict[str, list[Word]]:
    return {column: words for column in table.kinds if (words := words_of(column))}


def find_named(request: list[Word], table: Table) -> list[Mention]:
    """The columns that are spelled out, typos aside, or whose initials are. The words that are taken become used."""
    names = _names(table)
    _mend_typos(request, {word.stem for words in names.values() for word in words})
    found = _spelled_out(request, {column: split(column) for column in names}, "stem")
    found += _spelled_out(request, names, "stem")
    for column in (name for name in names if name.isalpha() and name.isupper() and len(name) > 2):
        for start in range(len(request)):
            run = request[start : start + len(column)]
            if "".join(word.stem[:1] for word in run if not word.used) == column.lower() and run[0].stem not in FILLER:
                found.append(_take(column, request, list(range(start, start + len(column)))))
    return found


def find_implied(request: list[Word], table: Table, named: list[Mention]) -> list[Mention]:
    """The columns that are meant by synonyms, by words in another order, or by a part of their name."""
    names = _names(table)
    found = _scattered(request, names, named)
    return found + _by_one_word(request, names, table, [*named, *found])


def _mend_typos(request: list[Word], stems: set[str]) -> None:
    known = sorted(stems | CUE_WORDS)
    for word in request:
        if len(word.stem) >= 5 and word.stem.isalpha() and not ({word.stem, word.meaning} & {*known, *FILLER}):
            edits = 1 if len(word.stem) < 8 else 2
            close = process.extractOne(word.stem, known, scorer=OSA.distance, score_cutoff=edits)
            if close and close[0][0] == word.stem[0]:
                word.stem = close[0]


def _take(column: str, request: list[Word], places: list[int]) -> Mention:
    for place in places:
        request[place].used = True
    return Mention(column, min(places), tuple(request[place] for place in places))


def _spelled_out(request: list[Word], names: dict[str, list[Word]], form: str) -> list[Mention]:
    """The name's words in a row, however they are spaced. Longer names go first."""
    found = []
    joined = {column: "".join(getattr(word, form) for word in words) for column, words in names.items()}
    for column, name in sorted(joined.items(), key=lambda entry: -len(entry[1])):
        for start in range(len(request)):
            for end in range(start + 1, min(start + len(names[column]) + 2, len(request)) + 1):
                run = request[start:end]
                if any(word.used for word in run) or "".join(getattr(word, form) for word in run) != name:
                    continue
                # A column may be called Amount or Number, but "number of days" does not mean it.
                is_a_noun = len(name) > 4 and not (
                    end < len(request) and request[end].stem in ("of", "by") and name in _LEADS
                )
                if name not in FILLER or run[0].text == column or is_a_noun:
                    found.append(_take(column, request, list(range(start, end))))
    return found


def _scattered(request: list[Word], names: dict[str, list[Word]], earlier: list[Mention]) -> list[Mention]:
    """All of a name's meanings close together, in any order. Names may share one: `high and low temperature`."""
    found = []
    free = [place for place, word in enumerate(request) if not word.used]
    for column, words in sorted(names.items(), key=lambda entry: -len(entry[1])):
        meanings = {word.meaning for word in words if word.stem not in FILLER}
        if not meanings or column in (mention.column for mention in earlier):
            continue
        for anchor in (place for place in free if request[place].meaning in meanings and not request[place].used):
            near = sorted(range(len(request)), key=lambda place: abs(place - anchor))[: 2 * _REACH + 1]
            places = [next((place for place in near if request[place].meaning == each), -1) for each in meanings]
            if -1 not in places:
                mention = _take(column, request, sorted(places))
                found.append(Mention(column, anchor, mention.words))
                break
    return found


def _by_one_word(
    request: list[Word], names: dict[str, list[Word]], table: Table, earlier: list[Mention]
) -> list[Mention]:
    """A word of one name only, or the stem of a family of measures, as `temperature` is of temp_max and temp_min."""
    found: list[Mention] = []
    for place, word in enumerate(request):
        if word.used or word.stem in FILLER or word.stem in CUE_WORDS or not word.stem.isalpha():
            continue
        owners = [column for column, words in names.items() if any(_is_akin(word, each) for each in words)]
        owners = owners or [column for column, words in names.items() if words[-1].meaning in loosely(word.meaning)]
        # The last word of a name says what it is: "type" is Creative Type, but "order" is not Order Date.
        owners = [column for column in owners if _is_akin(word, names[column][-1])] or owners
        if any(mention.column in owners for mention in (*earlier, *found)):
            word.used = True
        elif len(owners) == 1 or (len(owners) <= 4 and all(table.kinds[column] == "number" for column in owners)):
            found += [_take(column, request, [place]) for column in owners]
    return found


def _is_akin(typed: Word, named: Word) -> bool:
    """The same meaning, or one is the other cut short: `accel`."""
    short, long = sorted((typed.stem, named.stem), key=len)
    return typed.meaning == named.meaning or (len(short) >= 4 and long.startswith(short) and len(long) > len(short) + 2)
