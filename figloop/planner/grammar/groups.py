"""What the measures are split by, which part each column plays, and in what order."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from figloop.planner.clauses import GroupBy, Hint, Kind, Measure, Once, Order, Setting, Top
from figloop.planner.grammar.shorthands import SHORTHANDS
from figloop.planner.patterns import Match, Rules, Tagged
from figloop.planner.terms import Term

_OWN = {
    "SORT": "sort | sorted | sorting | order | ordered | rank | ranked | ranking | arrange | arranged",
    "SHOW": "show | display | list",
    "KEY": "AXIS | MEASURE | COL | name | label | value | size | bar | number | category",
    "BY": "(group | grouped | grouping | broken (down | out) | break (it | them)? down | breakdown | aggregated | "
    "binned | bin)? "
    "(by | per | across | among | (for | in | of | at | from | on)? (each | every | different | various) | "
    "based on | according to | as per)",
    "SOME": "(each | every | different | various | all | their | its | individual | same | attribute)*",
    "GROUP": "COL | UNIT | ROW",
    "PANEL": (
        "panel | subplot | facet | small multiple | (separate | different | multiple | own | one) (KIND | "
        "chart | plot | graph)"
    ),
}
early, rules = Rules(SHORTHANDS | _OWN), Rules(SHORTHANDS | _OWN)
_ADJECTIVES = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "quarterly": "quarter"}
_ADJECTIVES |= {"yearly": "year", "annual": "year", "annually": "year"}
_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_SPELLED = " | ".join(_NUMBERS)
TOP_COUNTS = range(1, 1000)


@early.on(
    f"end:(top | bottom | best | worst) count:(NUM | {_SPELLED}) (most (common | frequent))?",
    f"count:(NUM | {_SPELLED}) end:(HIGHEST | LOWEST) (common | frequent | popular)?",
    f"count:(NUM | {_SPELLED}) (column:COL | ROW) (with | that (has | have)) end:(HIGHEST | LOWEST)",
)
def _top(match: Match) -> list[object] | None:
    count = _NUMBERS.get(match["count"], match["count"])
    is_a_share = match.term_after.stem in ("%", "percent")
    if is_a_share or count not in TOP_COUNTS:
        return None
    column = match["column"] or (match.term_after.value if match.term_after.tag == "COL" else None)
    is_a_number = column in match.context.profile.measures
    smallest = match["end"] in ("bottom", *SHORTHANDS["LOWEST"].split())
    made: list[object] = [Top(int(count), smallest, None if is_a_number else column)]
    if is_a_number and match.has("common", "frequent"):  # "Commonest ages".
        made.append(Measure(None, "count"))
    return [*made, *match.groups.get("column", ())]


early.add(
    "(depend | depending | dependent) (on | upon) (?= COL) | (vary | varie | change) with (?= COL) | "
    "(affected | influenced | driven) by (?= COL)",
    lambda match: [Hint("relation"), Term("by", match.terms[0].start, match.terms[-1].end)],
)
early.add(
    "(effect | influence | impact) of cause:COL on (?= COL | STAT)",
    lambda match: [*match.groups["cause"], Hint("relation")],
)


@rules.on("lead:(COMMA | STOP | and | to | you) ~rank (?= by | in | DIR | AXIS | MEASURE | name | bar | it | them)")
def _rank_as_a_verb(match: Match) -> list[Term] | None:
    is_listed = match["lead"] == "and" and match.term_before.tag == "COL" and match.term_after.stem == "in"
    return None if is_listed else [match.terms[0], replace(match.terms[1], tag="", value=None)]


@rules.on(
    "(SORT | SHOW) (it | them | bar | result | COL (?= by))? by key:KEY (of? ROW)? (in | from | COMMA)? DIR",
    "(SORT | SHOW | by)? (it | them | bar | result)? (in | by)? DIR (by | of | on) SOME key:KEY",
    "SORT key:KEY (in | from | by)? DIR",
    "SHOW key:(AXIS | name | bar | number) (in | from)? DIR",
    "(COMMA | and | to | you) SHOW key:(MEASURE | COL) (in | from)? DIR",
    "SORT (it | them | bar | result)? by SOME key:KEY",
    "key:AXIS (in | from)? DIR",
    "SORT? (it | them)? in? DIR",
    "sort | sorted | rank | ranked | ranking | arrange",
)
def _order(match: Match) -> list[object]:
    by, descending = match.first("DIR") or (None, None)
    key: Any = match["key"]
    term = next(iter(match.groups.get("key", ())), None)
    if term and term.tag == "COL":
        is_plural = match.context.words(term).lower() == "names"
        key = "label" if is_plural else Measure(key)
    elif term and not term.tag:
        by_bars = "label" if match.has("by") else "bars"
        key = {"name": "label", "label": "label", "category": "label", "bar": by_bars}.get(key, "value")
    return [Order(descending, by or key), *([Kind("bar", is_passing=True)] if key == "bars" else [])]


@rules.on("which kept:(SAME_SENTENCE{1,6}) end:(HIGHEST | LOWEST)")
def _ranking(match: Match) -> list[object]:
    return list(match.groups["kept"])  # The figure shows them all, which answers it.


@rules.on("adjective:(hourly | daily | weekly | monthly | quarterly | yearly | annual | annually)")
def _adjective(match: Match) -> GroupBy:
    return GroupBy(None, _ADJECTIVES[match["adjective"]], link="adjective")


rules.add(
    "unit:(hour | day | week | month | quarter | year | weekday) interval?", lambda match: Tagged("UNIT", match["unit"])
)
rules.add("date | time", Tagged("UNIT", None))


def _grouping(term: Term, **fields: Any) -> GroupBy | Measure | Hint:
    if term.tag == "MEASURE":
        measure: Measure = term.value
        return GroupBy(measure.column, **fields) if measure.is_counted else replace(measure, role=fields.get("role"))
    if term.tag == "ROW":
        return Hint("rows")
    return GroupBy(None, term.value, **fields) if term.tag == "UNIT" else GroupBy(term.value, **fields)


def _in_the_role(role: str | None, link: str = "by", *others: object) -> Callable[[Match], list[object] | None]:
    """The meaning of a rule whose columns are keys in this role. The `others` are clauses that it also says."""

    def read(match: Match) -> list[object] | None:
        said = "each" if link == "by" and match.has("each", "every", "per") else link
        made, lead = list[object](), set[str]()
        for term in match.terms:
            if term.tag == "MEASURE" and not term.value.is_counted:
                if link != "against":
                    return None
                made.append(replace(term, value=replace(term.value, role="x")))
            elif term.tag in ("COL", "UNIT", "ROW", "MEASURE"):
                made.append(_grouping(term, role=role, link=said, lead=frozenset(lead)))
            lead = set() if term.tag else {*lead, term.stem}
        return [*made, *others, *(term for term in match.terms if term.tag == "KIND")]

    return read


@early.on("COUNT? once (per | for? each | for every) column:COL", "COUNT (each | every) column:COL once")
def _once(match: Match) -> Once:
    return Once(match["column"])


@early.on("only verb:COUNT", "verb:COUNT only")
def _count_as_a_verb(match: Match) -> Term | None:
    """ "Only count the night shift" is a filter on what is measured already."""
    is_measured = match.context.previous or any(term.tag in ("STAT", "COUNT") for term in match.before)
    is_a_verb = match.context.words(*match.groups["verb"]).lower() in ("count", "counting") and match.after
    return next(term for term in match.terms if not term.tag) if is_measured and is_a_verb else None


early.add("COUNT (every | all) ROW", lambda match: Once(None) if match.words.lower().startswith("counting") else None)


rules.add("(one | separate | different)? (color | colour) (for | per) SOME GROUP", _in_the_role("color"))
rules.add("(one | separate | different) (color | colour) EACH SOME GROUP", _in_the_role("color"))
rules.add(
    "(~color | ~colour | colored | coloured | coloring | colouring | distinguished) (coded | code | MARK | it | "
    "them)? (by | =) SOME (GROUP | MEASURE)",
    _in_the_role("color"),
)


@rules.on("(one | separate)? line EACH SOME GROUP")
def _a_line_for_each(match: Match) -> object:
    """ "A line by month" only names the kind."""
    if match.terms[0].stem == "line" and not match.has("per", "each"):
        return None
    return _in_the_role("color", "by", Kind("line"))(match)


rules.add("(one | separate)? line each", Kind("line"))
rules.add(
    "(stacked | stack) (bar | it | them)? (by | on) SOME GROUP", _in_the_role("color", "by", Setting("stacked", True))
)
rules.add(
    "(PANEL | faceted | facetted | faceting | one) (one? EACH | on) SOME (GROUP | MEASURE)", _in_the_role("facet")
)
rules.add("(size | sized) (MARK | bubble)? by COL", _in_the_role("size"))
rules.add(
    "PANEL | separately | faceted",
    lambda match: [Hint("panels"), *(term for term in match.terms if term.tag == "KIND")],
)
rules.add("stacked | stack", Setting("stacked", True))


@rules.on(
    "what:(COL | MEASURE | UNIT) (as kind:(bar | line))? (is | should be)? (on | in | as | along) its? own? axis:AXIS",
    "what:(COL | MEASURE | UNIT) COMMA axis:AXIS COMMA",
    "axis:AXIS (= | is | COMMA | as | representing | depicting | showing | for | their | should be)* what:(COL | "
    "MEASURE | UNIT)",
    "what:(COL | MEASURE) axis:AXIS",
)
def _on_an_axis(match: Match) -> list[object] | None:
    term, role = match.groups["what"][0], match["axis"]
    if term.tag == "COL" and role != "x" and match.context.profile.is_number(term.value):
        return [Measure(term.value, role=role)]
    if term.tag == "MEASURE" and role != "x":
        return [replace(term.value, role=role)]
    return [_grouping(term, role=role), *([Kind(match["kind"])] if match["kind"] else [])]


@rules.on("over (?= COL)")
def _over_an_amount(match: Match) -> Tagged | None:
    """With nothing else to measure, "departments over budget" compares them with it, and has no axis of budgets."""
    quantities = match.context.lexicon.quantities
    others = [term for term in match.around if term is not match.term_after]
    is_measured = any(
        term.tag in ("MEASURE", "QUANTITY") or (term.tag == "COL" and term.value in quantities) for term in others
    )
    is_an_axis = is_measured or match.context.previous or match.context.lexicon.implied
    return Tagged("UNKNOWN") if match.term_after.value in quantities and not is_an_axis else None


_GROUPS = "SOME (GROUP | MEASURE) (AND (by | per)? SOME GROUP)*"
rules.add("(bin | binned | binning) (by | into) UNIT", _in_the_role(None))
rules.add(
    f"(split | separated | segregated | divided | segmented | categorized | categorised | partitioned | "
    f"broken out | break (it | them)? (down | out)) "
    f"(it | them | up | out)? (by | based on | into) {_GROUPS}",
    _in_the_role(None, "split"),
)
rules.add(
    "(vs | versus | against | as function of | compared (to | with)) SOME (GROUP | MEASURE)",
    _in_the_role(None, "against"),
)
rules.add(f"(BY | over | group) {_GROUPS}", _in_the_role(None))
rules.add("GROUP wise", _in_the_role(None))
rules.add("COL | UNIT", _in_the_role(None, ""))

rules.add("distribution | distributed | spread | range (?= of)", Hint("distribution"))
rules.add(
    "correlation | correlate | correlated | relationship | relation | pair | compare to | relate | related | "
    "(vary | varie | change) with | affect | drive | depend | vs | versus | against",
    Hint("relation"),
)
rules.add(
    "trend | trending | evolution | evolve | evolved | history | progression | curve | spectrum | spectra",
    Hint("trend"),
)
rules.add(
    "(good | nice | great | fine | best | plain | single | standard | regular | normal | basic | clear) "
    "(?= KIND | bar | line | chart | plot | graph | figure | COMMA | STOP | $)",
    [],
)
rules.add("(keep | restrict | limit | narrow down? | filter | zoom in?) it? (to | on)? (?= TOP | CONDITION | only)", [])
rules.add("kind:(bar | line)", lambda match: Kind(match["kind"]))
rules.add("column (?= of) | as column", Kind("bar"))
rules.add("(as | with) (point | dot)", Kind("scatter"))
