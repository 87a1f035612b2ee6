"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
import re
import warnings
import zipfile
from collections import defaultdict
from typing import Any

import pandas as pd
import python_calamine as calamine

from figloop.command_line import option_advice
from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.column_names import holds_labels, is_time
from figloop.tables.formats.cell_formats import CellFormats, cell_formats
from figloop.tables.reading.archives import File
from figloop.tables.reading.cells import Row
from figloop.tables.reading.grids import Grid, LazyRows, read_grid
from figloop.tables.reading.load_steps import CELLS, LoadSteps, cell, named, settings_for
from figloop.tables.table import FRAME
from figloop.text import listing, literal, quoted

MAX_UNPACKED = 1000 * 2**20
MAX_CELLS = 50_000_000
_COVER = re.compile(r"(?i)(table of )?contents?|index|notes?|read ?me|cover( ?sheet)?|info|about|metadata")


def read_workbook(file: File, sheet: str | None, settings: Settings) -> LoadSteps:
    name = file.name
    try:
        _check_size(file)
        book = pd.ExcelFile(io.BytesIO(file.content), engine="calamine")
        sheets = [str(title) for title in book.sheet_names]
        shown = [
            facts.name for facts in book.book.sheets_metadata if facts.visible == calamine.SheetVisibleEnum.Visible
        ]
        chosen, cells = _sheet(name, book.book, sheets, [title for title in sheets if title in shown], sheet)
        raw, formats = cells.to_python(skip_empty_area=False), cell_formats(file.content, chosen)
    except (calamine.CalamineError, zipfile.BadZipFile, LookupError, ValueError, OSError, SyntaxError):
        raise InputError(f"{name} is not a workbook that can be read. Save it as .xlsx, without a password.") from None

    def read(**options: Any) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore"):
            return pd.DataFrame(book.parse(**{key: value for key, value in options.items() if key != "engine"}))

    grid = Grid(
        name,
        LazyRows(raw, _as_text),
        [place for place, row in enumerate(raw) if row.count("") == len(row)],
        f"pd.read_excel({file.argument}",
        read,
        {"sheet_name": chosen, "engine": "calamine"},
        may_hold_codes=lambda: any(_is_a_code(value) for row in raw for value in row),
        merges=cells.merged_cell_ranges if formats.merges is None else formats.merges,
    )
    loading = read_grid(grid, settings_for(settings, f"{name}#{chosen}"))
    _apply_formats(loading, formats)
    _fill_merged(loading, grid)
    loading.sheet, loading.sheets = chosen if len(sheets) > 1 else None, tuple(sheets)
    if sheet is None and len(sheets) > 1:
        others = listing((quoted(title) for title in sheets if title != chosen), 20)
        hint = option_advice(f" (for {others}, write {name}#SHEET)")
        loading.notes.insert(0, f"took the sheet {quoted(chosen)}{hint}")
    return loading


