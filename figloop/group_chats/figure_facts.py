"""What is known of a figure beyond its pixels, and which numbers of a description that bears out."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from figloop.text import one_line

_MOST_ROWS, _MOST_PAIRED = 150, 12
_NUMBER = re.compile(
    r"(?<![\w.,])(?P<digits>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)(?:\s?(?P<scale>thousand|million|billion|bn|[kKMB])\b)?"
    r"(?P<percent>\s?(?:%|per ?cent))?"
)
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9, "b": 1e9}
_BOUND = re.compile(r"(?i)\b(over|above|more than|exceed\w*|(under|below|less than|fewer than))\W*$")
_DIFFERS = (
    r"(?i)\b(by|differ\w*|gap|more|less|fewer|higher|lower|above|below|ahead|behind|"
    r"rise|fall|drop|gain|(in|de)crease|range)\b|\b(up|down|rose|fell|grew)\b"
)
_COMBINES = r"(?i)\b(total\w*|sum|together|combined|altogether|average\w*|mean|median)\b"
_COUNTED = re.compile(r"\s?-?\s?[a-z]+(?: [a-z]+)?s\b|\s(?:series|in all)|-")


@dataclass(frozen=True)
class FigureFacts:
    account: str
    values: str
    """As values.csv has them."""
    words: str = ""
    """The figure's own, or its caption."""

    @cached_property
    def _rows(self) -> list[dict[str, str]]:
        return list(csv.DictReader(io.StringIO(self.values)))

    @cached_property
    def _series(self) -> dict[str, list[dict[str, str]]]:
        series: dict[str, list[dict[str, str]]] = {}
        for row in (each for each in self._rows if re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?", each["y"])):
            series.setdefault(one_line(f"{row['series']} in panel {row['panel']}", 80), []).append(row)
        return series

    def __str__(self) -> str:
        parts = [
            "Facts about the figure. Take every number from these, and none from the picture.",
            self.account,
            self.words,
        ]
        room = max(4, _MOST_ROWS // max(1, len(self._series)))
        for name, rows in list(self._series.items())[:40]:
            values = [float(each["y"]) for each in rows]
            kept = {
                *np.linspace(0, len(rows) - 1, room).astype(int).tolist(),
                int(np.argmin(values)),
                int(np.argmax(values)),
            }
            listed = "; ".join(f"{one_line(rows[at]['x'], 60)}: {values[at]:.6g}" for at in sorted(kept))
            some = f", {len(kept)} of {len(rows):,} with the lowest and the highest" if len(kept) < len(rows) else ""
            parts.append(f"Drawn values of {name}{some}: {listed}")
        return "\n".join(filter(None, parts))


def unsupported_numbers(text: str, figures: Sequence[FigureFacts]) -> list[str]:
    """A number must be right to its last digit: 413 is 412.7, and "about 410" is a guess."""
    series = [np.array([float(row["y"]) for row in rows]) for each in figures for rows in each._series.values()]
    names = " ".join(
        f"{each.account} {each.words} " + " ".join({f"{r['panel']} {r['series']} {r['x']}" for r in each._rows})
        for each in figures
    )
    named = np.array([float(each["digits"].replace(",", "")) for each in _NUMBER.finditer(names)])
    found = []
    for sentence in re.split(r"(?<=[.!?])\s+|\n", re.sub(r"(?m)^\s*\d+[.)] ", "", text)):
        for match in _NUMBER.finditer(sentence):
            scale = _SCALES.get((match["scale"] or "").lower(), 1)
            number, slack = (
                float(match["digits"].replace(",", "")),
                0.5001 * 10.0 ** -len(match["digits"].partition(".")[2]),
            )
            known = np.abs(np.concatenate([named, *_borne_out(series, sentence, match)]))
            if bound := _BOUND.search(sentence[: match.start()]):  # "Over 400" holds for 412.7.
                number, slack = number * (0.925 if bound[2] else 1.075), 0.075 * number
            if not any((np.abs(known / each - number) <= slack).any() for each in {1, scale}):
                found.append(match[0])
    return list(dict.fromkeys(found))


def _borne_out(
    series: Sequence[NDArray[np.float64]], sentence: str, match: re.Match[str]
) -> Iterator[NDArray[np.float64]]:
    """The drawn values, and what the sentence says that it derives from them."""
    yield from series
    notable = np.concatenate(
        [np.empty(0), *(e if len(e) <= _MOST_PAIRED else [e[0], e[-1], e.min(), e.max()] for e in series[:6])]
    )
    with np.errstate(all="ignore"):
        if match["percent"]:
            yield from (100 * part for each in series for part in (each, each / each.sum()))
        if match["percent"] and re.search(_DIFFERS, sentence):
            yield 100 * (np.divide.outer(notable, notable).ravel() - 1)
        elif re.match(r"\s?(times|×|x\b|-?fold)", sentence[match.end() :]):
            yield np.divide.outer(notable, notable).ravel()
        elif re.search(_DIFFERS, f"{sentence[: match.start()][-16:]} {sentence[match.end() :][:24]}"):
            yield np.subtract.outer(notable, notable).ravel()
    if re.search(_COMBINES, sentence):
        yield np.array(
            [
                combine(each)
                for each in (*series, *([np.concatenate(series)] if series else []))
                for combine in (np.sum, np.mean, np.median)
            ]
        )
    if _COUNTED.match(sentence, match.end()) and match["digits"].isdecimal():
        yield np.array([len(series), sum(map(len, series)), *map(len, series)], float)
    if re.search(r"(?i)\b(axis|scale)\b", sentence) and len(notable):
        number = float(match["digits"].replace(",", ""))
        yield np.array([number] if number <= 1.3 * np.abs(notable).max() else [], float)
