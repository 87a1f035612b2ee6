"""The step that makes one row of each group."""

import keyword
from collections.abc import Collection, Sequence
from typing import Literal

import pandas as pd
from pydantic import Field

from figloop.charts.fields import Part
from figloop.charts.names import Name
from figloop.charts.rows import Rows, cell
from figloop.charts.sql import constant, constants
from figloop.errors import InputError
from figloop.text import literal, quoted

Statistic = Literal["count", "sum", "mean", "median", "min", "max", "distinct", "rate", "sd", "sem", "ci"]
_PREFIXES = {"sum": "Total", "mean": "Mean", "median": "Median", "min": "Lowest", "max": "Highest"}
_PREFIXES |= {"sd": "SD of", "sem": "SEM of", "ci": "95% CI of"}
_FUNCTIONS = {
    "distinct": '"nunique"',
    "sd": '"std"',
    "ci": "lambda cells: cells.sem() * stats.t.ppf(0.975, cells.count() - 1)",
}
_SQL_FUNCTIONS = {"mean": "avg", "sd": "stddev_samp"}
_YES, _NO = ("yes", "y", "true", "t"), ("no", "n", "false", "f")


class Reduction(Part):
    how: Statistic
    column: str | None = None
    """None to count rows."""
    name: str | None = None

    @property
    def result(self) -> str:
        return self.name or self.column or "count"


class Aggregate(Part):
    """`rate` is the percentage of yes among a column's answers."""

    do: Literal["aggregate"]
    by: tuple[str, ...] = Field(min_length=1)
    measures: tuple[Reduction, ...] = Field(min_length=1)

    def apply(
        self, rows: Rows, *, in_order: bool = False, has_window: bool = False, not_in_sql: Collection[str] = ()
    ) -> None:
        """`in_order` keeps the groups in the order of the rows, which matters to SQL only before a window."""
        rows.require(*self.by)
        if len({*self.by, *(measure.result for measure in self.measures)}) < len(self.by) + len(self.measures):
            raise InputError("Two columns of an aggregate would have one name. Give each measure a name of its own.")
        keyed = " & ".join(f"{cell(key)}.notna()" for key in self.by)
        rows.leave_out(
            keyed,
            rows.sql_has_values(self.by),
            f"with no {' or '.join(quoted(key) for key in self.by if rows.frame[key].hasnans)}",
        )
        measures = [_as_counted(rows, measure) for measure in self.measures]
        parts = {
            measure.result: f"({literal(measure.column or self.by[0])}, {_function(rows, measure.column, measure.how)})"
            for measure in measures
        }
        is_single = not rows.frame.duplicated(list(self.by)).any() if len(rows.frame) < 1_000_000 else False
        names = {measure.result: _name(rows, measure, is_single=is_single) for measure in self.measures}
        rows.notes += filter(None, (_reading_note(rows, measure) for measure in self.measures))
        if all(map(_can_be_a_keyword, parts)):
            listed = ", ".join(f"{name}={part}" for name, part in parts.items())
        else:
            listed = "**{" + ", ".join(f"{literal(name)}: {part}" for name, part in parts.items()) + "}"
        aggregates = {
            measure.result: reduced_sql(rows, self.by, measure.column, measure.how)
            for measure in measures
            if measure.result not in not_in_sql
        }
        rows.sql.group(self.by, aggregates, in_order=in_order and has_window and not rows.is_ordered(self.by[0]))
        rows.sql.break_ties([rows.sql_rank(key) for key in self.by])
        options = ", as_index=False" + (", sort=False" if in_order else "")
        rows.run(f"df = {rows.grouped(self.by, options=options)}.agg({listed})")
        rows.names |= names
        times = [key for key in self.by if rows.kind(key) == "date" or rows.years_in(key) is not None]
        rows.origins = {key: rows.origins.get(key, []) for key in times}
        replaced = {measure.column for measure in self.measures} & {*names}
        rows.labels = {name: label for name, label in rows.labels.items() if name not in replaced}


def _can_be_a_keyword(name: str) -> bool:
    is_taken_by_pandas = name in ("func", "engine", "engine_kwargs", "self")
    return name.isidentifier() and name.isascii() and not keyword.iskeyword(name) and not is_taken_by_pandas


def counted_thing(rows: Rows) -> str | None:
    """What a count is of, if the user has said that each patient or order counts once."""
    for column in (column for column in rows.frame.columns if rows.is_said(column, "once")):
        table, name = rows.origins[column][0]
        if name in table.profile.things or table.profile.is_identifier(name):
            return column
    return None


def _as_counted(rows: Rows, measure: Reduction) -> Reduction:
    thing = counted_thing(rows) if measure.how == "count" and measure.column is None else None
    return Reduction(how="distinct", column=thing, name=measure.result) if thing else measure


def weight_of(rows: Rows, column: str | None) -> str | None:
    """If the user has said that its mean is weighted."""
    if column is None or not rows.is_said(column, "weighted"):
        return None
    table, name = rows.origins[column][0]
    weight = rows.denominators.get(column) or rows.column_from(table, table.profile.weight_of(name))
    return weight if weight in rows.frame else None


def _reading_note(rows: Rows, measure: Reduction) -> str | None:
    if measure.how == "mean" and (weight := weight_of(rows, measure.column)):
        return f"The mean of {quoted(measure.column or '')} is weighted by {quoted(weight)}."
    thing = counted_thing(rows) if measure.how == "count" and measure.column is None else None
    return thing and f"Each {quoted(thing)} is counted once."


