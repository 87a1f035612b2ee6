"""Filters on the values of a column, and how filters combine."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from figloop.charts.conditions import Filter
from figloop.planner.clauses import Condition, GroupBy
from figloop.planner.forks import Fork
from figloop.planner.lexicon import Cell
from figloop.planner.patterns import Match, Rules, Tagged, joined
from figloop.planner.terms import Term
from figloop.text import quoted

FILTER_WORDS = {
    "IS": "(is | are | was | were | be | being | = | of | has | have | equal to?)*",
    "WHERE": "(where | with | whose | if | when | having | (that | which | who) (has | have)?)?",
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
cells, combinations = Rules(FILTER_WORDS), Rules(FILTER_WORDS | {"SCOPE": "only | for | among | in | from"})
_RELATIVE = re.compile(r"(?i)\s+(that|which|who|whose|with|where|having)\b")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_OPPOSITES = {"==": "!=", "!=": "=="}


def filter_on(column: str, op: Any, values: Sequence[Any]) -> Filter:
    """A single value is written bare."""
    return Filter(column=column, op=op, value=tuple(values) if len(values) > 1 else values[0])


@cells.on("WHERE flag:COL (is | are | was | were | =) negated:not? answer:(VAL | WORD) (?! or | vs | versus)")
def _yes_or_no(match: Match) -> Condition | None:
    """A flag takes these words however it is written, even if they are cells of another column."""
    column, profile, answer = match["flag"], match.context.profile, match["answer"]
    is_yes, yes = _ANSWERS.get(match.context.words(*match.groups["answer"]).lower()), profile.yes_in(column)
    if is_yes is None or yes is None or (isinstance(answer, Cell) and column in answer.columns):
        return None
    no = 0 if profile.is_number(column) else min(map(str, profile.table.frame[column].dropna().unique()), key=str.lower)
    return Condition(filter_on(column, "!=" if match["negated"] else "==", [yes if is_yes else no]))


@cells.on(
    "compare VAL (with | to | against) VAL", "VAL ((COMMA | and | or | vs | versus | compared (to | with))+ VAL)*"
)
def _listed(match: Match) -> object:
    by_column: dict[tuple[str, ...], list[Cell]] = {}
    listed: list[Cell] = match.all("VAL")
    shared = tuple(name for name in listed[0].columns if all(name in cell.columns for cell in listed))
    for cell in listed:
        by_column.setdefault(shared or cell.columns, []).append(cell)
    parts = [Tagged("CELLS", (columns, tuple(named))) for columns, named in by_column.items()]
    link = next((term for term in match.terms if term.stem in ("or", "and")), None)
    return joined(parts, link) if link else parts


@cells.on(
    "lead:WHERE column:COL (IS | COMMA) negated:(not | !=)? (in | from | to)? CELLS",
    "CELLS column:COL",
    "CELLS",
)
def _among(match: Match) -> object:
    (columns, named), stated = match.first("CELLS"), match["column"]
    if stated not in (None, *columns):
        return None
    candidates = [stated] if stated else _likeliest_holders(columns, match)
    question = f"{quoted(named[0].text)} is in several columns. Which is meant?"
    fork = Fork("value-in-two-columns", question, candidates[0], named[0].text)
    column = match.context.choose(fork, {name: name for name in candidates})
    texts = list(dict.fromkeys(cell.texts_in(column)[0] for cell in named))
    test = filter_on(column, "!=" if match["negated"] else "==", texts)
    is_grouped = match.terms[0].tag == "COL" and not match["lead"] and match.follows("by", "per", "each")
    return [*(match.groups["column"] if is_grouped else ()), Condition(test)]


def _likeliest_holders(columns: Sequence[str], match: Match) -> Sequence[str]:
    """ "To Paris" is of the destination. Else it is hardly of a column that the request names for something else."""
    direction = {"to": "destination", "from": "origin"}.get(match.term_before.stem)
    meant = [name for name in columns if direction in match.context.lexicon.words[name]]
    named = [term.value for term in match.around if term.tag == "COL"]
    return meant or [name for name in columns if name not in named] or columns


@cells.on(
    "(where | whose | if) column:COL (is | are | =) negated:not? text:(QUOTE | WORD+)",
    "column:COL (IS | in) text:QUOTE",
)
def _absent_value(match: Match) -> Condition | None:
    """The compiler then says that no row has it."""
    if match["column"] not in match.context.lexicon.values or match.groups["text"][0].stem == "on":
        return None
    op = "!=" if match["negated"] else "=="
    return Condition(filter_on(match["column"], op, [match.unquoted("text")]))


@cells.on("(with (and | or | vs | versus) without | without (and | or | vs | versus) with) ANY")
def _both_ways(match: Match) -> object:
    last = match.terms[-1]
    is_a_flag = last.tag == "COL" and match.context.profile.yes_in(last.value) is not None
    return GroupBy(last.value, link="split") if is_a_flag else Tagged("UNKNOWN")


@cells.on("(whether | if) (it | they | ROW)? (is | are | was | were)? flag:COL (or not)?")
def _whether(match: Match) -> Term | None:
    is_a_flag = match.context.profile.yes_in(match["flag"]) is not None
    return match.groups["flag"][0] if is_a_flag and match.has("whether", "not") else None


cells.add(
    "kept:CONDITION column:COL",
    lambda match: match.terms[0] if match["kept"].filter.column == match["column"] else None,
)
cells.add(
    "first:COL (vs | versus | and | or) (not | non) second:COL",
    lambda match: GroupBy(match["first"]) if match["first"] == match["second"] else None,
)


@cells.on(
    "((that | which | who) (is | are | was | were) | is | are | was | were | anything | either | or | NEGATION | "
    "only | for | that | who | ROW with) "
    "not? flag:COL",
    "where flag:COL (?= STOP | COMMA | by | $)",
    "flag:COL (?= ROW | only | one)",
)
def _flag(match: Match) -> object:
    yes = match.context.profile.yes_in(match["flag"])
    is_asked_for = not match.before and match.terms[0].stem in ("is", "are")
    if yes is None or is_asked_for or match.term_after.stem in ("rate", "vs", "versus", "and"):
        return None
    return [*match.terms[:-1], Condition(Filter(column=match["flag"], value=yes))]


def negated(condition: Condition) -> Condition:
    test = condition.filter
    opposite = test.model_copy(update={"op": _OPPOSITES[test.op]}) if test.column and test.op in _OPPOSITES else None
    return replace(condition, filter=opposite or test.negation or Filter(negation=test))


@combinations.on(
    "(SCOPE | NEGATION | COL of) noun:COL (?= GLUE FILTERED? CONDITION)",
    "(SCOPE | NEGATION | COL of) CONDITION noun:COL",
)
def _subject_of_a_filter(match: Match) -> list[object] | None:
    """In "only cells that passed", the column `cell` says what is tested, and is not to be drawn."""
    context, column, (noun,) = match.context, match["noun"], match.groups["noun"]
    lexicon, quantities = context.lexicon, context.lexicon.quantities
    others = (*match.around, *match.terms[:-1])
    names_a_measure = any(term.tag == "COUNT" or (term.tag == "COL" and term.value in quantities) for term in others)
    if column not in quantities or not (names_a_measure or context.previous):
        return None
    as_rows: list[object] = [*match.terms[:-1], replace(noun, tag="ROW", value="row")]
    is_one_of_them = context.is_plural(noun) and not column.lower().endswith("s")
    if is_one_of_them and context.profile.is_whole(column) and not lexicon.usual_statistic(column):
        return as_rows
    if not _RELATIVE.match(context.text, noun.end):
        return None
    readings = {"It only says which rows are meant": as_rows, f"Draw the values of {column}": None}
    return context.choose(Fork("which-part", f"What part does {quoted(column)} play?", column, "filter"), readings)


@combinations.on(
    "neither CONDITION (nor CONDITION)+",
    "NEGATION GLUE (COL GLUE)? FILTERED? CONDITION (ROW? (and | or) GLUE CONDITION)*",
)
def _without(match: Match) -> object:
    columns, conditions = match.all("COL"), match.all("CONDITION")
    if any(map(match.context.profile.is_number, columns)):
        return None
    if match.terms[0].stem == "not" and len(conditions) > 1:  # It is of the first alone.
        first = next(place for place, term in enumerate(match.terms) if term.tag == "CONDITION")
        return None if columns else [negated(conditions[0]), *match.terms[first + 1 :]]
    return list(map(negated, conditions))


@combinations.on("outside of? CONDITION")
def _outside(match: Match) -> Condition | None:
    is_of_the_legend = match.follows("legend", "key", within=4)
    return None if is_of_the_legend else negated(match.first("CONDITION"))


@combinations.on("take CONDITION (out | off | away)", "(leave | leaving) CONDITION out")
def _taken_out(match: Match) -> Condition:
    return negated(match.first("CONDITION"))


@combinations.on("either? CONDITION (ROW? or GLUE FILTERED? CONDITION)+")
def _either(match: Match) -> Condition | None:
    parts: list[Condition] = match.all("CONDITION")
    if any(part.is_on_totals for part in parts):
        return None
    steps = tuple(step for part in parts for step in part.steps)
    return Condition(Filter(any_of=tuple(part.filter for part in parts)), steps=steps)


@combinations.on("CONDITION (ROW? (COMMA | and | vs | versus)+ at? CONDITION)+")
def _of_one_column(match: Match) -> Condition | None:
    """No row is both "week 0 and week 12"."""
    parts: list[Condition] = match.all("CONDITION")
    column = parts[0].filter.column
    are_alike = all((part.filter.column, part.filter.op) == (column, "==") and not part.is_on_totals for part in parts)
    if not are_alike or match.context.profile.is_date(column):
        return None
    return Condition(Filter(column=column, value=tuple(value for part in parts for value in part.filter.values)))


@combinations.on("CONDITION (combined | pooled | together)?")
def _compared(match: Match) -> list[object] | None:
    """Several values that are named are meant to be told apart."""
    condition, lexicon, profile = match.first("CONDITION"), match.context.lexicon, match.context.profile
    test = condition.filter
    is_a_numbered_period = profile.is_time(test.column) and profile.is_number(test.column)
    is_a_level = profile.is_discrete(test.column) or is_a_numbered_period
    is_a_label = test.column in lexicon.values or (is_a_level and not profile.is_year(test.column))
    if test.op != "==" or len(test.values) < 2 or not is_a_label:
        return None
    if match.has("combined", "pooled", "together"):
        return [condition]
    if " or " in match.words.lower():
        return None
    is_all = len(test.values) == lexicon.table.distinct(test.column)
    return [*([] if is_all and not match.context.previous else [condition]), GroupBy(test.column, link="values")]
