"""A second look at a finished Chart, for readings of the request that it quietly rules out."""

from collections.abc import Iterator
from itertools import pairwise

from figloop.charts.chart import Chart
from figloop.charts.conditions import Filter
from figloop.charts.names import Name
from figloop.planner.clauses import Condition, Grouping, Kind, Layer, Measure, Once, Setting, Top, Window
from figloop.planner.columns import OF_ROWS
from figloop.planner.parser import ParsedRequest
from figloop.planner.repeats import doubts_about_repeats
from figloop.planner.statistics import has_repeats, rows_of
from figloop.planner.terms import stems_of
from figloop.planner.traits import FEW_LEVELS, Traits
from figloop.planner.vocabulary import NUMBERED, SCOPES, SPREADS
from figloop.text import quoted

_AGAINST, _POOLED = {*stems_of("vs versus compared")}, {"combined", "pooled", "together"}
_OF_A_MEASURE = {"best", "worst", "hottest", "warmest", "wettest", "coldest", "driest", "highest", "lowest"}


def doubts_about(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    of_the_groups = (_kinds, _series, _top_few, _ratios, _comparisons, _counts, _hours, _rows_or_totals)
    of_the_windows = (_shares, _shares_or_rates, _changes, _running_totals)
    of_the_measures = (_rates, _means_per_period, _serial_numbers, _error_bars, _labels, _beside_the_periods)
    for look in (*of_the_groups, *of_the_windows, *of_the_measures, doubts_about_repeats):
        yield from look(chart, parsed)


def answers_in(parsed: ParsedRequest) -> Iterator[str]:
    """The words of those doubts that a follow-up answers, though it may choose what was drawn already."""
    if any(each.how in ("mean", "sum") for each in parsed.all(Measure)):
        yield from ("their average", "'average' or 'total'")
    if Once(None) in parsed.clauses:
        yield "'counting every row'"
    if parsed.hints("whole"):
        yield "taken together"


def all_or_each(column: str | None) -> str:
    return (
        f"all of {quoted(column or '')} could be taken together, as drawn, or apart: say 'all … combined' or 'split by'"
    )


def count_or_total(column: str | None) -> str:
    return f"rows are counted for each number in {quoted(column or '')}: say 'total' to add it up"


def mean_of_rows_or_totals(unit: str | None) -> str:
    return f"it could be the mean of each {unit}'s rows, as drawn, or the mean of the {unit}s' totals"


def _kinds(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    named = {each.name for each in parsed.all(Kind) if not each.is_passing} - {chart.kind, "histogram"}
    has_both = named and chart.kind in ("bar", "line") and not chart.layers and not parsed.hints("adding")
    if named - {"bar", "line"} or has_both:
        yield f"it names more than one kind of chart, and a {chart.kind} chart is drawn"


def _series(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    traits = parsed.context.traits
    for column in (chart.facet, None if chart.kind in ("scatter", "heatmap") else chart.color):
        if column in traits.measures and traits.distinct(column) > 2 * FEW_LEVELS:
            yield f"it is split by each of the {traits.distinct(column):,} numbers in {quoted(column)}"
    is_said = any(each.column == chart.color and each.role for each in parsed.all(Grouping))
    is_an_amount = chart.color in traits.measures and traits.usual_statistic(chart.color) == "sum"
    if chart.aggregate == "count" and is_an_amount and not is_said:
        yield count_or_total(chart.color)
    if chart.stacked and parsed.has(Setting) and not (chart.color or chart.measures[1:]):
        yield "there is only one series, so nothing is stacked"
    if chart.having and chart.color not in (None, chart.x) and parsed.has(Condition):
        yield f"each {quoted(chart.x or '')} of each {quoted(chart.color)} is tested by itself, and not a whole group"


def _counts(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    """Neither "the number of delays" nor "how many were delayed" says how long a delay must be to count."""
    traits = parsed.context.traits
    counted = [each.column for each in parsed.all(Measure) if each.is_counted and chart.aggregate == "sum"]
    counted = [each for each in counted if each in chart.measures and traits.usual_statistic(each) == "mean"]
    is_in_passing = any(each.column == chart.x and not (each.link or each.role) for each in parsed.all(Grouping))
    if chart.aggregate == "count" and chart.color and is_in_passing and chart.x in traits.measures:
        counted += [] if traits.is_discrete(chart.x) else [chart.x]
    for column in counted:
        yield f"{quoted(column or '')} is measured, and not counted: say 'number of rows where {column} is over …'"


def _hours(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    if chart.time_unit == "hour" and any(each.unit == "hour" and each.link == "by" for each in parsed.all(Grouping)):
        hours = rows_of(chart, parsed.context).frame[chart.x]
        if (hours.max() - hours.min()).days > 7:
            yield "every hour of every day is drawn: say 'hourly' to confirm that, or 'by hour of the day'"


def _rows_or_totals(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    """ "Weeks with sales over 500" may test each row, or each week."""
    for before, term in pairwise(parsed.terms):
        is_named = before.tag == "GROUPING" and not before.value.link
        if is_named and term.tag == "FILTERED" and term.value in chart.measures and chart.aggregate:
            yield f"{quoted(term.value)} is tested in each row, and not in each group: say 'whose total is over …'"


def _shares(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    if not chart.window or chart.window.how != "share":
        return
    if chart.measures[1:] and not chart.stacked:
        yield "each measure is drawn as shares of its own total: for a ratio, say 'A as a percent of B'"
    whole = chart.color or chart.x
    for each in parsed.all(Condition):
        if each.filter.column == whole != parsed.context.calendar and each.filter.op == "==":
            yield f"the shares are among the chosen values of {quoted(whole or '')}, and not of all"


def _shares_or_rates(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    """ "The percent of visits by clinic that were urgent" may be of each clinic's visits, or of the urgent ones."""
    if not chart.window or chart.window.how != "share" or chart.color or parsed.context.previous:
        return
    flags = {each.filter.column: each.filter for each in parsed.all(Condition)}
    for before, term in pairwise(parsed.terms):
        test = term.value.filter if isinstance(term.value, Condition) else None
        if isinstance(term.value, Grouping):  # A column of yes and no, whose bare name is a filter.
            test = flags.get(term.value.column or "") if parsed.context.traits.yes_in(term.value.column) else None
        if not test or test.op == "!=" or test.column in (chart.x, parsed.context.calendar):
            continue
        is_a_scope = before.stem in SCOPES or "only" in parsed.context.text.lower()
        is_a_predicate = parsed.context.words(before).lower() in ("is", "are", "was", "were")
        if is_a_predicate or (chart.aggregate in ("count", "distinct") and not is_a_scope):
            yield (
                f"each {quoted(chart.x or '')} is drawn as its share of the rows that pass the filter: say 'among' "
                "before the filter to confirm that, or 'percent of rows where … by …' for a rate"
            )


def _rates(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    tested = [each.formula.column for each in parsed.all(Measure) if isinstance(each.formula, Filter)]
    for column in {*tested} & {chart.x, chart.color, chart.facet} - {None}:
        yield f"the rate is split by {quoted(column or '')}, which it is about, so each is 0% or 100%"


def _changes(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    traits, window = parsed.context.traits, chart.window
    if (
        window
        and window.how not in ("share", "cumulative")
        and chart.x in traits.values
        and not traits.is_time(chart.x)
        and not {"month", "quarter", "week", "day", "period", "date", "year"} & {*traits.words[chart.x]}
    ):
        yield f"the {window.how} runs along {quoted(chart.x)}, which is no time"
    has_two_ends = any(each.filter.op == "between" and each.filter.column == chart.x for each in parsed.all(Condition))
    has_a_period = any(
        each.unit or each.link == "each" for each in parsed.all(Grouping) if each.column in (None, chart.x)
    )
    if (
        has_two_ends
        and not has_a_period
        and any(e.how in ("change", "growth") and not e.unit for e in parsed.all(Window))
    ):
        yield "each step's change is drawn, and not that from the first date to the last"


def _top_few(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    ranked = chart.x if chart.kind == "bar" else chart.color or chart.x
    if len({(each.count, each.smallest) for each in parsed.all(Top)}) > 1:
        yield "it asks for more than one top or bottom few, and only the last is drawn"
    said = {word for term in parsed.terms if term.tag == "TOP" for word in stems_of(parsed.context.words(term))}
    if chart.aggregate == "count" and not parsed.has(Measure) and (words := said & _OF_A_MEASURE):
        yield f"rows are counted, as it does not say which column is {min(words)}"
    for top in parsed.all(Top):
        if chart.kind in OF_ROWS and not parsed.has(Kind):
            yield f"it does not say what the top {top.count} are"
        others = [e for e in parsed.all(Grouping) if e.column not in (top.column, None) and e.link == "each"]
        if top.column not in (None, ranked) or others:
            yield f"the top {top.count} are those of {quoted(ranked or '')} over the whole table"


def _ratios(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    """ "Revenue per customer by channel" is no bar for each customer."""
    traits, keys = parsed.context.traits, {chart.x, chart.color, chart.facet} - {None}
    for term in parsed.terms:
        is_per = (
            term.tag == "GROUPING"
            and parsed.context.words(term).lower().startswith("per ")
            and keys - {term.value.column}
        )
        if is_per and (traits.is_identifier(term.value.column) or term.value.column in chart.measures):
            yield f"'per' could mean a ratio, and {quoted(term.value.column)} is drawn by itself"


def _comparisons(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    periods = [step.column for step in chart.steps if step.do == "date_part" and step.name in chart.columns]
    for term in parsed.terms:
        test = term.value.filter if isinstance(term.value, Condition) else None
        if not test or test.op != "==" or not test.values[1:] or test.column in (*chart.columns, *periods):
            continue
        words = parsed.context.words(term)
        said, is_asked = {*stems_of(words)}, parsed.context.is_a_comparison
        if (said & _AGAINST or (is_asked and "and" in said)) and not said & _POOLED:
            yield f"the rows {quoted(words)} are drawn as one, and not compared: say 'combined' to confirm that"


def _running_totals(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    is_compared = parsed.context.is_a_comparison or _AGAINST & {*stems_of(parsed.context.text)}
    periods = [each for each in chart.where if each.column == chart.x and each.op == "==" and each.values[1:]]
    restarts = "_of_" in (chart.time_unit or "")
    if is_compared and periods and chart.window and chart.window.how == "cumulative" and not restarts:
        yield "the total runs on from one period into the next: to compare years, ask again with '2023 vs 2024'"


def _means_per_period(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    """ "Average sales per day by store" may ask for one number for each store."""
    context, unit = parsed.context, chart.time_unit
    adds_up = chart.aggregate == "mean" and all(context.traits.usual_statistic(e) == "sum" for e in chart.measures)
    is_per = any(
        first.tag == "MEASURE" and second.tag == "GROUPING" and context.words(second).lower() == f"per {unit}"
        for first, second in pairwise(parsed.terms)
    )
    if adds_up and is_per and chart.color and has_repeats(rows_of(chart, context).frame, (chart.x, chart.color)):
        yield mean_of_rows_or_totals(unit)


def _serial_numbers(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    traits = parsed.context.traits
    for column in (each.column for each in parsed.all(Measure) if each.is_counted and chart.aggregate == "sum"):
        if column in chart.measures and column.lower() in NUMBERED:  # `visits` is a tally, but `visit` is 1, 2, 3.
            yield f"{quoted(column)} may be a serial number: say 'number of rows', or 'sum of {column}'"
    if chart.aggregate not in ("sum", "mean") or len(traits.table.frame) < 2 * FEW_LEVELS:
        return
    for column in filter(None, (*chart.measures, chart.per)):
        is_ordered = column in traits.measures and traits.table.frame[column].diff().dropna().eq(1).all()
        if is_ordered and not traits.usual_statistic(column):
            yield f"{quoted(column)} only numbers the rows: say 'number of rows'"


def _beside_the_periods(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    """Unpivoting repeats each row, and each other column, once for every period."""
    for step in (each for each in chart.steps if each.do == "unpivot"):
        made = {step.values_to, *(each.name for each in chart.steps if each.do == "derive")}
        used = {*chart.columns, *(column for each in chart.where for column in each.columns)}
        is_pooled = step.names_to not in used
        if chart.aggregate == "count" and is_pooled and step.values_to not in used:
            yield f"each row is counted once for each {step.names_to}: ask for it afresh"
        elif (is_pooled and chart.aggregate == "sum") or step.values_to not in used:
            measured = (chart.x, *chart.measures) if chart.kind in OF_ROWS else chart.measures
            for column in (each for each in measured if each and each not in made):
                yield f"{quoted(column)} is repeated for each {step.names_to}: ask for it afresh"


def _error_bars(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    """A table of means has its spread in a column, and no rows to work it out from."""
    traits = parsed.context.traits
    if not chart.error:
        return
    spreads = [each for each in traits.measures if SPREADS & {*traits.words[each]}]
    is_drawn = chart.measures[1:] and {*spreads} & {*chart.measures}
    if is_drawn or not has_repeats(rows_of(chart, parsed.context).frame, (chart.x, chart.color, chart.facet)):
        reason = f"cannot be taken from {quoted(spreads[0])}" if spreads else "each group has only one"
        yield f"error bars are worked out from a group's rows, and {reason}"


def _labels(chart: Chart, parsed: ParsedRequest) -> Iterator[str]:
    for named in filter(None, (each.named for each in parsed.all(Layer))):
        if named.column and named.column not in chart.measures:
            yield f"the labels give the values that are drawn, and not those of {quoted(named.column)}"
        elif named.how and named.how not in _statistics_drawn(chart, named, parsed.context.traits):
            yield f"the labels give the values that are drawn, and not a {named.how}"


def _statistics_drawn(chart: Chart, named: Measure, traits: Traits) -> set[str]:
    """The names that fit the drawn values. A sum of calls is a count, but no count of tickets."""
    window = chart.window and chart.window.how
    if window in ("share", "growth") or chart.aggregate == "rate" or chart.kind == "pie" or chart.per:
        return {"share"}
    if chart.aggregate == "count" or chart.kind == "histogram":
        return {"count", "sum"}
    drawn: set[str] = {chart.aggregate or "sum"}
    is_a_tally = drawn == {"sum"} and all(map(traits.is_a_tally, chart.measures))
    is_of_rows = named.is_counted and not named.column
    drawn |= {"count", "sum"} if (is_a_tally or drawn == {"distinct"}) and not is_of_rows else set()
    drawn |= {"share"} if any("%" in (Name.of(e).unit, traits.table.units.get(e)) for e in chart.measures) else set()
    return drawn
