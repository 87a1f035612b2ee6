"""Puts what a request says together into a Chart."""

from dataclasses import dataclass
from itertools import combinations, product

from figloop.charts.chart import Chart
from figloop.charts.names import Name
from figloop.charts.planner.arranging import arrange
from figloop.charts.planner.listening import Said, listen
from figloop.charts.planner.mentions import Mention, words_of
from figloop.charts.planner.traits import FEW_LEVELS, Traits
from figloop.charts.planner.words import FILLER, split
from figloop.charts.rows import Rows, columns_of
from figloop.charts.shorthand import ERROR_BARS
from figloop.charts.validation import validate
from figloop.errors import InputError
from figloop.tables.table import Table
from figloop.text import listing, one_line

MAX_REQUEST = 2000
_INFLECTIONS = ("ing", "ed", "able", "ability", "ate", "ly")
_LINKING = frozenset(
    word.stem for word in split("over split group divided segregated partitioned categorized breakdown axes series")
)
_VAGUE = ("overview", "summary", "summarize", "summarise", "explore")


@dataclass(frozen=True)
class Plan:
    chart: Chart
    unused: list[str]
    """The words of the request that had no effect."""
    conditions: tuple[str, ...] = ()
    """Its filters in English."""

    @property
    def reading(self) -> str:
        chart = self.chart
        measures = "the number of rows" if chart.aggregate == "count" else listing(chart.measures)
        parts = [f"{chart.aggregate} of {measures}" if chart.aggregate not in (None, "count") else measures]
        parts = (
            []
            if chart.kind == "histogram"
            else parts
            if chart.x is None
            else [*parts, "against" if chart.kind == "scatter" else "by"]
        )
        parts.append(f"{chart.time_unit} of {chart.x}" if chart.time_unit else chart.x or "")
        extras = [f"a colour for each {chart.color}"] if chart.color else []
        extras += [f"a panel for each {chart.facet}"] if chart.facet else []
        extras += [f"the {'bottom' if chart.sort == 'ascending' else 'top'} {chart.top}"] if chart.top else []
        extras += [f"{ERROR_BARS[chart.error]} as error bars"] if chart.error else []
        extras += ["a log scale"] if chart.log else []
        extras += ["stacked"] * chart.stacked + ["horizontal"] * bool(chart.horizontal)
        extras += [f"in {chart.sort} order"] if chart.sort and not chart.top else []
        extras += [f"only {each}" for each in self.conditions]
        return ", ".join(
            [
                f"{chart.kind}{' chart' * (chart.kind not in ('histogram', 'heatmap'))} of {' '.join(parts).strip()}",
                *extras,
            ]
        )


def plan(table: Table, request: str, previous: Chart | None = None, *, compared: str | None = None) -> Plan:
    """With a previous chart, the request is a change to it. `compared` is a column to group by, named or not."""
    if len(request) > MAX_REQUEST:
        raise InputError(f"Without a model, a request may have {MAX_REQUEST:,} characters. Shorten it.")
    traits = Traits(table)
    try:
        said = listen(request, traits)
        is_vague = all(word.stem in FILLER or word.stem in _VAGUE for word in said.words) and not said.columns
        if previous is not None and (said.title or any(word.used for word in said.words)):
            _inherit(said, previous, table)
        elif is_vague:
            said.columns, said.words = _overview(traits), []
        said.columns += [compared] if compared and said.columns and compared not in said.columns else []
        chart, left_out = arrange(said, traits)
        validate(chart, rows := Rows(table))
    except InputError as error:
        raise InputError(
            f"The planner cannot draw {one_line(request, 80)!r}. {error} {columns_of(table)} "
            "Name them as in 'average PRICE by REGION', or use a model as the coder."
        ) from None
    chart = chart.model_copy(update={"labels": (previous.labels if previous else {}) | _own_words(said.mentions)})
    harmless = FILLER | _LINKING | {word.stem for word in split(table.name.rpartition(".")[0])}  # What the rows are.
    unused = [word.text for word in said.words if not word.used and word.stem not in harmless]
    return Plan(chart, [*said.failed_filters, *unused, *left_out], tuple(each.words(rows) for each in chart.where))


def _overview(traits: Traits) -> list[str]:
    """The columns of the most telling figure: the clearest course over time, else the widest gap between groups."""
    frame = traits.table.frame[:: max(1, len(traits.table.frame) // 20_000)]
    measures = [name for name in traits.measures[:20] if frame[name].nunique() > 1 and not traits.is_discrete(name)]
    measures = measures or traits.measures[:1]
    if not measures:
        return (traits.categories or list(traits.table.kinds))[:1]
    keys = [
        *traits.times[:1],
        *(name for name in traits.categories[:10] if traits.table.distinct(name) <= 5 * FEW_LEVELS),
    ]

    def explained(key: str, measure: str) -> float:
        """The share of the measure's variance that lies between the groups, or between stretches of time."""
        is_long = traits.is_time(key) and traits.table.distinct(key) > 50
        groups = frame[key].rank(pct=True).mul(30).round() if is_long else frame[key]
        spread = frame[measure].var()
        return float(frame[measure].groupby(groups).transform("mean").var() / spread) if spread else 0.0

    if keys:
        key, measure = max(product(keys, measures), key=lambda pair: explained(*pair) * (1 + traits.is_time(pair[0])))
        return [measure, key]
    correlations = frame[measures].corr().abs()
    return list(max(combinations(measures, 2), key=lambda pair: correlations[pair[0]][pair[1]], default=measures))


def _inherit(said: Said, previous: Chart, table: Table) -> None:
    names_a_measure = any(table.kinds[column] == "number" for column in said.columns)
    adds = any(word.stem in ("add", "also", "too") for word in said.words)
    for word in said.words:
        word.used |= word.stem in ("add", "too")
    measures = list(previous.measures) if adds or not names_a_measure else []
    others = [name for name in (previous.x, previous.color, previous.facet) if name]
    if previous.kind == "histogram" and names_a_measure and not adds:
        others = others[1:]
    said.columns = list(dict.fromkeys([*measures, *said.columns, *others]))
    said.axes = {"x": previous.x or ""} | said.axes
    said.kind = said.kind or said.hint or previous.kind
    for name in ("aggregate", "time_unit", "where", "title", "top", "error"):
        setattr(said, name, getattr(said, name) or getattr(previous, name))
    if said.kind == previous.kind:
        lying = {True: "horizontal", False: "vertical", None: None}[previous.horizontal]
        log = {"x": "log x", "y": "log", "both": "log both", None: None}[previous.log]
        for kept, rivals in (
            (previous.sort, ("ascending", "descending")),
            (lying, ("horizontal", "vertical")),
            ("stacked" * previous.stacked, ("grouped",)),
            (log, ("linear",)),
        ):
            if kept and not said.layouts.keys() & rivals:
                said.layouts.setdefault(kept, 0)


def _own_words(mentions: list[Mention]) -> dict[str, str]:
    """Where a column's name abbreviates a word that the user spelled out, the figure spells it out too."""
    spelled = {}
    for mention in mentions:
        name = str(Name.of(mention.column))
        for part in words_of(mention.column):
            longer = [word for word in mention.words if word.stem.startswith(part.stem) and len(part.stem) > 3]
            if longer and len(longer[0].stem) > len(part.stem) + 2 and not longer[0].stem.endswith(_INFLECTIONS):
                name = name.replace(part.text, longer[0].stem).replace(part.text.title(), longer[0].stem.title())
        if name != str(Name.of(mention.column)):
            spelled[mention.column] = name
    return spelled
