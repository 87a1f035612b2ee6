"""Reads a grid of cells, from a text file or a sheet, and accounts for each of its rows."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar, overload

import numpy as np
import pandas as pd

from figloop.command_line import option_advice
from figloop.configs.settings import Settings
from figloop.configs.table_options import last_said, stated
from figloop.errors import InputError
from figloop.tables.column_names import counts_time, is_a_version
from figloop.tables.reading.body import Body, body_of, is_comment
from figloop.tables.reading.cells import Row, filled, first_cell, is_number, reach
from figloop.tables.reading.footers import End, find_end
from figloop.tables.reading.header_names import names_of
from figloop.tables.reading.headers import Header, find_header, names_an_index
from figloop.tables.reading.load_steps import LoadSteps
from figloop.tables.reading.numbers import TextColumn, distinct_cells
from figloop.tables.table import FRAME, holds_text
from figloop.text import count_of, keywords, literal, quoted

_HEAD_ROWS, _HEAD_CELLS, _LONGEST_PREAMBLE = 300, 20_000, 5000
_FOOT_ROWS = 50
_MOST_COLUMNS_SAMPLED, _ROWS_SAMPLED = 200, 40
_TOO_MANY_DIGITS = 1e16  # For a float.
_SPLIT_NUMBER = re.compile(r"\W{0,2}\d+(,\d+|(,\d{3})+\.?\d*)\W?")
Raw = TypeVar("Raw")


class LazyRows(Sequence[Row]):
    """Only the rows near the ends and the gaps are ever split into cells."""

    def __init__(self, raw: Sequence[Raw], split: Callable[[Raw], Row]) -> None:
        self._count = len(raw)
        self._row: Callable[[int], Row] = lambda place: split(raw[place])

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, place: int) -> Row: ...
    @overload
    def __getitem__(self, place: slice) -> list[Row]: ...
    def __getitem__(self, place: int | slice) -> Row | list[Row]:
        return list(map(self._row, range(self._count)[place])) if isinstance(place, slice) else self._row(place)


@dataclass(frozen=True)
class Grid:
    name: str
    rows: Sequence[Row]
    blanks: Sequence[int]
    """The places of the rows with nothing in their cells."""
    call: str
    """The start of the pandas call that reads it."""
    read: Callable[..., pd.DataFrame]
    options: dict[str, Any]
    unread: Sequence[int] = ()
    """The blank rows that pandas passes over."""
    may_hold_codes: Callable[[], bool] = lambda: True
    separator: str | None = None
    merges: Sequence[tuple[tuple[int, int], tuple[int, int]]] = ()
    has_own_header: bool = True
    """pandas would split the header into the same cells."""

    def count_read(self, start: int, stop: int) -> int:
        """How many rows pandas makes of these."""
        return stop - start - sum(start <= place < stop for place in self.unread)


def read_grid(grid: Grid, settings: Settings) -> LoadSteps:
    head = _spread(_head_of(grid.rows), grid)
    if not any(map(filled, head)):
        raise InputError(f"{grid.name} is empty. Give a table with a header and at least one row.")
    given = next(reversed(stated(settings.header_row, grid.name)), None)
    header, body = _as_stated(grid, given) if given else _as_found(head)
    end = find_end(grid.rows, grid.blanks, header, body)
    data = grid.rows[header.data : min(end.row, header.data + len(head))]
    names = _names(grid, header, data)
    options = grid.options | _options(grid, header, end, names, data) | {"keep_default_na": False, "na_values": [""]}
    frame = grid.read(**options)
    if as_text := _misread_columns(grid, options, frame, data, settings):
        options["dtype"] = dict.fromkeys(as_text, "str")
        frame = grid.read(**options)
    loading = LoadSteps(frame, [f"{FRAME} = {grid.call}{keywords(options)})"], settings, header.data)
    loading.header = [grid.rows[place] for place in header.rows]
    around = [*grid.rows[max(0, header.data - len(head)) : header.data], *grid.rows[end.row : end.row + _FOOT_ROWS]]
    loading.remarks, loading.separator = "\n".join(" ".join(row) for row in around), grid.separator
    loading.titles = _titles(grid, header, end)
    if list(frame.columns) != names and len(frame.columns) == len(names):
        loading.do(f"{FRAME}.columns = {literal(names)}")  # A sheet's header may hold numbers.
    _account(loading, grid, header, end)
    loading.notes += _notes(grid, header, end, is_stated=bool(given))
    if end.twin is not None and not given:
        _report_twin(loading, grid.name, header, end.twin)
    return loading


def _titles(grid: Grid, header: Header, end: End) -> tuple[tuple[str, ...], ...]:
    """Below the data, a row of several cells is likelier a total or a part of another table than a footnote."""
    above = [grid.rows[place] for place in range(min(header.data, _HEAD_ROWS)) if place not in header.rows]
    below = [row for row in grid.rows[end.row : end.row + _FOOT_ROWS] if filled(row) == 1]
    return tuple(tuple(filter(None, map(str.strip, row))) for row in (*above, *below) if filled(row))


def _spread(rows: list[Row], grid: Grid) -> list[Row]:
    """A merged name stands over each of its columns. A merged title stays one cell."""
    for (top, left), (_, right) in grid.merges:
        if top < len(rows) and (left or filled(rows[top]) > 1):
            rows[top][left : right + 1] = rows[top][left : left + 1] * (right - left + 1)
    return rows


def _head_of(rows: Sequence[Row]) -> list[Row]:
    head, used, cells = list[Row](), 0, 0
    for row in rows:
        head.append(row)
        used, cells = used + (filled(row) > 1 and not is_comment(row)), cells + len(row)
        if used > _HEAD_ROWS or (cells > _HEAD_CELLS and used > 20) or len(head) > _LONGEST_PREAMBLE:
            break
    return head


def _as_found(head: Sequence[Row]) -> tuple[Header, Body]:
    body = body_of(head)
    return find_header(head, body), body


def _as_stated(grid: Grid, given: str) -> tuple[Header, Body]:
    if given in ("none", "0"):
        head = _head_of(grid.rows)
        body = body_of(head)
        return Header([], next((place for place, row in enumerate(head) if body.is_wide(row)), 0)), body
    first, last = int(given.partition("-")[0]), int(given.rpartition("-")[2])
    below = grid.rows[last : last + _HEAD_ROWS]
    if not any(map(filled, below)) or not any(map(filled, grid.rows[first - 1 : last])):
        raise InputError(f"Row {given} of {grid.name} is blank, or has no data below it. Give another header row.")
    gap = next((place for place, row in enumerate(below) if place > 2 and not filled(row)), None)
    data = below[:gap] if any(map(filled, below[:gap])) else below
    return Header(range(first - 1, last), last), body_of([grid.rows[last - 1], *data])


def _names(grid: Grid, header: Header, data: Sequence[Row]) -> list[str]:
    spread = _spread(list(grid.rows[: header.data]), grid) if grid.merges else grid.rows
    rows, used = [spread[place] for place in header.rows], [row for row in data if filled(row) and not is_comment(row)]
    named = max(map(len, rows), default=0)
    usual = Counter(map(reach, used)).most_common(1)[0][0] if used else 0
    if rows and usual > named and grid.separator == "," and _may_be_split_numbers(used, named):
        raise InputError(
            f"{grid.name} has more cells in row {header.data + 1} than in its header. "
            "Name every column, and quote cells that contain the separator."
        )
    if _lacks_one_name(rows, used):
        rows = [["", *rows[0]]]
    # pandas allows one separator too many at the end of a row. The columns after more are dropped if they stay empty.
    padded = max(map(len, used), default=1)
    width = max(named, usual) if rows else max(map(reach, used), default=1)
    is_padded = padded > width + 1 and all(reach(row) <= width for row in used)
    return names_of(rows or [header.names], padded if is_padded else width)


def _lacks_one_name(header: Sequence[Row], data: Sequence[Row]) -> bool:
    """As over row names, which differ from each other and come before the values."""
    if len(header) != 1 or {*map(reach, data)} != {len(header[0]) + 1}:
        return False
    are_names = len({row[0] for row in data}) == len(data) and not is_number(data[0][0])
    return _has_row_names(data) or (are_names and not names_an_index(header[0][0]) and all(map(is_number, data[0][1:])))


def _may_be_split_numbers(rows: Sequence[Row], named: int) -> bool:
    """Unquoted, 1,234 and 0,5 are two cells each."""
    ends = [",".join(row[named - 1 :]) for row in rows]
    is_even = len({*map(len, rows)}) == 1
    return not is_even or (all(_SPLIT_NUMBER.fullmatch(end) for end in ends) and not _has_row_names(rows))


def _has_row_names(rows: Sequence[Row]) -> bool:
    """R writes no name above its row numbers."""
    firsts = [row[0].strip() for row in rows]
    return len(rows) > 2 and firsts == [str(number) for number in range(1, len(rows) + 1)]


def _options(grid: Grid, header: Header, end: End, names: Sequence[str], data: Sequence[Row]) -> dict[str, Any]:
    """What pandas must be told, to read these rows under these names."""
    is_plain = list(header.rows) == [header.data - 1] and grid.rows[header.data - 1] == names and grid.has_own_header
    options: dict[str, Any] = {}
    if skipped := header.data - 1 if is_plain else header.data:
        options["skiprows"] = skipped
    if not is_plain:
        options |= {"header": None, "names": names}
    if _only_comments_are_longer(data, len(names)):
        options["usecols"] = list(range(len(names)))
    elif any(len(row) > len(names) for row in data):
        options["index_col"] = False
    if grid.count_read(end.row, len(grid.rows)):
        options["nrows"] = grid.count_read(header.data, end.row)
    return options


def _only_comments_are_longer(data: Sequence[Row], width: int) -> bool:
    longer = [row for row in data if reach(row) > width]
    return bool(longer) and all(map(is_comment, longer))


def _misread_columns(
    grid: Grid, options: dict[str, Any], frame: pd.DataFrame, data: Sequence[Row], settings: Settings
) -> list[Any]:
    """Those that pandas took for numbers, and that somewhere hold a code such as 02134, or 1.500 for 1500."""
    sampled = list(frame.columns) if frame.shape[1] < _MOST_COLUMNS_SAMPLED else []
    marks = {str(name): _decimal_marks(data[:_ROWS_SAMPLED], place) for place, name in enumerate(sampled)}
    has_commas = grid.separator == ";" or settings.decimal == "," or {","} in marks.values()
    suspects, texts, may_hold_codes = [], [], cache(grid.may_hold_codes)
    for name, dtype in frame.dtypes.items():
        said = last_said(settings.read_as, str(name), ("text", "numbers", "decimal-point", "decimal-comma"))
        is_mixed = str(dtype) == "object" and not holds_text(frame[name])
        has_versions = dtype.kind == "f" and is_a_version(str(name))
        if said == "text" or (grid.separator and (is_mixed or has_versions)):
            texts.append(name)
        elif dtype.kind in "iuf" and not marks.get(str(name)):
            sizes = np.abs(frame[name].to_numpy(float))
            is_whole = ~(sizes > np.floor(sizes))  # A blank counts as whole.
            has_hundreds = (is_whole & (sizes >= 100) & (sizes < 1000)).any()
            may_hide_thousands = dtype.kind == "f" and bool(has_commas or has_hundreds or said == "decimal-comma")
            has_lost_digits = np.nanmax(sizes, initial=0) >= _TOO_MANY_DIGITS
            if (is_whole.all() and may_hold_codes()) or has_lost_digits or (may_hide_thousands and grid.separator):
                suspects.append(name)
    if not suspects:
        return texts
    cells = grid.read(**options | {"dtype": dict.fromkeys(suspects, "str")})
    return texts + [name for name in suspects if _is_misread(str(name), cells[name], has_commas, settings)]


def _decimal_marks(rows: Sequence[Row], place: int) -> set[str]:
    return TextColumn([row[place] for row in rows if place < len(row)]).decimal_marks


def _is_misread(name: str, cells: "pd.Series[str]", has_commas: bool, settings: Settings) -> bool:
    column = TextColumn(distinct_cells(cells))
    if column.codes and not counts_time(name):
        return True
    is_stated = last_said(settings.read_as, name, ["decimal-comma"])
    return bool(column.unclear and (has_commas or is_stated or column.has_hundreds))


def _account(loading: LoadSteps, grid: Grid, header: Header, end: End) -> None:
    count = len(loading.frame)
    loading.row_counts.update(header=len(header.rows), data=count, skipped=len(grid.rows) - len(header.rows) - count)
    if grid.separator and count != grid.count_read(header.data, end.row):
        raise InputError(
            f"The rows of {grid.name} cannot be told apart. Close every quote, and use one kind of line end."
        )


def _notes(grid: Grid, header: Header, end: End, *, is_stated: bool) -> Iterator[str]:
    above = header.rows[0] if header.rows else header.data
    if above:
        yield f"skipped {count_of(above, 'row')} above the {'header' if header.rows else 'data'}"
    if len(header.rows) > 1:
        yield f"joined {len(header.rows)} header rows"
    if not (header.rows or header.names or is_stated):
        yield "found no header, and numbered the columns" + option_advice(" (--header-row names one)")
    for start, stop, where in ((above, header.data, "under the header"), (end.row, len(grid.rows), "at the end")):
        if used := sorted({*range(start, stop)} - {*header.rows, *grid.blanks}):
            yield f"skipped {count_of(len(used), 'row')} {where}, from {quoted(first_cell(grid.rows[used[0]]))}"


def _report_twin(loading: LoadSteps, file: str, header: Header, twin: int) -> None:
    first, last = header.rows[0] + 1, header.rows[-1] + 1
    own = f"{first}-{last}" if last > first else str(first)
    question = f"{file} has several tables with the same columns, under rows {own} and {twin + 1}."
    how = option_advice(f", as with --header-row {own}")
    for name in loading.frame.columns:
        loading.report_flaw(name, "several-tables", f"{question} Choose one{how}.")
