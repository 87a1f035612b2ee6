"""values.csv: what is drawn."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import repeat

from figloop.render.series import Series

_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?")


def values_csv(drawn: Iterable[Series]) -> str:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["panel", "series", "x", "y"])
    for series in drawn:
        x = map(_inert, series.x_text) if series.x_names or series.x_axis.names else series.x_text
        y = map(_inert, series.y_text) if series.y_axis and series.y_axis.names else series.y_text
        rows = zip(repeat(_inert(series.panel)), repeat(_inert(series.name)), x, y)
        writer.writerows(row for row in rows if row[3])
    return file.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text."""
    text = " ".join(text.split())
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text) else text
