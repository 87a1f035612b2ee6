"""The parts that each column of a first request may play: it is measured, it is a key, or it is said in passing."""

from dataclasses import dataclass, field, replace
from enum import Enum

from figloop.charts.conditions import Filter
from figloop.planner.clauses import Condition, GroupBy, Measure, Once, Top, Window
from figloop.planner.columns import OF_ROWS, OF_SAMPLES, dated, merged, pools
from figloop.planner.forks import PASSING_MENTION, Fork
from figloop.planner.parser import ParsedRequest
from figloop.planner.patterns import Context
from figloop.planner.vocabulary import SCOPES
from figloop.text import quoted

_OWNING = {"of", "among", "for", "from", "only"}


class Part(Enum):
    """Each as it is offered to the user."""

    MEASURE = "Draw the values of {}"
    KEY = "Draw each {} apart"
    POOLED = "Do not split by {}"
    FILTER = "Only the rows that are {}"
    COUNTED = "The number of different {}"
    RATE = "The percentage that are {}"
    AVERAGED = "The average of each {}'s total"


@dataclass
class Roles:
    parsed: ParsedRequest
    kind: str | None
    """The one that the request names."""
    measures: list[Measure]
    keys: list[GroupBy] = field(default_factory=list)
    averaged: GroupBy | None = None
    """Rows are added up for each of its values, and those totals are then averaged."""

    @property
    def context(self) -> Context:
        return self.parsed.context

    @property
    def is_raw(self) -> bool:
        return not any(measure.how or measure.per for measure in self.measures)

    @property
    def draws_rows(self) -> bool:
        """As far as the request's words tell."""
        return self.kind in (*OF_ROWS, "scatter") or self.parsed.hints("relation", "distribution")


def roles_in(parsed: ParsedRequest, kind: str | None) -> Roles:
    context, said = parsed.context, parsed.all(Measure)
    roles = Roles(parsed, kind, [measure for measure in said if measure.column or measure.how == "count"])
    mentions = merged([dated(grouping, context) for grouping in _groupings(roles)], context)
    stated = {measure.column for measure in said if not measure.is_counted and measure.how != "distinct"}
    stated = set(filter(context.profile.is_number, stated))
    mentions = [mention for mention in mentions if mention.role or mention.column not in stated]
    mentions += [periods for periods in parsed.all(GroupBy) if _would_be_pooled(periods, mentions, roles)]
    parts = [_part_of(mention, mentions, roles) for mention in mentions]  # All are chosen before any is assigned.
    for mention, part in zip(mentions, parts, strict=True):
        _assign(mention, part, roles)
    return roles


def _groupings(roles: Roles) -> list[GroupBy]:
    """Years that are compared along time each get a line. Periods that are only listed leave a line whole."""
    parsed, groupings = roles.parsed, roles.parsed.all(GroupBy)
    runs = any(window.how in ("cumulative", "rolling") for window in parsed.all(Window))
    is_a_course = runs or roles.kind in ("line", "area") or parsed.hints("trend")
    periods = [grouping for grouping in groupings if grouping.unit or grouping.column is None]
    if is_a_course and [(period.unit, period.link) for period in periods] == [("year", "values")]:
        has_dates = roles.context.profile.is_date(roles.context.calendar)
        if has_dates and (not periods[0].is_spare or roles.context.is_a_comparison):
            return [*(replace(grouping, is_spare=False) for grouping in groupings), GroupBy(None, "month")]
    is_whole = (is_a_course or roles.draws_rows) and not roles.context.is_a_comparison
    return [grouping for grouping in groupings if not (grouping.is_spare and is_whole)]


def _would_be_pooled(periods: GroupBy, mentions: list[GroupBy], roles: Roles) -> bool:
    """Compared periods need a colour or a panel, unless the axis tells them apart."""
    if not periods.is_compared:
        return False
    if drawn := next((mention for mention in mentions if mention.column == periods.column), None):
        return pools(drawn.unit, periods.unit) and not (drawn.is_by_year and periods.unit == "year")
    return roles.draws_rows or any(mention.link for mention in mentions)  # Or else time itself is the axis.


