"""Where the rows behind a curve may come from: a table as the script may have cut it, or a claim's result."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import combinations
from typing import Protocol

import numpy as np

from figloop.accounts.account import Account, Basis
from figloop.accounts.drawn import Drawn
from figloop.accounts.keys import Key, Places
from figloop.accounts.models.names import level_named
from figloop.accounts.recognition.proposals import Proposal, ProposalRunner
from figloop.accounts.recognition.summaries import Summary
from figloop.accounts.recomputed import Recomputed, Views
from figloop.accounts.script_filters import ScriptFilter
from figloop.accounts.table_view import Grouping, Rows, Subset, TableView, slice_codes
from figloop.accounts.times import MILLISECONDS_A_DAY
from figloop.queries.details import ROWS
from figloop.render.scene import Floats

_WORK = 120_000_000
"""Cells that may be read for all the curves of one figure: about a second."""
_CALL_COST = 8_000
_MOST_LEVELS = 4
"""Of a column that may say what happened to each row, or which arm it is in."""
_MOST_KEYS, _MOST_GROUPS = 4, 200


class Work:
    """The search gives up, and leaves a curve unchecked, rather than take long."""

    def __init__(self) -> None:
        self._left, self._kept = _WORK, 0

    def turn_to_a_curve(self) -> None:
        """One that matches nothing must leave enough for those after it."""
        self._kept = self._left // 2

    def allows(self, cells: int) -> bool:
        if cells > self._left - self._kept:
            return False
        self._left -= cells + _CALL_COST
        return True

    @property
    def is_spent(self) -> bool:
        return self._left <= self._kept


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats
    """NaN where it is blank."""
    key: Key | None = None
    """If it has one, the values are places in it."""

    @cached_property
    def span(self) -> tuple[float, float]:
        return float(np.nanmin(self.values, initial=np.inf)), float(np.nanmax(self.values, initial=-np.inf))


@dataclass(frozen=True, eq=False)
class Part:
    """Some rows of a source."""

    rows: Places
    account: Callable[[Drawn, Sequence[Column], Places], Account | None]
    """Of a series that is made of these columns, with the measure last, in those of the rows that have no blank."""
    levels: Sequence[tuple[Key, int]] = ()
    """The group that they are."""
    subset: Subset | None = None


class Source(Protocol):
    @property
    def measures(self) -> Sequence[Column]:
        """What a model may be of."""

    @property
    def places(self) -> Sequence[Column]:
        """What it may be against: numbers and dates."""

    @property
    def flags(self) -> Sequence[Column]:
        """Columns with a few values."""

    def parts(self, names: Sequence[str]) -> Iterator[Part]:
        """The group that the names pick comes first, and then the simplest."""


def _as_a_flag(grouping: Grouping) -> list[Column]:
    is_a_flag = 1 < len(grouping.key) <= _MOST_LEVELS and not grouping.key.part
    codes = np.where(grouping.codes < 0, np.nan, grouping.codes) if is_a_flag else None
    return [] if codes is None else [Column(grouping.key.name, codes, grouping.key)]


def _groups(subset: Subset, cuts: tuple[Grouping, ...]) -> list[tuple[Places, list[tuple[Key, int]]]]:
    codes, size = slice_codes(subset, cuts)
    present = np.flatnonzero(np.bincount(codes, minlength=size + 1)[:size])
    if len(present) > _MOST_GROUPS:
        return []
    groups = (np.flatnonzero(codes == code) for code in present)
    return [(rows, [(cut.key, int(cut.codes[rows[0]])) for cut in cuts]) for rows in groups]


class TableSource:
    def __init__(self, view: TableView, views: Views, work: Work) -> None:
        self.view, self._runner, self._work = view, ProposalRunner(view.table, views), work
        self._parts: dict[tuple[Subset, tuple[Grouping, ...]], list[Part]] = {}
        self._complete: dict[Subset, list[Subset]] = {}
        self._last_found: list[tuple[Subset, tuple[Grouping, ...]]] = []

    @cached_property
    def measures(self) -> Sequence[Column]:
        return [Column(name, self.view.numbers(name)) for name in self.view.measures]

    @cached_property
    def places(self) -> Sequence[Column]:
        dates = [name for name in self.view.columns if self.view.table.kinds[name] == "date"]
        return [*self.measures, *(Column(name, self.view.numbers(name)) for name in dates)]

    @cached_property
    def flags(self) -> Sequence[Column]:
        return [flag for split in self.view.splits for flag in _as_a_flag(split)]

    def parts(self, names: Sequence[str]) -> Iterator[Part]:
        named = {split: level for split in self.view.splits if (level := level_named(split.key, names)) is not None}
        wanted = [(split.key, level) for split, level in named.items()]
        for subset in self._with_and_without_blanks(self.view.subsets if named else ()):
            yield from (part for part in self._cut(subset, tuple(named)) if part.levels == wanted)
        # The curves of one figure are mostly cut alike.
        for subset, cuts in self._last_found:
            yield from self._cut(subset, cuts)
        for filtered, cuts in self.view.slicings():
            if self._work.is_spent:
                return
            for subset in self._with_and_without_blanks([filtered]):
                yield from self._cut(subset, cuts)

    def _with_and_without_blanks(self, subsets: Iterable[Subset]) -> Iterator[Subset]:
        for subset in subsets:
            if subset not in self._complete:
                both = ((subset.rows & own.rows, own.filters) for own in self._complete_cases)
                self._complete[subset] = [Subset(rows, (*subset.filters, *tests)) for rows, tests in both]
            yield from (subset, *self._complete[subset])

    @cached_property
    def _complete_cases(self) -> list[Subset]:
        """What `dropna` leaves of the whole table, and of the columns that the script names."""
        table = self.view.table
        gapped = [name for name in table.kinds if table.profile.blanks(name)] if self.view.mentions("dropna") else []
        choices = (tuple(gapped), tuple(name for name in gapped if name in self.view.columns))
        return [self._filled_in(names) for names in dict.fromkeys(choices) if names]

    def _filled_in(self, names: Sequence[str]) -> Subset:
        """With as few filters as say it."""
        table, rows, filters = self.view.table, np.ones(self.view.size, dtype=bool), []
        for name in sorted(names, key=table.profile.blanks, reverse=True):
            is_filled = table.frame[name].notna().to_numpy()
            if (rows & ~is_filled).any():
                rows = rows & is_filled
                filters.append(ScriptFilter(name, "", "is not", None))
        return Subset(rows, tuple(filters))

    def part_with(self, rows: Rows) -> Part:
        """Rows that no filter or group describes."""
        return Part(np.flatnonzero(rows), partial(self._account, self.view.subsets[0], (), is_described=False))

    @property
    def whole(self) -> Part:
        return Part(np.arange(self.view.size), partial(self._account, self.view.subsets[0], ()))

    def _cut(self, subset: Subset, cuts: tuple[Grouping, ...]) -> list[Part]:
        if (subset, cuts) not in self._parts:
            if not self._work.allows(self.view.size * (1 + len(cuts))):
                return []
            self._parts[subset, cuts] = [
                Part(rows, partial(self._account, subset, cuts), levels, subset)
                for rows, levels in _groups(subset, cuts)
            ]
        return self._parts[subset, cuts]

    def _account(
        self,
        subset: Subset,
        cuts: tuple[Grouping, ...],
        drawn: Drawn,
        columns: Sequence[Column],
        used: Places,
        is_described: bool = True,
    ) -> Account | None:
        """The search only proposes the rows. DuckDB must give the same ones."""
        *others, measure = columns
        keys = [*(Key.for_column(other.name) for other in others), *(cut.key for cut in cuts)]
        result = self._runner.result_of(Proposal(keys, Summary(None, measure.name), subset.filters))
        if (origins := result.detail(ROWS)) is None:
            return None
        shown = np.flatnonzero(np.isin(origins, used))
        if len(shown) != len(used):
            return None
        self._last_found = [(subset, cuts)]
        fixed = {len(others) + place: cut.key.text(int(cut.codes[used[0]])) for place, cut in enumerate(cuts)}
        part = shown if is_described else np.arange(len(origins))
        return Account(drawn, result, "recognition", fixed=fixed, part=part, shown=shown)


class ResultSource:
    """The rows that a claim or a Chart gives."""

    def __init__(self, result: Recomputed, basis: Basis) -> None:
        self._result, self._basis = result, basis

    @cached_property
    def measures(self) -> Sequence[Column]:
        result = self._result
        return [Column(result.answer.names[result.query.place], result.values)] if result.gives_numbers else []

    @cached_property
    def places(self) -> Sequence[Column]:
        answer = self._result.answer
        units = {"number": 1, "date": MILLISECONDS_A_DAY}
        return [
            Column(answer.names[place], answer.columns[place].numbers / units[answer.columns[place].kind])
            for place in self._result.key_places
            if answer.columns[place].kind in units
        ]

    @cached_property
    def flags(self) -> Sequence[Column]:
        return [flag for grouping in self._result.keys.values() for flag in _as_a_flag(grouping)]

    def parts(self, names: Sequence[str]) -> Iterator[Part]:
        return iter(self._parts)

    @cached_property
    def _parts(self) -> list[Part]:
        keys = self._result.keys
        places = [place for place, grouping in keys.items() if len(grouping.key) <= _MOST_GROUPS][:_MOST_KEYS]
        everything = Subset(np.ones(len(self._result.values), dtype=bool))
        return [
            Part(rows, partial(self._account, chosen), levels)
            for count in range(len(places) + 1)
            for chosen in combinations(places, count)
            for rows, levels in _groups(everything, tuple(keys[place] for place in chosen))
        ]

    def _account(self, places: Sequence[int], drawn: Drawn, _: Sequence[Column], used: Places) -> Account:
        keys = self._result.keys
        fixed = {place: keys[place].key.text(int(keys[place].codes[used[0]])) for place in places}
        return Account(drawn, self._result, self._basis, fixed=fixed, part=used, shown=used)