def reduced(rows: Rows, keys: Sequence[str], column: str | None, how: Statistic) -> str:
    """Code for a Series with one value for each group."""
    if column is None and how == "count":
        return f"{rows.grouped(keys)}.size()"
    function = _function(rows, column, how)
    call = f"{function[1:-1]}()" if function.startswith('"') else f"agg({function})"
    return f"{rows.grouped(keys)}[{literal(column)}].{call}"


def reduced_sql(rows: Rows, keys: Sequence[str], column: str | None, how: Statistic) -> str:
    if column is None:
        return "count(*)"
    name = rows.sql.name(column)
    number = f"CAST({name} AS INTEGER)" if pd.api.types.is_bool_dtype(rows.frame[column]) else name
    match how:
        case "count":
            return f"count({name})"
        case "distinct":
            return f"count(DISTINCT {name})"
        case "rate" if pd.api.types.is_numeric_dtype(rows.frame[column]):
            return f"100 * avg({number})"
        case "rate":
            answers = {str(answer) for answer in rows.frame[column].dropna().unique()}
            yes = sorted(answer for answer in answers if answer.lower() in _YES) or ["yes"]
            return f"100 * avg(CAST({name} IN ({constants(yes)}) AS INTEGER))"
        case "mean" if weight := weight_of(rows, column):
            weights, has_value = rows.sql.name(weight), rows.sql_has_values([column])
            counted = f"CASE WHEN {has_value} THEN {weights} END" if has_value else weights
            return f"sum({name} * {weights}) / nullif(sum({counted}), 0)"
        case "sem":
            return f"stddev_samp({number}) / sqrt(count({name}))"
        case "ci":
            return f"{reduced_sql(rows, keys, column, 'sem')} * {_t_quantiles(rows, keys, column)}"
    return f"{_SQL_FUNCTIONS.get(how, how)}({number})"


def _t_quantiles(rows: Rows, keys: Sequence[str], column: str) -> str:
    """DuckDB has no t distribution, so it gets the quantile for each size of group that there is."""
    from scipy import stats

    sizes = {2, *rows.frame.groupby(list(keys), observed=True)[column].count()} - {0, 1}
    cases = " ".join(f"WHEN {size} THEN {constant(stats.t.ppf(0.975, size - 1))}" for size in sorted(sizes))
    return f"CASE count({rows.sql.name(column)}) {cases} END"


def _function(rows: Rows, column: str | None, how: Statistic) -> str:
    if column is None:
        if how != "count":
            raise InputError(f"The {how} needs a column.")
        return '"size"'
    rows.require(column)
    cells = rows.frame[column]
    if how == "rate":
        return f"lambda cells: 100 * {_answers(cells, column)}.mean()"
    if how not in ("count", "distinct") and not pd.api.types.is_bool_dtype(cells):
        rows.require(column, holding="number", purpose=f"a {how}")
    if how in ("sd", "sem", "ci") and weight_of(rows, column):
        raise InputError(f"The mean of {quoted(column)} is weighted, so it takes no error bars. Leave them out.")
    if how == "mean" and (weight := weight_of(rows, column)):
        weights = f"df.loc[cells.dropna().index, {literal(weight)}]"
        return f"lambda cells: (cells * {weights}).sum() / {weights}.sum()"
    if how == "sum" and cells.hasnans:
        return "lambda cells: cells.sum(min_count=1)"  # A group with no values has no total.
    return _FUNCTIONS.get(how, literal(how))


def _answers(cells: "pd.Series[float]", column: str) -> str:
    known = [str(answer) for answer in cells.dropna().unique()[:20]]
    if pd.api.types.is_numeric_dtype(cells) and cells.dropna().isin([0, 1]).all():
        return "cells"
    if {answer.lower() for answer in known} <= {*_YES, *_NO}:
        return f"cells.dropna().astype(str).isin({literal([answer for answer in known if answer.lower() in _YES])})"
    raise InputError(
        f"A rate needs yes or no, or 1 or 0, in {quoted(column)}. Derive such a column from a filter first."
    )


def _name(rows: Rows, measure: Reduction, *, is_single: bool) -> Name:
    """A single value is no mean or total."""
    if measure.column is None or measure.how == "count":
        return Name.of(measure.result) if measure.name else Name("Count")
    name = rows.name(measure.column)
    if measure.how == "distinct" and measure.column in rows.labels:
        return name
    if measure.how == "distinct":
        return Name(f"Distinct {name.lower.removesuffix(' ID')} count")
    if measure.how == "rate":
        return _name_of_a_rate(name)
    prefix = _PREFIXES[measure.how]
    name = name if measure.column in rows.labels else name.with_its_statistic_first()
    if measure.how == "mean" and weight_of(rows, measure.column) and not is_single:
        return name.worded(f"Weighted mean {name.lower.removeprefix('mean ')}")
    if name.words.startswith(prefix) or (is_single and not prefix.endswith(" of")):
        return name
    if measure.how == "sum" and name.lower.endswith(" total"):
        prefix = "Sum of"
    needs_of = name.words.startswith(("Max ", "Min ", "Total ", "Mean ")) and not prefix.endswith(" of")
    return name.worded(f"{prefix}{' of' if needs_of else ''} {name.lower}")


def _name_of_a_rate(name: Name) -> Name:
    if name.unit == "%":  # It is named for the percentage already, and not for the yes or no.
        return name
    words = name.lower.removeprefix("is ").rstrip("?")
    if words.startswith("has "):
        return Name(f"Share with {words.removeprefix('has ')}", "%")
    return name.worded(f"Share {words}" if words.endswith("ed") else f"{words} rate").in_unit("%")
