"""The Account: the Query that a drawn series shows, and what came of comparing the two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from figloop.accounts.chart_words import ChartWords
from figloop.accounts.drawn import Drawn
from figloop.accounts.printed.sourced import Sourced, Test
from figloop.doubts import Doubt, Identity
from figloop.render.series import Series
from figloop.text import listing, one_line

if TYPE_CHECKING:  # These need pandas and sqlglot, which a check with no table should not wait for.
    from figloop.accounts.comparison import Comparison
    from figloop.accounts.keys import Key, Places
    from figloop.accounts.models.model import Interval, Model
    from figloop.accounts.recomputed import Recomputed
    from figloop.accounts.table_view import Grouping, Rows, TableView
    from figloop.queries.query import Query
    from figloop.render.scene import Floats

Basis = Literal["chart", "claim", "recognition", "analyst"]
SCALE_WORDS = {100: "multiplied by 100", 1e-3: "in thousands", 1e-6: "in millions", 1e-9: "in billions"}
_MARK_NAMES = {"bars": "bar", "wedge": "slice", "box": "box", "field": "cell"}
_STATISTICS = ("sum", "mean", "median", "min", "max", "std")
_LONGEST_DESCRIPTION = 1200


@dataclass(frozen=True, eq=False)
class Account:
    drawn: Drawn
    result: "Recomputed | None" = None
    basis: Basis | None = None
    verified: bool = False
    fixed: Mapping[int, str] = field(default_factory=dict)
    """For a series that shows a part of the result: its value of each other key, by the key's place."""
    part: "Places | None" = None
    """The rows of the result that have those values."""
    shown: "Places | None" = None
    """The row of the result that each drawn value shows, or -1. For a histogram, all that it counts."""
    along: "Grouping | None" = None
    """The key along its axis, with the place of each row of the result in it."""
    expected: "Floats | None" = None
    """The Query's value for each of those keys, where it has just one."""
    comparison: "Comparison | None" = None
    row_scale: float = 1
    """The scale of a series that is not compared key by key."""
    is_a_histogram: bool = False
    """It counts the Query's rows in bins, or as an ECDF."""
    has_a_rest: bool = False
    """An "Other" takes the place of some keys."""
    is_named: bool = True
    """Its name, if it has one, tells which part of the result it is."""
    holds_group: str | None = None
    """The group whose rows it shows, if its name is that of another."""
    spreads: frozenset[str] = frozenset()
    """What its error bars are: `SD`, `SEM`, `CI`, `IQR` or `range`."""
    claimed_ends: str = ""
    """What a claim that they agree with says of them."""
    model: "Model | None" = None
    """It is a fit, a density, a survival curve or an effect, of the rows of the result that are `shown`."""
    intervals: Sequence["Interval"] = ()
    """What its band or error bars are, and then what else they may fairly be called."""
    refutation: str | None = None
    """How it disagrees with its claim or its Chart."""
    awaits_an_answer: bool = False
    """Only an open Doubt keeps it from being verified."""
    branches: Sequence["Account"] = ()
    """Where it runs across the SELECTs of a UNION ALL, one for what it shows of each."""

    @property
    def query(self) -> "Query | None":
        return self.result.query if self.result else None

    @property
    def view(self) -> "TableView | None":
        return self.result.view if self.result else None

    @property
    def key(self) -> "Key | None":
        return self.along.key if self.along and self.comparison else None

    @property
    def is_misplaced(self) -> bool:
        """It has the table's values, under the wrong labels."""
        return self.comparison is not None and self.comparison.outcome == "misplaced"

    @property
    def measure(self) -> str | None:
        """The column whose values, or whose statistic, it shows."""
        is_of_the_values = self.model.kind in ("fit", "violin") if self.model else not self.is_a_histogram
        measure = self.query.measure if self.query and is_of_the_values and not self._has_it_along_x else None
        return measure.name if measure and self.view and measure.table is self.view.table else None

    @property
    def _has_it_along_x(self) -> bool:
        return self.model.is_along_x if self.model else self.is_a_histogram and self.drawn.cell_y is None

    @property
    def x_column(self) -> str | None:
        """The column of numbers along its axis, for rows that are drawn as they are or counted in bins."""
        if self.query is None or self.query.combines_rows:
            return None
        if self._has_it_along_x:
            return self.query.measure.name if self.query.measure else None
        is_a_scale = self.along is not None and self.along.key.kind == "number" and self.drawn.labels is None
        return self.along.key.column if self.along and is_a_scale and not self.along.key.part else None

    @property
    def form(self) -> str:
        """Such as `share`, `cumulative`, `change` or `growth`."""
        return "share" if self._is_drawn_as_shares else self.query.value.form if self.query else ""

    @property
    def _is_drawn_as_shares(self) -> bool:
        from figloop.accounts.comparison import SCALES

        return self.drawn.shape != "wedge" and self.comparison is not None and self.comparison.scale not in SCALES

    @cached_property
    def statistics(self) -> frozenset[str]:
        """Those that give these values: usually one, and none for rows that are drawn as they are."""
        own = self.query.value.statistic if self.query and not self.model else None
        if self.is_a_histogram or own == "distinct":
            return frozenset({"count"})
        if own is None:
            return frozenset()
        values = self.for_each_value(own)
        alike = {name for name in _STATISTICS if _same(values, self.for_each_value(name))}
        if own == "sum" and values is not None and self._is_of_a_flag:
            alike.add("count")
        return frozenset({own, *alike})

    @property
    def _is_of_a_flag(self) -> bool:
        return bool(self.measure and self.view and self.view.table.profile.yes_in(self.measure))

    def for_each_value(self, detail: str) -> "Floats | None":
        """The `n`, `sum`, `mean`, `median`, `min`, `max` or `std` of what went into each drawn value."""
        values = self.result.detail(detail) if self.result else None
        if values is None or self.shown is None or self.is_a_histogram or self.model or not len(values):
            return None
        return np.where(self.shown >= 0, values[self.shown], np.nan)

    @property
    def group_sizes(self) -> "Floats | None":
        """The number of rows behind each drawn value, if they were aggregated; NaN where that is not known."""
        return self.for_each_value("n") if self.verified else None

    @cached_property
    def scope(self) -> "Rows | None":
        """The rows of the table that its filters keep."""
        return self.result.rows_behind(self.part) if self.result and self.part is not None else None

    @cached_property
    def rows(self) -> "Rows | None":
        """Those of them that went into what is drawn."""
        if self.result is None or self.shown is None or self.view is None:
            return None
        rows = self.scope if self.has_a_rest else self.result.rows_behind(self.shown)
        query = self.result.query
        columns, sizes = query.columns_of(query.value.argument), self.for_each_value("n")
        are_its_own = bool(columns) and all(column.table is self.view.table for column in columns)
        if rows is not None and are_its_own and (len(columns) == 1 or sizes is not None):
            cells = self.view.table.frame[list({column.name for column in columns})]
            filled = rows & cells.notna().all(axis=1).to_numpy()
            is_computed = query.column_of(query.value.argument) is None
            takes_blanks = is_computed and sizes is not None and np.nansum(sizes) > filled.sum()
            return rows if takes_blanks else filled
        return rows

    @property
    def grouping(self) -> "Grouping | None":
        """Its key, with the place of each row of the table in it."""
        return self.result.of_rows(self.along) if self.result and self.along and self.comparison else None

    @property
    def has_unexplained_rows(self) -> bool:
        """It draws some of its Query's rows one by one, and nothing says which."""
        if self.result is None or self.part is None or self.shown is None or self.result.query.combines_rows:
            return False
        if self.key is not None and self.key.kind == "text":  # `left_out` names them.
            return False
        has_a_place = self.along.codes[self.part] >= 0 if self.along else True
        return bool(len(self.shown) < (np.isfinite(self.result.values[self.part]) & has_a_place).sum())

    @cached_property
    def description(self) -> str:
        """Such as `temp_max as is`, or `mean of profit by region where year of date is 2015`."""
        if self.query is None:
            return "computed"
        if self.branches:
            return one_line("; and ".join(branch.description for branch in self.branches), _LONGEST_DESCRIPTION)
        if self.model:
            return one_line(self._model_in_words(self.query, self.model), _LONGEST_DESCRIPTION)
        return self._in_words(self.query, self.fixed)

    @property
    def prose(self) -> str:
        """Its `whole_description`, for a caption."""
        return self._in_words(self.query, {}, as_prose=True) if self.query else ""

    def _in_words(self, query: "Query", fixed: Mapping[int, str], *, as_prose: bool = False) -> str:
        from figloop.queries.words import in_words

        is_against = self.x_column is not None and (self.drawn.shape == "points" or self.drawn.cell_y is not None)
        names_keys = is_against and self.along is not None
        words = in_words(query, fixed, lead=self._way_of_counting, names_keys=names_keys, as_prose=as_prose)
        words += ", as a share of their total" if self._is_drawn_as_shares else ""
        words += ", for some rows" if self.has_unexplained_rows else ""
        return one_line(words, _LONGEST_DESCRIPTION)

    def _model_in_words(self, query: "Query", model: "Model") -> str:
        from figloop.queries.words import in_words

        name = f"{model.part} of the {model.name}" if model.part else model.name
        if model.terms:
            words = f"{name} of {in_words(query, self.fixed, untouched=model.terms)}"
        else:
            words = in_words(query, self.fixed, lead=f"{name} of", names_keys=model.kind == "fit")
        return words + (", for some rows" if self.has_unexplained_rows else "")

    @property
    def whole_description(self) -> str:
        """The same for all series that show parts of one Query."""
        return replace(self, fixed={}).description

    @property
    def _way_of_counting(self) -> str:
        if not self.is_a_histogram:
            return ""
        if self.drawn.edges is not None or self.drawn.cell_y is not None:
            return "histogram of"
        return (
            "share of rows above each" if self.drawn.values[0] > self.drawn.values[-1] else "share of rows up to each"
        )

    @property
    def scale(self) -> float:
        """The drawn values to the table's."""
        factor = self.query.value.factor if self.query and not self.query.value.form else 1
        return float(f"{self.drawn_scale * factor:.12g}")

    @property
    def drawn_scale(self) -> float:
        """The drawn values to the Query's."""
        return self.comparison.scale if self.comparison else self.row_scale

    @property
    def scale_words(self) -> str:
        return SCALE_WORDS.get(self.scale, "") if self.drawn.shape != "wedge" else ""

    @property
    def left_out(self) -> list[str]:
        """The keys of the table that it has no value for."""
        if self.comparison is None or self.key is None or self.key.kind != "text" or not self.verified:
            return []
        shown = {self.key.text(place) for place in self.comparison.true if place >= 0}
        own = self.view.groupings_of(self.key.column) if self.view and self.key.column in self.view.table.kinds else []
        keys = own[0].key if own and shown <= {*own[0].key.values} else self.key
        return [label for label in keys.values if label not in shown]

    @property
    def partial_periods(self) -> list[str]:
        """A mean of three days is no mistake, as their total would be. But it should not pass for a month's."""
        from figloop.charts.coverage import incompleteness
        from figloop.queries.hazards.partial_periods import TOTALS, partial_periods

        if self.query is None or self.rows is None or self.query.value.statistic in (None, *TOTALS):
            return []
        said = []
        for date, length, periods in partial_periods(self.query):
            if date.table is not self.query.table:
                continue
            drawn, dates = date.table.frame[date.name][self.rows], date.table.profile.dates(date.name)
            for period in (own for own in periods if drawn.between(own.start_time, own.end_time).any()):
                said.append(f"the {incompleteness(dates, length, period)}")
        return said

    @property
    def coverage(self) -> str:
        """Such as `365 of 1,461 rows; no bar for snow`."""
        parts = []
        own = (self.view, self.rows) if self.view is not None and self.rows is not None else None
        if behind := own or rows_behind(self.branches):
            used, size = int(behind[1].sum()), behind[0].size
            parts.append(f"all {size:,} rows" if used == size else f"{used:,} of {size:,} rows")
        parts += self.partial_periods
        if missing := listing(self.left_out, 5):
            mark = _MARK_NAMES.get(self.drawn.shape, "point")
            parts.append(f"one {mark} stands for {missing}" if self.has_a_rest else f"no {mark} for {missing}")
        if self.drawn.shape != "wedge" and self.drawn_scale in SCALE_WORDS:
            parts.append(SCALE_WORDS[self.drawn_scale])
        if self.model and self.model.detail:
            parts.append(self.model.detail)
        if self.spreads:
            parts.append(f"the error bars are the {' or '.join(sorted(self.spreads))}")
        elif self.claimed_ends and not (self.model and self.intervals):
            parts.append(f"the error bars {self.claimed_ends}")
        elif self.intervals:
            interval = self.intervals[0]
            parts.append(f"with {'its ' * interval.has_a_level}{interval}")
        elif self.drawn.ends is not None:
            parts.append("the error bars are unverified")
        return "; ".join(parts)


