"""The words of a follow-up: add, remove, instead, back to all."""

from figloop.planner.clauses import Hint, Removal
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules

rules = Rules(
    SHORTHANDS
    | {
        "FILTER": "filter | restriction | condition | limit | constraint",
        "TIME": "year | month | date | time | period | day",
    }
)


def _column(match: Match) -> str | None:
    tested = [each.filter.columns[0] for each in match.all("CONDITION")]
    return next(iter([*match.all("COL"), *tested]), match.context.calendar)


rules.add(
    "(REMOVE | reset) all? FILTER (?! on | for) | (all | whole | entire) (data | table | dataset | ROW) | "
    "everything | everyone",
    Removal("filter", None),
)


@rules.on(
    "REMOVE (COL | TIME | CONDITION) FILTER",
    "REMOVE FILTER (on | for) (COL | TIME | CONDITION)",
    "(all | both) (COL | TIME) (?! combined | together | pooled)",
)
def _all_of(match: Match) -> Removal | None:
    return Removal("filter", column) if (column := _column(match)) else None


rules.add(
    "keep (COL | TIME | FILTER | rest | everything else?) FILTER? (as it? is | same | unchanged)? "
    "(?= STOP | COMMA | $)",
    [],
)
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
    return None if any(each.tag == "CONDITION" for each in match.after[:3]) else Removal("column", match.all("COL")[0])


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
