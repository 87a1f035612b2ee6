"""Reads Parquet, and writes it for a table that has no file of its own."""

import io
from contextlib import suppress
from typing import Any

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import read_schema, write_table
from pydantic import ValidationError

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.reading.archives import File
from figloop.tables.reading.load_steps import LoadSteps
from figloop.tables.reading.origin import Origin
from figloop.tables.table import FRAME
from figloop.text import one_line

_METADATA_KEY = b"figloop"


def read_parquet(file: File, settings: Settings) -> LoadSteps:
    try:
        frame = pd.read_parquet(io.BytesIO(file.content))
    except (ValueError, OSError, NotImplementedError) as error:
        raise InputError(f"{file.name} is not a Parquet file that can be read ({one_line(str(error), 80)}).") from None
    loading = LoadSteps(frame, [f"{FRAME} = pd.read_parquet({file.argument})"], settings)
    origin = loading.origin = _origin_of(file.content)
    loading.separator, loading.remarks, loading.titles = origin.separator, origin.remarks, origin.titles
    loading.units, loading.notes = dict(origin.units), list(origin.notes)
    if any(frame.index.names) or isinstance(frame.index, pd.DatetimeIndex):
        loading.do(f"{FRAME} = {FRAME}.reset_index()")
    elif not frame.index.is_unique:
        loading.do(f"{FRAME} = {FRAME}.reset_index(drop=True)")
    return loading


def _origin_of(parquet: bytes) -> Origin:
    """Empty for anyone else's file."""
    metadata = read_schema(io.BytesIO(parquet)).metadata or {}
    try:
        return Origin.model_validate_json(metadata.get(_METADATA_KEY, b"{}"))
    except ValidationError:
        return Origin()


def as_parquet(frame: pd.DataFrame, origin: Origin) -> bytes:
    """The same rows give the same bytes, so a digest tells whether they have changed."""
    columns = {str(name): _of_one_type(cells) for name, cells in frame.items()}
    write_table(pa.table(columns, metadata={_METADATA_KEY: origin.model_dump_json()}), file := io.BytesIO())
    return file.getvalue()


def _of_one_type(cells: "pd.Series[Any]") -> pa.Array:
    """Where numbers and words share a column, all go as text, and are then read as the cells of a CSV file are."""
    if cells.dtype != object or pd.api.types.infer_dtype(cells) in ("integer", "floating", "boolean", "string"):
        return pa.array(cells, from_pandas=True)
    if pd.api.types.infer_dtype(cells) == "mixed-integer-float":
        return pa.array(cells.astype(float), from_pandas=True)
    if cells.dropna().map(pd.api.types.is_list_like).all():
        with suppress(pa.ArrowException):
            return pa.array(cells, from_pandas=True)
    return pa.array([_as_text(cell) for cell in cells], pa.string(), mask=cells.isna().to_numpy())


def _as_text(cell: object) -> str:
    """Blanks turn whole numbers into floats, which beside codes must not get a `.0`."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
