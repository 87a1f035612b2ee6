"""What is measured: statistics, counts, rates, formulas, shares and changes."""

from dataclasses import replace
from typing import Any

from figloop.charts.names import Name
from figloop.planner.clauses import Condition, Hint, Measure, Setting, Window
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules, Tagged

_OWN = {
    "ADJECTIVE": "hourly | daily | weekly | monthly | quarterly | yearly | annual",
    "OWNED": "(of | all | their | its | those | these | individual)*",
    "SHARE": "PERCENT | share | proportion | fraction",
}
early, rules = Rules(SHORTHANDS | _OWN), Rules(SHORTHANDS | _OWN)
"""The early rules take their numbers and dates before any filter can."""
_OPERATORS = {"minus": "-", "dash": "-", "plus": "+", "time": "×", "×": "×", "multiplied": "×"}

early.add("100 PERCENT (stacked | stack) | stacked (to | as)? 100 PERCENT", [Window("share"), Setting("stacked", True)])
early.add(
    "(normalise | normalize | normalised | normalized | scale | scaled) ((each | every)? bar | it | them)? "
    "to 100 PERCENT | normalise | normalize",
    Window("share"),
)


@early.on(
    "(index | indexed | rebase | rebased) (it | them)? (so that? | with | to | at | COMMA)? base:(DATE | NUM) (= | "
    "is | as | equal) 100",
    "(index | indexed | rebase | rebased) (it | them)? (to | at) 100 (at start | (in | at | on) base:(DATE | NUM))?",
    "base:(DATE | NUM) = 100",
    "(indexed | rebased | index) (it | them)? to base:(DATE | NUM)",
)
def _index(match: Match) -> Window | None:
    base = match["base"]
    return (
        None if match.all("DATE") and not base.year else Window("index", base=str(base) if match.all("DATE") else base)
    )


rules.add(
    "(in? WORD COMMA?)? not (as | in)? PERCENT",
    lambda match: [] if match.terms[0].stem in ("not", "in") or match.has("absolute", "ratio") else None,
)


@rules.on(
    "before:BEFORE PERCENT? how:(growth | change | difference) rate? (in | of)?",
    "PERCENT? how:(growth | change | difference) rate? before:BEFORE",
    "PERCENT how:(growth | change) (in | of)?",
    "how:growth rate? (in | of)",
    "how:growth rate",
)
def _change(match: Match) -> Window:
    is_relative = match["how"] == "growth" or match.has("%", "percent", "percentage", "pct")
    return Window("growth" if is_relative else "change", unit=match["before"])


@rules.on("PERCENT? how:(growth | change | difference) (in | of) rest:(SAME_SENTENCE{1,6}) before:BEFORE")
def _change_around(match: Match) -> list[object]:
    return [_change(match), *match.groups["rest"]]


rules.add("adjective:ADJECTIVE change (in | of)", lambda match: [*match.groups["adjective"], Window("change")])


@rules.on("(change | difference) (in | of) (?= STAT | COUNT | COL)")
def _a_change_or_its_course(match: Match) -> list[object] | None:
    """ "The change in price over time" shows in the price itself."""
    if any(each.tag == "HINT" and each.value.name == "trend" for each in match.after):
        return []
    is_spelled_out = any(each.stem in ("minus", "dash") for each in match.after)
    return None if is_spelled_out else [Tagged("UNKNOWN")]


@rules.on(
    "first:COL op:(divided by | / | minus | dash | plus | time | × | multiplied by | per) second:COL",
    "op:ratio of first:COL to second:COL",
    "first:COL (to | /) second:COL op:ratio",
    "op:(difference | gap) between first:COL and second:COL",
    "first:COL as op:PERCENT of second:COL",
)
def _formula(match: Match) -> object:
    traits, columns, op = match.context.traits, [match["first"], match["second"]], match["op"]
    if not all(each in traits.measures for each in columns) or columns[0] == columns[1]:
        return None
    if op == "per" and not all(traits.usual_statistic(each) == "sum" for each in columns):
        return None
    sign = _OPERATORS.get(op, "-" if op in ("difference", "gap") else "/")
    if sign == "/":
        return (
            Tagged("QUANTITY", Measure(columns[0], per=columns[1])) if op in ("divided", "/", "per", "ratio") else None
        )
    first, second = (Name.of(each) for each in columns)
    name = f"{first.words} {dict(zip('-+×', ('minus', 'plus', 'times'), strict=True))[sign]} {second.lower}"
    return Tagged("QUANTITY", Measure(name, formula={"op": sign.replace("×", "*"), "of": columns}))


rules.add(
    "(change | difference | gap | ratio) (in | of)? COMMA quantity:QUANTITY COMMA?",
    lambda match: match.groups["quantity"][0],
)
rules.add(
    "quantity:QUANTITY rest:(SAME_SENTENCE*) COMMA WORD? ratio",
    lambda match: [*match.groups["quantity"], *match.groups.get("rest", ())] if match["quantity"].per else None,
)


