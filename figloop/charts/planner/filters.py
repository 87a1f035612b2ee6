"""Finds the filters in a request: years, comparisons with numbers, and the values of a category."""

import re
from dataclasses import dataclass, field

from figloop.charts.conditions import Comparison, Filter
from figloop.charts.planner.cues import CUE_WORDS
from figloop.charts.planner.mentions import Mention
from figloop.charts.planner.traits import Traits
from figloop.charts.planner.words import FILLER, Word, split

_COMPARISONS: dict[str, Comparison] = {
    "at least|>=|since|from|between": ">=", "at most|<=|up to|until|through|to|and": "<=",
    "above|over|(?:greater|more|higher|larger) than|exceed(?:s|ing)?|after|>": ">",
    "below|under|(?:less|fewer|lower|smaller) than|before|<": "<",
    "(?:is )?not|!=|except|excluding": "!=", "is|equals?(?: to)?|==?|in|for|during|or": "==",
}  # fmt: skip
_NEGATIONS = ("not", "except", "excluding", "exclude", "without", "!=")
_GLUE = ("where", "only", "is", "are", "=", "or", "if", "just", "filter", "filtered", *_NEGATIONS)
_MOST_VALUES = 300


@dataclass
class Narrowing:
    where: list[Filter] = field(default_factory=list)
    spent: set[Mention] = field(default_factory=set)
    """Mentions that only name what is filtered."""
    failed: list[str] = field(default_factory=list)
    """Conditions that were stated, and name no value of their column."""
    groups: list[str] = field(default_factory=list)
    """Columns of which several values are named, and which are thus meant to be compared."""


def find_filters(text: str, words: list[Word], mentions: list[Mention], traits: Traits) -> Narrowing:
    found = Narrowing()
    _comparisons(text, words, mentions, traits, found)
    for column, kind in traits.table.kinds.items():
        if kind == "text" and 1 < traits.table.distinct(column) <= _MOST_VALUES:
            _values(column, words, mentions, traits, found)
    _failed(text, words, mentions, found)
    for word in words if found.where or found.groups or found.failed else ():
        word.used |= word.stem in _GLUE
    return found


def _failed(text: str, words: list[Word], mentions: list[Mention], found: Narrowing) -> None:
    for mention in mentions:
        end = mention.at + len(mention.words)
        is_a_condition = mention.at and words[mention.at - 1].stem in ("where", "if", "only")
        if is_a_condition and len(rest := words[end : end + 2]) == 2 and not any(word.used for word in rest):
            found.failed.append(text[words[mention.at - 1].start : rest[1].start + len(rest[1].text)])
            found.spent.add(mention)
            for word in rest:
                word.used = True


def _comparisons(text: str, words: list[Word], mentions: list[Mention], traits: Traits, found: Narrowing) -> None:
    column: str | None = None
    for place, word in enumerate(words):
        if word.used or not re.fullmatch(r"\d[\d,]*(\.\d+)?", word.text):
            continue
        before = text[: word.start].lower()
        for pattern, op in _COMPARISONS.items():
            match = re.search(
                rf"(?:(?:is|are|was) )?(?<![a-z<>!])({pattern})\s*(?:the year |year )?[$€£]?(-?)$", before
            )
            if match is None:
                continue
            lead = [each for each in words[:place] if each.start >= match.start()]
            subject = next(
                (each for each in mentions if lead and each.words[-1] is words[max(0, place - len(lead) - 1)]), None
            )
            goes_on = match[1] in ("to", "and", "or", "through") and place > 1 and words[place - 2].text[0].isdigit()
            value = float(match[2] + word.text.replace(",", ""))
            if (
                subject
                and traits.table.kinds[subject.column] != "text"
                and match[1] not in ("in", "for", "since", "from", "after", "before", "during", "and", "to", "or")
            ):
                column = subject.column
                found.spent.add(subject)
            elif not goes_on:
                column = traits.calendar if re.fullmatch(r"(1[89]|20)\d\d", word.text) else None
            if column is not None:
                _add(found, column, op, traits.as_stored(column, value), goes_on=goes_on and match[1] in ("and", "or"))
                for each in (*lead, word):
                    each.used = True
            break


def _add(found: Narrowing, column: str, op: Comparison, value: float, *, goes_on: bool) -> None:
    last = found.where[-1] if found.where else None
    if goes_on and last and last.op in ("==", "!="):  # "In 2016 or 2017".
        earlier = last.value if isinstance(last.value, tuple) else (last.value,)
        found.where[-1] = Filter(column=column, op=last.op, value=(*earlier, value))
    else:
        found.where.append(Filter(column=column, op=op, value=value))


def _values(column: str, words: list[Word], mentions: list[Mention], traits: Traits, found: Narrowing) -> None:
    named: dict[str, int] = {}
    own = [mention for mention in mentions if mention.column == column]
    values = sorted(map(str, traits.table.frame[column].dropna().unique()), key=len, reverse=True)
    for value, stems in ((value, [word.stem for word in split(value)]) for value in values):
        for start in range(len(words)) if stems else ():
            run = words[start : start + len(stems)]
            is_stated = bool(own) and words[start - 1].stem in ("is", "=", "not", "equal")
            is_everyday = len(stems) == 1 and (
                stems[0] in FILLER | CUE_WORDS or len(stems[0]) < 3 or stems[0].isdigit()
            )
            if [word.stem for word in run if not word.used] == stems and (is_stated or not is_everyday):
                named[value] = start
                for word in run:
                    word.used = True
    if not named:
        return
    first = min(named.values())
    negated = any(word.stem in _NEGATIONS for word in words[max(0, first - 3) : first])
    if len(named) < len(values):
        found.where.append(
            Filter(
                column=column, op="!=" if negated else "==", value=tuple(named) if len(named) > 1 else next(iter(named))
            )
        )
    if len(named) > 1 and not negated:
        found.groups.append(column)
    elif not negated or len(own) > 1 or any(word.stem == "where" for word in words[:first]):
        found.spent |= set(own if not negated else own[-1:])
