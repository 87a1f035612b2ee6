"""Settles what a first request measures, where it counts things, names no column, or asks for a share."""

from dataclasses import replace

from figloop.charts.conditions import Filter
from figloop.charts.plot import MOST_SERIES
from figloop.errors import InputError, NotNumbersError
from figloop.planner.clauses import Condition, GroupBy, Measure, Once, Order, Top, Window
from figloop.planner.columns import counted, share_label
from figloop.planner.forks import Fork
from figloop.planner.roles import Part, Roles, is_a_level
from figloop.planner.statistics import one_statistic
from figloop.planner.vocabulary import SCOPES
from figloop.tables.doubts import with_options
from figloop.text import quoted

COUNT = Measure(None, "count")
_OF_A_VALUE = ("value", "much", "level")
_MOST_OFFERED = 6


def settle_measures(roles: Roles) -> None:
    _settle_counts(roles)
    _apply_loose_statistics(roles)
    roles.measures = _without_repeats(roles.measures) or _unnamed_measures(roles)
    _settle_shares(roles)
    _settle_means_of_periods(roles)


def _settle_counts(roles: Roles) -> None:
    if any(measure.is_counted for measure in roles.measures):  # "The number of visitors; sort by the total number."
        roles.measures = [measure for measure in roles.measures if measure.column]
    for measure in [measure for measure in roles.measures if measure.is_counted or measure.how == "distinct"]:
        others = [other for other in roles.measures if other.column != measure.column]
        if measure.column not in (key.column for key in roles.keys) and _is_what_is_counted_by(measure, others, roles):
            roles.keys.insert(0, GroupBy(measure.column))
            roles.measures = others or [COUNT]
    keys = [key.column for key in roles.keys]
    roles.measures = [counted(measure, keys, roles.context) for measure in roles.measures]


def _is_what_is_counted_by(measure: Measure, others: list[Measure], roles: Roles) -> bool:
    """ "The number of colours" is of the rows by their colour, as "the number of cylinders" may be of cars."""
    context, column = roles.context, measure.column or ""
    if not roles.keys:
        is_an_amount = context.lexicon.usual_statistic(column) == "sum" and not (roles.kind or roles.parsed.has(Order))
        return not (is_an_amount and context.profile.times)
    if not (measure.is_counted and column in context.profile.measures and is_a_level(column, roles)):
        return False
    readings = {Part.KEY.value.format(column): True}
    if not others:
        readings[Part.MEASURE.value.format(column)] = False
    return context.choose(Fork("which-part", f"What part does {quoted(column)} play?", column, "count"), readings)


def _apply_loose_statistics(roles: Roles) -> None:
    """Those that stood before no column."""
    parsed, context = roles.parsed, roles.context
    for loose in (measure for measure in parsed.all(Measure) if measure.column is None and measure.how != "count"):
        if not roles.measures and not (loose.how == "sum" and parsed.names_the_rows):
            roles.measures = [_any_measure(roles, may_count=loose.how == "sum")]
        for place, measure in enumerate(roles.measures):
            if measure.column and (measure.is_counted or not measure.how):
                roles.measures[place] = replace(measure, how=loose.how)
        drawn = ["mean" if measure.how == "rate" else measure.how for measure in roles.measures]  # A rate is a mean.
        if loose.how not in ("sum", *drawn) and not roles.averaged:
            context.pass_over(loose, "it is of no column", "y", "aggregate")


def _without_repeats(measures: list[Measure]) -> list[Measure]:
    """A column that is named again says nothing new, but for its axis."""
    kept: dict[tuple[str | None, ...], Measure] = {}
    stated = {measure.column: measure.how for measure in reversed(measures) if measure.how}
    for measure in measures:
        how = measure.how or stated.get(measure.column)
        known = kept.setdefault((measure.column, measure.per, how), replace(measure, how=how))
        kept[measure.column, measure.per, how] = replace(known, role=known.role or measure.role)
    return list(kept.values())


def _unnamed_measures(roles: Roles) -> list[Measure]:
    parsed, lexicon = roles.parsed, roles.context.lexicon
    for column in (key.column or "" for key in roles.keys if not key.link):
        if (why_not := lexicon.table.not_numbers.get(column)) and lexicon.profile.is_unique(column, 1 / 2):
            raise NotNumbersError(with_options(why_not), why_not)
    if roles.kind == "heatmap" and not roles.keys:
        return [Measure(column) for column in lexicon.profile.measures[:MOST_SERIES]]
    if ranked := parsed.ranked_by():
        return [Measure(ranked)]
    totals = [term.value for term in parsed.terms if term.tag == "TOTAL"]  # "Teams with more than 100 tickets".
    return [total for total in totals if total.column or total.how == "count"][:1] or [_any_measure(roles)]


