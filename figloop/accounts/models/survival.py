"""A survival curve by Kaplan and Meier, or its complement, with its band and its censored times."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from figloop.accounts.drawn import Drawn
from figloop.accounts.models.bands import LEVELS, Band, multiples, normal_quantile
from figloop.accounts.models.curve import Estimate
from figloop.accounts.models.model import Interval, Model
from figloop.accounts.models.sources import Column, Source, Work
from figloop.accounts.words import NO, YES
from figloop.render.scene import Floats

_EXACT = 1e-6
_ROUNDED = 6e-4
"""A share may be rounded to three decimals. The times must then still be exact."""
_PERCENT = 100.0


@dataclass(frozen=True, eq=False)
class Survival:
    """A step curve that only falls from a whole, or only rises from nothing."""

    drawn: Drawn
    drop_times: Floats
    shares: Floats
    """Of those who remain after each drop."""
    whole: float
    is_rising: bool

    @property
    def names(self) -> Sequence[str]:
        return [self.drawn.name]

    def columns_in(self, source: Source) -> Sequence[Sequence[Column]]:
        times = [column for column in source.measures if column.span[0] >= 0]
        times.sort(key=lambda column: self.drop_times[-1] not in column.values)
        return [(event, time) for time in times for event in events_in(source) if event.name != time.name]

    def estimate(self, columns: Sequence[Column], cells: Sequence[Floats], work: Work) -> Estimate | None:
        events, times = cells
        count = len(self.drop_times)
        if events.sum() < count:
            return None
        table = LifeTable(times, events)
        if len(table.times) < count or np.abs(table.shares[:count] - self.shares).max() > _ROUNDED:
            return None
        # The axis may be in years where the column is in days.
        unit = table.times[count - 1] / self.drop_times[-1] if count > 1 and self.drop_times[-1] else 1
        is_on_time = np.allclose(table.times[:count] / unit, self.drop_times, rtol=_EXACT, atol=0)
        misses_a_drop = (table.times[count:] / unit < self.drawn.x.max() * (1 - _EXACT)).any()
        if not is_on_time or misses_a_drop:
            return None
        return self._estimate_from(LifeTable(times / unit, events), columns, unit)

    def _estimate_from(self, table: "LifeTable", columns: Sequence[Column], unit: float) -> Estimate:
        event, time = columns
        count = int(table.events.sum())
        halved = table.times[table.shares <= 0.5 + 1e-12]
        details = [f"{count:,} event{'s' * (count != 1)}"]
        details += [] if np.isclose(unit, 1) else [f"{time.name} divided by {unit:.6g}"]
        model = Model(
            "survival",
            f"{'complement of the ' * self.is_rising}Kaplan–Meier estimate",
            len(table.events),
            {"events": count} | ({"median": float(halved[0])} if len(halved) else {}),
            terms=f" (with {event_words(event)} as the event)",
            detail="; ".join(details),
            is_along_x=True,
            whole=self.whole,
            times=table.row_times,
            events=table.events,
            takes_no_for_the_event=event_value(event).strip().lower() in NO,
        )
        return Estimate(
            model, lambda x: map(self._as_drawn, table.bands(x)), part_shown_by=lambda other: self._part(table, other)
        )

    def _heights(self, shares: Floats) -> Floats:
        return self.whole * (1 - shares if self.is_rising else shares)

    def _as_drawn(self, band: Band) -> Band:
        low, high = (band.high, band.low) if self.is_rising else (band.low, band.high)
        return Band(band.interval, self._heights(low), self._heights(high))

    def _part(self, table: "LifeTable", other: Drawn) -> str:
        """A mark at the time of an event may stand at either end of its drop."""
        if other.shape != "points":
            return ""
        heights = [self._heights(table.share_at(other.x * (1 + side * _EXACT))) for side in (-1, 1)]
        if not (np.abs(np.array(heights) - other.values).min(axis=0) <= _ROUNDED * self.whole).all():
            return ""
        marked = np.unique(other.x)
        for part, times in (("censored times", table.row_times[table.events == 0]), ("events", table.times)):
            times = np.unique(times[times <= marked[-1] * (1 + _EXACT)])
            if len(times) == len(marked) and np.allclose(times, marked, rtol=_EXACT, atol=0):
                return part
        return ""


@dataclass(frozen=True, eq=False)
class LifeTable:
    row_times: Floats
    events: Floats

    @cached_property
    def _deaths(self) -> tuple[Floats, Floats]:
        times, counts = np.unique(self.row_times[self.events == 1], return_counts=True)
        return times, counts.astype(float)

    @property
    def times(self) -> Floats:
        """At which there is an event."""
        return self._deaths[0]

    @cached_property
    def _at_risk(self) -> Floats:
        return np.asarray(len(self.row_times) - np.searchsorted(np.sort(self.row_times), self.times), dtype=float)

    @cached_property
    def shares(self) -> Floats:
        return np.cumprod(1 - self._deaths[1] / self._at_risk, dtype=np.float64)

    def share_at(self, x: Floats) -> Floats:
        return np.append(1, self.shares)[np.searchsorted(self.times, x, side="right")]

    def bands(self, x: Floats) -> Iterator[Band]:
        """From Greenwood's variance, on each of the usual scales."""
        deaths, later = self._deaths[1], x * (1 + _EXACT)
        variances = np.cumsum(deaths / (self._at_risk * (self._at_risk - deaths)))
        share = self.share_at(later)
        relative = np.sqrt(np.append(0, variances)[np.searchsorted(self.times, later, side="right")])
        for level in LEVELS:
            reach = normal_quantile(level) * np.array([-relative, relative])
            limits = {
                "Greenwood": share * (1 + reach),
                "log": share * np.exp(reach),
                "log-log": share ** np.exp(reach / np.log(share)),
            }
            for method, ends in limits.items():
                yield Band(Interval("CI", level, method), *ends.clip(0, 1))
                yield Band(Interval("CI", level, method), *ends)
        for band in multiples(share, share * relative, "SEM"):
            yield from (band, Band(band.interval, band.low.clip(0, 1), band.high.clip(0, 1)))