def _same(values: "Floats | None", others: "Floats | None") -> bool:
    return values is not None and others is not None and np.allclose(values, others, rtol=1e-9, atol=0, equal_nan=True)


def places_shown(accounts: Sequence[Account]) -> "Places":
    """The rows of their one result that these series show, alone or within an "Other"."""
    parts = [account.part if account.has_a_rest else account.shown for account in accounts]
    places = np.concatenate([np.empty(0, dtype=np.intp), *(part for part in parts if part is not None)])
    return np.unique(places[places >= 0])


def fixed_in_all(accounts: Sequence[Account]) -> dict[int, str]:
    """The keys that have one value in all of these series."""
    first = accounts[0].fixed
    return {place: text for place, text in first.items() if all(own.fixed.get(place) == text for own in accounts)}


def rows_behind(accounts: Sequence[Account]) -> "tuple[TableView, Rows] | None":
    """The rows that these series show together, if that is known. A fitted line or a band adds none of its own."""
    known = [own for own in accounts if own.rows is not None and not (own.model and own.model.kind == "fit")]
    is_whole = all(account in known or account.drawn.shape in ("line", "area") for account in accounts)
    if not is_whole or len({account.view for account in known}) != 1 or known[0].view is None:
        return None
    return known[0].view, np.logical_or.reduce([account.rows for account in known if account.rows is not None])