def _part_of(mention: GroupBy, mentions: list[GroupBy], roles: Roles) -> Part:
    profile, column = roles.context.profile, mention.column or ""
    others = [other for other in mentions if other is not mention]
    if mention.role or mention.link == "values":
        return Part.KEY
    strained: list[Part] = []
    if not profile.is_number(column):
        likely = _parts_of_a_label(mention, others, roles)
    elif profile.is_identifier(column) or profile.is_time(column) or profile.yes_in(column) is not None:
        likely = _parts_of_a_code(mention, others, roles)
    else:
        likely = _parts_of_a_number(mention, others, roles)
        strained = [part for part in (Part.KEY, Part.MEASURE) if part not in likely]
    if Part.KEY in likely and any(other.column not in profile.measures for other in others):
        likely = _with_averaging(likely, mention, roles)
    name = (mention.unit or column).replace("_of_", " of the ")
    code = PASSING_MENTION if Part.POOLED in likely else "which-part"
    readings = ({part.value.format(name): part for part in parts} for parts in (likely, strained))
    return roles.context.choose(Fork(code, f"What part does {quoted(name)} play?", column), *readings)


def _parts_of_a_code(mention: GroupBy, others: list[GroupBy], roles: Roles) -> list[Part]:
    """A number that is an identifier, a year or a flag. It is measured only if nothing else is."""
    lexicon, profile = roles.context.lexicon, roles.context.profile
    parts = [Part.KEY] if profile.is_time(mention.column) else _parts_of_a_label(mention, others, roles)
    if not others or mention.link or lexicon.implied or _has_a_measure(others, roles):
        return parts
    names_each_row = any(profile.is_unique(other.column, 1 / 2) and not other.unit for other in others)
    return [Part.MEASURE, *parts] if names_each_row or roles.kind == "scatter" else [*parts, Part.MEASURE]


def _parts_of_a_number(mention: GroupBy, others: list[GroupBy], roles: Roles) -> list[Part]:
    """The likely ones, the likeliest first."""
    lexicon, profile, column = roles.context.lexicon, roles.context.profile, mention.column
    key, measure, either = [Part.KEY], [Part.MEASURE], [Part.MEASURE, Part.KEY]
    labels = [other for other in others if other.column not in profile.measures]
    is_measured, is_level = _has_a_measure(others, roles), is_a_level(column, roles)
    measures_a_column = any(other.column for other in roles.measures)
    if roles.kind == "paired" or (roles.kind == "line" and roles.parsed.hints("rows") and not roles.measures):
        return measure
    if mention.link == "by" and roles.parsed.has(Top) and not measures_a_column:
        return measure  # "The top ten by salary" are not the ten commonest salaries.
    is_set_against = mention.link == "against" or (mention.link and lexicon.is_a_plan(column))
    if is_set_against and labels and is_measured:  # "Units against the target by month".
        is_along_time = any(profile.is_time(label.column) for label in labels) and not is_level
        return measure if is_along_time or lexicon.is_a_plan(column) else key
    if mention.link:
        return key if is_measured or lexicon.implied or is_level or not others else measure
    if roles.measures and not others:
        return either if measures_a_column and not is_level else key
    if not is_level:
        return either if any(other.how == "count" for other in roles.measures) else measure
    if not labels or roles.parsed.hints("distribution"):
        return key
    if is_measured:
        return [Part.KEY, Part.MEASURE]
    return measure if any(label.link for label in labels) else either


def _has_a_measure(mentions: list[GroupBy], roles: Roles) -> bool:
    """One that the request states, or one of these that can hardly be anything else."""
    only_named = [mention.column for mention in mentions if not (mention.link or mention.role)]
    numbers = [column for column in only_named if column in roles.context.profile.measures]
    return bool(roles.measures) or any(not is_a_level(column, roles) for column in numbers)


def is_a_level(column: str | None, roles: Roles) -> bool:
    """A number with few values that is no amount, such as a dose."""
    lexicon, needs_a_scale = roles.context.lexicon, roles.kind in ("scatter", *OF_SAMPLES)
    return lexicon.profile.is_discrete(column) and lexicon.usual_statistic(column) != "sum" and not needs_a_scale


