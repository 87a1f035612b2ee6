"""Reads the formats that carry their own structure: Excel, Parquet, JSON and JSON Lines."""

import io
import json
import warnings
import zipfile
from typing import Any

import pandas as pd

from figloop.errors import InputError
from figloop.tables.delimited import encoding_of
from figloop.tables.grids import read_grid
from figloop.tables.layout import HEAD_ROWS, TAIL_ROWS
from figloop.tables.load_steps import LoadSteps
from figloop.tables.table import FRAME
from figloop.text import listing, literal, one_line, quoted

MAX_UNPACKED = 1000 * 2**20


def read_excel(name: str, content: bytes, sheet: str | None) -> LoadSteps:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > MAX_UNPACKED:
            raise InputError(f"{name} unpacks to more than 1 GB, the limit. Save the sheet as CSV.")
        with warnings.catch_warnings(action="ignore"):
            book = pd.ExcelFile(io.BytesIO(content), engine="openpyxl")
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError):
        raise InputError(f"{name} is not a workbook that can be read. Save it as .xlsx or CSV.") from None
    sheets = [str(each) for each in book.sheet_names]
    shown = [each for each in sheets if book.book[each].sheet_state == "visible"]
    named = [each for each in sheets if each.lower() == (sheet or "").lower()]
    if sheet is not None and not named:
        raise InputError(f"{name} has no sheet {quoted(sheet)}. Its sheets are {listing(map(quoted, sheets), 20)}.")

    def read(**options: Any) -> pd.DataFrame:
        with warnings.catch_warnings(action="ignore"):
            return pd.DataFrame(book.parse(**options))

    # A cover sheet of notes has one column, so the first sheet with more is taken.
    chosen = (
        named[0]
        if named
        else next(
            (
                each
                for each in shown
                if read(sheet_name=each, header=None, nrows=30).dropna(axis=1, how="all").shape[1] > 1
            ),
            sheets[0],
        )
    )
    cells = read(sheet_name=chosen, header=None, dtype=object, keep_default_na=False)
    head, tail = (
        [list(map(str, row)) for row in part.to_numpy().tolist()] for part in (cells[:HEAD_ROWS], cells[-TAIL_ROWS:])
    )
    loading = read_grid(name, "read_excel", read, {"sheet_name": chosen}, head, tail, suspect_points=False)
    loading.sheet = chosen if len(sheets) > 1 else None
    if sheet is None and len(sheets) > 1:
        others = listing((quoted(each) for each in sheets if each != chosen), 20)
        loading.notes.insert(0, f"took the sheet {quoted(chosen)} (for {others}, write {name}#SHEET)")
    return loading


def read_parquet(name: str, content: bytes) -> LoadSteps:
    try:
        loading = LoadSteps(pd.read_parquet(io.BytesIO(content)), [f"{FRAME} = pd.read_parquet({literal(name)})"])
    except (ValueError, OSError, NotImplementedError) as error:
        raise InputError(f"{name} is not a Parquet file that can be read ({one_line(str(error), 80)}).") from None
    if any(loading.frame.index.names) or isinstance(loading.frame.index, pd.DatetimeIndex):
        loading.do(f"{FRAME} = {FRAME}.reset_index()")
    return _with_plain_names(loading)


def read_json(name: str, content: bytes) -> LoadSteps:
    encoding = encoding_of(content).replace("utf-8", "utf-8-sig")
    text, opening = content.decode(encoding), f"with open({literal(name)}, encoding={literal(encoding)}) as file:"
    try:
        try:
            data, parsing = json.loads(text), "json.load(file)"
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            lines = io.StringIO(text, newline=None)
            data, parsing = (
                [json.loads(line) for line in lines if line.strip()],
                "[json.loads(line) for line in file if line.strip()]",
            )
        path = _path_to_records(data)
        for key in path:
            data = data[key]
        frame, building = _frame_of(data)
    except json.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON ({error}). Correct it there.") from None
    except (RecursionError, ValueError, TypeError, LookupError):
        raise InputError(f"{name} holds no table. Give a list of records, or an object of columns.") from None
    lines_of_code = [
        opening,
        f"    records = {parsing}{''.join(f'[{literal(key)}]' for key in path)}",
        f"{FRAME} = {building}",
    ]
    notes = [f"took the records under {quoted('.'.join(path))}"] if path else []
    return _with_plain_names(LoadSteps(frame, lines_of_code, notes=notes))


def _path_to_records(data: Any, depth: int = 3) -> list[str]:
    """An API wraps its records, as in {"data": [...]}. The longest list of them is the table."""
    if not isinstance(data, dict) or not depth:
        return []
    lists = {
        key: len(each) for key, each in data.items() if isinstance(each, list) and each and isinstance(each[0], dict)
    }
    if lists:
        return [max(lists, key=lambda key: lists[key])]
    return next(([key, *path] for key, each in data.items() if (path := _path_to_records(each, depth - 1))), [])


def _frame_of(data: Any) -> tuple[pd.DataFrame, str]:
    if isinstance(data, list) and all(isinstance(each, dict) for each in data):
        return pd.json_normalize(data), "pd.json_normalize(records)"
    if isinstance(data, list) and all(isinstance(each, list) for each in data):
        return pd.DataFrame(data[1:], columns=data[0]), "pd.DataFrame(records[1:], columns=records[0])"
    if {"columns", "data"} <= set(data):
        return pd.DataFrame(
            data["data"], columns=data["columns"]
        ), 'pd.DataFrame(records["data"], columns=records["columns"])'
    frame = pd.DataFrame(dict(data))
    is_numbered = all(str(key).isdecimal() for key in frame.index[:100]) and str(frame.index[0]) == "0"
    return frame.reset_index(
        drop=is_numbered
    ), f"pd.DataFrame(records).reset_index({'drop=True' if is_numbered else ''})"


def _with_plain_names(loading: LoadSteps) -> LoadSteps:
    names = [" ".join(str(each).split()) for each in loading.frame.columns]
    names = [
        name + (f" ({names[:place].count(name) + 1})" if name in names[:place] else "")
        for place, name in enumerate(names)
    ]
    if names != list(loading.frame.columns):
        loading.do(f"{FRAME}.columns = {literal(names)}")
    return loading
