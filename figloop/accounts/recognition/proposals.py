"""What recognition finds in the numbers, written as a Query for DuckDB to confirm."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from sqlglot import exp

from figloop.accounts.keys import Key
from figloop.accounts.recognition.summaries import Summary
from figloop.accounts.recomputed import Recomputed, Views, recompute_here
from figloop.accounts.script_filters import ScriptFilter
from figloop.queries import dates
from figloop.queries.nodes import FUNCTIONS, Node, column, filled
from figloop.queries.query import Query, by_variable
from figloop.queries.rewriting import CELL, NAME, unpivot
from figloop.tables.table import Table

ROW_NUMBER = Key("row number", None, "number", pd.Index([]).to_numpy())
_PARTS = {
    **{period: f"date_trunc('{period}', $date)" for period in dates.PERIODS},
    dates.CALENDAR_MONTH: "month($date)",
    dates.WEEKDAY: "isodow($date) - 1",
    dates.QUARTER_OF_THE_YEAR: "quarter($date)",
    dates.HOUR_OF_THE_DAY: "hour($date)",
    "year": "year($date)",
}


@dataclass(frozen=True)
class Proposal:
    keys: Sequence[Key]
    """The one along the axis first, unless the series counts rows in bins or has a value for each column."""
    summary: Summary
    filters: Sequence[ScriptFilter] = ()
    columns: Sequence[str] = ()
    """Those that the series has a value for each of."""
    x_scale: float = 1
    agrees: bool = True
    holds_group: str | None = None

    def select(self, variable: str, table: Table) -> exp.Select:
        keys = [_key(key) for key in self.keys]
        if keys and self.x_scale != 1:
            keys[0] = filled("$x * $scale", x=keys[0], scale=self.x_scale)
        select = exp.select().from_(variable)
        if self.keys and self.keys[0] is ROW_NUMBER:
            numbered = exp.select("*", exp.alias_(filled("row_number() OVER () - 1"), ROW_NUMBER.name, quoted=True))
            select = exp.select().from_(numbered.from_(variable).subquery())
        if self.columns:
            kept = exp.select("*").from_(variable).where(*(_test(own, table) for own in self.filters))
            if self.summary.measure:  # Unpivoting takes the column away, which each of the others is correlated with.
                kept = kept.select(exp.alias_(column(self.summary.measure), f"{CELL} 2", quoted=True))
            select, keys = unpivot(kept.subquery(), list(self.columns)), [column(NAME), *keys]
        elif self.filters:
            select = select.where(*(_test(own, table) for own in self.filters))
        select = select.select(*keys, self._value(keys), append=False)
        return select.group_by(*keys) if self.summary.statistic else select

    def _value(self, keys: list[Node]) -> Node:
        statistic, measure, form, whole = self.summary
        cells: Node = column(CELL) if self.columns else column(measure) if measure else exp.Star()
        if statistic == "corr":
            return exp.Corr(this=column(f"{CELL} 2"), expression=cells)
        value = filled(f"{FUNCTIONS.get(statistic, statistic)}($cells)", cells=cells) if statistic else cells
        if not form:
            return value
        within = {"slice": keys[1:], "key": keys[:1], "all": []}[whole or "slice"]
        template = {
            "share": "$value / sum($value) OVER ()",
            "cumulative": "sum($value) OVER (ORDER BY $along)",
            "change": "$value - lag($value) OVER (ORDER BY $along)",
            "growth": "$value / lag($value) OVER (ORDER BY $along) - 1",
        }[form]
        formula = filled(template, value=value, along=keys[0])
        for window in formula.find_all(exp.Window):
            window.set("partition_by", [key.copy() for key in within])
        return formula


class ProposalRunner:
    """A search only proposes. DuckDB works the values out again, as it does for a claim."""

    def __init__(self, table: Table, views: Views) -> None:
        self._table, self._views, self._tables = table, views, by_variable(views)
        self._variable = next(variable for variable, own in self._tables.items() if own is table)
        self._results: dict[str, Recomputed] = {}

    def result_of(self, proposal: Proposal) -> Recomputed:
        query = Query(proposal.select(self._variable, self._table), self._tables, is_trusted=True)
        if query.sql not in self._results:
            self._results[query.sql] = recompute_here(query, self._views)
        return self._results[query.sql]


def _key(key: Key) -> Node:
    cells = column(key.column or key.name)
    return filled(_PARTS[key.part], date=cells) if key.part else cells


def _test(own: ScriptFilter, table: Table) -> Node:
    """As pandas has it, where a blank is not equal to anything."""
    subject = filled(_PARTS[own.part], date=column(own.column)) if own.part else column(own.column)
    values = own.value if isinstance(own.value, tuple) else (own.value,)
    if table.kinds[own.column] == "date" and not own.part:
        values = tuple(str(pd.Timestamp(value).tz_localize(None)) for value in values)
    if own.test in ("is one of", "is none of"):
        among: Node = subject.isin(*values)
        has_blanks = own.test == "is none of" and table.profile.blanks(own.column)
        among = among if own.test == "is one of" else exp.not_(among)
        return exp.or_(among, subject.is_(exp.null())) if has_blanks else among
    signs = {"is": "=", "is not": "IS DISTINCT FROM", "≤": "<=", "≥": ">=", "is within": "BETWEEN $first AND"}
    return filled(f"$cells {signs.get(own.test, own.test)} $last", cells=subject, first=values[0], last=values[-1])