@rules.on(
    "(SHARE | rate) of? (ROW | day)? (that | who | which | with | from | having | where)? (is | are | was | were | "
    "have | has | had)? FILTERED? what:(COL | CONDITION) ROW?",
    "what:COL (rate | PERCENT | prevalence) (COMMA PERCENT COMMA)?",
)
def _rate(match: Match) -> Measure | None:
    what, traits = match["what"], match.context.traits
    if isinstance(what, str):
        is_compared = match.after and match.after[0].stem == "and"
        return Measure(what, "rate") if traits.yes_in(what) is not None and not is_compared else None
    test = what.filter
    is_a_modifier = match.after and match.after[0].tag in ("COL", "STAT")
    if test.column == match.context.calendar or what.is_on_totals or what.steps or is_a_modifier:
        return None
    if test.column and traits.yes_in(test.column) == test.value and test.op == "==":
        return Measure(test.column, "rate")
    return Measure(match.context.words(*match.groups["what"]), "rate", formula=test)


@rules.on("SHARE of ((?! GROUPING | by | per | STOP) ANY){1,3} (from | with | that | which | who) WORD? CONDITION")
def _share_of_a_part(match: Match) -> None:
    if match.all("CONDITION")[-1].filter.column != match.context.calendar:
        match.context.doubts.append(
            f"'{match.words}' is drawn as shares among those rows alone, and not as their part of all"
        )


rules.add(
    "(COMMA | as | in)+ SHARE of? (ROW | STAT | whole)? (?= COMMA | STOP | $)",
    lambda match: Window("share") if not match.all("STAT") or match.all("STAT") == ["sum"] else None,
)
rules.add("(PERCENT | share | fraction) (of STAT (?! COL))?", Window("share"))
rules.add("proportion | composition | mix | makeup", Hint("proportion"))
rules.add(
    "(amount | number) of | number (?= per | by)", lambda match: Tagged("COUNT") if not _is_a_quantity(match) else []
)


def _is_a_quantity(match: Match) -> bool:
    """Whether "the amount of" stands before a column of numbers."""
    return bool(match.after) and match.after[0].tag == "COL" and match.after[0].value in match.context.traits.measures


@rules.on("how:(highest | lowest | peak | largest | smallest | greatest | biggest) (?= COL)")
def _extreme(match: Match) -> Tagged | None:
    is_a_ranking = any(each.stem in ("which", "with", "has", "have") for each in match.before[-4:])
    return None if is_a_ranking else Tagged("STAT", "min" if match["how"] in ("lowest", "smallest") else "max")


rules.add("STAT (of? STAT)+ (?! and)", lambda match: match.terms[-1] if len({*match.all("STAT")}) == 1 else None)
rules.add("(STAT | COUNT) COUNT+", lambda match: match.terms[-1] if match.all("STAT") in ([], ["sum"]) else None)


@rules.on(
    "COUNT (distinct | unique | different) OWNED (column:COL | ROW)", "(distinct | unique) COUNT? of? column:COL COUNT?"
)
def _distinct(match: Match) -> Measure:
    return Measure(match["column"], "distinct") if match["column"] else Measure(None, "count")


@rules.on("STAT (AND STAT)+ OWNED COL")
def _several_statistics(match: Match) -> list[Measure]:
    return [Measure(match.all("COL")[0], how) for how in match.all("STAT")]


@rules.on(
    "how:STAT (COMMA | COUNT)? OWNED (value of)? between:((ADJECTIVE | CONDITION | ROW)*) OWNED (COL | QUANTITY) "
    "(AND (COL | QUANTITY) (?! EACH? each))* ~close?",
    "(COL | QUANTITY) COMMA? how:STAT (?= COMMA | STOP | EACH | $)",
)
def _statistic(match: Match) -> list[object] | None:
    traits, made = match.context.traits, list[Any](match.groups.get("between", ()))
    named = [term for term in match.terms if term.tag in ("COL", "QUANTITY")]
    if match.terms[0].tag != "STAT" and named[0].tag == "COL" and not traits.is_number(named[0].value):
        return None
    for place, term in enumerate(named):
        if term.tag == "COL" and place and term.value not in traits.measures:
            return [*made, *match.terms[match.terms.index(term) :]]
        made.append(replace(term.value if term.tag == "QUANTITY" else Measure(term.value), how=match["how"]))
    return made


rules.add("quantity:QUANTITY", lambda match: match["quantity"])


@rules.on(
    "(COUNT | STAT) COMMA? OWNED kept:((CONDITION | ADJECTIVE)*) (column:COL | row:ROW | day | them)",
    "(column:COL | row:ROW) COUNT (?! of? (COL | ROW))",
)
def _counted(match: Match) -> list[object] | None:
    traits, kept = match.context.traits, match.groups.get("kept", ())
    are_days = any(traits.is_date(each) and traits.is_unique(each) for each in traits.times)
    if match.all("STAT") not in ([], ["sum"]) or (match.has("day") and not match["column"] and not are_days):
        return None
    return [*kept, Measure(match["column"], "count", is_counted=bool(match["column"]))]


rules.add("COUNT", Measure(None, "count"))
rules.add("how:STAT (per ROW)?", lambda match: Measure(None, match["how"]))
rules.add("MEASURE per ROW", lambda match: match.terms[0] if match.all("MEASURE")[0].how == "mean" else None)
rules.add(
    "condition:CONDITION only | only",
    lambda match: [match["condition"]] if isinstance(match["condition"], Condition) else None,
)
