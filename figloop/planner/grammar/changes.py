"""The words of a follow-up: add, remove, instead, back to all."""

from dataclasses import replace

from figloop.planner.clauses import GroupBy, Hint, Removal, Top
from figloop.planner.grammar.conditions import negated
from figloop.planner.grammar.groups import TOP_COUNTS
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules
from figloop.planner.terms import stems_of

rules = Rules(
    SHORTHANDS
    | {
        "FILTER": "filter | restriction | condition | limit | constraint",
        "TIME": "year | month | date | time | period | day",
    }
)


def _column(match: Match) -> str | None:
    tested = [condition.filter.columns[0] for condition in match.all("CONDITION")]
    return next(iter([*match.all("COL"), *tested]), match.context.calendar)


rules.add(
    "(REMOVE | reset) all? FILTER (?! on | for) | (all | whole | entire) (data | table | dataset | ROW) | "
    "(everything | everyone) (?! but | except)",
    Removal("filter", None),
)


@rules.on(
    "REMOVE (COL | TIME | CONDITION) FILTER",
    "REMOVE FILTER (on | for) (COL | TIME | CONDITION)",
    "(all | both) (COL | TIME) (?! combined | together | pooled)",
)
def _all_of(match: Match) -> list[object] | None:
    if not (column := _column(match)):
        return None
    is_compared = match.has("all", "both") and match.all("COL") and match.context.sets_apart
    return [Removal("filter", column), *([GroupBy(column, link="split")] if is_compared else [])]


rules.add(
    "keep (COL | TIME | FILTER | rest | everything else?) FILTER? (as it? is | same | unchanged)? "
    "(?= STOP | COMMA | $)",
    [],
)


@rules.on("(make | to) (it | that)? count:NUM (?= STOP | instead | $)")
def _another_count(match: Match) -> Top | None:
    previous, count = match.context.previous, match["count"]
    if not (previous and previous.top and count in TOP_COUNTS):
        return None
    return Top(int(count), smallest=previous.sort == "ascending")


@rules.on("(bring | restore)? CONDITION (back | again) | restore CONDITION")
def _brought_back(match: Match) -> list[object] | None:
    """ "Show Web again" is no wish for Web alone, if it was left out."""
    condition, earlier = match.first("CONDITION"), match.context.earlier_filters
    was_left_out = any((test.column, test.op) == (condition.filter.column, "!=") for test in earlier)
    is_alone = {"only", "just"} & {*stems_of(match.context.text)}
    return [condition, Hint("adding")] if (was_left_out or match.has("back")) and not is_alone else None


rules.add("^ no COMMA", [])
rules.add(
    "(broken down | breakdown | break (it | them | MARK)? down) further? (?= by)",
    lambda match: replace(match.terms[0], stem="split"),
)
rules.add("^ and (?= by? COL (STOP | $))", Hint("adding"))


@rules.on("^ link:(and | or | nor) CONDITION (too | as well | either)? STOP? $")
def _and_that_too(match: Match) -> list[object] | None:
    """It goes on from the last filter on that column: after "not Web", "or Phone" leaves out Phone as well."""
    condition = match.first("CONDITION")
    last = [test for test in match.context.earlier_filters if test.column == condition.filter.column]
    if not last or condition.filter.op != "==":
        return None
    return [negated(condition)] if last[-1].op == "!=" else [condition, Hint("adding")]


@rules.on("^ (compare | compared) (it | that | this | them)? (with | to | against) CONDITION")
def _set_against_the_chosen(match: Match) -> list[object] | None:
    """After "only May", "compare with July" keeps May."""
    condition = match.first("CONDITION")
    chosen = [test for test in match.context.earlier_filters if test.column == condition.filter.column]
    return [condition, Hint("adding")] if chosen and chosen[-1].op == condition.filter.op == "==" else None


rules.add("REMOVE (top | TOP) limit?", Removal("field", "top"))
rules.add("(REMOVE | not) WINDOW", Removal("field", "window"))
rules.add("REMOVE (sorting | sort) | unsorted", Removal("field", "sort"))
rules.add("REMOVE (panel | facet | subplot)", Removal("field", "facet"))
rules.add("REMOVE (color | colour | coloring | colouring) (by COL)?", Removal("field", "color"))


@rules.on(
    "(REMOVE | exclude) COL MARK? (?! CONDITION | in)",
    "take COL MARK? (off | out | away)",
    "(not | stop) (split | splitting | grouping | group) by COL",
)
def _without_a_column(match: Match) -> Removal | None:
    return None if any(term.tag == "CONDITION" for term in match.after[:3]) else Removal("column", match.first("COL"))


@rules.on(
    "(instead of | rather than | in place of) (by | per)? old:(COL | STAT | KIND | CONDITION | COLOR | COUNT | "
    "TIME | bar | line | monthly | daily | weekly | yearly)"
)
def _instead_of(match: Match) -> list[Removal]:
    return [Removal("column", column) for column in match.all("COL")]


@rules.on("(replace | swap | change | switch) old:COL (with | for | to | by) new:COL")
def _replace(match: Match) -> list[object]:
    return [Removal("column", match["old"]), *match.groups["new"]]


rules.add(
    "as (second | another | extra | third) (set of)? MARK | next to (it | them | that) | alongside (it | them)? | "
    "as well | add | include | too | also | (bring | put) back",
    Hint("adding"),
)
