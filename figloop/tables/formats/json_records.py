"""Reads JSON and JSON Lines."""

import io
import json
from typing import Any

import pandas as pd

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.reading.archives import File
from figloop.tables.reading.load_steps import LoadSteps
from figloop.tables.table import FRAME
from figloop.text import literal, quoted, shorten

_DEEPEST = 4
_ROWS = ("data", "rows", "values")
_NAMES = ("columns", "column_names", "headers", "header", "fields")


def read_json(file: File, text: str, encoding: str, settings: Settings) -> LoadSteps:
    try:
        data, parsing = _parsed(text)
        path = _path_to_table(data)
        for key in path:
            data = data[key]
        building = _building(data)
        frame = eval(building, {"pd": pd, "records": data})
    except json.JSONDecodeError as error:
        raise InputError(f"{file.name} is not valid JSON ({error}). Correct it there.") from None
    except (RecursionError, ValueError, TypeError, LookupError, AttributeError, NotImplementedError):
        raise InputError(f"{file.name} contains no table. Give a list of records, or an object of columns.") from None
    opening = "io.TextIOWrapper" if file.opening else "open"
    encoding = "utf-8-sig" if encoding == "utf-8" else encoding
    lines = [
        f"with {opening}({file.argument}, encoding={literal(encoding)}) as file:",
        f"    records = {parsing}{''.join(f'[{literal(key)}]' for key in path)}",
        f"{FRAME} = {building}",
    ]
    notes = [f"took the records under {quoted('.'.join(map(str, path)))}"] if path else []
    return LoadSteps(frame, lines, settings, notes=notes)


def _parsed(text: str) -> tuple[Any, str]:
    try:
        return json.loads(text), "json.load(file)"
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise
    lines = io.StringIO(text, newline=None)
    return [json.loads(line) for line in lines if line.strip()], "[json.loads(line) for line in file if line.strip()]"


def _is_list_of(data: Any, kind: type) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(item, kind) for item in data)


def _split_keys(data: Any) -> tuple[str, str] | None:
    """Of rows and of their names, as in {"columns": […], "data": […]}."""
    if not isinstance(data, dict):
        return None
    rows = next((key for key in _ROWS if _is_list_of(data.get(key), list)), None)
    names = next((key for key in _NAMES if isinstance(data.get(key), list)), None)
    return (rows, names) if rows and names else None


def _are_columns(data: Any) -> bool:
    if not isinstance(data, dict) or not _is_list_of([*data.values()], list):
        return False
    is_flat = not any(isinstance(cell, dict | list) for cells in data.values() for cell in cells[:1])
    return is_flat and len({*map(len, data.values())}) == 1


def _path_to_table(data: Any) -> list[str | int]:
    """An API wraps its table, as in {"data": [...]}. The longest is taken."""
    rows_by_path = _tables_in(data, _DEEPEST)
    return list(max(rows_by_path, key=rows_by_path.__getitem__, default=()))


def _tables_in(data: Any, depth: int) -> dict[tuple[str | int, ...], int]:
    """How many rows each has, by the keys that lead to it."""
    if keys := _split_keys(data):
        return {(): len(data[keys[0]])}
    if isinstance(data, list) and len(data) == 2 and isinstance(data[0], dict) and _is_list_of(data[1], dict):
        return {(1,): len(data[1])}  # A page's metadata, and its records.
    if _is_list_of(data, dict) or (_is_list_of(data, list) and _is_list_of(data[0], str)):
        return {(): len(data)}
    if not isinstance(data, dict):
        return {}
    if "schema" in data and _is_list_of(data.get("data"), dict):
        return {("data",): len(data["data"])}
    if _are_columns(data):
        return {(): len(next(iter(data.values())))}
    if not depth or _are_keyed_records(data):
        return {}
    return {(key, *path): rows for key, inner in data.items() for path, rows in _tables_in(inner, depth - 1).items()}


def _are_keyed_records(data: dict[str, Any]) -> bool:
    """Several objects with the same fields are a table themselves, whatever lists they hold."""
    records = list(data.values())
    return len(records) > 1 and _is_list_of(records, dict) and len({tuple(record) for record in records}) == 1


def _building(data: Any) -> str:
    """Code that makes a frame of `records`."""
    if isinstance(data, list) and all(isinstance(inner, dict) for inner in data):
        return "pd.json_normalize(records)"
    if _is_list_of(data, list):
        if _is_list_of(data[0], str):
            return "pd.DataFrame(records[1:], columns=records[0])"
        return 'pd.DataFrame(records).rename(columns=lambda place: f"column {place + 1}")'
    if keys := _split_keys(data):
        rows, names = (f"records[{literal(key)}]" for key in keys)
        if _is_list_of(data[keys[1]], dict):
            key = next((field for field in ("name", "label", "title", "id") if field in data[keys[1]][0]), "name")
            names = f"[each[{literal(key)}] for each in {names}]"
        if data.get("index") not in (None, list(range(len(data[keys[0]])))):
            return f'pd.DataFrame({rows}, records["index"], {names}).reset_index()'
        return f"pd.DataFrame({rows}, columns={names})"
    if _are_columns(data):
        return "pd.DataFrame(records)"
    if not _is_list_of([*data.values()], dict):
        return "pd.json_normalize(records)"
    return _building_from_objects(outer=list(data), inner=list(next(iter(data.values()))))


def _building_from_objects(outer: list[str], inner: list[str]) -> str:
    """Of an object of objects, with these keys. Those that start with a digit label the rows."""
    if all(key[:1].isdecimal() for key in outer) and not all(key[:1].isdecimal() for key in inner):
        frame, labels = 'pd.DataFrame.from_dict(records, "index")', outer
    else:
        frame, labels = "pd.DataFrame(records)", inner
    if labels[:1] == ["0"] and all(map(str.isdecimal, labels[:100])):
        return f"{frame}.reset_index(drop=True)"
    are_epochs = all(len(label) > 10 and label.isdecimal() for label in labels)
    return f"{frame}{'.rename(index=int)' if are_epochs else ''}.reset_index()"


def structure_of(value: Any, depth: int = _DEEPEST) -> str:
    """Such as `[{"id": number, "tags": [text]}]`."""
    if isinstance(value, dict):
        fields = (
            f"{literal(shorten(key, 30))}: {structure_of(inner, depth - 1)}" for key, inner in [*value.items()][:12]
        )
        return "{" + (", ".join(fields) if depth else "…") + "}"
    if isinstance(value, list):
        return f"[{structure_of(value[0], depth - 1) if value and depth else ''}]"
    return {str: "text", bool: "true or false", type(None): "null"}.get(type(value), "number")