def _check_size(file: File) -> None:
    """The reader makes room for every cell up to the farthest one."""
    if not file.content.startswith(b"PK"):
        return
    archive = zipfile.ZipFile(io.BytesIO(file.content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED:
        raise InputError(f"{file.name} unpacks to more than 1 GB, the limit. Save the sheet as CSV.")
    for part in (member for member in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", member)):
        corner = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)', archive.open(part).read(2000))
        if corner and 26 ** (len(corner[1]) - 1) * (corner[1][0] - 64) * int(corner[2]) > MAX_CELLS:
            raise InputError(
                f"A sheet of {file.name} reaches to cell {(corner[1] + corner[2]).decode()}, past the limit of "
                f"{MAX_CELLS:,} cells. Copy the table to a new workbook."
            )


def _sheet(name: str, book: Any, sheets: list[str], shown: list[str], wanted: str | None) -> tuple[str, Any]:
    """Unless one is named, the first that is no cover sheet: those have one column, or a name that says so."""
    if wanted is not None:
        if not (matching := [title for title in sheets if title.lower() == wanted.lower()]):
            raise InputError(
                f"{name} has no sheet {quoted(wanted)}. Its sheets are {listing(map(quoted, sheets), 20)}."
            )
        return matching[0], book.get_sheet_by_name(matching[0])
    for title in shown:
        cells = book.get_sheet_by_name(title)
        head = cells.to_python(nrows=30)
        is_a_cover = _COVER.fullmatch(title.strip()) and title != shown[-1]
        if any(len(row) - row.count("") > 1 for row in head) and not is_a_cover:
            return title, cells
    return (shown or sheets)[0], book.get_sheet_by_name((shown or sheets)[0])


def _is_a_code(value: object) -> bool:
    return isinstance(value, str) and value.startswith("0") and value.isdecimal()


def _as_text(row: list[Any]) -> Row:
    return [str(value).removesuffix(".0") if type(value) is float else str(value) for value in row]


def _apply_formats(loading: LoadSteps, formats: CellFormats) -> None:
    percents = []
    for place, name in enumerate(map(str, loading.frame.columns)):
        if unknown := _rows_of_data(loading, formats.uncalculated.get(place, [])):
            row = unknown[0] + loading.header_rows + 1
            question = f"The column {quoted(name)} has formulas with no stored value, as in row {row}."
            mend = "Open the workbook in Excel or LibreOffice, and save it."
            loading.report_flaw(name, "uncalculated-formulas", f"{question} {mend}")
        rows = _rows_of_data(loading, formats.percents.get(place, []))
        if rows and _are_percentages(loading, name, rows):
            percents.append(name)
    if percents:
        _convert_percentages(loading, percents)


def _rows_of_data(loading: LoadSteps, rows: list[int]) -> list[int]:
    """The places in the frame of these rows of the sheet."""
    return sorted({row - loading.header_rows for row in rows}.intersection(range(len(loading.frame))))


def _are_percentages(loading: LoadSteps, name: str, rows: list[int]) -> bool:
    """`rows` are shown as such. Zeros are the same either way, and any other number beside them is a flaw."""
    numbers = pd.to_numeric(loading.frame[name], errors="coerce").fillna(0)
    shown, plain = (next(filter(None, part), None) for part in (numbers.loc[rows], numbers.drop(rows)))
    if shown and plain:
        question = f"The column {quoted(name)} mixes percentages and numbers, as in {shown:.0%} and {plain:g}."
        loading.report_flaw(name, "mixed-percentages", f"{question} Give all its cells one format.")
    return bool(shown) and not plain and not loading.said(name, "as-is")


def _convert_percentages(loading: LoadSteps, names: list[str]) -> None:
    code = f'(100 * pd.to_numeric({CELLS}, errors="coerce")).round(10)'
    if any(loading.frame[name].astype(str).str.contains("%").any() for name in names):  # Some were typed as text.
        code += f'.fillna({CELLS}.where({CELLS}.astype(str).str.contains("%")))'
    loading.convert(names, code)
    loading.units |= dict.fromkeys(names, "%")
    loading.notes.append(f"read {named(names)} as percentages, as the sheet shows them")


def _fill_merged(loading: LoadSteps, grid: Grid) -> None:
    """A merged label holds for each row that it spans. A merged amount must count once."""
    spans = defaultdict(list)
    for (top, left), (bottom, _) in grid.merges:
        first, last = top - loading.header_rows, min(bottom - loading.header_rows, len(loading.frame) - 1)
        if 0 <= first < last and left < loading.frame.shape[1]:
            spans[left].append((first, last))
    for place, ranges in sorted(spans.items()):
        name = str(loading.frame.columns[place])
        cells, code = loading.frame[name], cell(name)
        is_a_label = place == 0 or cells.dtype.kind != "f" or is_time(name) or holds_labels(name)
        if not (is_a_label or loading.said(name, "fill-down")):
            loading.notes.append(f"counted each merged number in {quoted(name)} once")
            continue
        if cells.isna().sum() == sum(last - first for first, last in ranges):
            loading.do(f"{code} = {code}.ffill()")
        else:
            loading.do(
                f"for first, last in {literal([list(span) for span in ranges])}:",
                f"    {FRAME}.loc[first:last, {literal(name)}] = {FRAME}.at[first, {literal(name)}]",
            )
        loading.notes.append(f"filled the merged cells of {quoted(name)} down")
