"""Puts what a request says together into a Chart."""

from dataclasses import dataclass
from itertools import pairwise

from figloop.charts import labels
from figloop.charts.chart import Aggregate, Chart, Filter, Kind, TimeUnit
from figloop.charts.planner import cues
from figloop.charts.planner.mentions import Mention, find_columns, words_of
from figloop.charts.planner.words import FILLER, Word, split
from figloop.charts.validation import columns_of, validate
from figloop.errors import InputError
from figloop.tables.table import Table
from figloop.text import listing, one_line, quoted

MAX_REQUEST = 2000
_FEW_VALUES = 12
_GROUPING_WORDS = ("by", "per", "across", "over", "each", "against", "vs", "versus")


@dataclass(frozen=True)
class Plan:
    chart: Chart
    unused: list[str]
    """The words of the request that had no effect."""

    @property
    def reading(self) -> str:
        chart = self.chart
        measures = "the number of rows" if chart.aggregate == "count" else listing(chart.measures)
        parts = [f"{chart.aggregate} of {measures}" if chart.aggregate not in (None, "count") else measures]
        parts = [] if chart.kind == "histogram" else [*parts, "against" if chart.kind == "scatter" else "by"]
        parts.append(f"{chart.time_unit} of {chart.x}" if chart.time_unit else chart.x or "")
        extras = [f"a colour for each {chart.color}"] if chart.color else []
        extras += [f"a panel for each {chart.facet}"] if chart.facet else []
        extras += [f"only {labels.describe_filter(chart, each)}" for each in chart.where]
        return ", ".join([f"{chart.kind}{' chart' * (chart.kind != 'histogram')} of {' '.join(parts)}", *extras])


@dataclass
class _Said:
    """What was understood, before the table's types settle the rest."""

    words: list[Word]
    mentions: list[Mention]
    columns: list[str]
    kind: Kind | None
    hint: Kind | None
    aggregate: Aggregate | None
    time_unit: TimeUnit | None
    layouts: dict[str, int]
    where: tuple[Filter, ...]


def plan(table: Table, request: str, previous: Chart | None = None) -> Plan:
    """With a previous chart, the request is a change to it."""
    if len(request) > MAX_REQUEST:
        raise InputError(f"Without a model, a request may have {MAX_REQUEST:,} characters. Shorten it.")
    said = _listen(request, table)
    if previous is not None and any(word.used for word in said.words):
        _inherit(said, previous, table)
    try:
        chart = _arrange(said, table)
        validate(chart, table)
    except InputError as error:
        raise InputError(
            f"The planner cannot draw {one_line(request, 80)!r}. {error} {columns_of(table)} "
            "Name them as in 'average PRICE by REGION', or add a model."
        ) from None
    if previous is not None:
        chart = chart.model_copy(update={"labels": previous.labels | chart.labels})
    return Plan(chart, [word.text for word in said.words if not word.used and word.stem not in FILLER])


def _listen(request: str, table: Table) -> _Said:
    words = split(request)
    mentions = find_columns(words, table)
    if other := cues.take(words, cues.OTHER_KINDS):
        raise InputError(
            f"Without a model, figloop draws {listing(cues.NAMED_KINDS, 10)} charts, and no {next(iter(other))}. "
            f"Ask for one of those, or add a model. {columns_of(table)}"
        )
    aggregates = cues.take(words, cues.AGGREGATES)
    if "count" in aggregates:  # What is counted, as in "how many days", is the rows.
        for counted in [word for word in words[aggregates["count"] :][:3] if not word.used][:1]:
            counted.used = counted.stem not in FILLER
    return _Said(
        words,
        mentions,
        list(dict.fromkeys(mention.column for mention in mentions)),
        next(iter(cues.take(words, cues.NAMED_KINDS)), None),
        next(iter(cues.take(words, cues.HINTED_KINDS)), None),
        next(iter(aggregates), None),
        next(iter(cues.take(words, cues.TIME_UNITS)), None) if _dates(table) else None,
        cues.take(words, cues.LAYOUTS),
        _years(words, table),
    )


def _dates(table: Table) -> list[str]:
    return [column for column, kind in table.kinds.items() if kind == "date"]


def _years(words: list[Word], table: Table) -> tuple[Filter, ...]:
    """`in 2015`."""
    for before, word in pairwise(words):
        if _dates(table) and before.stem in ("in", "for") and len(word.stem) == 4 and word.stem.isdecimal():
            word.used = True
            return (Filter(column=_dates(table)[0], value=word.stem),)
    return ()


def _inherit(said: _Said, previous: Chart, table: Table) -> None:
    names_a_measure = any(table.kinds[column] == "number" for column in said.columns)
    adds = any(word.stem in ("add", "also", "too") for word in said.words)
    for word in said.words:
        word.used |= word.stem in ("add", "too")
    measures = list(previous.measures) if adds or not names_a_measure else []
    others = [name for name in (previous.x, previous.color, previous.facet) if name]
    if previous.kind == "histogram" and names_a_measure and not adds:
        others = others[1:]
    said.columns = list(
        dict.fromkeys([*measures, *said.columns, *others] if names_a_measure else [*measures, *others, *said.columns])
    )
    said.kind = said.kind or said.hint or previous.kind
    said.aggregate = said.aggregate or previous.aggregate
    said.time_unit = said.time_unit or previous.time_unit
    said.where = said.where or previous.where


