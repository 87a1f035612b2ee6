"""Makes the Chart of a first request, and fills in what goes without saying."""

from collections.abc import Sequence

from figloop.charts.chart import Chart
from figloop.charts.marks import mark_of
from figloop.planner.clauses import Condition, GroupBy, Kind, Measure, Order, Top, Window
from figloop.planner.columns import dated
from figloop.planner.edits import with_edits
from figloop.planner.kinds import FEW_ROWS, kind_for, named_kind
from figloop.planner.measured import settle_measures
from figloop.planner.overview import telling_columns
from figloop.planner.parser import ParsedRequest
from figloop.planner.patterns import Context
from figloop.planner.placing import placed
from figloop.planner.roles import Roles, roles_in
from figloop.planner.statistics import has_repeats, rows_of, with_a_readable_unit, with_a_statistic
from figloop.tables.reading.parser import TABLE_COLUMN, stacked
from figloop.tables.table import Table


def first_chart(parsed: ParsedRequest, tables: Sequence[Table]) -> Chart:
    context, lexicon = parsed.context, parsed.context.lexicon
    names_nothing = not (parsed.has(Measure, GroupBy, Kind) or parsed.ranked_by() or parsed.unknown)
    if names_nothing and not (lexicon.implied or parsed.names_the_subject):
        parsed.clauses += [GroupBy(column, link="") for column in telling_columns(lexicon)]
    roles = roles_in(parsed, named_kind(parsed))
    settle_measures(roles)
    if stacked(tables) and TABLE_COLUMN not in (key.column for key in roles.keys):
        roles.keys.append(GroupBy(TABLE_COLUMN, link="split"))
    _add_an_axis(roles)
    chart = placed(roles, kind_for(roles))
    is_a_share = parsed.hints("proportion") and chart.aggregate in (None, "count", "sum")
    if is_a_share and chart.kind != "pie" and not parsed.has(Window):
        parsed.clauses.append(Window("share"))
    chart = with_edits(chart, parsed)
    chart = _with_its_series_apart(chart, context)
    chart = with_a_statistic(chart, context, is_listed=not any(key.link for key in roles.keys))
    chart = with_a_readable_unit(chart, context, is_named=chart.x in parsed.columns)
    return chart.changed(labels=parsed.own_words(chart) | chart.labels)


def _with_its_series_apart(chart: Chart, context: Context) -> Chart:
    """A table of values says in another column what each is of."""
    profile = context.profile
    if context.lexicon.implied not in chart.measures or chart.aggregate or chart.per or chart.color:
        return chart
    frame = rows_of(chart, context).frame
    series = [name for name in profile.categories if name != chart.x and frame[name].nunique() > 1]
    series = [name for name in series if not (chart.where and name in profile.totals)]
    return chart.changed(color=series[0]) if series and has_repeats(frame, (chart.x, chart.facet)) else chart


def _add_an_axis(roles: Roles) -> None:
    """The dates, or the names of the rows, where they go without saying."""
    if _is_a_course(roles) and _has_room_for_time(roles):
        roles.keys.insert(0, dated(GroupBy(roles.context.lexicon.axis, link="adjective"), roles.context))
    if not roles.keys and (column := _column_that_names_the_rows(roles)):
        roles.keys.append(GroupBy(column))


def _is_of_each_row(parsed: ParsedRequest) -> bool:
    return parsed.hints("rows") or parsed.has(Top) or bool(parsed.ranked_by())


def _is_a_course(roles: Roles) -> bool:
    """Whether the request is about how something goes over time."""
    parsed, context, lexicon = roles.parsed, roles.context, roles.context.lexicon
    has_a_window = any(window.how != "share" for window in parsed.all(Window))
    says_so = parsed.hints("trend") or roles.kind in ("line", "area") or has_a_window
    if _is_of_each_row(parsed):
        return says_so and len(roles.measures) == 1
    if says_so or (roles.is_raw and lexicon.axis and roles.measures[0].column == lexicon.implied):
        return True
    if roles.keys or roles.kind or roles.draws_rows:
        return False
    return context.profile.is_date(context.calendar) or not roles.is_raw or bool(lexicon.implied)


def _has_room_for_time(roles: Roles) -> bool:
    lexicon, profile, kind = roles.context.lexicon, roles.context.profile, roles.kind
    has_times = bool(lexicon.axis or profile.times)
    can_show_time = not kind or (mark_of(kind).values == "one" and kind != "pie")
    has_an_axis = any(
        profile.is_number(key.column) or profile.is_time(key.column) or key.role == "x" for key in roles.keys
    )
    tests = [condition.filter for condition in roles.parsed.all(Condition) if profile.is_time(condition.filter.column)]
    is_of_one_time = any(
        test.op == "==" and len(test.values) <= 1 and not profile.is_date(test.column) for test in tests
    )
    return has_times and can_show_time and not (has_an_axis or is_of_one_time)


def _column_that_names_the_rows(roles: Roles) -> str | None:
    """If each row is to have a bar or a slice."""
    parsed, lexicon, profile = roles.parsed, roles.context.lexicon, roles.context.profile
    are_few = len(lexicon.table.frame) <= FEW_ROWS or parsed.has(Top, Condition)
    lists_them = _is_of_each_row(parsed) or parsed.has(Order) or roles.kind
    if not (are_few and lists_them and roles.kind in (None, "bar", "pie") and roles.measures[0].column):
        return None
    widest = max(profile.categories, key=profile.distinct, default=None) if lexicon.implied else None
    return profile.naming_column or widest
