"""What a cell looks like: a number, with or without a flag, a limit, a date, a mark for no value, or a word."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from figloop.tables.calendar_words import MONTHS

Row = list[str]
Kind = Literal["blank", "mark", "number", "date", "word"]

_MISSING = r"""
na n/a n.a. n.a #n/a #na nan null none nil missing unknown nd n.d. k.a. <na> tbd \N
- -- --- – — . .. ... ? #div/0! #value! #ref! #num! #name?
"""
MISSING_WORDS = frozenset({"", "no data", *_MISSING.lower().split()})
"""These mean "no value" among dates as well as numbers."""
SIGNS = r"US\$|R\$|[$€£¥₹%]|USD|EUR|GBP|CHF"
NARROW = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFF01, 0xFFEF)}
"""The usual letter for each East Asian full-width or half-width form."""
FLAG = (
    r"(?:\s*[*†‡#]+|\s*\[\w{1,6}(?: \d+)?\]|\s*\([A-Za-z]{1,2}\)|"
    r"\s+[bcdefnprsuzAEPRT]{1,3}|[eprEPR]|[.,][-–—]{1,2})\s*$"
)
"""What statistical offices put after a number: provisional, estimated, revised, or a footnote. Or "no cents"."""
_GAPS = " \u00a0\u202f\u2009'’"
_DIGITS = rf"(?:\d{{1,3}}(?:[,.{_GAPS}]\d{{2,3}})*[,.{_GAPS}]\d{{3}}|\d+)(?:[.,]\d*)?(?:[eE][-+]?\d+)?|[.,]\d+"
_SIGN = rf"\s*(?:{SIGNS})?\s*"
_CLOSING = r"(?:\)|(?<![.,])-)?"  # 12.50- is negative, but 12.- only has no cents.
_NUMBER = re.compile(rf"\s*[(+±\-−–△▲]?{_SIGN}[(\-−]?({_DIGITS}){_SIGN}{_CLOSING}{_SIGN}")
_MARK = re.compile(
    r"[-–—.…*:_/?#~†‡]+|: ?[a-z]{1,3}|[\[(]\s?(\w{1,2}|low|n/a)\s?[\])]|[xXFMS]|MM|n\.?[cprs]\.?|n/[ad]|"
    r"(?i:suppressed|unreliable|withheld|confidential|not (available|applicable|reported|stated))"
)
_LIMIT = re.compile(r"[<>≤≥]=?\s?(?P<number>[\d.,]+\s?%?)|(?i:<\s?[a-z]{2,4}|bdl|b?lo[dq]|trace|not detected)")
_MONTH = rf"(?:{'|'.join(name[:3] for name in MONTHS)})[a-z]*\.?"
_DATE = re.compile(
    rf"\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{1,4}}|\d{{4}}[- /]?(?:[QMWSH]?\d\d?|{_MONTH})$|(?:Q\d|\d\d?)[- /]\d{{4}}$|"
    rf"(?:\w{{3,9}},? )?(?:\d\d?\.?[- /]?)?{_MONTH}[- /]?\d|\d+:\d\d|\d{{8}}[ T]\d",
    re.IGNORECASE,
)
_ONES = str.maketrans("23456789", "11111111")
_LONGEST = 60


class Look(NamedTuple):
    kind: Kind
    digits: str = ""
    """Of a number, without its sign and currency."""
    flag: str = ""
    is_a_limit: bool = False
    """Such as `<0.5` or `<LOD`, which count as marks."""


@lru_cache(maxsize=2**16)
def look_of(text: str) -> Look:
    text = text.translate(NARROW).strip()
    if not text or len(text) > _LONGEST:
        return Look("word" if text else "blank")
    if number := _NUMBER.fullmatch(text):
        return Look("number", number[1])
    if text.lower() in MISSING_WORDS or _MARK.fullmatch(text):
        return Look("mark")
    if limit := _LIMIT.fullmatch(text):
        return Look("mark", (limit["number"] or "").strip(" %"), is_a_limit=True)
    if (flag := re.search(FLAG, text)) and (number := _NUMBER.fullmatch(text[: flag.start()])):
        return Look("number", number[1], flag[0])
    return Look("date" if _DATE.match(text) else "word")


def is_number(text: str) -> bool:
    look = look_of(text)
    return look.kind == "number" and not look.flag


def shapes_of(cells: Iterable[str]) -> list[str]:
    """Each cell with 1 for its digits, but for leading zeros. A million numbers have a few shapes, which look alike."""
    text = "\0".join(cells).translate(_ONES).replace(".0", ".1")
    while "10" in text:
        text = text.replace("10", "11")
    return text.split("\0")


def filled(row: Row) -> int:
    return len(row) - row.count("") - sum(map(str.isspace, row))


def reach(row: Row) -> int:
    """How far its cells go, without the blank ones at its end."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def first_cell(row: Row) -> str:
    """The first that is filled."""
    return next(filter(None, map(str.strip, row)), "")
