"""What the fast reader does not tell about a sheet: which cells show percentages, and which formulas have no value."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from xml.etree import ElementTree

Cells = dict[int, list[int]]
"""The rows for each column, from zero."""
_BUILT_IN_PERCENTS = {"9", "10"}
_CELL = rb'<(?:\w+:)?c (?=[^>]*\br="([A-Z]+)(\d+)")'
_FORMULA = rb'(?![^>]*t="str")[^>]*>\s*<f\b[^>]*?(?:/>|>[^<]*</f>)\s*'
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class CellFormats:
    percents: Cells = field(default_factory=lambda: defaultdict(list))
    uncalculated: Cells = field(default_factory=lambda: defaultdict(list))
    merges: list[tuple[tuple[int, int], tuple[int, int]]] | None = None
    """Only of OpenDocument, where the fast reader does not know them."""


def cell_formats(content: bytes, sheet: str) -> CellFormats:
    if not content.startswith(b"PK"):
        return _of_xls(content, sheet)
    archive = zipfile.ZipFile(io.BytesIO(content))
    return _of_ods(archive, sheet) if "content.xml" in archive.namelist() else _of_xlsx(archive, sheet)


def _is_a_percentage(code: str) -> bool:
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", code)  # A quoted sign does not scale.


def _of_xlsx(archive: zipfile.ZipFile, sheet: str) -> CellFormats:
    def elements(part: str, path: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(archive.read(part)).findall(path) if part in archive.namelist() else []

    targets = {link.get("Id"): link.get("Target", "") for link in elements("xl/_rels/workbook.xml.rels", "*")}
    entry = next(listed for listed in elements("xl/workbook.xml", ".//{*}sheet") if listed.get("name") == sheet)
    target = next(targets[value] for key, value in entry.items() if key.endswith("}id"))
    cells = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    codes = {
        format.get("numFmtId"): format.get("formatCode", "") for format in elements("xl/styles.xml", "{*}numFmts/*")
    }
    wanted = _BUILT_IN_PERCENTS | {number for number, code in codes.items() if _is_a_percentage(code)}
    all_styles = elements("xl/styles.xml", "{*}cellXfs/*")
    styles = [b"%d" % place for place, style in enumerate(all_styles) if style.get("numFmtId") in wanted]
    formats = CellFormats()
    if styles:
        formats.percents = _places(re.findall(_CELL + rb'[^>]*\bs="(?:%b)"' % b"|".join(styles), cells))
    if b"<f" in cells:
        is_to_be_calculated = any(setting.get("fullCalcOnLoad") for setting in elements("xl/workbook.xml", "{*}calcPr"))
        stored = set(re.findall(rb"(?:</f>|<f [^>]*/>)<v>([^<]+)", cells))
        zero = rb"|<v>0</v>" if is_to_be_calculated and stored == {b"0"} else b""  # XlsxWriter's stand-in.
        formats.uncalculated = _places(re.findall(_CELL + _FORMULA + rb"(?:<v\s*/>|<v></v>%b)?\s*</c>" % zero, cells))
    return formats


def _places(references: Iterable[tuple[bytes, bytes]]) -> Cells:
    rows = defaultdict(list)
    for letters, number in references:
        rows[letters].append(int(number) - 1)
    return {_column_number(letters) - 1: found for letters, found in rows.items()}


def _column_number(letters: bytes) -> int:
    """1 for A, and 27 for AA."""
    return sum(26**power * (letter - ord("A") + 1) for power, letter in enumerate(reversed(letters)))


def _of_xls(content: bytes, sheet: str) -> CellFormats:
    import xlrd

    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO())
    except xlrd.XLRDError as error:
        raise ValueError(error) from None
    codes = {key for key, format in book.format_map.items() if _is_a_percentage(format.format_str or "")}
    styles, formats = {place for place, style in enumerate(book.xf_list) if style.format_key in codes}, CellFormats()
    if styles:
        cells = book.sheet_by_name(sheet)
        for column in range(cells.ncols):
            formats.percents[column] = [row for row in range(cells.nrows) if cells.cell_xf_index(row, column) in styles]
    return formats


def _of_ods(archive: zipfile.ZipFile, sheet: str) -> CellFormats:
    tables = ElementTree.fromstring(archive.read("content.xml")).iter(f"{_TABLE}table")
    table, formats, row = next(element for element in tables if element.get(f"{_TABLE}name") == sheet), CellFormats(), 0
    formats.merges = []
    for cells in table.iter(f"{_TABLE}table-row"):
        rows, column = range(row, row + int(cells.get(f"{_TABLE}number-rows-repeated", 1))), 0
        for cell in cells:
            kind = cell.get(f"{_OFFICE}value-type")
            across, down, width = (
                int(cell.get(f"{_TABLE}number-{extent}", 1))
                for extent in ("columns-repeated", "rows-spanned", "columns-spanned")
            )
            if kind == "percentage" or (kind is None and cell.get(f"{_TABLE}formula")):
                for place in range(column, column + across):
                    (formats.percents if kind else formats.uncalculated)[place] += rows
            if down * width > 1:
                formats.merges.append(((row, column), (row + down - 1, column + width - 1)))
            column += across
        row = rows.stop
    return formats
