"""Gives each column of a freshly read table its true type."""

import re
from copy import copy

import numpy as np
import pandas as pd

from figloop.configs.table_options import stated
from figloop.tables.column_names import is_a_date, words_of
from figloop.tables.reading.affixed_numbers import convert_affixed
from figloop.tables.reading.cells import MISSING_WORDS, look_of
from figloop.tables.reading.dates import convert_dates, convert_packed_dates
from figloop.tables.reading.durations import convert_durations, convert_timedeltas
from figloop.tables.reading.load_steps import CELLS, LoadSteps, cell, named
from figloop.tables.reading.missing_codes import mask_codes
from figloop.tables.reading.numbers import TextColumn, convert_block, convert_numbers, distinct_cells
from figloop.tables.reading.periods import convert_ordered, keep_in_file_order, keep_one_frequency
from figloop.tables.reading.spellings import settle_spellings
from figloop.tables.reading.time_zones import restore_midnights
from figloop.tables.table import FRAME, holds_text, text_columns
from figloop.text import literal, quoted

_UNMISTAKABLE = ("", "n/a", "#n/a", "nan", "null", "<na>", "\\n")
_COLUMNS_SAMPLED, _MANY_COLUMNS = 50, 100
_LONGEST_GAP = 8  # Characters.
_DAY = 86_400_000  # In milliseconds.
_SPREADSHEET_DAYS = (2e4, 6e4)  # From 1954 to 2064.
_EPOCH_SECONDS = (6e8, 4e9)  # From 1989 to 2096.
_EARLIEST_MILLISECOND, _LATEST_MILLISECOND = 1e11, 5e12  # 1973 and 2128.


def settle_columns(loading: LoadSteps, *, has_epochs: bool = False) -> None:
    """With `has_epochs`, dates may be milliseconds since 1970, as pandas writes them to JSON."""
    convert_block(loading)
    dtypes = {str(name): str(dtype) for name, dtype in loading.frame.dtypes.items()}
    dtypes |= dict.fromkeys(text_columns(loading.frame), "str")
    may_have_fractions = [name for name, dtype in dtypes.items() if dtype in ("float64", "object")]
    has_fractions = any(_has_fractions(loading.frame[name]) for name in may_have_fractions[:_COLUMNS_SAMPLED])
    for name, dtype in dtypes.items():
        is_plain = dtype == "str" or (dtype == "float64" and len(dtypes) > _MANY_COLUMNS and not is_a_date(name))
        if name not in loading.shapes and (not is_plain or loading.has_a_reading(name)):
            _settle_typed(loading, name, has_epochs)
            _mask_stated_words(loading, name)
    _settle_texts(loading, has_fractions)
    numbers = loading.frame.select_dtypes("number")
    mask_codes(loading, dict(zip(map(str, numbers), numbers.to_numpy(float, na_value=np.nan).T, strict=True)))


def _settle_texts(loading: LoadSteps, has_fractions: bool) -> None:
    cells = {name: distinct_cells(loading.frame[name]) for name in text_columns(loading.frame)}
    texts = {name: TextColumn(keep_one_frequency(loading, name, values)) for name, values in cells.items()}
    converted = convert_numbers(loading, texts, has_fractions)
    for name, column in texts.items():
        if name not in converted:
            _settle_text(loading, name, list(column.cells))
        elif not loading.said(name, "numbers"):
            convert_packed_dates(loading, name)


def _has_fractions(cells: "pd.Series[float]") -> bool:
    stored = cells if cells.dtype == float else cells[cells.map(lambda value: isinstance(value, float))]
    return bool((stored.astype(float) % 1 > 0).any())


def _settle_typed(loading: LoadSteps, name: str, has_epochs: bool) -> None:
    column, code = loading.frame[name], cell(name)
    is_text = column.dtype == object or isinstance(column.dtype, pd.StringDtype)
    if isinstance(column.dtype, pd.CategoricalDtype) and not column.cat.ordered:
        is_text = bool(column.cat.categories.astype(str).str.match(r"\d{4}-\d\d").all())
    if (is_text or loading.said(name, "text")) and not holds_text(column):
        whole = ".convert_dtypes().astype(object)" if column.dtype == float else ""
        loading.do(f'{code} = {code}{whole}.map(str, na_action="ignore").astype("str").where({code}.notna())')
    elif isinstance(column.dtype, pd.DatetimeTZDtype):
        loading.do(f"{code} = {code}.dt.tz_localize(None)")
        restore_midnights(loading, name)
    elif column.dtype.kind == "m":
        convert_timedeltas(loading, name, code)
    elif column.dtype.kind in "iuf" and not loading.said(name, "numbers"):
        _settle_numbered_dates(loading, name, has_epochs)


def _mask_stated_words(loading: LoadSteps, name: str) -> None:
    words = stated(loading.settings.missing, name)
    if not words or not holds_text(loading.frame[name]):
        return
    if found := [value for value in distinct_cells(loading.frame[name]) if value.strip() in words]:
        loading.mask([name], found)
        loading.notes.append(f"read {named(found)} in {quoted(name)} as missing")


