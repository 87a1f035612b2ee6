"""A value that a request names is usually a filter. These rules find where it is an order, or something else again."""

from itertools import takewhile

from figloop.doubts import UNUSED_WORDS
from figloop.planner.clauses import GroupBy, Hint, Layer, Setting
from figloop.planner.forks import Fork
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules, Tagged
from figloop.planner.terms import Term, stems_of
from figloop.planner.vocabulary import SKIPPED
from figloop.text import quoted

_OWN = {
    "SORT": "order | ordered | reorder | sort | sorted | arrange | arranged | rearrange",
    "BESIDE": "and | vs | versus | against | plus | (along | compared)? with | compared to",
    "END": "COMMA | STOP | by | per | for | $",
    "THEN": "(COMMA? and? (then | followed by) CONDITION)*",
}
early, leftovers = Rules(SHORTHANDS | _OWN), Rules(SHORTHANDS | _OWN)
_PICKING = {
    *stems_of("show see display plot want about what now switch for in at on to from of with where the one bar")
}
_WIDENING = {*stems_of("add include including plus alongside compare compared contrast vs versus against separately")}


@early.on(
    "BESIDE (overall | everything | everyone | all ROW? | whole) (?= END | STAT END)",
    "(add | include) overall STAT? (?= END)",
    "kept:CONDITION ROW? BESIDE STAT (?= END)",
    "(by | per | each) kept:COL COMMA? BESIDE in? STAT MARK? (?= COMMA? (STOP | $))",
    "(overall | STAT) (and | vs | versus) kept:CONDITION",
)
def _with_the_whole(match: Match) -> list[object] | None:
    """A Chart cannot draw the whole beside its parts."""
    is_plain = match.has("with") and not any(term.tag == "CONDITION" for term in (*match.before[-2:], *match.terms))
    is_plain &= not (match.has("overall") or match["kept"])  # "A scatter with all cars".
    if is_plain or (match["kept"] and {*match.all("STAT")} - {"sum"}):
        return None
    return [*(match.terms[:2] if match.all("COL") else ()), Tagged("UNKNOWN")]


@early.on(
    "(in (this | following)?)? SORT (it | them | MARK | group | category | legend | COL | AXIS)? "
    "(as follow? | like this | to | should be)? COMMA? CONDITION THEN (COMMA? in (this | that) order)?",
    "kept:CONDITION COMMA? in (this | that) order",
    "(put | move | place | show | with)? single:CONDITION (first | (to | at) (front | start | beginning)) THEN "
    "(?= COMMA | STOP | and | $)",
)
def _listed_order(match: Match) -> list[object] | None:
    context, tests = match.context, [condition.filter for condition in match.all("CONDITION")]
    column, values = tests[0].column, tuple(value for test in tests for value in test.values)
    is_a_list = all((test.column, test.op) == (column, "==") for test in tests) and (match["single"] or len(values) > 1)
    goes_on = any(term.tag == "CONDITION" and term.value.filter.column == column for term in match.after[:3])
    if not is_a_list or goes_on or column not in context.lexicon.values or match.all("COL") not in ([], [column]):
        return None
    order = Setting("order", {column: values})
    if match["kept"]:
        return [match["kept"], order]
    return [order] if context.previous else [order, GroupBy(column, link="values")]


@early.on("(color | colour)? CONDITION (in | with)? (different | separate | another | its own) (color | colour)")
def _set_apart(match: Match) -> list[Term] | None:
    (named,) = (term for term in match.terms if term.tag == "CONDITION")
    is_of_the_chart = match.context.previous or len(named.value.filter.values) <= 1
    return [Term("highlight", named.start, named.end), named] if is_of_the_chart else None


@leftovers.on("CONDITION GROUPBY?")
def _perhaps_no_filter(match: Match) -> list[object] | None:
    """ "Including Placebo" and "move Placebo" do not ask for those rows alone."""
    context, test = match.context, match.first("CONDITION").filter
    filtered = {column for old in context.earlier_filters for column in old.columns}
    if test.op != "==" or test.column in filtered or {"only", "just", "filter"} & {*stems_of(context.text)}:
        return None
    before, after = (list(takewhile(_is_loose, side)) for side in (reversed(match.before), match.after))
    beside = {word for term in (*before, *after) for word in stems_of(context.words(term))} - SKIPPED
    if context.previous and test.column in context.previous.columns and test.column != context.calendar:
        is_unclear = bool(beside - _PICKING)
    else:
        near = beside if context.previous else {word for term in before[:2] for word in stems_of(context.words(term))}
        is_added = Hint("adding") in (term.value for term in (*before, *after))
        is_unclear = not match.all("GROUPBY") and bool(near & _WIDENING or is_added)
    if not is_unclear:
        return None
    words = context.words(*before[::-1], *match.terms, *after)
    fork = Fork(UNUSED_WORDS, f"What is meant by {quoted(words)}?", words=words, is_always_asked=True, parts=())
    highlight = Layer({"add": "highlight", "names": test.values, "column": test.column})
    readings: dict[str, list[object]] = {
        "Ignore it": [],
        "Highlight it": [highlight],
        "Only those rows": [*match.terms],
    }
    return context.choose(fork, readings)


def _is_loose(term: Term) -> bool:
    return term.tag in ("HINT", "KIND") or (not term.tag and term.stem not in ("and", "but", "then"))
