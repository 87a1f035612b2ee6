"""Numbers as people write them: with separators, currency, percent signs and brackets."""

import re
from collections.abc import Iterable, Sequence

from figloop.tables.load_steps import LoadSteps, cell
from figloop.text import literal, quoted

_MISSING = r"""
na n/a n.a. n.a #n/a #na nan null none nil missing unknown nd n.d. k.a. <na> tbd \N
- -- --- – — . .. ... ? #div/0! #value! #ref! #num! #name?
"""
MISSING_WORDS = frozenset({"", "no data", *_MISSING.lower().split()})
_SIGNS = r"US\$|R\$|[$€£¥₹%]|USD|EUR|GBP|CHF"
_GAPS = " \u00a0\u202f\u2009'’"
_DIGITS = rf"(?:\d{{1,3}}(?:[,.{_GAPS}]\d{{2,3}})*[,.{_GAPS}]\d{{3}}|\d+)(?:[.,]\d*)?(?:[eE][-+]?\d+)?|[.,]\d+"
_NUMBER = re.compile(rf"\s*[(+\-−–]?\s*(?:{_SIGNS})?\s*[(\-−]?({_DIGITS})\s*(?:{_SIGNS})?\s*[)\-]?\s*(?:{_SIGNS})?\s*")
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # East Asian full-width forms.
_CODE = re.compile(r"\s*(0\d+|\d{17,})\s*")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text.translate(_NARROW)))


def are_codes(values: Iterable[str]) -> bool:
    """A leading zero, or more digits than a number can hold."""
    return any(map(_CODE.fullmatch, values))


def _digits(values: Iterable[str]) -> list[str]:
    return [match[1] for value in values if (match := _NUMBER.fullmatch(value.translate(_NARROW)))]


def decimal_marks(values: Iterable[str]) -> set[str]:
    """Those that the values prove."""
    proven = set()
    for digits in _digits(values):
        marks = re.findall("[.,]", digits)
        if marks and not _EITHER_WAY.fullmatch(digits):
            proven.add({".": ",", ",": "."}[marks[-1]] if marks.count(marks[-1]) > 1 else marks[-1])
    return proven


def may_hide_thousands(values: Sequence[str]) -> bool:
    """As in 1.234, which pandas would read as a fraction without a word."""
    return not decimal_marks(values) and any(_EITHER_WAY.fullmatch(each) and "." in each for each in _digits(values))


def convert_numbers(
    loading: LoadSteps, column: str, values: Sequence[str], decimal: str | None, elsewhere: set[str]
) -> bool:
    """`values` are its distinct cells, `decimal` the user's word, and `elsewhere` what other columns prove."""
    present = [each for each in values if each.strip().lower() not in MISSING_WORDS]
    odd = [each for each in present if not is_number(each)]
    if odd and len(odd) <= 0.2 * len(present):
        loading.notes.append(f"kept {quoted(column)} as text because of {quoted(odd[0])}")
    if odd or not present or are_codes(present):
        return False
    mark = _decimal_mark(loading, column, present, decimal, elsewhere)
    code, used = cell(column), set("".join(present))
    if any(ord(each) in _NARROW for each in used):
        code, used = code + '.str.normalize("NFKC")', set("".join(used).translate(_NARROW))
    if used & set("(−–") or any(each.rstrip().endswith("-") for each in present):
        code += r'.str.replace(r"^(.*)-\s*$", r"-\1", regex=True).str.replace(r"[(−–]", "-", regex=True)'
    if used - set(f"0123456789-+eE{mark}"):
        exponent = "eE" if any(re.search(r"\d[eE][-+]?\d", each) for each in present) else ""
        code += f'.str.replace(r"[^-0-9{mark}{exponent}]", "", regex=True)'
    code += '.str.replace(",", ".")' if mark == "," and "," in used else ""
    loading.do(f'{cell(column)} = pd.to_numeric({code}, errors="coerce")')
    signs = set(re.findall(_SIGNS, " ".join(present)))
    if len(signs) > 1:
        loading.doubts[column] = (
            f"The column {quoted(column)} mixes {' and '.join(sorted(signs))}. Convert it to one unit."
        )
    if signs:
        loading.units[column] = min(signs)
    gaps = [literal(each) for each in values if each.strip() and each.strip().lower() in MISSING_WORDS]
    loading.notes.append(
        f"read {quoted(column)} as numbers"
        + (" with a decimal comma" if mark == "," and "," in used else "")
        + (f", and {gaps[0]} as missing" if gaps else "")
    )
    return True


def _decimal_mark(
    loading: LoadSteps, column: str, values: Sequence[str], given: str | None, elsewhere: set[str]
) -> str:
    proven, digits = decimal_marks(values), _digits(values)
    unclear = next((each for each in digits if _EITHER_WAY.fullmatch(each)), None)
    if len(proven) > 1:
        loading.doubts[column] = (
            f"The column {quoted(column)} mixes decimal points and decimal commas. Use one of them."
        )
    if proven or unclear is None:
        return max(proven, default=".")
    if given or len(elsewhere) == 1:
        return given or next(iter(elsewhere))
    # Beside 950, or with a currency sign, 1,234 is no fraction.
    groups = any(each.isdecimal() and len(each) == 3 for each in digits) or re.search("[$€£¥₹]", values[0])
    if groups or "." in unclear:
        return "," if groups and "." in unclear else "."
    loading.doubts[column] = (
        f"In the column {quoted(column)}, {unclear} may be {unclear.replace(',', '')} or {unclear.replace(',', '.')}. "
        'Settle it with --decimal "." or --decimal ",".'
    )
    return "."