def _any_measure(roles: Roles, *, may_count: bool = True) -> Measure:
    """Rows are counted unasked only for categories alone, or where the request speaks of the rows."""
    parsed, lexicon, profile = roles.parsed, roles.context.lexicon, roles.context.profile
    keys, names_rows = [key.column or "" for key in roles.keys], may_count and parsed.names_the_rows
    tested = [term.value for term in parsed.terms if term.tag == "FILTERED" and term.value in profile.measures]
    unused = [name for name in lexicon.quantities if name not in keys]
    columns = [lexicon.implied] if lexicon.implied else tested or unused
    values = {f"The values of {column}": Measure(column) for column in columns[:_MOST_OFFERED]}
    counting = {"The number of rows": counted(COUNT, keys, roles.context)} if may_count else {}
    names_something = lexicon.implied or names_rows or (keys and not parsed.unknown)
    if not (names_something and (values or counting)):
        raise InputError("It names nothing to measure or count.")

    is_one_each = bool(keys) and not any(key.unit for key in roles.keys) and not profile.repeats(keys)
    has_a_scale = len(keys) > 1 and any(key in profile.measures and not profile.is_discrete(key) for key in keys)
    speaks_of_a_value = parsed.names_the_subject or any(term.stem in _OF_A_VALUE for term in parsed.terms)
    has_a_window = any(window.how != "share" for window in parsed.all(Window))
    is_of_categories = not (parsed.has(Condition, Top, Measure) or has_a_window)
    if lexicon.implied and (is_one_each or lexicon.axis or not names_rows):
        readings = values
    elif is_one_each or has_a_scale or speaks_of_a_value or (tested and not names_rows):
        readings = values | counting
    elif may_count and (names_rows or is_of_categories) and not lexicon.implied:
        readings = counting
    else:
        readings = counting | values

    is_a_guess = not lexicon.implied and (is_one_each or not may_count)  # Even the only reading may say nothing.
    question = "The request names no column to measure. What is drawn?"
    return roles.context.choose(Fork("which-measure", question, is_always_asked=is_a_guess), readings)


def _settle_shares(roles: Roles) -> None:
    """ "The percent of visits by clinic that were urgent" may be of each clinic's visits, or of the urgent ones."""
    parsed, context, (measure, *others) = roles.parsed, roles.context, roles.measures
    keys = [key.column for key in roles.keys]
    if isinstance(measure.formula, Filter) and measure.formula.column in keys:
        context.pass_over(measure, "the rate is split by what it is about, so each is 0% or 100%", "x", "y", "color")
    is_one_share = Window("share") in parsed.clauses and not (others or len(keys) > 1)
    if not is_one_share or measure.how not in (None, "count", "distinct", "sum") or "only" in context.text.lower():
        return
    for condition in reversed(parsed.all(Condition)):
        test = condition.filter
        if parsed.lead_of(condition) & {*SCOPES} or test.op == "!=" or test.column in (context.calendar, *keys):
            continue
        whole = None if measure.how == "distinct" else measure.column
        name = share_label(test, whole, context)
        rate = Measure(name, "rate", formula=test, label=f"{name} (%)")
        if whole:
            rate = replace(rate, how=None, formula={"op": "*", "of": [100, test, whole]}, per=whole)
        readings = {"Of each group, the part that passes": rate, "Of all that passes, the part in each group": None}
        if context.choose(Fork("share-or-rate", "What is the percentage of?", test.column or ""), readings):
            parsed.clauses = [clause for clause in parsed.clauses if clause not in (condition, Window("share"))]
            if measure.how == "distinct":  # A percentage of patients is not one of their visits.
                parsed.clauses.append(Once(measure.column, is_implied=True))
            roles.measures = [rate]
        return


def _settle_means_of_periods(roles: Roles) -> None:
    """With nothing else to group by, "average monthly sales" may be each month's total or the mean of its rows."""
    (measure, *others), lexicon = roles.measures, roles.context.lexicon
    is_of_a_period = any(key.is_in_a_measure and key.unit for key in roles.keys) and not (others or len(roles.keys) > 1)
    if is_of_a_period and measure.how == "mean" and lexicon.usual_statistic(measure.column) == "sum":
        roles.measures = [replace(measure, how=one_statistic(["mean", "sum"], [measure.column or ""], roles.context))]
