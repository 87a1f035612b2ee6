"""A copy of a table's file with other values, in the same format, to see whether a figure depends on them."""

import csv
import io
import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from figloop.tables.reading.archives import repacked, unpacked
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
    file = unpacked(table.name, table.content, table.sheet)
    return repacked(file, table.content, writers[table.format](replace(table, content=file.content), change))


def _as_text(table: Table, change: Change) -> bytes:
    encoding, delimiter = table.encoding, table.separator or ","
    if len(table.frame) > MAX_ROWS:
        start = table.content[: len(table.content) * MAX_ROWS // len(table.frame)]
        text = start.decode(encoding, "ignore").rpartition("\n")[0]
    else:
        text = table.content.decode(encoding)
    if delimiter == " ":
        return _as_aligned(text, table.header_rows, change).encode(encoding)
    quoting = csv.QUOTE_NONE if "quoting=3" in table.template[0] else csv.QUOTE_MINIMAL
    dialect: dict[str, Any] = {"delimiter": delimiter, "quoting": quoting, "quotechar": None if quoting else '"'}
    rows = list(csv.reader(io.StringIO(text, newline=""), **dialect))
    width = Counter(map(len, rows[table.header_rows :])).most_common(1)[0][0]
    body = [row for row in rows[table.header_rows :] if len(row) == width]
    for place in range(width):
        for row, cell in zip(body, change([row[place] for row in body]), strict=True):
            row[place] = cell
    file = io.StringIO()
    csv.writer(file, lineterminator="\r" if "lineterminator" in table.template[0] else "\n", **dialect).writerows(rows)
    return file.getvalue().encode(encoding)


def _as_aligned(text: str, header_rows: int, change: Change) -> str:
    """Each cell keeps its width."""
    lines = text.splitlines(keepends=True)
    rows = [re.split(r"(\S+)", line) for line in lines[header_rows:]]
    for place in range(1, max(map(len, rows)), 2):
        body = [row for row in rows if place < len(row)]
        for row, new in zip(body, change([row[place] for row in body]), strict=True):
            row[place] = new if len(new) == len(row[place]) else row[place]
    return "".join(lines[:header_rows] + ["".join(row) for row in rows])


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
    from python_calamine import load_workbook

    # Whatever it was, it becomes an .xlsx, since pandas goes by the content.
    original, book, file = load_workbook(io.BytesIO(table.content)), openpyxl.Workbook(write_only=True), io.BytesIO()
    for name in original.sheet_names:
        rows: list[list[Any]] = original.get_sheet_by_name(name).to_python(skip_empty_area=False)
        for place in range(len(rows[0]) if rows else 0):
            filled = [row for row in rows[table.header_rows :] if row[place] != ""]
            cells = [_whole_if_it_is(row[place]) for row in filled]
            for row, value in zip(filled, _typed(cells, change), strict=True):
                row[place] = value
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if value == "" else value for value in row])
    book.save(file)
    return file.getvalue()


def _whole_if_it_is(value: Any) -> Any:
    return int(value) if type(value) is float and value.is_integer() else value


def _as_json(table: Table, change: Change) -> bytes:
    """Its numbers are jittered where they stand, whatever the document's shape."""
    encoding = table.encoding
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
