"""Steps that choose rows, or put them in order."""

from typing import Literal

from pydantic import Field, PositiveInt

from figloop.charts.conditions import Filter
from figloop.charts.fields import Part
from figloop.charts.rows import Rows, cell
from figloop.charts.steps.aggregate import Statistic, reduced
from figloop.errors import InputError
from figloop.text import listing, literal, quoted


class Keep(Part):
    do: Literal["filter"]
    where: tuple[Filter, ...] = Field(min_length=1)

    def apply(self, rows: Rows) -> None:
        for each in self.where:
            test, words = each.test(rows), each.words(rows)
            rows.unmet += [f"{name}, which no row has" for name in each.absent_values(rows)]
            before = rows.frame
            rows.run(f"df = df[{test}]")
            rows.conditions.append(words)
            if rows.frame.empty:
                column = each.columns[0]
                cells, extent = before[column].dropna(), ""
                if len(cells) and rows.kind(column) == "text":
                    extent = (
                        f" There, {quoted(column)} has {listing((quoted(str(e)) for e in cells.unique()[:50]), 8)}."
                    )
                elif len(cells):
                    extent = f" There, {quoted(column)} runs from {cells.min()} to {cells.max()}.".replace(
                        " 00:00:00", ""
                    )
                raise InputError(f"No row of {rows.table.name} is left {words}.{extent} Change that filter.")


class Top(Part):
    """Keeps the `n` groups of `column` with the largest `how` of `by`, or the most rows."""

    do: Literal["top"]
    n: PositiveInt
    column: str
    by: str | None = None
    how: Statistic = "sum"
    smallest: bool = False
    rest: bool = False
    """The others become one group."""

    def apply(self, rows: Rows) -> None:
        rows.require(self.column)
        sizes, count = (
            reduced(rows, [self.column], self.by, self.how if self.by else "count"),
            rows.distinct(self.column),
        )
        if count <= self.n:
            return
        ranked = rows.evaluated(sizes).sort_values(ascending=self.smallest)
        line = f"kept = {sizes}.{'nsmallest' if self.smallest else 'nlargest'}({self.n}).index"
        code, end = cell(self.column), "smallest" if self.smallest else "largest"
        if not self.rest:
            rows.run(line, f"df = df[{code}.isin(kept)]")
            if tied := int((ranked.iloc[self.n :] == ranked.iloc[self.n - 1]).sum()):
                rows.notes.append(f"{tied:,} more of {quoted(self.column)} tie with the last of the {self.n} {end}.")
            return
        taken = {str(each).lower() for each in ranked.index}
        names = ("Other", "All the rest", *(f"Rest {number}" for number in range(len(taken) + 1)))
        rest = rows.rest[self.column] = next(name for name in names if name.lower() not in taken)
        order = f"[*kept.sort_values().astype(str), {literal(rest)}]"
        rows.run(
            line, f"{code} = pd.Categorical({code}.astype(str).where({code}.isin(kept), {literal(rest)}), {order})"
        )
        by = f"{end} {self.how} of {quoted(self.by)}" if self.by else f"{'fewest' if self.smallest else 'most'} rows"
        rows.notes.append(
            f"{quoted(self.column)} has {count:,} values: {self.n} with the {by} are shown, "
            f"and the rest as {quoted(rest)}."
        )


class Sort(Part):
    """With `groups`, each group of that column stays together, placed by its total of `by`."""

    do: Literal["sort"]
    by: str | tuple[str, ...]
    descending: bool = False
    groups: str | None = None

    def apply(self, rows: Rows) -> None:
        columns = [self.by] if isinstance(self.by, str) else list(self.by)
        rows.require(*columns, self.groups)
        options = f'{", ascending=False" if self.descending else ""}, kind="stable"'
        if self.groups is None:
            rows.run(f"df = df.sort_values({literal(self.by if isinstance(self.by, str) else columns)}{options})")
            return
        rows.require(*columns, holding="number", purpose="sorting groups")
        totals = f'{rows.grouped([self.groups])}[{literal(columns)}].transform("sum").sum(axis=1)'
        rows.run(f"totals = {totals}", f"df = df.loc[totals.sort_values({options[2:]}).index]")
