"""Reads CSV and its relatives."""

import codecs
import csv
import io
import re
import warnings
from collections import Counter
from itertools import islice
from typing import Any

import pandas as pd

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.grids import read_grid
from figloop.tables.layout import HEAD_ROWS, TAIL_ROWS, Row
from figloop.tables.load_steps import LoadSteps
from figloop.text import one_line

_DELIMITERS = "\t;|,"
_SNIFFED = 2**18


def encoding_of(content: bytes) -> str:
    if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    for encoding, zeros in (("utf-16-le", content[1:40:2]), ("utf-16-be", content[:40:2])):
        if len(zeros) > 3 and not any(zeros):
            return encoding
    for encoding in ("utf-8", "cp1252"):
        try:
            content.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return "latin-1"


def _rows(text: str, delimiter: str, limit: int | None = None, **dialect: Any) -> list[Row]:
    try:
        return list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **dialect), limit))
    except csv.Error:
        return []


def delimiter_of(text: str) -> str:
    """Excel's `sep=` line, else the one that splits the most rows alike. A comma, found in numbers too, comes last."""
    if stated := re.match(r'\ufeff?"?sep=(.)', text, re.IGNORECASE):
        return stated[1]

    def evenness(delimiter: str) -> float:
        widths = Counter(len(row) for row in _rows(text, delimiter, 60) if row)
        share = max((count for width, count in widths.items() if width > 1), default=0) / max(1, widths.total())
        return share + 0.15 * (delimiter != ",") if share >= 0.4 else 0.1 * (delimiter == ",")

    return max(_DELIMITERS, key=evenness)


def read_delimited(name: str, content: bytes, settings: Settings) -> LoadSteps:
    encoding = encoding_of(content)
    start = content[:_SNIFFED].decode(encoding, errors="ignore").removeprefix("\ufeff")
    if "\0" in start or re.match(r"%PDF|\s*<(!doctype|html|\?xml)", start, re.IGNORECASE):
        what = "a PDF" if start.startswith("%PDF") else "binary data" if "\0" in start else "HTML or XML"
        raise InputError(f"{name} is {what}, not a table. Save its table as CSV or Excel.")
    delimiter = delimiter_of(start)
    options: dict[str, Any] = {} if encoding == "utf-8" else {"encoding": encoding}
    options |= {} if delimiter == "," else {"sep": delimiter}
    if re.search("\r(?!\n)", start[:-1]) and "\r\n" not in start and start.count("\r") > start.count("\n") / 2:
        options["lineterminator"] = "\r"  # Or pandas miscounts the blank lines that it skips.
    dialect = {"skipinitialspace": True} if f'{delimiter} "' in start else {}
    whole = content.decode(encoding, errors="ignore") if encoding.startswith("utf-16") else None
    end = whole[-_SNIFFED:] if whole else content[-_SNIFFED:].decode(encoding, errors="ignore")
    head = _rows(start, delimiter, HEAD_ROWS, **dialect)
    if head and re.match(r"sep=", "".join(head[0]), re.IGNORECASE):
        head[0] = []

    def read(**given: Any) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore"):
            warnings.simplefilter("error", pd.errors.ParserWarning)  # Its way of saying that cells were dropped.
            return pd.DataFrame(pd.read_csv(io.BytesIO(content), **given))

    tail = _rows(end if len(end) < _SNIFFED // 2 else end.partition("\n")[2], delimiter, **dialect)[-TAIL_ROWS:]
    try:
        return read_grid(
            name,
            "read_csv",
            read,
            options | dialect,
            head,
            tail,
            suspect_points=delimiter == ";" or settings.decimal == ",",
        )
    except pd.errors.EmptyDataError:
        raise InputError(f"{name} has a header but no rows. Give a table with data in it.") from None
    except (ValueError, pd.errors.ParserWarning) as error:
        cause = one_line(str(error).removeprefix("Error tokenizing data. C error: "))
        raise InputError(
            f"{name} cannot be read ({cause}). Quote cells that hold the separator, and close every quote."
        ) from None
