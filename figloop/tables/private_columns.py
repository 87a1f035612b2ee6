"""Columns of personal or secret values, of which a model is told the shape and never the values."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any

import pandas as pd

from figloop.key_files import KEY_SHAPE, is_secret_name
from figloop.tables.profile.roles import Roles, remembered
from figloop.tables.table import Table, kind_of
from figloop.text import shorten

_PRIVATE_FORMS = {
    "email address": r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[^\W\d_]{2,}",
    "social security number": r"\d{3}-\d\d-\d{4}",
    "phone number": r"\+\d{1,3}(?:[ ()-]{0,2}\d){8,12}|\(\d{3}\) ?\d{3}-\d{4}|\d{3}-\d{3}-\d{4}",
    "card number": r"[3-6]\d{3}(?:[ -]\d{4}){3}",
    "IBAN": r"[A-Z]{2}\d\d(?: ?[A-Z\d]{4})(?: ?\d{4}){2,6}(?: ?[A-Z\d]{1,4})?",
    "key": KEY_SHAPE.pattern,
}
_PRIVATE_VALUE = re.compile(rf"(?<!withheld: )(?<![\w.+-])(?:{'|'.join(_PRIVATE_FORMS.values())})(?![\w-])")
_PRIVATE_NAME = re.compile(
    r"\b(ssn|social security|passport|national id|tax id|mrn|iban|e ?mail|(tele)?phone|mobile|address|surname|dob"
    r"|(credit|debit) card|(card|account|licen[cs]e|insurance|nhs) (number|no)|birth ?(date|day)|date of birth"
    r"|(first|last|full|given|family|patient) ?name)( (number|no|id|hash|\d+))?$"
)
_OF_A_PERSON = re.compile(
    r"\b(name|holder|owner|patient|customer|client|employee|participant|subject|user|operator|author|contact|by|for"
    r"|account|born|key)( (id|no|number))?$"
)
"""Labels above a table. As names of columns, most of them head what a figure is about."""
_LABEL = re.compile(r"([^:=|]+)[:=|]+")
_LONG_NUMBER = re.compile(r"(?<![\d.,-])(?<!withheld: )(?!10+\b)\d{7,}")
_ALSO_A_WORD = "token"  # Alone, it heads a column of words or of coins more often than one of keys.
_SAMPLED_VALUES = 200
_FEW_LABELS = 12
_FEWEST_DIGITS = 6
_SHAPE_CHARACTERS = 24
_PIECE_CHARACTERS = 8  # Shorter pieces of private values turn up by chance in other words and numbers.
_NOT_SHOWN = "(not shown, because a table has private columns)"


def private_columns(table: Table) -> list[str]:
    return _private_columns(table.profile)


@remembered
def _private_columns(roles: Roles) -> list[str]:
    return [name for name in roles.table.kinds if is_private(name, roles.table.frame[name])]


def shape_of(value: object) -> str:
    """`<withheld: 999-99-9999>`, which is enough to write code for it."""
    shape = re.sub(r"[^\W\d_]", "a", re.sub(r"\d", "9", _written(value)))
    return f"<withheld: {shorten(shape, _SHAPE_CHARACTERS)}>"


def with_shapes(table: Table, rows: pd.DataFrame) -> pd.DataFrame:
    """Some of the table's rows, with shapes in its private columns."""
    shown = rows.copy()
    for name in rows.columns.intersection(private_columns(table)):
        shown[name] = rows[name].astype(object).map(shape_of, na_action="ignore")
    return shown


def withheld(text: str, tables: Iterable[Table]) -> str:
    """Words for a model, with shapes for the values of private columns, and for any that looks private by itself."""
    for table in tables:
        for name in private_columns(table):
            values = map(_written, table.frame[name].dropna().unique())
            quoted = [value for value in values if len(value) > 1 and value in text and value not in table.kinds]
            for value in sorted(quoted, key=len, reverse=True):
                text = re.sub(rf"(?<!\w){re.escape(value)}(?!\w)", lambda found: shape_of(found[0]), text)
    return _PRIVATE_VALUE.sub(lambda found: shape_of(found[0]), text)


