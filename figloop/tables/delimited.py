"""Reads CSV and its relatives."""

import codecs
import csv
import io
import warnings
from typing import Any

import pandas as pd

from figloop.errors import InputError
from figloop.tables.dates import date_format
from figloop.tables.table import FRAME, Table
from figloop.text import keywords, literal, one_line

_DELIMITERS = ",;\t|"
_SNIFFED = 65536


def encoding_of(content: bytes) -> str:
    if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return "utf-16"
    for encoding in ("utf-8", "cp1252"):
        try:
            content.decode(encoding)
        except UnicodeDecodeError:
            continue
        return encoding
    return "latin-1"


def delimiter_of(text: str) -> str:
    """The one that splits the first rows most evenly, and then most finely."""

    def merit(delimiter: str) -> tuple[bool, int, int]:
        try:
            widths = [len(row) for row in csv.reader(io.StringIO(text, newline=""), delimiter=delimiter) if row][:50]
        except csv.Error:
            return False, 0, 0
        return bool(widths) and widths[0] > 1, widths.count(widths[0]) if widths else 0, max(widths, default=0)

    return max(_DELIMITERS, key=merit)


def read_delimited(name: str, content: bytes) -> Table:
    encoding = encoding_of(content)
    start = content[:_SNIFFED].decode(encoding, errors="ignore")
    if "\0" in start or start.startswith(("%PDF", "PK\3\4")) or start.lstrip()[:9].lower() in ("<!doctype", "<html>"):
        raise InputError(f"{name} is not a text table. Save it as CSV.")
    options: dict[str, Any] = {} if encoding == "utf-8" else {"encoding": encoding}
    if (delimiter := delimiter_of(start)) != ",":
        options["sep"] = delimiter
    try:
        with warnings.catch_warnings(action="ignore"):
            frame = pd.read_csv(io.BytesIO(content), **options)
    except pd.errors.EmptyDataError:
        raise InputError(f"{name} is empty. Give a table with a header and at least one row.") from None
    except ValueError as error:
        raise InputError(f"{name} cannot be read as a table ({one_line(str(error))}). Correct that line.") from None
    lines = [f"{FRAME} = pd.read_csv({literal(name)}{keywords(options)})"]
    for column in frame.select_dtypes("str").columns:
        if spelling := date_format(frame[column]):
            frame[column] = pd.to_datetime(frame[column], format=spelling)
            cell = f"{FRAME}[{literal(column)}]"
            lines.append(f"{cell} = pd.to_datetime({cell}, format={literal(spelling)})")
    return Table(name, frame, content, tuple(lines))
