"""Measures that are worked out from two columns, or from a part of the rows."""

import re
from dataclasses import replace
from itertools import takewhile
from typing import Any

from figloop.charts.conditions import Filter
from figloop.charts.names import Name
from figloop.planner import vocabulary
from figloop.planner.clauses import Condition, GroupBy, Measure
from figloop.planner.columns import share_label
from figloop.planner.forks import Fork
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules, Tagged
from figloop.planner.terms import stems_of
from figloop.text import quoted

_OWN = {
    "SIGN": "divided by | / | minus | dash | plus | time | × | multiplied by",
    "RATE": "% | ~percent | ~percentage | ~pct | ~share | ~proportion | ~fraction | ~rate",
}
rules = Rules(SHORTHANDS | _OWN)
_SIGN_WORDS = {"-": "minus", "+": "plus", "*": "times"}
_SIGNS = {"minus": "-", "dash": "-", "difference": "-", "gap": "-", "plus": "+"}
_SIGNS |= {"time": "*", "×": "*", "multiplied": "*"}


def _are_measures(match: Match, *columns: str) -> bool:
    return {*columns} <= {*match.context.profile.measures}


def _has_a_statistic_but_the_sum(match: Match) -> bool:
    return any(how != "sum" for how in match.all("STAT"))


def _arithmetic(sign: str, columns: list[str]) -> Tagged:
    first, second = map(Name.of, columns)
    name = f"{first.words} {_SIGN_WORDS[sign]} {second.lower}"
    return Tagged("QUANTITY", Measure(name, formula={"op": sign, "of": columns}))


def _percentage(part: list[Any], whole: str, label: str) -> Tagged:
    return Tagged("QUANTITY", Measure(label, formula={"op": "*", "of": [100, *part]}, per=whole, label=f"{label} (%)"))


@rules.on("COL ((plus | minus | dash) COL){2,49}")
def _chain(match: Match) -> Tagged | None:
    first, *others = match.all("COL")
    if not _are_measures(match, first, *others):
        return None
    signs = [_SIGNS[term.stem] for term in match.terms[1::2]]
    signed = list(zip(signs, others, strict=True))
    added = [column for sign, column in signed if sign == "+"]
    taken = [column for sign, column in signed if sign == "-"]
    total = {"op": "+", "of": [first, *added]} if added else first
    formula = {"op": "-", "of": [total, *taken]} if taken else total
    rest = " ".join(f"{sign} {Name.of(column).words}" for sign, column in signed)
    return Tagged("QUANTITY", Measure(f"{Name.of(first).words} {rest}", formula=formula))


@rules.on(
    "first:COL op:(divided by | / | minus | dash | plus | time | × | multiplied by | per) STAT? second:COL",
    "op:ratio of STAT? first:COL to STAT? second:COL",
    "first:COL (to | /) second:COL op:ratio",
    "op:(difference | gap) between first:COL and second:COL",
    "first:COL as op:SHARE of STAT? second:COL",
)
def _formula(match: Match) -> Tagged | None:
    first, second, op = match["first"], match["second"], match["op"]
    if first == second or not _are_measures(match, first, second) or _has_a_statistic_but_the_sum(match):
        return None
    if op == "per" and not _divides(match, first, second):
        return None
    if op in _SIGNS:
        return _arithmetic(_SIGNS[op], [first, second])
    if op in ("divided", "/", "per", "ratio"):
        return Tagged("QUANTITY", Measure(first, per=second))
    return _percentage([first], second, f"{Name.of(first).words} as a share of {Name.of(second).lower}")


def _divides(match: Match, first: str, second: str) -> bool:
    """ "Growth per dose" is for each dose. But an amount may be divided even by a number that has few values."""
    lexicon, profile = match.context.lexicon, match.context.profile
    if lexicon.usual_statistic(second) == "sum" or not profile.is_discrete(second):
        return True
    has_a_group = match.context.previous or any(term.stem in ("by", "each", "per") for term in match.around)
    if not (lexicon.usual_statistic(first) == "sum" or (has_a_group and profile.fixed_by(second))):
        return False
    ratio, apart = {f"Divide by {second}": True}, {f"Draw each {second} apart": False}
    fork = Fork("which-part", f"What part does {quoted(second)} play?", second, "per")
    return match.context.choose(fork, ratio | apart if has_a_group else apart | ratio)


# A longer formula must not be drawn as its pieces.
rules.add(
    "QUANTITY (SIGN (COL | QUANTITY))+ | COL (SIGN QUANTITY)+",
    lambda match: Tagged("UNKNOWN") if _are_measures(match, *match.all("COL")) else None,
)


@rules.on("first:COL per count:NUM second:COL")
def _per_so_many(match: Match) -> Tagged | None:
    first, count, second = match["first"], match["count"], match["second"]
    if first == second or count <= 0 or not _are_measures(match, first, second):
        return None
    label = f"{Name.of(first).words} per {count:,.10g} {Name.of(second).lower}"
    return Tagged("QUANTITY", Measure(label, formula={"op": "*", "of": [count, first]}, per=second, label=label))


@rules.on(
    "PERCENT? op:(change | growth | increase | rise | gain | drop | fall | decrease | reduction) (in | of)? ROW? "
    "(from | between) first:COL (to | and) second:COL"
)
def _from_one_to_another(match: Match) -> Tagged | None:
    first, second, is_a_loss = match["first"], match["second"], match["op"] in ("drop", "fall", "decrease", "reduction")
    if first == second or not _are_measures(match, first, second):
        return None
    difference = _arithmetic("-", [first, second] if is_a_loss else [second, first])
    if not match.has("growth", "%", "percent", "percentage", "pct"):
        return difference
    label = f"{match['op'].title()} from {Name.of(first).lower} to {Name.of(second).lower}"
    return _percentage([difference.value.formula], first, label)


