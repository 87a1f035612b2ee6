"""Gives each column of a freshly read table its true type."""

import re

import pandas as pd

from figloop.configs.settings import Settings
from figloop.tables.dates import convert_dates, convert_ordered
from figloop.tables.load_steps import LoadSteps, cell
from figloop.tables.numbers import MISSING_WORDS, convert_numbers, decimal_marks, is_number
from figloop.tables.table import FRAME, kind_of
from figloop.text import count_of, literal, quoted

_SAMPLE = 200


def settle_columns(loading: LoadSteps, settings: Settings) -> None:
    _drop_empty_parts(loading)
    for label in list(loading.frame.columns):
        _settle_typed(loading, str(label))
    texts = {str(name): _distinct(loading, str(name)) for name, dtype in loading.frame.dtypes.items() if dtype == "str"}
    marks = {
        mark for values in texts.values() if _are_mostly_numbers(values) for mark in decimal_marks(values[:_SAMPLE])
    }
    marks |= (
        {"."} if any((column % 1 > 0).any() for _, column in loading.frame.select_dtypes("float").items()) else set()
    )
    for name, values in texts.items():
        _settle_text(loading, name, values, settings, marks)


def _settle_typed(loading: LoadSteps, name: str) -> None:
    column, code = loading.frame[name], cell(name)
    if column.dtype == object:
        loading.do(f'{code} = {code}.map(str, na_action="ignore").astype("str")')
    elif isinstance(column.dtype, pd.DatetimeTZDtype):
        loading.do(f"{code} = {code}.dt.tz_localize(None)")
    elif pd.api.types.is_integer_dtype(column) and _is_a_packed_date(name, column):
        loading.do(f'{code} = pd.to_datetime({code}.astype(str), format="%Y%m%d")')
    elif kind_of(column) == "number" and re.search(r"(?i)(\b|_)date$|^datum$", name) and column.between(2e4, 6e4).all():
        loading.do(f'{code} = pd.to_datetime({code}, unit="D", origin="1899-12-30")')
        loading.notes.append(f"read {quoted(name)} as a spreadsheet's date numbers")


def _settle_text(loading: LoadSteps, name: str, values: list[str], settings: Settings, marks: set[str]) -> None:
    if _are_mostly_numbers(values) and convert_numbers(loading, name, values, settings.decimal, marks):
        return
    gaps = [each for each in values if len(each) < 9 and each.lower() in MISSING_WORDS]
    present = [each for each in values if each not in gaps] if gaps else values
    trial = LoadSteps(loading.frame.copy(deep=False), [])
    if gaps:  # Among dates they mean "missing". Among words, NA may be Namibia, and None a category.
        trial.do(f"{cell(name)} = {cell(name)}.mask({cell(name)}.isin({literal(gaps)}))")
    if convert_dates(trial, name, present, settings.date_order) or convert_ordered(trial, name, present):
        loading.frame = trial.frame
        loading.lines += trial.lines
        loading.notes += trial.notes
        loading.doubts |= trial.doubts
    elif unmistakable := [each for each in gaps if each.lower() in ("", "n/a", "#n/a", "nan", "null", "<na>", "\\n")]:
        loading.do(f"{cell(name)} = {cell(name)}.mask({cell(name)}.isin({literal(unmistakable)}))")


def _distinct(loading: LoadSteps, name: str) -> list[str]:
    """Its distinct cells, once any padding is gone."""
    values = loading.frame[name].dropna().drop_duplicates()
    if (values != values.str.strip()).any():
        loading.do(f"{cell(name)} = {cell(name)}.str.strip()")
        values = values.str.strip().drop_duplicates()
    return list(values.tolist())


def _are_mostly_numbers(values: list[str]) -> bool:
    present = [each for each in values[:_SAMPLE] if each.lower() not in MISSING_WORDS]
    return sum(map(is_number, present)) > len(present) / 2


def _is_a_packed_date(name: str, column: "pd.Series[int]") -> bool:
    """Such as 20240131, under a name that says so."""
    if not re.search("date|day|datum", name, re.IGNORECASE) or not column.between(19000101, 21001231).all():
        return False
    return bool(pd.to_datetime(column.astype(str), format="%Y%m%d", errors="coerce").notna().all())


def _drop_empty_parts(loading: LoadSteps) -> None:
    frame = loading.frame
    unnamed = [name for name in frame if re.fullmatch(r"column \d+", str(name)) and frame[name].isna().all()]
    if unnamed:
        loading.do(f"{FRAME} = {FRAME}.drop(columns={literal(unnamed)})")
    if blank := int(frame.isna().all(axis=1).sum()):
        loading.do(f'{FRAME} = {FRAME}.dropna(how="all")')
        loading.notes.append(f"skipped {count_of(blank, 'blank row')}")
    ends = [str(name) for name in loading.frame.columns[[0, -1]]] if len(loading.frame.columns) > 1 else []
    if ends and all(loading.frame[name].dtype in ("str", object) for name in ends):
        is_a_header = " & ".join(f"({cell(name)} == {literal(name)})" for name in ends)
        if repeats := int(((loading.frame[ends[0]] == ends[0]) & (loading.frame[ends[1]] == ends[1])).sum()):
            loading.do(f"{FRAME} = {FRAME}[~({is_a_header})]")
            loading.notes.append(f"skipped {count_of(repeats, 'repeated header')}")
