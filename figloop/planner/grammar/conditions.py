"""Filters on cells and on numbers, and how they combine."""

import re
from dataclasses import replace
from typing import Any

from figloop.charts.conditions import Filter
from figloop.planner.clauses import Condition, Grouping, Measure
from figloop.planner.mentions.spelled import Cell
from figloop.planner.patterns import Match, Rules, Tagged
from figloop.planner.terms import stems_of
from figloop.planner.vocabulary import MONEY
from figloop.text import listing, quoted

_SHORTHANDS = {
    "IS": "(is | are | was | were | be | being | = | of | has | have | equal to?)*",
    "WHERE": "(where | with | whose | if | when | having | (that | which | who) (has | have)?)?",
    "MORE": "greater | more | higher | larger | bigger | longer | older | taller | heavier",
    "LESS": "less | fewer | lower | smaller | shorter | younger | lighter",
    "NEGATION": "not (including | counting | include | COUNT | show | want)? | except for? | excluding | exclude | "
    "without | other than | apart from | "
    "(leave | leaving | left | filter | filtering) out | omit | omitting | ignore | ignoring | remove | removing | "
    "drop | dropping | hide | non | no | get rid of | "
    "(take | cut | throw | kick) (out | away | off) | (everything | everyone | anything | all) but | lose | "
    "skip | minus",
    "GLUE": (
        "(ROW | anything | those | any | all | one | have | has | made | placed | through | via | belong | come | "
        "live | go | to | of | that | "
        "which | who | "
        "is | are | was | were | in | from | at | with | for)*"
    ),
}
units, comparisons, cells, combinations = (Rules(_SHORTHANDS) for _ in range(4))
_OPPOSITES = {"==": "!=", "!=": "=="}
_UNITS = {"dollar": "usd", "pound": "gbp", "euro": "eur", "gram": "g", "degree": "c", "percent": "%"}
_UNITS |= {"$": "usd", "£": "gbp", "€": "eur"}
_SCALES = {"k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}


@units.on("number:NUM scale:(k | thousand | million | billion | bn)")
def _scaled(match: Match) -> Tagged | None:
    """Not where a column is in that unit already."""
    spellings = {match["scale"], "keur", "kusd"}
    is_a_unit = any(
        spellings & {*words, *match.context.traits.units(name)} for name, words in match.context.traits.words.items()
    )
    return None if is_a_unit else Tagged("NUM", match["number"] * _SCALES[match["scale"]])


@units.on("(at | only | (treated | dosed) with) NUM WORD (?! and | or | to | COMMA NUM)", "NUM WORD (?= only)")
def _at_a_level(match: Match) -> Condition | None:
    """ "At 37 °C" is a level of the one column in that unit."""
    traits, (number,), unit = match.context.traits, match.all("NUM"), match.terms[-1].stem
    columns = [e for e in traits.table.kinds if traits.is_discrete(e) and _UNITS.get(unit, unit) in traits.units(e)]
    is_a_level = len(columns) == 1 and number in {*traits.table.frame[columns[0]]}
    is_a_level &= not any(each.stem in ("line", "mark", "start", "end", "stop", "cap") for each in match.before[-3:])
    return Condition(Filter(column=columns[0], value=number)) if is_a_level else None


@units.on("number:NUM unit:(WORD | % | year) (?! old)", "number:NUM year old")
def _with_a_unit(match: Match) -> Tagged | None:
    traits = match.context.traits
    unit = _UNITS.get(match["unit"], match["unit"])
    spellings = {unit, "pct", "percent", "percentage"} if unit == "%" else {unit}
    is_known = match.has("old") or (any(spellings & traits.units(name) for name in traits.measures) and unit != "per")
    named = [
        each.value
        for each in (*match.before[-4:], *match.after[:1])
        if each.tag == "COL" and traits.is_number(each.value)
    ]
    fits = not named or match.has("old") or any(spellings & traits.units(name) for name in named)
    return Tagged("NUM", match["number"]) if is_known and fits else None


for _op, _pattern in {
    ">=": "at least NUM | >= NUM | (MORE | >) than? or equal to NUM | (no | not) LESS than NUM",
    "<=": "at most NUM | <= NUM | (LESS | <) than? or equal to NUM | (no | not) MORE than NUM",
    ">": "(MORE than | above | over | exceed | exceeding | >) NUM",
    "<": "(LESS than | below | under | <) NUM",
    "!=": "!= NUM",
}.items():
    comparisons.add(_pattern, lambda match, op=_op: Tagged("TEST", (op, match.all("NUM")[0], match.terms[0].stem)))
for _op, _pattern in {
    ">=": "NUM (or | and) (MORE | over | above | up) | NUM plus (?! COL)",
    "<=": "NUM (or | and) (LESS | under | below)",
}.items():
    comparisons.add(_pattern, lambda match, op=_op: Tagged("TEST", (op, match.all("NUM")[0], match.terms[-1].stem)))


@comparisons.on("column:COL IS (between NUM and NUM | from NUM to NUM)")
def _between(match: Match) -> object:
    ends, traits = match.all("NUM"), match.context.traits
    are_years = all(1500 <= each <= 2200 for each in ends) and traits.calendars and not traits.is_year(match["column"])
    is_named = any(each.stem in ("with", "where", "whose", "if") for each in match.before[-2:]) or match.has("is")
    if (are_years and not is_named) or not traits.is_number(match["column"]):
        return None
    return [match.terms[0], Tagged("TEST", ("between", tuple(ends), ""))]


def _tested(match: Match, column: str | None, *, is_on_totals: bool = False) -> Filter | None:
    traits, tests = match.context.traits, match.all("TEST")
    if column is None or not (is_on_totals or traits.is_number(column)):
        return None
    if traits.is_identifier(column) and traits.words[column][-1] not in stems_of(match.words):
        return None  # "Customers over 60" is not about their numbers.

    def stored(value: Any) -> Any:
        return (
            tuple(map(stored, value))
            if isinstance(value, tuple)
            else value
            if is_on_totals
            else traits.as_stored(column, value)
        )

    parts = tuple(Filter(column=column, op=op, value=stored(value)) for op, value, _ in tests)
    return parts[0] if len(parts) == 1 else Filter(any_of=parts) if match.has("or") else Filter(all_of=parts)


_TESTS = "TEST ((and | or | but) TEST)*"


@comparisons.on(
    f"(column:COL | ROW)? (where | with | whose | that | having) overall? how:(STAT | COUNT) (of? named:COL | ROW)? "
    f"IS {_TESTS}",
    f"column:COL (with | having | that (has | have)) {_TESTS} how:ROW",
    f"(column:COL (that | which | who | with) WORD{{0,2}})? {_TESTS} in how:STAT",
    f"column:COL (with | having) {_TESTS} (in | of)? how:STAT named:COL",
)
def _on_totals(match: Match) -> object:
    how = match["how"] if match.groups["how"][0].tag == "STAT" else "count"
    test = _tested(match, match["named"] or ("count" if how == "count" else "*"), is_on_totals=True)
    assert test is not None
    return [
        *match.groups.get("column", ()),
        Condition(test, is_on_totals=True),
        Tagged("TOTAL", Measure(match["named"], how)),
    ]


@comparisons.on(f"lead:WHERE column:COL IS negated:not? {_TESTS}", f"lead:WHERE {_TESTS} of? column:COL")
def _comparison(match: Match) -> object:
    if (test := _tested(match, match["column"])) is None:
        return None
    condition = negated(Condition(test)) if match["negated"] else Condition(test)
    is_drawn_too = not match["lead"] and match.before and match.before[-1].tag == "STAT"
    return [*match.groups["column"], condition] if is_drawn_too else [Tagged("FILTERED", match["column"]), condition]


@comparisons.on("TEST")
def _of_no_named_column(match: Match) -> Condition | None:
    """ "Older than 50" is of the age, and "over 5 kg" of the one column in that unit."""
    word = {"older": "age", "younger": "age", "taller": "height", "heavier": "weight", "lighter": "weight"}.get(
        match.all("TEST")[0][2]
    )
    traits = match.context.traits
    said = {_UNITS.get(each, each) for each in (*stems_of(match.words), *re.findall("[$£€]", match.words))}
    columns = [name for name in traits.measures if traits.words[name] == [word] or said & traits.units(name)]
    subject = next((each.value for each in match.before[-1:] if each.tag == "COL"), None)
    if subject in traits.categories and traits.yes_in(subject) is None and not traits.is_unique(subject):
        return None  # "Regions over $5,000" may be about their totals.
    if not columns and re.search("[$£€]", match.words):
        columns = [name for name in traits.measures if traits.words[name][-1] in MONEY and not traits.units(name)]
    named = [each.value for each in match.before[-8:] if each.tag == "COL"]
    is_of_people = any(each.tag == "ROW" for each in match.before[-8:]) or any(map(traits.is_identifier, named))
    is_of_people |= traits.yes_in(subject) is not None
    is_an_age = is_of_people and not re.search("[$£€%]", match.words) and 0 < match.all("TEST")[0][1] < 110
    if not columns and is_an_age and not any(each.tag in ("COL", "ROW") for each in match.after[:1]):
        columns = [name for name in traits.measures if traits.words[name] == ["age"]]
    return Condition(test) if len(columns) == 1 and (test := _tested(match, columns[0])) else None


@comparisons.on("(from | for | of) owner:COL (?= CONDITION | FILTERED)")
def _owner_of_a_condition(match: Match) -> list[object] | None:
    """ "From customers over 60" does not group by customer."""
    return [] if match.context.traits.is_identifier(match["owner"]) else None


@comparisons.on(
    "(at | for | with) NUM column:COL",
    "WHERE column:COL (IS | in) negated:not? NUM ((COMMA | and | or | vs | versus)+ NUM)*",
)
def _equality(match: Match) -> object:
    traits, column, numbers = match.context.traits, match["column"], match.all("NUM")
    is_a_year = 1500 <= numbers[0] <= 2200 and bool(traits.calendars) and not traits.is_year(column)
    is_stated = match.has("is", "=", "equal", "where", "whose")
    is_a_count = match.after and (
        match.after[0].stem in ("bar", "bin", "bucket", "interval", "to") or match.after[0].tag == "COL"
    )
    if (
        not traits.is_number(column)
        or ((is_a_year or is_a_count) and not is_stated)
        or (traits.is_year(column) and not is_stated)
    ):
        return None
    values = tuple(traits.as_stored(column, each) for each in numbers)
    return Condition(
        Filter(column=column, op="!=" if match["negated"] else "==", value=values if values[1:] else values[0])
    )


@comparisons.on(
    "WHERE column:COL IS negated:not? op:(contain | containing | (start | starting | begin | beginning | end | "
    "ending) with) text:(QUOTE | VAL | WORD)"
)
def _text_match(match: Match) -> Condition:
    op: Any = {"con": "contains", "end": "ends"}.get(match["op"][:3], "starts")
    kept = Condition(
        Filter(column=match["column"], op=op, value=match.context.words(*match.groups["text"]).strip("\"“”'‘’"))
    )
    return negated(kept) if match["negated"] else kept


@comparisons.on(
    "(with | have | has | made | placed | through | via | having | containing) (letter | word | text)? "
    "text:(QUOTE | WORD) in (their | its) column:COL"
)
def _within_a_cell(match: Match) -> Condition | None:
    words = match.context.words(*match.groups["text"]).strip("\"“”'‘’")
    return (
        None if words in ("letter", "word") else Condition(Filter(column=match["column"], op="contains", value=words))
    )


@comparisons.on(
    "WHERE column:COL (is | are) negated:not? (missing | blank | empty | null)",
    "(with | having) (missing | no | blank) column:COL",
)
def _missing(match: Match) -> Condition:
    if match.has("no") and match["column"] in match.context.traits.measures:
        return Condition(Filter(column=match["column"], value=0))
    kept = Condition(Filter(column=match["column"], op="missing"))
    return negated(kept) if match["negated"] else kept


@comparisons.on("ROW without column:COL")
def _lacking(match: Match) -> list[object] | None:
    traits, column = match.context.traits, match["column"]
    has_gaps = column in traits.values and traits.yes_in(column) is None and traits.table.frame[column].hasnans
    return [match.terms[0], Condition(Filter(column=column, op="missing"))] if has_gaps else None


@cells.on(
    "compare VAL (with | to | against) VAL", "VAL ((COMMA | and | or | vs | versus | compared (to | with))+ VAL)*"
)
def _listed(match: Match) -> object:
    by_column: dict[tuple[str, ...], list[str]] = {}
    listed: list[Cell] = match.all("VAL")
    shared = tuple(name for name in listed[0].columns if all(name in each.columns for each in listed))
    for each in listed:
        by_column.setdefault(shared or each.columns, []).append(each.text)
    parts: list[Any] = [Tagged("CELLS", (columns, tuple(dict.fromkeys(texts)))) for columns, texts in by_column.items()]
    joiner = next((each for each in match.terms if each.stem in ("or", "and")), None)
    return [each for part in parts for each in (joiner, part) if each][bool(joiner) :]


@cells.on(
    "lead:WHERE column:COL (IS | COMMA) negated:(not | !=)? (in | from | to)? CELLS",
    "CELLS column:COL",
    "CELLS",
)
def _among(match: Match) -> object:
    ((columns, texts),), context = match.all("CELLS"), match.context
    if match["column"] not in (None, *columns):
        return None
    named = [each.value for each in (*match.before, *match.after) if each.tag == "COL" and each.value in columns]
    lead = match.before[-1].stem if match.before else ""
    meant = [
        name for name in columns if {"to": "destination", "from": "origin"}.get(lead) in context.traits.words[name]
    ]
    candidates = (
        [match["column"]] if match["column"] else meant or [name for name in columns if name not in named] or columns
    )
    if candidates[1:]:
        context.doubts.append(f"{quoted(texts[0])} is in {listing(map(quoted, candidates))}: say which is meant")
    test = Filter(column=candidates[0], op="!=" if match["negated"] else "==", value=texts if texts[1:] else texts[0])
    is_grouped = match["column"] and not match["lead"] and lead in ("by", "per", "each") and match.terms[0].tag == "COL"
    return [*(match.groups["column"] if is_grouped else ()), Condition(test)]


@cells.on(
    "(where | whose | if) column:COL (is | are | =) negated:not? text:(QUOTE | WORD+)",
    "column:COL (IS | in) text:QUOTE",
)
def _absent_value(match: Match) -> Condition | None:
    """The compiler then says that no row has it."""
    words = match.context.words(*match.groups["text"]).strip("\"“”'‘’")
    is_text = match["column"] in match.context.traits.values and match.groups["text"][0].stem != "on"
    return (
        Condition(Filter(column=match["column"], op="!=" if match["negated"] else "==", value=words))
        if is_text
        else None
    )


@cells.on("(with (and | or | vs | versus) without | without (and | or | vs | versus) with) ANY")
def _both_ways(match: Match) -> object:
    last = match.terms[-1]
    is_a_flag = last.tag == "COL" and match.context.traits.yes_in(last.value) is not None
    return Grouping(last.value, link="split") if is_a_flag else Tagged("UNKNOWN")


cells.add(
    "(whether | if) (it | they | ROW)? (is | are | was | were)? flag:COL (or not)?",
    lambda match: (
        match.groups["flag"][0]
        if match.context.traits.yes_in(match["flag"]) is not None and match.has("whether", "not")
        else None
    ),
)
cells.add(
    "kept:CONDITION column:COL",
    lambda match: match.terms[0] if match["kept"].filter.column == match["column"] else None,
)
cells.add("CONDITION day (?= only | STOP | COMMA | $)", lambda match: match.terms[0])
cells.add(
    "first:COL (vs | versus | and | or) (not | non) second:COL",
    lambda match: Grouping(match["first"]) if match["first"] == match["second"] else None,
)


@cells.on(
    "((that | which | who) (is | are | was | were) | is | are | was | were | anything | either | or | NEGATION | "
    "only | for | that | who) "
    "not? flag:COL",
    "flag:COL (?= ROW | only | one)",
)
def _flag(match: Match) -> object:
    yes = match.context.traits.yes_in(match["flag"])
    is_asked_for = not match.before and match.terms[0].stem in ("is", "are")
    if yes is None or is_asked_for or (match.after and match.after[0].stem in ("rate", "vs", "versus", "and")):
        return None
    return [*match.terms[:-1], Condition(Filter(column=match["flag"], value=yes))]


def negated(condition: Condition) -> Condition:
    test = condition.filter
    opposite = test.model_copy(update={"op": _OPPOSITES[test.op]}) if test.column and test.op in _OPPOSITES else None
    return replace(condition, filter=opposite or test.negation or Filter(negation=test))


@combinations.on(
    "neither CONDITION (nor CONDITION)+",
    "NEGATION GLUE (COL GLUE)? FILTERED? CONDITION (ROW? (and | or) GLUE CONDITION)*",
)
def _without(match: Match) -> object:
    if (match.terms[0].stem == "not" and match.all("CONDITION")[1:]) or any(
        match.context.traits.is_number(each) for each in match.all("COL")
    ):
        cut = next(place for place, term in enumerate(match.terms) if term.tag == "CONDITION")
        return None if match.all("COL") else [negated(match.terms[cut].value), *match.terms[cut + 1 :]]
    return [negated(each) for each in match.all("CONDITION")]


@combinations.on("lead:(for | from | among | only) owner:COL (?= (GLUE | where | whose) FILTERED? CONDITION)")
def _things_that_pass(match: Match) -> list[object] | None:
    """ "By line, for batches that passed" has no bar for a batch."""
    is_grouped = match.context.previous or any(each.stem in ("by", "per", "each") for each in match.before)
    return [*match.groups["lead"]] if is_grouped and match.context.traits.is_identifier(match["owner"]) else None


@combinations.on("outside of? CONDITION")
def _outside(match: Match) -> Condition | None:
    is_of_the_legend = any(each.stem in ("legend", "key") for each in match.before[-4:])
    return None if is_of_the_legend else negated(match.all("CONDITION")[0])


@combinations.on("take CONDITION (out | off | away)", "(leave | leaving) CONDITION out")
def _taken_out(match: Match) -> Condition:
    return negated(match.all("CONDITION")[0])


@combinations.on("either? CONDITION (ROW? or GLUE FILTERED? CONDITION)+")
def _either(match: Match) -> Condition | None:
    parts: list[Condition] = match.all("CONDITION")
    test = Filter(any_of=tuple(each.filter for each in parts))
    return (
        None
        if any(each.is_on_totals for each in parts)
        else Condition(test, steps=tuple(s for each in parts for s in each.steps))
    )


@combinations.on("CONDITION ((COMMA | and | vs | versus)+ at? CONDITION)+")
def _of_one_column(match: Match) -> Condition | None:
    """No row is both "week 0 and week 12"."""
    parts: list[Condition] = match.all("CONDITION")
    column = parts[0].filter.column
    is_alike = all((each.filter.column, each.filter.op, each.is_on_totals) == (column, "==", False) for each in parts)
    values = tuple(value for each in parts for value in each.filter.values)
    return (
        Condition(Filter(column=column, value=values)) if is_alike and match.context.traits.is_number(column) else None
    )


@combinations.on("CONDITION (combined | pooled | together)?")
def _compared(match: Match) -> list[object] | None:
    """Several values that are named are meant to be told apart."""
    (condition,), traits = match.all("CONDITION"), match.context.traits
    test = condition.filter
    is_a_level = traits.is_discrete(test.column) or (traits.is_time(test.column) and traits.is_number(test.column))
    is_a_label = test.column in traits.values or (is_a_level and not traits.is_year(test.column))
    if test.op != "==" or len(test.values) < 2 or not is_a_label:
        return None
    if match.has("combined", "pooled", "together"):
        return [condition]
    if " or " in match.words.lower():
        return None
    is_all = len(test.values) == traits.table.distinct(test.column)
    return [*([] if is_all and not match.context.previous else [condition]), Grouping(test.column, link="values")]