@rules.on(
    "(^ | lead:(STAT | COMMA | STOP | of | plot | show)) name:((WORD | COL | ROW){1,3}) = quantity:QUANTITY",
    "(^ | lead:(STAT | STOP)) name:(((?! EACH) (WORD | COL | ROW)){1,5}) rest:((EACH SAME_SENTENCE{1,8})?) "
    "COMMA quantity:QUANTITY ~close",
)
def _named(match: Match) -> list[object] | None:
    """ "Profit (revenue minus cost)" says what the user's own word means."""
    profile, quantity, words = match.context.profile, match["quantity"], match.groups["name"]
    opening = list(takewhile(lambda term: term.stem in vocabulary.HARMLESS and term is not words[-1], words))
    name = words[len(opening) :]
    if any(term.tag == "COL" and term.value not in profile.measures for term in name) or name[0].stem == "and":
        return None
    label = Name("").worded(match.context.words(*name).removesuffix(" in")).words
    is_generic = name[0].stem in ("change", "difference", "gap", "ratio")
    is_telling = not is_generic or (quantity.per is None and len(name) > 1)
    named = replace(quantity, label=quantity.label or (label if is_telling else None))
    return [*match.groups.get("lead", ()), *opening, Tagged("QUANTITY", named), *match.groups.get("rest", ())]


@rules.on(
    "share:SHARE of (each | every) group:COL verb:((that | who)? (is | are | was | were)) part:(FILTERED? CONDITION)",
    "share:SHARE of (each | every) group:COL verb:(would | has | have)? part:COL",
)
def _within_each(match: Match) -> list[object] | None:
    """ "What percent of each class is vaccinated" is the percent that is vaccinated, for each class."""
    if match.terms[-1].tag == "COL" and match.context.profile.yes_in(match["part"]) is None:
        return None
    grouping = GroupBy(match["group"], link="each")
    return [grouping, *match.groups["share"], *match.groups.get("verb", ())[-1:], *match.groups["part"]]


@rules.on(
    "word:RATE of? (ROW | row:COL)? link:(WORD{0,2}) flag:COL (?! and)",
    "flag:COL word:(~rate | PERCENT | ~prevalence) (COMMA PERCENT COMMA)?",
)
def _rate(match: Match) -> Measure | None:
    is_a_flag = match.context.profile.yes_in(match["flag"]) is not None
    is_of_rows = not match["row"] or _is_the_row(match, match["row"])
    is_a_rate = is_a_flag and is_of_rows and _links_a_part(match) and _means_a_share(match)
    return Measure(match["flag"], "rate") if is_a_rate else None


def _means_a_share(match: Match) -> bool:
    """Where the word also names a column, "the cancellation rate" may be that column on the cancelled rows."""
    context, (word,) = match.context, match.groups["word"]
    if word.tag != "COL":
        return True
    following = stems_of(context.text[word.end : match.terms[-1].end])
    opens_a_filter = bool(following) and following[0] in vocabulary.FUNCTION_WORDS - {"of"}  # "The rate where…".
    if opens_a_filter or word.value not in context.profile.measures:
        return False
    readings = {"A percentage of the rows": True, f"The column {word.value}": False}
    fork = Fork("share-or-column", f"What does {quoted(match.words)} measure?", word.value, context.words(word))
    return context.choose(fork, readings)


def _is_the_row(match: Match, column: str | None) -> bool:
    """As `Visit` is in a table of visits."""
    profile, lexicon = match.context.profile, match.context.lexicon
    if lexicon.counts_off(column) and not lexicon.is_a_thing(column):
        return True
    return profile.is_unique(column) and (column not in profile.measures or lexicon.numbers_rows(column))


def _links_a_part(match: Match) -> bool:
    links = [term.stem for term in match.groups.get("link", ()) if not term.tag]
    return all(link in vocabulary.HARMLESS and link not in vocabulary.SCOPES for link in links)


@rules.on(
    "word:RATE of? (STAT? whole:COL | ROW | day)? link:((WORD | ROW){0,3}) FILTERED? "
    "part:(CONDITION (and WORD? FILTERED? CONDITION)*) ROW? "
    "(?! COL | STAT | ROW | (that | who)? (is | are | was | were) not? (CONDITION | COL | FILTERED))",
    "part:CONDITION word:RATE (of STAT? (whole:COL | ROW)?)?",
)
def _part_of_all(match: Match) -> object:
    """ "The share of orders from the web" keeps all orders, where "for the web" would keep those alone."""
    context = match.context
    whole = match["whole"] or (None if match.all("ROW") else context.lexicon.implied)
    whole = None if _is_the_row(match, whole) else whole
    parts: list[Condition] = match.all("CONDITION")
    test = Filter(all_of=tuple(part.filter for part in parts)) if len(parts) > 1 else parts[0].filter
    if parts[0].filter.column == context.calendar or any(part.is_on_totals or part.steps for part in parts):
        return None
    if (whole and not _are_measures(match, whole)) or not _links_a_part(match) or _has_a_statistic_but_the_sum(match):
        return None
    if match.terms[0].tag == "CONDITION" and match.follows(*vocabulary.SCOPES):
        return None
    if match.terms[0].tag == "CONDITION" and re.search(r"(?i)\d ?(%|percent|pct)$", context.words(*match.terms[:2])):
        return None  # "Below 50%" asks for no share.
    if not _means_a_share(match):
        return None
    label = share_label(test, whole, context)
    if whole:
        return _percentage([test, whole], whole, label)
    if test.column and context.profile.yes_in(test.column) == test.value and test.op == "==":
        return Measure(test.column, "rate")
    return Measure(label, "rate", formula=test, label=f"{label} (%)")
