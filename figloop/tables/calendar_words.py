"""The names of months and weekdays, from pandas and CLDR, and the formats that a written date may have."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Literal

import pandas as pd

Cycle = Literal["months", "days"]

MONTHS = tuple(pd.Timestamp(2024, month, 1).month_name() for month in range(1, 13))
"""In English, from January."""
WEEKDAYS = tuple(pd.Timestamp(2024, 1, day).day_name() for day in range(1, 8))
"""In English, from Monday."""

_LANGUAGES = ("de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "cs", "tr", "ru")
_SHORTEST = 3
_CLOCK = re.compile(
    r"(?<!\d)\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>[.,]\d+)?)?(?:(?P<gap>\s?)(?P<half>[AP]M))?", re.IGNORECASE
)
_ORDERS = ("mdY", "dmY", "Ymd", "mdy", "dmy", "ymd", "mY", "Ym")
_ORDERS_WITH_A_NAME = ("dbY", "bdY", "Ybd", "dby", "bdy", "bY", "Yb", "by")
_PACKED = ("%Y%m%d:%H%M", "%Y%m%d %H:%M", "%Y%m%d %H:%M:%S", "%Y%m%dT%H%M%S", "%Y%m%d %H%M%S", "%Y%m%d_%H%M%S")
_JOINING_WORDS = {"at", "de", "um", "à", "Uhr", "M", "T", "Z", "GMT", "UTC", *"年月日년월일"}
_IN_DIGITS = re.compile(r"\d+(?:[-/.年月년월] ?\d+){1,2}|\d{4}M\d")


def places_in(cycle: Cycle, words: Sequence[str], *, in_any_language: bool = False) -> list[int]:
    """The place of each word from 0, if one language has them all as names or the start of names. Otherwise none."""
    for language in ("en", *_LANGUAGES) if in_any_language else ("en",):
        places = _places_by_stem(cycle, language)
        if all(_plain(word) in places for word in words):
            return [places[_plain(word)] for word in words]
    return []


def place_in(cycle: Cycle, word: str, *, in_any_language: bool = False) -> int | None:
    return next(iter(places_in(cycle, [word], in_any_language=in_any_language)), None)


def _plain(word: str) -> str:
    letters = unicodedata.normalize("NFKD", word.casefold().strip(". "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


@cache
def _places_by_stem(cycle: Cycle, language: str) -> dict[str, int]:
    """A start that two names share, as `jui` in French, names neither."""
    meanings: dict[str, set[int]] = {}
    for place, name in _names(cycle, language):
        for length in range(min(_SHORTEST, len(name)), len(name) + 1):
            meanings.setdefault(name[:length], set()).add(place)
    return {stem: min(places) for stem, places in meanings.items() if len(places) == 1}


def _names(cycle: Cycle, language: str) -> list[tuple[int, str]]:
    if language == "en":
        return list(enumerate(map(_plain, MONTHS if cycle == "months" else WEEKDAYS)))
    from babel import Locale

    forms, first = getattr(Locale(language), cycle), 1 if cycle == "months" else 0
    return [
        (number - first, _plain(name))
        for context, width in product(("format", "stand-alone"), ("wide", "abbreviated"))
        for number, name in forms[context][width].items()
    ]


def formats_of(text: str) -> list[str]:
    """The `strptime` formats that fit the shape of one date with English names. Its column decides among them."""
    if re.match(r"\d{8}", text):
        return list(_PACKED)
    pieces = re.findall(r"%.|\d+|[^\W\d_]+|.", _CLOCK.sub(_clock_format, text.replace("%", "%%"), count=1))
    fields: list[int] = []
    has_a_name = False
    for place, piece in enumerate(pieces):
        if piece.isdecimal():
            fields.append(place)
        elif place_in("months", piece) is not None:
            fields.append(place)
            has_a_name = True
        elif place_in("days", piece) is not None:
            pieces[place] = "%a" if len(piece) == _SHORTEST else "%A"
        elif piece.isalpha() and piece not in _JOINING_WORDS:
            return []
    if not (has_a_name or _IN_DIGITS.search(text)):  # 2023T4 is a quarter, and 10 11 12 no date.
        return []
    shape = "".join(_shape_of(pieces[place]) for place in fields)
    orders = [order for order in (*_ORDERS, *_ORDERS_WITH_A_NAME) if re.sub("[mdy]", "n", order) == shape]
    formats = []
    for order, name in product(orders, ("b", "B") if has_a_name else ("",)):  # May is both short and whole.
        directives = dict(zip(fields, order.replace("b", name), strict=True))
        formats.append(
            "".join(f"%{directives[place]}" if place in directives else piece for place, piece in enumerate(pieces))
        )
    return formats


def _shape_of(field: str) -> str:
    """A name, a whole year, or a number that may be a day, a month or a year."""
    return {1: "n", 2: "n", 4: "Y"}.get(len(field), "?") if field.isdecimal() else "b"


def _clock_format(clock: re.Match[str]) -> str:
    seconds = ":%S" if clock["seconds"] else ""
    fraction = f"{clock['fraction'][0]}%f" if clock["fraction"] else ""
    return f"%I:%M{seconds}{fraction}{clock['gap']}%p" if clock["half"] else f"%H:%M{seconds}{fraction}"