def _arrange(said: _Said, table: Table) -> Chart:
    if not said.columns and not (said.aggregate == "count" and said.time_unit):
        raise InputError("It names no column.")
    numbers = [column for column in said.columns if table.kinds[column] == "number"]
    groups = [column for column in said.columns if table.kinds[column] == "text"]
    time = _time_column(said, table, numbers)
    numbers = [column for column in numbers if column != time]
    grouper = next((column for column in numbers[1:] if _follows(said, column, _GROUPING_WORDS)), None)
    kind = said.kind or _likely_kind(said, table, numbers, groups, time, grouper)
    if kind == "histogram":
        x, measures = next(iter(numbers or groups), time), numbers[1:] if grouper is None else []
        groups += [grouper] if grouper else []
    elif kind == "scatter" and len(numbers) > 1:
        x = grouper or numbers[1]
        measures = [numbers[0]]
        groups += [column for column in numbers[1:] if column != x] + ([time] if time else [])
    else:
        x = time or (groups[0] if groups else grouper or _default_x(table, numbers, kind, said.aggregate))
        measures = [column for column in numbers if column != x]
    groups = [column for column in groups if column != x]
    color, facet = _color_and_facet(said, groups, several=len(measures) > 1)
    time_unit = said.time_unit if x and table.kinds[x] == "date" else None
    if said.time_unit and not time_unit:
        raise InputError(f"It asks for each {said.time_unit}, and this chart has no dates on its x axis.")
    chart = Chart(
        kind=kind,
        x=x,
        y=tuple(measures),
        color=color,
        facet=facet,
        time_unit=time_unit,
        where=said.where,
        stacked="stacked" in said.layouts,
        horizontal=True if "horizontal" in said.layouts else False if "vertical" in said.layouts else None,
        labels=_own_words(said.mentions),
    )
    return chart.model_copy(update={"aggregate": _aggregate(said, chart, table)})


def _is_year(table: Table, column: str) -> bool:
    return table.kinds[column] == "number" and [word.meaning for word in words_of(column)][-1:] == ["year"]


def _time_column(said: _Said, table: Table, numbers: list[str]) -> str | None:
    named = [column for column in said.columns if table.kinds[column] == "date" or _is_year(table, column)]
    if named or said.kind in ("histogram", "scatter") or said.hint in ("histogram", "scatter"):
        return next(iter(named), None)
    only_measures = said.columns == numbers and not any(_follows(said, each, _GROUPING_WORDS) for each in numbers)
    wanted = said.time_unit or "line" in (said.kind, said.hint) or only_measures
    candidates = _dates(table) + [column for column in table.kinds if _is_year(table, column)]
    if said.kind == "line" and any(_follows(said, each, _GROUPING_WORDS) for each in numbers[1:]):
        return None
    return candidates[0] if wanted and candidates else None


def _follows(said: _Said, column: str, stems: tuple[str, ...]) -> bool:
    places = [mention.at for mention in said.mentions if mention.column == column]
    return any(word.stem in stems for place in places for word in said.words[max(0, place - 2) : place])


def _likely_kind(
    said: _Said, table: Table, numbers: list[str], groups: list[str], time: str | None, grouper: str | None
) -> Kind:
    if said.hint == "histogram" and numbers:
        return "histogram"
    if time:
        return "line"
    if len(numbers) > 1 and (said.hint == "scatter" or not (said.aggregate or groups or grouper)):
        return "scatter"
    if grouper and not groups:
        return "bar" if table.distinct(grouper) <= _FEW_VALUES else "line" if said.aggregate else "scatter"
    return "bar" if groups or said.aggregate else "histogram"


def _default_x(table: Table, numbers: list[str], kind: Kind, aggregate: Aggregate | None) -> str | None:
    if len(numbers) == 1 and aggregate in (None, "count") and kind == "bar":
        names = [column for column, held in table.kinds.items() if held == "text"]
        return next((name for name in names if table.distinct(name) == len(table.frame)), numbers[0])
    return numbers[-1] if len(numbers) > 1 else None


def _color_and_facet(said: _Said, groups: list[str], *, several: bool) -> tuple[str | None, str | None]:
    if len(groups) > (1 if several else 2):
        raise InputError(f"It groups by more than one chart can show ({listing(map(quoted, groups))}).")
    if several or (len(groups) == 1 and "facet" in said.layouts):
        return None, next(iter(groups), None)
    return next(iter(groups), None), next(iter(groups[1:]), None)


def _aggregate(said: _Said, chart: Chart, table: Table) -> Aggregate | None:
    if chart.kind == "histogram":
        return None
    if not chart.measures and chart.kind != "scatter":
        return said.aggregate or "count"
    if said.aggregate == "count":
        return "sum"  # "The number of visitors" adds a column up.
    if said.aggregate or chart.kind == "scatter":
        return said.aggregate
    keys = [name for name in (chart.x, chart.color, chart.facet) if name]
    return "mean" if chart.time_unit or (keys and table.frame.duplicated(keys).any()) else None


def _own_words(mentions: list[Mention]) -> dict[str, str]:
    """Where a column's name abbreviates a word that the user spelled out, the figure spells it out too."""
    spelled = {}
    for mention in mentions:
        name = labels.readable(mention.column)
        for part in words_of(mention.column):
            longer = [word for word in mention.words if word.stem.startswith(part.stem) and len(part.stem) > 3]
            if longer and len(longer[0].stem) > len(part.stem) + 2:
                name = name.replace(part.text, longer[0].stem).replace(part.text.title(), longer[0].stem.title())
        if name != labels.readable(mention.column):
            spelled[mention.column] = name
    return spelled