def withheld_from_title(cells: Iterable[str], table: Table) -> str:
    """The head of a statement or a lab report says whose it is, as `Label: value` or in two cells."""
    line = " | ".join(cells)
    for label in _LABEL.finditer(line):
        name, value = label[1].strip(), line[label.end() :].strip()
        if value and (_is_a_private_name(name) or is_secret_name(name) or _OF_A_PERSON.search(_words_in(name))):
            line = f"{line[: label.end()]} {shape_of(value)}"
            break
    return _LONG_NUMBER.sub(lambda found: shape_of(found[0]), withheld(line, [table]))


def printed_for_a_model(output: str, tables: Iterable[Table]) -> str:
    """A script can print private values in any form, so no masking finds them all."""
    return _NOT_SHOWN if output and any(map(private_columns, tables)) else output


def withheld_from_output(text: str, tables: Iterable[Table]) -> str:
    """For a script's words that a model cannot do without. pandas joins cells and cuts them, so pieces count too."""
    pieces = _private_pieces_in(text, tables)
    is_hidden = [False] * len(text)
    for length in set(map(len, pieces)):
        for start in range(len(text) - length + 1):
            if text[start : start + length] in pieces:
                is_hidden[start : start + length] = [True] * length
    parts = []
    for hidden, places in groupby(range(len(text)), is_hidden.__getitem__):
        part = "".join(text[place] for place in places)
        parts.append(shape_of(part) if hidden else part)
    return withheld("".join(parts), [])


def _private_pieces_in(text: str, tables: Iterable[Table]) -> set[str]:
    in_text = {piece for length in range(2, _PIECE_CHARACTERS + 1) for piece in _pieces(text, length)}
    found: set[str] = set()
    for table in tables:
        headings = {piece for name in table.kinds for piece in _pieces(name)}
        for name in private_columns(table):
            for value in map(_written, table.frame[name].dropna().unique()):
                as_a_number = value.lstrip("0") if value.isdigit() else value
                found |= in_text.intersection([*_pieces(value), as_a_number]) - headings
    return found


def _pieces(text: str, length: int = _PIECE_CHARACTERS) -> list[str]:
    """A shorter text is its own only piece."""
    return [text[start : start + length] for start in range(len(text) - length + 1)] or [text]


def is_private(name: str, column: "pd.Series[Any]") -> bool:
    """The values decide where they can. A name counts only if the values could identify someone."""
    if kind_of(column) == "text":
        sample = [_written(value) for value in column.dropna().head(_SAMPLED_VALUES)]
        if sum(bool(_PRIVATE_VALUE.fullmatch(value)) for value in sample) > len(sample) / 2:
            return True
    return _is_a_private_name(name) and _could_identify(column.dropna())


def _is_a_private_name(name: str) -> bool:
    words = _words_in(name)
    return bool(_PRIVATE_NAME.search(words)) or (is_secret_name(name) and words != _ALSO_A_WORD)


def _words_in(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name)).lower()


def _could_identify(values: "pd.Series[Any]") -> bool:
    """Under `email`, yes and no cannot, nor can the amounts that were spent on it."""
    if values.empty:
        return False
    match kind_of(values):
        case "number":
            return bool((values % 1 == 0).all() and values.median() >= 10 ** (_FEWEST_DIGITS - 1))
        case "text":
            distinct = values.unique()
            are_labels = len(distinct) <= min(_FEW_LABELS, len(values) / 2)
            return not are_labels or any(map(_has_many_digits, distinct))
        case "date":
            return True


def _has_many_digits(value: object) -> bool:
    return sum(map(str.isdigit, _written(value))) >= _FEWEST_DIGITS


def _written(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()
