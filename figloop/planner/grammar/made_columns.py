"""Columns that a request makes in order to group by them: bins of a number, and weekdays against weekends."""

import math
from dataclasses import replace

from figloop.charts.names import Name
from figloop.charts.rows import Rows
from figloop.charts.steps.derive import Bin, DatePart
from figloop.errors import InputError
from figloop.planner.clauses import GroupBy
from figloop.planner.patterns import Context, Match, Rules, Tagged
from figloop.tables.profile.roles import FEW_LEVELS
from figloop.text import quoted

rules = Rules({"BIN": "group | band | bracket"})
_MOST_BINS = 8
_DAY_TYPE = "type of day"


def _make(step: Bin | DatePart, context: Context) -> None:
    lexicon = context.lexicon
    if step.name not in lexicon.table.kinds:
        rows = Rows(lexicon.table)
        step.apply(rows)
        context.lexicon = replace(lexicon, table=replace(lexicon.table, frame=rows.frame), steps=(*lexicon.steps, step))


def _round_width(span: float) -> float:
    scale = 10.0 ** math.floor(math.log10(span / _MOST_BINS))
    return next(factor * scale for factor in (1, 2, 5, 10) if span / (factor * scale) <= _MOST_BINS)


@rules.on(
    "width:NUM unit:WORD? name:(COL | PART) BIN",
    "name:(COL | PART) BIN of width:NUM unit:((?! by | for | and | in | as | with) WORD)?",
    "lead:(by | per) name:(COL | PART) COMMA? in (BIN | bin | bucket) of width:NUM unit:year?",
    "name:(COL | PART) BIN (?! by)",
)
def _binned(match: Match) -> list[object] | None:
    context, column, width = match.context, match["name"], match["width"]
    lexicon, name = context.lexicon, f"{Name.of(column).lower} group"
    is_a_scale = column in lexicon.profile.measures and lexicon.profile.distinct(column) > FEW_LEVELS
    if not is_a_scale or name in lexicon.table.kinds:
        return None
    units = lexicon.units(column) or ({"year"} if "age" in lexicon.words[column] else set())
    is_a_count = match.terms[0].tag == "NUM" and not match["unit"]  # "5 age groups".
    is_of_a_histogram = match["lead"] and not any(term.tag == "STAT" for term in match.before)
    cells = lexicon.table.frame[column]
    span = float(cells.max() - cells.min())
    if is_a_count or is_of_a_histogram or match["unit"] not in (None, *units) or not math.isfinite(span):
        return None
    if width is not None and width <= 0:
        raise InputError(f"{quoted(match.words)} needs a width above 0.")
    if width is None:
        width = _round_width(span)
        context.notes.append(f"{quoted(match.words)} is read as bins of {width:g}. To choose, say 'groups of 5'.")
    _make(Bin(do="bin", column=column, width=width, name=name), context)
    return [*match.groups.get("lead", ()), Tagged("COL", name)]


@rules.on(
    "(on | for | by | between)? weekday (vs | versus | and | or | / | compared (to | with)) on? weekend day?",
    "(on | for | by | between)? weekend (vs | versus | and | or | / | compared (to | with)) on? weekday",
)
def _parts_of_the_week(match: Match) -> GroupBy | None:
    context = match.context
    if context.calendar is None or not context.profile.is_date(context.calendar):
        return None
    _make(DatePart(do="date_part", column=context.calendar, part="part_of_week", name=_DAY_TYPE), context)
    return GroupBy(_DAY_TYPE, link="split")