def _parts_of_a_label(mention: GroupBy, others: list[GroupBy], roles: Roles) -> list[Part]:
    lexicon, profile, column = roles.context.lexicon, roles.context.profile, mention.column
    numbers = [other for other in others if profile.is_number(other.column) and not profile.is_time(other.column)]
    keys = [other for other in others if other.link or other.role or other not in numbers]
    counted = [measure.column for measure in roles.measures if measure.is_counted and measure.column != column]
    keys += [GroupBy(name) for name in counted if name in lexicon.values]
    is_measured = bool(roles.measures or numbers)
    is_of_points = roles.kind in OF_ROWS or (len(numbers) > 1 and (roles.draws_rows or not roles.kind))
    if any(top.column == column for top in roles.parsed.all(Top)) or (profile.is_time(column) and mention.link):
        return [Part.KEY]
    if profile.names_rows(column) and (keys or is_of_points):  # "For each model" says what a point is.
        is_asked_for = mention.link and not is_of_points and not profile.is_unique(column, 1 / 2)
        return [Part.POOLED, Part.KEY] if is_asked_for and profile.distinct(column) > 1 else [Part.POOLED]
    spans_all = "all" in mention.lead or ("across" in mention.lead and roles.parsed.has(Measure))
    if spans_all and keys and not (roles.context.is_a_comparison or roles.parsed.hints("panels")):
        if "all" not in mention.lead and not any(measure.how == "sum" for measure in roles.parsed.all(Measure)):
            return [Part.KEY, Part.POOLED]
        return [Part.POOLED] if mention.lead >= {"across", "all"} else [Part.POOLED, Part.KEY]
    if mention.link:
        return [Part.KEY]
    tested = {name for condition in roles.parsed.all(Condition) for name in condition.filter.columns}
    if column in tested and profile.is_date(column) and not mention.unit and any(key.link for key in keys):
        return [Part.POOLED]  # "Hired since 2020" says which dates are tested.
    rates = [measure.formula for measure in roles.measures if isinstance(measure.formula, Filter)]
    if any(column in test.columns for test in rates):
        return [Part.POOLED]  # "The percentage who agree that <column>."
    if profile.yes_in(column) is not None and (keys or (is_of_points and mention.lead & {*SCOPES, "of"})):
        return [Part.FILTER] if is_measured else [Part.FILTER, Part.RATE, Part.KEY]
    is_the_subject = lexicon.says_what_a_row_is(column) or {*lexicon.words[column or ""]} <= lexicon.row_words
    is_a_thing = lexicon.is_a_thing(column) or is_the_subject
    is_an_owner = is_a_thing and bool(mention.lead & _OWNING)
    if lexicon.is_a_thing(column) and mention.is_plural and keys and not (is_measured or lexicon.implied):
        return [Part.COUNTED] if not is_an_owner and any(key.link for key in keys) else [Part.COUNTED, Part.KEY]
    if is_a_thing and (any(key.link or key.role for key in keys) or (is_an_owner and (keys or is_of_points))):
        is_sure = (is_an_owner and lexicon.is_a_thing(column)) or profile.is_unique(column, 1 / 2)
        return [Part.POOLED] if is_sure else [Part.POOLED, Part.KEY]
    if any(key.link and key not in numbers for key in keys) and not roles.context.is_a_comparison:
        return [Part.KEY, Part.POOLED]
    return [Part.KEY]


def _with_averaging(parts: list[Part], mention: GroupBy, roles: Roles) -> list[Part]:
    """ "Average monthly revenue by channel" and "revenue per customer by channel" have one bar for each channel."""
    lexicon, said = roles.context.lexicon, roles.parsed.all(Measure)
    columns = [column for column in roles.parsed.columns if column in lexicon.profile.measures]
    usual, hows = {lexicon.usual_statistic(column) for column in columns}, {measure.how for measure in said}
    if "mean" in usual or hows - {None, "mean", "count"} or any(measure.per for measure in said):
        return parts
    is_a_mean_count = mention.unit and hows == {"mean", "count"}
    if "per" in mention.lead and (lexicon.is_a_thing(mention.column) or is_a_mean_count):
        return [Part.AVERAGED, *parts]
    is_a_period = mention.unit or lexicon.profile.is_time(mention.column)  # A column of years needs no unit.
    if "mean" in hows and is_a_period and mention.is_in_a_measure:
        return [Part.AVERAGED] if usual == {"sum"} else [*parts, Part.AVERAGED]
    return [*parts, Part.AVERAGED] if "mean" in hows and is_a_period and "per" in mention.lead else parts


def _assign(mention: GroupBy, part: Part, roles: Roles) -> None:
    profile, column = roles.context.profile, mention.column
    match part:
        case Part.KEY:
            roles.keys.append(mention)
        case Part.MEASURE:
            roles.measures.append(Measure(column, role="x" if mention.link == "against" else None))
        case Part.COUNTED:
            roles.measures.append(Measure(column, "distinct"))
        case Part.RATE:
            roles.measures.append(Measure(column, "rate"))
        case Part.AVERAGED:
            roles.averaged = mention
            if mention.unit and any(measure.how == "count" for measure in roles.measures):
                roles.context.pass_over(mention, f"the average leaves out each {mention.unit} that has no rows", "y")
        case Part.FILTER:
            roles.parsed.clauses.append(Condition(Filter(column=column, value=profile.yes_in(column))))
        case Part.POOLED if mention.lead & _OWNING and roles.context.lexicon.is_a_thing(column):
            roles.parsed.clauses.append(Once(column, is_implied=True))
