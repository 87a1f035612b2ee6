"""A copy of a table's file with other values, in the same format, to see whether a figure depends on them."""

import csv
import io
import random
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd

from figloop.tables.delimited import delimiter_of, encoding_of
from figloop.tables.table import Table

_NUMBER = re.compile(r"(\s*[-+(]?[$€£¥]?\s?)(\d+)(?:([.,])(\d+))?(\s?[%€)]?\s*)")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}|\d{1,2}[ -][A-Za-z]{3}|[A-Za-z]{3}\w* \d")
MAX_ROWS = 20_000
"""Of a longer text or Parquet table, the copy has only about so many."""
_REDRAWN = 0.3
_FEW = 12

Change = Callable[[list[str]], list[str]]


def perturbed(table: Table, *, dates: bool) -> bytes:
    """Jitters numbers and redraws categories, or else redraws only the dates. Rows and keys stay."""
    change = partial(_changed, chance=random.Random(0), dates=dates)
    writers = {"delimited": _as_text, "excel": _as_workbook, "json": _as_json, "parquet": _as_parquet}
    return writers[table.format](table, change)


def _as_text(table: Table, change: Change) -> bytes:
    encoding = encoding_of(table.content)
    is_long = len(table.frame) > MAX_ROWS
    content = table.content[: len(table.content) * MAX_ROWS // len(table.frame)] if is_long else table.content
    text = content.decode(encoding, "ignore").rpartition("\n")[0] if is_long else content.decode(encoding)
    delimiter = delimiter_of(text[:65536])
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    width = Counter(map(len, rows[table.header_rows :])).most_common(1)[0][0]
    body = [row for row in rows[table.header_rows :] if len(row) == width]
    for place in range(width):
        for row, cell in zip(body, change([row[place] for row in body]), strict=True):
            row[place] = cell
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return file.getvalue().encode(encoding)


def _typed(values: list[Any], change: Change) -> list[Any]:
    """Changes values through their spellings, and gives each back its type."""
    known = {str(value): value for value in values}
    changed = zip(values, change([str(value) for value in values]), strict=True)
    return [
        type(old)(float(new)) if type(old) in (int, float) and _NUMBER.fullmatch(new) else known.get(new, new)
        for old, new in changed
    ]


def _as_workbook(table: Table, change: Change) -> bytes:
    import openpyxl

    book, file = openpyxl.load_workbook(io.BytesIO(table.content), data_only=True), io.BytesIO()
    for column in (column for sheet in book.worksheets for column in sheet.iter_cols(min_row=table.header_rows + 1)):
        cells = [cell for cell in column if cell.value is not None]
        for cell, value in zip(cells, _typed([cell.value for cell in cells], change), strict=True):
            cell.value = value
    book.save(file)
    return file.getvalue()


def _as_json(table: Table, change: Change) -> bytes:
    """Its numbers are jittered where they stand, whatever the document's shape."""
    encoding = encoding_of(table.content)
    pieces = re.split(r'("(?:[^"\\]|\\.)*")', table.content.decode(encoding))
    outside = re.split(r"(?<![\deE.+])(\d+\.?\d*)", "\0".join(pieces[::2]))
    outside[1::2] = change(outside[1::2])
    pieces[::2] = "".join(outside).split("\0")
    return "".join(pieces).encode(encoding)


def _as_parquet(table: Table, change: Change) -> bytes:
    frame = pd.read_parquet(io.BytesIO(table.content))[:MAX_ROWS].copy()
    for name, column in frame.items():
        frame[name] = pd.Series(_typed(column.tolist(), change), column.index, column.dtype)
    return frame.to_parquet()


def _changed(cells: list[str], chance: random.Random, *, dates: bool) -> list[str]:
    if not cells:
        return cells
    filled = [cell for cell in cells[:200] if cell.strip()]
    are_numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in filled) > len(filled) / 2
    are_dates = not are_numbers and sum(bool(_DATE.match(cell)) for cell in filled) > len(filled) / 2
    if dates or are_dates:
        return _redrawn(cells, chance) if dates and are_dates else cells
    distinct = len(set(cells))
    if not are_numbers:
        return cells if distinct == len(cells) else _redrawn(cells, chance)
    if all(cell.isdecimal() for cell in cells):
        whole = list(map(int, cells))
        if len(cells) > 2 and max(whole) - min(whole) + 1 == distinct == len(cells):
            return cells  # Years or row numbers.
        if distinct <= min(_FEW, len(cells) / 3) or all(1900 <= value <= 2100 for value in whole):
            return _redrawn(cells, chance)  # Codes, on which scripts filter.
    return _jittered(cells, chance)


def _redrawn(cells: list[str], chance: random.Random) -> list[str]:
    """Each value keeps its first row, so that no group disappears."""
    options = list(dict.fromkeys(cells))
    first = {cell: place for place, cell in reversed(list(enumerate(cells)))} if len(options) < len(cells) else {}
    return [
        chance.choice(options) if first.get(cell) != place and chance.random() < _REDRAWN else cell
        for place, cell in enumerate(cells)
    ]


def _jittered(cells: list[str], chance: random.Random) -> list[str]:
    """Every number grows by a little, and by at least its last digit, so that means and extremes move too."""
    changed = []
    for cell in cells:
        if match := _NUMBER.fullmatch(cell):
            before, whole, point, decimals, after = (part or "" for part in match.groups())
            digits = int((whole + decimals)[:30])
            grown = str(digits + 1 + int(digits * chance.uniform(0, 0.3))).zfill(len(decimals) + 1)
            cell = before + (grown[: -len(decimals)] + point + grown[-len(decimals) :] if decimals else grown) + after
        changed.append(cell)
    return changed
