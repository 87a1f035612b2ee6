"""Periods that are not plain dates: month names, quarters and mixed frequencies."""

import re
from collections.abc import Sequence
from itertools import groupby

from figloop.tables.calendar_words import MONTHS
from figloop.tables.column_names import is_time
from figloop.tables.periods import YEAR, may_be_months, natural_order
from figloop.tables.reading.load_steps import LoadSteps, cell, named
from figloop.tables.reading.spellings import merge_labels
from figloop.tables.table import FRAME
from figloop.text import literal, quoted

_MONTH = "|".join(name[:3] for name in MONTHS)
_WITH_A_MONTH = re.compile(rf"\d\d?[- ](?:{_MONTH})|(?:{_MONTH})(?: \d\d?|[-–](?:{_MONTH}) \d+)")
_MOST_PERIODS = 5000
_FREQUENCIES = {"years": r"\d{4}", "quarters": r"\d{4}[ -]?Q[1-4]", "months": r"\d{4}(?:[ -][A-Za-z]{3}|[-M]\d\d)"}
_PERIOD = re.compile(rf"(?={YEAR})(?:{'|'.join(_FREQUENCIES.values())})")


def keep_one_frequency(loading: LoadSteps, column: str, values: Sequence[str]) -> Sequence[str]:
    """Where years stand beside their own quarters or months. Gives the distinct cells that are left."""
    periods = _by_frequency(values)
    if len(periods) < 2:
        return values
    unit = loading.said(column, "years", "quarters", "months")
    if unit not in periods:
        examples = named(cells[0] for cells in periods.values())
        finest_first = list(reversed(periods))
        loading.ask(
            column, "mixed-periods", f"The column {quoted(column)} mixes periods, as in {examples}.", finest_first
        )
        unit = finest_first[0]
    test = f'{cell(column)}.str.fullmatch(r"{_FREQUENCIES[unit]}", na=False)'
    loading.skip(f"{FRAME} = {FRAME}[{test}].copy()", "row", f"not {unit}")
    return periods[unit]


def _by_frequency(values: Sequence[str]) -> dict[str, list[str]]:
    """Years come first. Empty unless every cell is a year, a quarter or a month."""
    if len(values) > _MOST_PERIODS or not all(map(_PERIOD.fullmatch, values)):
        return {}
    periods = {unit: [value for value in values if re.fullmatch(form, value)] for unit, form in _FREQUENCIES.items()}
    return {unit: cells for unit, cells in periods.items() if cells}


def keep_in_file_order(loading: LoadSteps, column: str, values: Sequence[str]) -> bool:
    """Labels such as `5-Jan` and `Jan-Mar 2020` are times, though no date can be told from them."""
    if not 1 < len(values) <= _MOST_PERIODS or not all(map(_WITH_A_MONTH.fullmatch, values)):
        return False
    if not loading.frame[column].dropna().is_unique:  # Then the rows may be in any order.
        return False
    loading.do(f"{cell(column)} = pd.Categorical({cell(column)}, {cell(column)}.dropna(), ordered=True)")
    return True


def convert_ordered(loading: LoadSteps, column: str, values: Sequence[str]) -> bool:
    """Month names, weekdays, quarters and weeks keep their words, and get their natural order."""
    is_likely = len(values) <= len(MONTHS) and (is_time(column) or may_be_months(values))
    if not 1 < len(values) <= _MOST_PERIODS or not (ordered := natural_order(values, in_any_language=is_likely)):
        return False
    ranks = ordered[1]
    alike = [list(same) for _, same in groupby(sorted(values, key=ranks.__getitem__), ranks.__getitem__)]
    if len(alike) < len(values) and not loading.said(column, "as-is"):
        merge_labels(loading, column, alike, {})
    order = sorted(loading.frame[column].dropna().unique(), key=ranks.__getitem__)
    loading.do(f"{cell(column)} = pd.Categorical({cell(column)}, {literal(order)}, ordered=True)")
    return True
