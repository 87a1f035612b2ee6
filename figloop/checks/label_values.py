"""Reads the number or date that a label spells."""

import re
from datetime import datetime
from functools import lru_cache

_NUMBER = re.compile(r"([-+−]?)[$€£¥]?\s?((?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d*)?(?:[eE][-+]?\d+)?|\.\d+)\s?%?")
_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%d.%m.%Y", "%m-%d-%Y", "%d-%m-%Y", "%m/%d/%y", "%d/%m/%y"]
_DAYS += ["%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%b %d %Y", "%B %d, %Y"]
_DATES = [day + time for time in ("", " %H:%M", " %H:%M:%S", "T%H:%M:%S") for day in _DAYS]
_DATES += ["%Y-%m", "%m/%Y", "%b %Y", "%B %Y", "%b-%Y"]


def numbers(labels: list[str]) -> list[float] | None:
    """None unless every label is a number. A code with a leading zero is none."""
    matches = [_NUMBER.fullmatch(label.strip()) for label in labels]
    if not labels or not all(matches):
        return None
    if any(re.fullmatch(r"0\d{2,}", label) for label in labels):
        return None
    return [float(match[2].replace(",", "")) * (-1 if match[1] in ("-", "−") else 1) for match in matches if match]


def dates(labels: list[str]) -> list[tuple[str, list[float]]]:
    """Each spelling that fits all the labels, with the days since 1970 that it gives."""
    if not labels or not any(letter.isdigit() for letter in labels[0]):
        return []
    readings = []
    for spelling in _spellings_with(_signs_in(labels[0])):
        try:
            moments = [datetime.strptime(label.strip(), spelling) for label in labels]
        except ValueError:
            continue
        readings.append((spelling, [(moment - datetime(1970, 1, 1)).total_seconds() / 86400 for moment in moments]))
    return readings


@lru_cache(maxsize=64)
def _spellings_with(signs: str) -> list[str]:
    """strptime compiles a spelling anew each time, so it gets only those that may fit."""
    return [spelling for spelling in _DATES if _signs_in(spelling.replace("%", "")) == signs]


def _signs_in(text: str) -> str:
    return re.sub(r"[\w\s]", "", text)


def is_a_scale(labels: list[str]) -> bool:
    """Whether they are numbers or dates in order, so that a reader can tell the ones that are left out."""
    readings = [values for _, values in dates(labels)] + [numbers(labels) or []]
    return any(values and (values == sorted(values) or values == sorted(values, reverse=True)) for values in readings)