def events_in(source: Source) -> list[Column]:
    """Each way to say which rows had the event, as 1 and 0. Its key has only the values that count."""
    found = []
    for flag in source.flags:
        assert flag.key is not None
        places = np.arange(len(flag.key))
        choices = [places == place for place in places[::-1]]
        choices += [places != place for place in places] if len(places) > 2 else []
        for chosen in choices:
            values = np.where(np.isnan(flag.values), np.nan, np.isin(flag.values, places[chosen]))
            found.append(Column(flag.name, values, replace(flag.key, values=flag.key.values[chosen])))
    return found


def event_words(event: Column) -> str:
    """Such as `died`, or `status 2`."""
    return event.name + event_value(event)


def event_value(event: Column) -> str:
    assert event.key is not None
    values = [event.key.text(place) for place in range(len(event.key))]
    is_a_yes = len(values) == 1 and values[0].lower() in YES
    return "" if is_a_yes else f" {' or '.join(values)}"


def survival_curves(drawn: Drawn) -> list[Survival]:
    if (steps := steps_of(drawn)) is None:
        return []
    x, levels = steps
    is_rising = bool(levels[-1] > levels[0])
    curves = []
    for whole in (1.0, _PERCENT):
        shares = 1 - levels / whole if is_rising else levels / whole
        falls = -np.diff(shares, prepend=1)
        drops = falls > 1e-12
        if drops.any() and (falls > -1e-12).all() and shares[-1] > -1e-12:
            curves.append(Survival(drawn, x[drops], shares[drops], whole, is_rising))
    return curves[:1]


def steps_of(drawn: Drawn) -> tuple[Floats, Floats] | None:
    """Each place once, with the level that holds from there on. Steps may also be drawn corner by corner."""
    x, levels = drawn.x, drawn.values
    if drawn.shape not in ("line", "area") or drawn.is_outline or len(x) < 2 or (np.diff(x) < 0).any():
        return None
    if drawn.mark.steps == "pre":
        x, levels = x[:-1], levels[1:]
    elif drawn.mark.steps != "post" and (np.diff(x) * np.diff(levels)).any():
        return None
    is_last = np.append(np.diff(x) > 0, True)
    return x[is_last], levels[is_last]
