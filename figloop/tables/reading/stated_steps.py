"""The readings that only a user can state: they drop rows that were entered twice, or fill blanks."""

import pandas as pd

from figloop.errors import InputError
from figloop.tables.reading.load_steps import LoadSteps, cell
from figloop.tables.table import FRAME, holds_text, kind_of
from figloop.text import count_of, literal, quoted

BLANK_LABEL = "(blank)"


def drop_repeats(loading: LoadSteps) -> None:
    """Rows without the identifier stay, since nothing shows them to be one row."""
    for column in loading.columns_said("without-repeats", rather_than="every-row"):
        rows = f"{FRAME}.astype(str)" if loading.shapes else FRAME  # Lists cannot be compared as they are.
        is_repeat = f"{rows}.duplicated()"
        if loading.frame[column].hasnans:
            is_repeat = f"({is_repeat} & {cell(column)}.notna())"
        if loading.evaluated(f"{is_repeat}.any()"):
            loading.skip_where(is_repeat, "repeated row", f"with the same {quoted(column)}")


def fill_blanks(loading: LoadSteps) -> None:
    for column in loading.columns_said("blanks-zero", rather_than="blanks-left-out"):
        if loading.frame[column].hasnans and kind_of(loading.frame[column]) != "number":
            raise InputError(
                f"The column {quoted(column)} holds no numbers, so its blanks cannot be zero. "
                "Give it the reading blanks-shown or numbers."
            )
        _fill(loading, column, f"{cell(column)}.fillna(0)", "0")
    for column in loading.columns_said("blanks-shown", rather_than="blanks-left-out"):
        _fill(loading, column, f"{_as_labels(loading, column)}.fillna({literal(BLANK_LABEL)})", quoted(BLANK_LABEL))


def _fill(loading: LoadSteps, column: str, code: str, value: str) -> None:
    if count := int(loading.frame[column].isna().sum()):
        loading.do(f"{cell(column)} = {code}")
        loading.notes.append(f"read {count_of(count, 'blank')} in {quoted(column)} as {value}")


def _as_labels(loading: LoadSteps, column: str) -> str:
    """Code for the column in a type that can hold the label."""
    cells, code = loading.frame[column], cell(column)
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return code if BLANK_LABEL in cells.cat.categories else f"{code}.cat.add_categories({literal(BLANK_LABEL)})"
    if holds_text(cells):
        return code
    return f'{code}.convert_dtypes().astype("str").where({code}.notna())'
