"""Saves a DataFrame as a file, with the lines that give the same frame back."""

import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.reading.load_steps import LoadSteps, cell, named, settings_for
from figloop.tables.reading.numbers import TextColumn, convert_numbers, distinct_cells
from figloop.tables.reading.spellings import settle_spellings
from figloop.tables.reading.stated_steps import BLANK_LABEL, drop_repeats, fill_blanks
from figloop.tables.reading.totals import totals_in
from figloop.tables.table import FRAME, Table, holds_text, kind_of
from figloop.text import keywords, literal, quoted


def table_from_frame(given: pd.DataFrame, name: str, settings: Settings | None = None) -> Table:
    frame = _flat(given)
    content = frame.to_csv(index=False, lineterminator="\n").encode(errors="replace")
    return _read_back(name, content, frame.iloc[:0].copy(), settings or Settings())


def _read_back(
    name: str, content: bytes, types: pd.DataFrame, settings: Settings, assumed: tuple[str, ...] = ()
) -> Table:
    """`types` has the columns, with no rows."""
    text = [str(column) for column in types if kind_of(types[column]) == "text" and types[column].dtype != bool]
    options: dict[str, Any] = {}
    if text:
        options |= {"dtype": dict.fromkeys(text, "str"), "keep_default_na": False, "na_values": [""]}
    lines = [f"{FRAME} = pd.read_csv({literal(name)}{keywords(options)})"]
    loading = LoadSteps(pd.read_csv(io.BytesIO(content), **options), lines, settings_for(settings, name, assumed))
    for column, original in types.items():
        _restore_type(loading, str(column), original)
    for column in text:
        if holds_text(loading.frame[column]):
            _settle_text(loading, column)
    drop_repeats(loading)
    notes_so_far = len(loading.notes)
    totals = totals_in(loading, name)
    del loading.notes[notes_so_far:]
    fill_blanks(loading)
    loading.name_the_file(name)
    return Table(
        name,
        loading.frame,
        content,
        tuple(loading.lines),
        notes=tuple(f"In the DataFrame, figloop {note}." for note in loading.notes),
        doubts=loading.doubts,
        units=loading.units,
        totals=totals,
        not_numbers=loading.not_numbers,
        read_as=loading.settings.read_as,
        read_again=partial(_read_back, name, content, types, settings),
    )


def _restore_type(loading: LoadSteps, column: str, original: "pd.Series[Any]") -> None:
    code = cell(column)
    if kind_of(original) == "date" or _are_iso_dates(loading.frame[column]):
        loading.do(f'{code} = pd.to_datetime({code}, format="ISO8601")')
    elif isinstance(original.dtype, pd.CategoricalDtype) and original.cat.ordered:
        order = [str(level) for level in original.cat.categories]
        loading.do(f"{code} = pd.Categorical({code}, {literal(order)}, ordered=True)")


def _settle_text(loading: LoadSteps, name: str) -> None:
    """A DataFrame's types are the user's choice, so no text becomes numbers unasked."""
    column = TextColumn(distinct_cells(loading.frame[name]))
    if loading.said(name, "numbers", "text") == "numbers" and convert_numbers(loading, {name: column}, False):
        return
    settle_spellings(loading, name, column.cells)
    if column.share_of_numbers > 0.5 and (odd := column.examples(column.words + column.marks)):
        question = f"The column {quoted(name)} contains {named(odd)} among its numbers."
        loading.keep_as_text(name, question, "numbers", advice="Or convert it with pd.to_numeric.")


def _are_iso_dates(column: "pd.Series[Any]") -> bool:
    """As `read_csv` leaves them unless it is told to parse them."""
    cells = column.dropna() if holds_text(column) else column[:0]
    if cells.empty or not cells.str.fullmatch(r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+)?").all():
        return False
    return bool(pd.to_datetime(cells, format="ISO8601", errors="coerce").notna().all())


def _flat(given: pd.DataFrame) -> pd.DataFrame:
    """Plain named columns, with an index that means something among them."""
    if given.empty:
        raise InputError("The DataFrame is empty. Give one with at least one row and one column.")
    frame = given.copy(deep=False)
    frame.columns = pd.Index([_flat_name(name) for name in frame.columns])
    meaningful = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
    if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) and frame.index.name is None:
        frame = frame.rename_axis("date")
    frame = frame.reset_index(drop=not meaningful or all(name in frame.columns for name in frame.index.names))
    frame.columns = frame.columns.map(str)
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"The DataFrame has two columns named {repeated!r}. Rename one.")
    for name, column in frame.items():
        if isinstance(column.dtype, pd.PeriodDtype):
            frame[name] = column.dt.to_timestamp()
        elif isinstance(column.dtype, pd.DatetimeTZDtype):
            frame[name] = column.dt.tz_localize(None)
        elif pd.api.types.infer_dtype(column) == "date":
            frame[name] = pd.to_datetime(column)
    return frame.infer_objects()


def _flat_name(name: object) -> str:
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def orders_in(table: Table) -> dict[str, list[str]]:
    ordered = {str(name): kind for name, kind in table.frame.dtypes.items() if getattr(kind, "ordered", False)}
    return {name: [str(label) for label in kind.categories] for name, kind in ordered.items()}


def with_orders(table: Table, orders: Mapping[str, Sequence[str]]) -> Table:
    if not orders:
        return table
    frame, lines, own = table.frame.copy(deep=False), list(table.template), orders_in(table)
    for column, saved in orders.items():
        order = list(saved)
        if table.profile.said(column, "blanks-shown") and BLANK_LABEL not in order:
            order.append(BLANK_LABEL)
        has_every_label = column in frame and {*frame[column].dropna().astype(str)} <= {*order}
        if has_every_label and own.get(column) != order:
            frame[column] = pd.Categorical(frame[column].astype(str), order, ordered=True)
            lines.append(f"{cell(column)} = pd.Categorical({cell(column)}.astype(str), {literal(order)}, ordered=True)")
    read_again = partial(_in_order_again, table.read_again, orders) if table.read_again else None
    return replace(table, frame=frame, template=tuple(lines), read_again=read_again)


def _in_order_again(
    read: Callable[[tuple[str, ...]], Table], orders: Mapping[str, Sequence[str]], assumed: tuple[str, ...]
) -> Table:
    return with_orders(read(assumed), orders)
