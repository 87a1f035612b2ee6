"""Reads a grid of cells, from a text file or a sheet, once its first and last rows have been looked at."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from figloop.errors import InputError
from figloop.tables.layout import Row, find_layout, footer_length
from figloop.tables.load_steps import LoadSteps
from figloop.tables.numbers import are_codes, decimal_marks, may_hide_thousands
from figloop.tables.table import FRAME
from figloop.text import count_of, keywords, literal, quoted


def read_grid(
    name: str,
    reader: str,
    read: Callable[..., pd.DataFrame],
    options: dict[str, Any],
    head: list[Row],
    tail: list[Row],
    *,
    suspect_points: bool,
) -> LoadSteps:
    """`reader` is the pandas function's name. With `suspect_points`, 1.234 may be a thousand and more."""
    layout = find_layout(head)
    if layout is None:
        raise InputError(f"{name} is empty. Give a table with a header and at least one row.")
    notes = [f"skipped {count_of(layout.header, 'row')} above the header"] if layout.header else []
    notes += {0: ["found no header, and numbered the columns"], 2: ["joined two header rows"]}.get(
        layout.data - layout.header, []
    )
    if not layout.is_plain:
        options |= {"skiprows": layout.data, "header": None, "names": layout.names}
    elif layout.header:
        options["skiprows"] = layout.header
    cells = {
        column: [row[place] for row in head[layout.data :] + tail[1:] if place < len(row)]
        for place, column in enumerate(layout.names)
    }
    suspect_points = suspect_points or any(decimal_marks(values) == {","} for values in cells.values())
    as_text = [
        column
        for column, values in cells.items()
        if are_codes(values) or (suspect_points and may_hide_thousands(values))
    ]
    options |= {"dtype": dict.fromkeys(as_text, "str")} if as_text else {}
    if any(len(row) > len(layout.names) for row in head[layout.data :]):
        if any(any(row[len(layout.names) :]) for row in head[layout.data : layout.data + 1]):
            raise InputError(
                f"{name} has more cells in row {layout.data + 1} than in its header. "
                "Name every column, and quote cells that hold the separator."
            )
        options["index_col"] = False
    options |= {"keep_default_na": False, "na_values": [""]}
    if footer := footer_length(tail, len(layout.names)):
        everything = read(**options, **({"usecols": range(len(layout.names))} if reader == "read_csv" else {}))
        filled = everything.notna().any(axis=1).to_numpy().nonzero()[0]
        options["nrows"] = int(filled[-footer - 1]) + 1 if len(filled) > footer else 0
        first = next(
            each for row in [row for row in tail if any(map(str.strip, row))][-footer:] for each in row if each.strip()
        )
        notes.append(f"skipped {count_of(footer, 'row')} at the end, from {quoted(first)}")
    frame = read(**options)
    loading = LoadSteps(frame, [f"{FRAME} = pd.{reader}({literal(name)}{keywords(options)})"], layout.data, notes=notes)
    if list(frame.columns) != layout.names and len(frame.columns) == len(layout.names):
        loading.do(f"{FRAME}.columns = {literal(layout.names)}")  # A sheet's header may hold numbers.
    return loading
