"""What a series is keyed by, and which key a label or a place on an axis means."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from figloop.accounts.drawn import Drawn
from figloop.accounts.times import DAYS, SECOND, day_named, days_of, period_of, period_starts, times_of
from figloop.accounts.words import NO, YES, abbreviates, meanings, plain, short_name, spellings
from figloop.render.scene import Floats
from figloop.tables.calendar_words import MONTHS, WEEKDAYS, Cycle, place_in

Places = NDArray[np.intp]
UNKNOWN, REST, UNLABELLED, OUTSIDE = -1, -2, -3, -4
"""A label that matches no key; an "Other"; no label at all; a time for which there is no key."""
BLANK = "(blank)"

_REST = re.compile(r"(all |the |\d+ )*(others?|rest|remaining|misc|miscellaneous|sonstige|andere|autres|otros)\b.*")
_MOST_ABBREVIATED, _MOST_PARSED = 200, 2000
_FIRST_YEAR, _LAST_YEAR = 1800, 2200


@dataclass(frozen=True, eq=False)
class Key:
    name: str
    """Such as `weather`, or `month of date`."""
    column: str | None
    kind: Literal["text", "number", "time", "month", "weekday"]
    values: NDArray[Any]
    """Each once. Times are days since 1970, months count from 1, and weekdays from Monday's 0. Those are sorted."""
    period: str = "s"
    """How long each time lasts, in pandas' letters."""
    part: str = ""
    """Which part of its column's dates it is."""

    @classmethod
    def of(cls, name: str, column: str | None, cells: "pd.Series[Any]") -> tuple[Self, NDArray[np.integer]]:
        """With each cell's place among the values, or -1 where it is missing."""
        if pd.api.types.is_datetime64_any_dtype(cells):
            codes, times = pd.factorize(cells.dt.tz_localize(None), sort=True)
            return cls(name, column, "time", days := days_of(times), period_of(days)), codes
        if pd.api.types.is_numeric_dtype(cells) and not pd.api.types.is_bool_dtype(cells):
            codes, numbers = pd.factorize(cells, sort=True)
            return cls(name, column, "number", np.asarray(numbers, dtype=float)), codes
        codes, texts = pd.factorize(cells)
        return cls(name, column, "text", np.array([str(text) for text in texts], dtype=object)), codes

    @classmethod
    def of_names(cls, names: Iterable[str]) -> Self:
        """Of columns or of series, for labels to be matched with."""
        return cls("column", None, "text", np.array(list(names), dtype=object))

    @classmethod
    def for_column(cls, column: str) -> Self:
        """With no values: a Proposal needs only its name."""
        return cls(column, column, "number", np.empty(0))

    def __len__(self) -> int:
        return len(self.values)

    def text(self, place: int) -> str:
        value = self.values[place]
        if self.kind in ("month", "weekday"):
            return str(MONTHS[int(value) - 1] if self.kind == "month" else WEEKDAYS[int(value)])
        if self.kind == "time":
            moment = times_of(self.values[place : place + 1])[0]
            return str(moment.to_period(self.period) if self.period in "YQM" else moment).removesuffix(" 00:00:00")
        return str(value) if self.kind == "text" else f"{value:.12g}"

    @property
    def is_years(self) -> bool:
        if self.kind == "number" and len(self):
            return bool(self.values[0] >= _FIRST_YEAR and self.values[-1] <= _LAST_YEAR and not (self.values % 1).any())
        return self.kind == "time" and self.period == "Y"

    def may_be_meant_by(self, name: str) -> bool:
        """A number within a name, as in `Model 2`, is a value of this key only if something says so."""
        is_a_bare_number = not name.strip(" .-0123456789")
        return self.kind != "number" or self.is_years or is_a_bare_number or bool(meanings(name) & meanings(self.name))

    def places(self, drawn: Drawn) -> Places:
        """Which key each value of the series stands at."""
        if drawn.labels is None:
            return self._by_position(drawn)
        places = self.places_named(drawn.labels)
        if drawn.shape in ("line", "points", "area") and drawn.x_axis.kind == "labelled" and self.kind == "number":
            by_position = self._by_position(drawn)  # Its ticks may be only a few of the numbers, reworded.
            if (by_position >= 0).all() and len({*places}) < len({*by_position}):
                return by_position
        return places

    def places_named(self, labels: Sequence[str], *, loosely: bool = True) -> Places:
        found = {label: self._named(label) if label.strip() else UNLABELLED for label in dict.fromkeys(labels)}
        if loosely and self.kind == "text" and len(self) * len(found) <= _MOST_ABBREVIATED**2:
            free = {name: place for name, place in self._by_name.items() if place not in found.values()}
            guesses = {
                label: [place for name, place in free.items() if abbreviates(plain(short_name(label)), name)]
                for label, place in found.items()
                if place == UNKNOWN
            }
            sure = {label: places[0] for label, places in guesses.items() if len(places) == 1}
            found |= {label: place for label, place in sure.items() if [*sure.values()].count(place) == 1}
        return np.array([found[label] for label in labels], dtype=np.intp)

    @cached_property
    def _by_name(self) -> dict[str, int]:
        names = [plain(value) for value in self.values] if self.kind == "text" else []
        places = {name: place for place, name in enumerate(names)}
        return places | {name: UNKNOWN for place, name in enumerate(names) if places[name] != place}

    @cached_property
    def _exact(self) -> dict[str, int]:
        texts = self.values if self.kind == "text" else ()
        return {" ".join(text.split()): place for place, text in enumerate(texts)}

    def _named(self, label: str) -> int:
        for words in spellings(label):
            if (place := self._exact.get(" ".join(words.split()))) is not None:
                return place
            place = self._by_name.get(plain(words), UNKNOWN)
            if (place := self._spelled(words) if place == UNKNOWN else place) != UNKNOWN:
                return place
        if (answer := self._as_a_flag(label)) != UNKNOWN:
            return answer
        return REST if _REST.fullmatch(plain(label)) else UNKNOWN

    def _as_a_flag(self, label: str) -> int:
        """Of a column `smoker` with 0 and 1, "Smokers" means 1 and "Non-smokers" 0."""
        answers = [plain(self.text(place)) for place in range(len(self))] if len(self) == 2 else []
        is_yes = [answer in YES for answer in answers]
        if sum(is_yes) != 1 or answers[is_yes.index(False)] not in NO:
            return UNKNOWN
        words, denials = meanings(label), {"no", "non", "not", "without"}
        return is_yes.index(not words & denials) if words - denials == meanings(self.name) - {"flag"} else UNKNOWN

    def _spelled(self, words: str) -> int:
        """A label that spells a number, a month, a weekday or a date."""
        if self.kind == "text":
            return int(self._through_times(lambda times: np.array([times._spelled(words)]), 1)[0])
        if self.kind == "weekday":
            return self._at(_calendar_place("days", words))
        if (month := _calendar_place("months", words)) is not None:
            if self.kind == "time":
                same = np.flatnonzero(times_of(self.values).month == month + 1)
                return int(same[0]) if self.period == "M" and len(same) == 1 else UNKNOWN
            return self._at(month + 1) if self.values[0] >= 1 and self.values[-1] <= 12 else UNKNOWN
        if self.kind == "time":
            day = day_named(words, self.period)
            return UNKNOWN if day is None else int(self._containing(np.array([day]))[0])
        numbers = re.findall(r"[-−]?\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})|(?<=\d):00\b", "", words))
        is_rescaled = re.search(r"(?i)\d\s*([kKM]|[ap]m)\b|[<>≤≥+]", words)
        return self._at(float(numbers[0].replace("−", "-"))) if len(numbers) == 1 and not is_rescaled else UNKNOWN

    def _at(self, number: float | None) -> int:
        same = np.flatnonzero(np.isclose(self.values, np.nan if number is None else number, 1e-9, 0))
        if len(same):
            return int(same[0])
        return OUTSIDE if self.is_years and _FIRST_YEAR <= (number or 0) <= _LAST_YEAR else UNKNOWN

    @cached_property
    def _as_times(self) -> "tuple[Key, Places] | None":
        """Texts that all name months or dates, as a key of that kind, and where each of its values is in this one."""
        months = np.array([_calendar_place("months", label) for label in self.values[:13]], dtype=float)
        if len(self) and np.isfinite(months).all() and len({*months}) == len(self):
            return Key(self.name, self.column, "month", np.sort(months) + 1), np.argsort(months)
        if not 0 < len(self) <= _MOST_PARSED or day_named(self.values[0]) is None:
            return None
        days = np.array([day_named(value) for value in self.values], dtype=float)
        if not np.isfinite(days).all() or len({*days}) < len(self):
            return None
        return Key(self.name, self.column, "time", np.sort(days), period_of(days)), np.argsort(days)

    def _through_times(self, find: "Callable[[Key], Places]", count: int) -> Places:
        if self._as_times is None:
            return np.full(count, UNKNOWN)
        places = find(self._as_times[0])
        return np.where(places >= 0, self._as_times[1][places.clip(0)], places)

    def _by_position(self, drawn: Drawn) -> Places:
        x, unknown = drawn.x, np.full(len(drawn.x), UNKNOWN)
        if self.kind == "text":
            return self._through_times(lambda times: times._by_position(drawn), len(x))
        if self.kind == "time" and drawn.is_dated:
            reach = 0.45 * DAYS[self.period]  # Grouped bars stand a little to either side of their time.
            later = self._containing(x + reach)
            is_beside = drawn.shape == "bars" and (later >= 0).all() and np.abs(self.values[later] - x).max() < reach
            return later if is_beside else self._containing(x)
        if drawn.is_dated:
            is_months = self.kind == "month" or (self.kind == "number" and "month" in self.name.lower())
            if not (self.is_years or is_months):
                return unknown
            x = np.asarray(times_of(x).year if self.is_years else times_of(x).month, dtype=float)
        elif self.kind == "weekday" or (self.kind == "time" and not self.is_years):
            return unknown
        return self.nearest(x) if drawn.shape in ("bars", "box") else self.nearest(x, 1e-6)

    def nearest(self, x: Floats, reach: float = 0.49) -> Places:
        """`reach` is a share of the smallest gap between keys."""
        values = times_of(self.values).year.to_numpy() if self.kind == "time" else self.values
        nearest = np.searchsorted((values[:-1] + values[1:]) / 2, x).clip(0, len(values) - 1)
        gap = np.diff(values).min() if len(values) > 1 else 1
        is_close = np.abs(values[nearest] - x) <= reach * gap + 1e-12 * np.abs(x)
        is_a_year = self.is_years & (x >= _FIRST_YEAR) & (x <= _LAST_YEAR) & (np.abs(x - x.round()) < 0.49)
        return np.where(is_close, nearest, np.where(is_a_year & ~np.isin(x.round(), values), OUTSIDE, UNKNOWN))

    def _containing(self, days: Floats) -> Places:
        days = days if self.period == "s" else period_starts(days + SECOND, self.period)
        places = np.searchsorted(self.values, days - SECOND / 2).clip(0, len(self) - 1)
        return np.where(np.abs(self.values[places] - days) < SECOND, places, OUTSIDE)


def _calendar_place(cycle: Cycle, label: str) -> int | None:
    """From 0. An axis may have room for only two letters of a name, as in Mo and Tu."""
    word, names = plain(label), MONTHS if cycle == "months" else WEEKDAYS
    if len(word) < 2 or not word.isalpha():
        return None
    places = [place for place, name in enumerate(names) if name.lower().startswith(word)]
    return places[0] if len(places) == 1 else place_in(cycle, word, in_any_language=True)