class Misreading(NamedTuple):
    """A hazard whose rival is certainly right."""

    code: str
    message: str
    drawn: Drawn


@dataclass(frozen=True)
class Audit:
    """The Accounts of a figure."""

    accounts: Sequence[Account]
    doubts: Sequence[Doubt] = ()
    """The open ones that matter for this figure."""
    misreadings: Sequence[Misreading] = ()
    still: frozenset[Series] = frozenset()
    """The series that stayed the same when the tables changed."""
    ignores_tables: bool = False
    notes: Sequence[str] = ()
    """About claims that verified nothing."""
    chart_words: Mapping[str, ChartWords] = field(default_factory=dict)
    """By the letter of each panel, and under "" for the whole figure. Empty for a script."""
    doubted: Mapping[Identity, frozenset[Drawn]] = field(default_factory=dict)
    """The series that each hazard's Doubt is about."""
    numbers: Sequence[Sourced] = ()
    """Each number in the figure's text and in its caption."""

    @property
    def tests(self) -> list[Test]:
        return list(dict.fromkeys(number.test for number in self.numbers if number.test))

    def is_still(self, account: Account) -> bool:
        return all(series in self.still for series in account.drawn.series)

    def describe(self, account: Account) -> str:
        return "not from the table" if self.is_still(account) else account.description

    def is_verified(self, account: Account) -> bool:
        return account.verified and not self.is_still(account)
