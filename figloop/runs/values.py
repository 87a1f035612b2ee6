"""values.csv and details.csv: what is drawn."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np

from figloop.render.scene import Floats
from figloop.render.series import Series, as_text

_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?")


def values_csv(drawn: Iterable[Series]) -> str:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["panel", "series", "x", "y"])
    for series in drawn:
        y = map(inert, series.y_text) if series.y_axis and series.y_axis.names else series.y_text
        writer.writerows(row for row in _rows(series, y) if row[3])
    return file.getvalue()


def details_csv(details: Iterable[tuple[Series, Sequence[Floats]]]) -> str:
    """Each series comes with its group sizes, and the low and high ends of its error bars."""
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["panel", "series", "x", "y", "n", "low", "high"])
    for series, columns in details:
        writer.writerows(_rows(series, series.y_text, *(as_text(column, None) for column in columns)))
    return file.getvalue()


def _rows(series: Series, *columns: Iterable[str]) -> list[tuple[str, ...]]:
    """In reading order: left to right, and top to bottom for bars that lie."""
    x = map(inert, series.x_text) if series.x_names or series.x_axis.names else series.x_text
    panel = series.panel_title or series.panel  # A facet's title says which rows these are.
    rows = list(zip(repeat(inert(panel)), repeat(inert(series.name)), x, *columns, strict=False))
    start, end = series.x_axis.limits
    runs_back = series.mark.kind != "wedge" and (start > end) != series.mark.horizontal
    return [rows[place] for place in np.argsort(-series.x if runs_back else series.x, kind="stable")]


def inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text."""
    text = " ".join(text.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text
