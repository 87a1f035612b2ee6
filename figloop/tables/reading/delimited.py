"""Reads CSV and its relatives."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice, pairwise
from typing import Any

import pandas as pd

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables import formats
from figloop.tables.reading.archives import File
from figloop.tables.reading.body import body_of
from figloop.tables.reading.cells import Row
from figloop.tables.reading.grids import Grid, LazyRows, read_grid
from figloop.tables.reading.load_steps import LoadSteps
from figloop.text import count_of, one_line

_DELIMITERS = "\t;|,"
_SNIFFED, _SNIFFED_LINES = 2**18, 400
_LONG_LINE, _SNIFFED_LONG_LINES = 500, 40
_SOME_ROWS, _MANY_ROWS, _LEAD_OVER_A_COMMA = 0.1, 0.4, 0.15  # Shares of the rows.
_ODD_QUOTES = re.compile(r'^[^"\n]*+(?:"[^"\n]*+"[^"\n]*+)*+"', re.MULTILINE)

csv.field_size_limit(max(csv.field_size_limit(), 2**30))


def _delimiter_of(text: str) -> str | None:
    """Excel's `sep=` line, else the one that splits the most rows alike."""
    if stated := re.match(r'"?sep=(.)', text, re.IGNORECASE):
        return stated[1]
    start = text[:_SNIFFED]
    used = (line for line in start.splitlines() if line.strip() and not line.startswith(("# ", "#\t")))
    lines = list(islice(used, _SNIFFED_LINES))
    if any(len(line) >= _LONG_LINE for line in lines):
        lines = lines[:_SNIFFED_LONG_LINES]
    scores = {delimiter: _evenness(lines, delimiter) for delimiter in _DELIMITERS if delimiter in start}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def _evenness(lines: Sequence[str], delimiter: str) -> float:
    """The share of rows that have the usual width, or 0 if they are too few. A comma, found in numbers too, lags."""
    rows = list(csv.reader(lines, delimiter=delimiter))
    if len(rows) <= len(lines) / 20:  # A stray quote has swallowed them.
        rows = [line.split(delimiter) for line in lines]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, count = widths.most_common(1)[0]
    share = count / len(rows)
    is_a_table_in_a_text = count > 2 and width > 2 and share > _SOME_ROWS
    if share < _MANY_ROWS and not is_a_table_in_a_text:
        return 0
    return share if delimiter == "," else share + _LEAD_OVER_A_COMMA


def read_delimited(file: File, text: str, encoding: str, settings: Settings) -> LoadSteps:
    name, start = file.name, text[:_SNIFFED]
    if "\0" in start or re.match(r"\s*<(!doctype|html|\?xml)", start, re.IGNORECASE):
        what = "binary data" if "\0" in start else "HTML or XML"
        raise InputError(f"{name} is {what}, not a table. Save its table as CSV or Excel.")
    options: dict[str, Any] = {} if encoding in ("utf-8", "utf-8-sig") else {"encoding": encoding}
    if re.search("\r(?!\n)", start[:-1]) and "\r\n" not in start and start.count("\r") > start.count("\n") / 2:
        options["lineterminator"] = "\r"  # Or pandas miscounts the blank lines that it skips.
    text = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n")
    delimiter, lines = _delimiter_of(text), text.split("\n")
    try:
        grid = None if delimiter else formats.aligned_grid(file, lines, options, partial(_read, file))
        grid = grid or _grid(file, text, lines, delimiter or ",", options)
        loading = read_grid(grid, settings)
    except pd.errors.EmptyDataError:
        raise InputError(f"{name} has a header but no rows. Give a table with data in it.") from None
    except (ValueError, csv.Error, pd.errors.ParserWarning) as error:
        cause = one_line(str(error).removeprefix("Error tokenizing data. C error: "))
        raise InputError(
            f"{name} cannot be read ({cause}). Quote cells that contain the separator, and close every quote."
        ) from None
    if delimiter and "quoting" in grid.options:
        loading.notes.append("read a stray quote as part of its cell")
    if further := len(lines) - len(grid.rows):
        loading.notes.append(f"read {count_of(further, 'line break')} inside quoted cells")
    return loading


def _read(file: File, reader: Callable[..., pd.DataFrame], **options: Any) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):
        warnings.simplefilter("error", pd.errors.ParserWarning)  # Its way of saying that cells were dropped.
        return reader(io.BytesIO(file.content), **options)


def _grid(file: File, text: str, lines: list[str], delimiter: str, options: dict[str, Any]) -> Grid:
    dialect: dict[str, Any] = {"skipinitialspace": True} if f'{delimiter} "' in text[:_SNIFFED] else {}
    records = lines
    if '"' in text and _ODD_QUOTES.search(text):
        reader = csv.reader(lines, delimiter=delimiter, **dialect)
        spans = list(pairwise([0, *(reader.line_num for _ in reader)]))
        if _has_a_stray_quote(file.name, lines, spans, delimiter):
            dialect["quoting"] = csv.QUOTE_NONE
        else:
            records = ["\n".join(lines[first:last]) for first, last in spans]

    def split(record: str) -> Row:
        is_a_setting = record.lstrip('"')[:4].lower() == "sep="
        return [] if is_a_setting else next(csv.reader([record], delimiter=delimiter, **dialect))

    nothing, spaces = f' \t"{delimiter}', " \t".replace(delimiter, "")
    blanks = [place for place, record in enumerate(records) if not record.strip(nothing)]
    return Grid(
        file.name,
        LazyRows(records, split),
        blanks,
        f"pd.read_csv({file.argument}",
        partial(_read, file, pd.read_csv),
        options | ({} if delimiter == "," else {"sep": delimiter}) | dialect,
        unread=[place for place in blanks if not records[place].strip(spaces)],
        may_hold_codes=partial(_has_leading_zeros, text, delimiter),
        separator=delimiter,
    )


def _has_leading_zeros(text: str, delimiter: str) -> bool:
    starts = [re.escape(before + pad) for before in ("\n", delimiter) for pad in ("", '"', " ")]
    return text.startswith("0") or any(re.search(rf"{start}0\d", text) for start in starts)  # Faster than one pattern.


def _has_a_stray_quote(name: str, lines: Sequence[str], spans: Sequence[tuple[int, int]], delimiter: str) -> bool:
    """A quoted cell may span lines, but not lines that are whole rows of the table."""
    plain = LazyRows(lines, lambda line: line.split(delimiter))
    if not any(line.strip(f" \t{delimiter}") for line in lines[:300]):
        return False
    body = body_of(plain[:300])
    width = Counter(map(len, body.sample)).most_common(1)[0][0]

    def is_a_row(row: Row) -> bool:
        return len(row) == width and (body.is_data(row) and not body.words(row) if body.typed else width > 2)

    swallowed = (
        first
        for first, last in spans
        if last - first > 1 and len(plain[first]) >= width > 1
        if 2 * sum(map(is_a_row, plain[first + 1 : last][:50])) > min(50, last - first - 1)
    )
    if (line := next(swallowed, None)) is None:
        return False
    is_quoted_too = re.compile(rf'(?:^|{re.escape(delimiter)})"[^"]*"(?:$|{re.escape(delimiter)})')
    if any(map(is_quoted_too.search, lines)):
        raise InputError(
            f"In {name}, a quote that opens in line {line + 1} swallows the rows below it. Close or double it."
        )
    return True