def _settle_numbered_dates(loading: LoadSteps, name: str, has_epochs: bool) -> None:
    column, code = loading.frame[name], cell(name)
    if convert_packed_dates(loading, name):
        return
    is_named_a_date = re.search(r"(?i)(\b|_)date$|^datum$", name)
    if is_named_a_date and column.between(*_SPREADSHEET_DAYS).sum() == column.count() > 0:
        loading.do(f'{code} = pd.to_datetime({code}, unit="D", origin="1899-12-30")')
        loading.notes.append(f"read {quoted(name)} as a spreadsheet's date numbers")
    elif unit := _epoch_unit(name, column.dropna(), has_epochs):
        loading.do(f'{code} = pd.to_datetime({code}, unit="{unit}")')
        loading.notes.append(f"read {quoted(name)} as dates, counted from 1970 in UTC")
        restore_midnights(loading, name)


def _epoch_unit(name: str, values: "pd.Series[float]", has_epochs: bool) -> str | None:
    is_named = bool(words_of(name) & {"timestamp", "epoch", "unix"}) or (has_epochs and is_a_date(name))
    if not (is_named or has_epochs) or values.empty or not 0 < values.abs().max() <= _LATEST_MILLISECOND:
        return None
    are_midnights, are_billions = not (values % _DAY).any(), not (values % 10**9).any()
    if are_midnights and (is_named or not are_billions):
        return "ms"
    if (is_named or name == "index") and values.min() > _EARLIEST_MILLISECOND:
        return "ms"
    return "s" if is_named and values.between(*_EPOCH_SECONDS).all() else None


def _settle_text(loading: LoadSteps, name: str, values: list[str]) -> None:
    if values != (stripped := [value.strip() for value in values]):
        loading.convert([name], f"{CELLS}.str.strip()")
        values = list(dict.fromkeys(stripped))
    gaps = [value for value in values if len(value) <= _LONGEST_GAP and value.lower() in MISSING_WORDS]
    present = [value for value in values if value not in gaps] if gaps else values
    holds_lists = name in loading.shapes
    if not loading.said(name, "text") and _convert_times(loading, name, present, gaps):
        return
    if not holds_lists and convert_affixed(loading, name, present):
        return
    _ask_about_mixed_dates(loading, name, present)
    _settle_answers(loading, name, present)
    if not holds_lists:
        settle_spellings(loading, name, distinct_cells(loading.frame[name]) if loading.said(name, "split") else present)
    if unmistakable := [gap for gap in gaps if gap.lower() in _UNMISTAKABLE]:
        loading.mask([name], unmistakable)


def _convert_times(loading: LoadSteps, name: str, values: list[str], gaps: list[str]) -> bool:
    """Among times, the gaps mean "missing". If they are none it is undone, since NA may be Namibia."""
    frame, lines = copy(loading.frame), loading.lines.copy()
    if gaps:
        loading.mask([name], gaps)
    for convert in (convert_ordered, convert_dates, keep_in_file_order, convert_durations):
        if convert(loading, name, values):
            return True
    loading.frame, loading.lines = frame, lines
    return False


def _ask_about_mixed_dates(loading: LoadSteps, name: str, values: list[str]) -> None:
    """As text, one day in two spellings would be two groups. A spreadsheet may have swapped day and month in some."""
    if not is_a_date(name) or loading.said(name, "text"):
        return
    days = [value for value in values[:200] if look_of(value).kind == "date" and not re.match(r"\d+:", value)]
    by_form = {re.sub(r"\w+", "_", re.sub(r"\d{4}", "#", day)): day for day in days}
    if len(by_form) > 1 and 2 * len(days) > len(values[:200]):
        question = f"The column {quoted(name)} has dates in several formats, such as {named(by_form.values())}."
        loading.report_flaw(name, "mixed-dates", f"{question} Write them all in one format.")


def _settle_answers(loading: LoadSteps, name: str, values: list[str]) -> None:
    """A form joins the boxes that were ticked, as in `Python;R`."""
    joined = [value for value in values[:500] if ";" in value]
    said = loading.said(name, "split", "as-is")
    if said == "split":
        rows = len(loading.frame)
        loading.convert([name], rf'{CELLS}.str.split(r"\s*{";" if joined else "[,|]"}\s*")')
        loading.do(f"{FRAME} = {FRAME}.explode({literal(name)}, ignore_index=True)")
        loading.notes.append(f"made {len(loading.frame):,} rows of {rows:,}, one for each answer in {quoted(name)}")
    elif not said and any(part.strip() in values for answers in joined for part in answers.split(";")):
        question = f"The column {quoted(name)} has several answers in one cell, as in {named(joined, 2)}."
        # Splitting adds rows, and would change the figures that never use this column.
        loading.ask(name, "several-answers", question, ["as-is", "split"])
