"""The step that makes rows of columns."""

import re
from typing import Literal

from pydantic import Field

from figloop.charts.fields import Part
from figloop.charts.names import Name
from figloop.charts.rows import Rows, cell
from figloop.errors import InputError
from figloop.text import literal


class Unpivot(Part):
    """Names that are all years or all ISO dates become numbers or dates. Others keep their order."""

    do: Literal["unpivot"]
    columns: tuple[str, ...] = Field(min_length=1)
    names_to: str = "name"
    values_to: str = "value"

    def apply(self, rows: Rows) -> None:
        columns = list(dict.fromkeys(self.columns))
        rows.require(*columns, holding="number", purpose="unpivoting")
        if self.names_to == self.values_to or {self.names_to, self.values_to} & {*rows.frame}:
            raise InputError("names_to and values_to must be two names that no column has.")
        units, names = {rows.name(each).unit for each in columns}, cell(self.names_to)
        if all(re.fullmatch(r"\d{4}", each) for each in columns):
            typed = f"{names}.astype(int)"
        elif all(re.fullmatch(r"\d{4}-\d\d(-\d\d)?", each) for each in columns):
            typed = f'pd.to_datetime({names}, format="ISO8601")'
        else:
            labels = [str(rows.name(each)) if len(units) > 1 else rows.name(each).words for each in columns]
            typed = f"pd.Categorical({names}, columns, ordered=True)"
            typed += (
                f".rename_categories({literal(labels)})" if labels != columns and len({*labels}) == len(labels) else ""
            )
        rows.run(
            f"columns = {literal(columns)}",
            f"df = df.melt(df.columns.drop(columns), columns, {literal(self.names_to)}, {literal(self.values_to)})",
            f"{names} = {typed}",
        )
        own = Name.of(self.values_to)
        rows.names[self.values_to] = Name(own.words, own.unit or (units.pop() if len(units) == 1 else ""))
        rows.history.append(f"{self.values_to} comes from the columns {columns[0]} to {columns[-1]}")
