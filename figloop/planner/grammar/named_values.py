"""A value that a request names is usually a filter. These rules find where it is an order, or something else again."""

from figloop.planner.clauses import Condition, Grouping, Setting
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules, Tagged
from figloop.planner.terms import Term

_OWN = {
    "SORT": "order | ordered | reorder | sort | sorted | arrange | arranged | rearrange",
    "NAMED": "CONDITION GROUPING?",
    "THEN": "(COMMA? and? (then | followed by) CONDITION)*",
}
early, leftovers = Rules(SHORTHANDS | _OWN), Rules(SHORTHANDS | _OWN)


@early.on(
    "(in (this | following)?)? SORT (it | them | MARK | group | category | legend | COL | AXIS)? "
    "(as follow? | like this | to | should be)? COMMA? CONDITION THEN (COMMA? in (this | that) order)?",
    "kept:CONDITION COMMA? in (this | that) order",
    "(put | move | place | show | with)? single:CONDITION (first | (to | at) (front | start | beginning)) THEN "
    "(?= COMMA | STOP | and | $)",
)
def _listed_order(match: Match) -> list[object] | None:
    context, tests = match.context, [each.filter for each in match.all("CONDITION")]
    column, values = tests[0].column, tuple(value for each in tests for value in each.values)
    is_a_list = all((each.column, each.op) == (column, "==") for each in tests) and (match["single"] or values[1:])
    goes_on = any(each.tag == "CONDITION" and each.value.filter.column == column for each in match.after[:3])
    if not is_a_list or goes_on or column not in context.traits.values or match.all("COL") not in ([], [column]):
        return None
    order = Setting("order", {column: values})
    if match["kept"]:
        return [match["kept"], order]
    return [order] if context.previous else [order, Grouping(column, link="values")]


@early.on("(color | colour)? CONDITION (in | with)? (different | separate | another | its own) (color | colour)")
def _set_apart(match: Match) -> list[Term] | None:
    (named,) = (each for each in match.terms if each.tag == "CONDITION")
    is_of_the_chart = match.context.previous or not named.value.filter.values[1:]
    return [Term("highlight", named.start, named.end), named] if is_of_the_chart else None


def _kept_value(match: Match) -> Condition | None:
    """The filter, if it would newly narrow the chart to some values, and nothing says that it should."""
    (condition,), context = match.all("CONDITION"), match.context
    tested = {column for each in (context.previous.where if context.previous else ()) for column in each.columns}
    is_asked_for = {"only", "just", "filter"} & {*context.text.lower().replace(",", " ").split()}
    is_new = condition.filter.op == "==" and condition.filter.column not in tested
    return condition if is_new and not is_asked_for else None


@leftovers.on("lead:(HINT | add | include | including | plus) NAMED", "NAMED lead:HINT")
def _added(match: Match) -> Tagged | None:
    """ "Including Placebo" asks for more rows, and not for those alone."""
    words = match.context.words(*match.groups["lead"]).lower()
    is_a_list = not match.context.previous and match.all("GROUPING")
    is_added = words in ("add", "include", "including", "plus", "too", "as well")
    is_added |= words == "separately" and not match.all("GROUPING")
    return Tagged("UNKNOWN") if is_added and not is_a_list and _kept_value(match) else None


@leftovers.on("lead:((compare | compared | contrast) (it | them)? (with | to) | HINT) CONDITION (?! GROUPING)")
def _compared_with(match: Match) -> Tagged | None:
    (condition,), word = match.all("CONDITION"), match.context.words(*match.groups["lead"]).lower()
    is_compared = word.startswith(("compar", "contrast", "vs", "versus", "against"))
    return Tagged("UNKNOWN") if is_compared and condition.filter.op == "==" else None


@leftovers.on(
    "(color | colour | move | switch | swap | change | turn | put | group | indicate | identify | distinguish) NAMED",
)
def _acted_on(match: Match) -> Tagged | None:
    """What is done to a bar or a line leaves the others in place."""
    kept, previous = _kept_value(match), match.context.previous
    return Tagged("UNKNOWN") if kept and previous and kept.filter.column in previous.columns else None
