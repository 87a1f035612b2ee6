"""A column's name as people write it: `body_mass_g` is "Body mass (g)"."""

import re
from dataclasses import dataclass, replace
from typing import Self

from figloop.text import one_line

_SPELLINGS = (
    "kg mg µg ng mm cm km µm nm mL dL ms kHz Hz mV kW MW GW kWh MWh GWh TWh mmHg kPa hPa kcal kJ ppm ppb mph bpm"
)
_SPELLINGS += " lb lbs oz ft ha USD EUR GBP CHF JPY CAD AUD kEUR kUSD"
_UNITS = {unit.lower(): unit for unit in _SPELLINGS.split()} | {
    **dict.fromkeys(("pct", "percent", "perc"), "%"),
    "ug": "µg",
    "um": "µm",
    "kmh": "km/h",
    "kph": "km/h",
    "m2": "m²",
    "km2": "km²",
    "m3": "m³",
    "degc": "°C",
}
# In lower case these would be other units. Mg may be magnesium.
_BY_CASE = {unit: unit for unit in ("mM", "µM", "nM", "pM", "mW", "mWh", "mS", "Nm")} | {"uM": "µM", "Mg": ""}
_SHORT_STATISTICS = {"tot": "total", "ttl": "total", "avg": "mean"}
_LENGTH = "length|height|depth|width|distance|elevation|altitude|diameter|radius"
# These are units only after a fitting word: `vitamin_c` has none.
_SHORT_UNITS = {
    "g": ("g", "mass|weight"),
    "t": ("t", "mass|weight|emission"),
    "m": ("m", _LENGTH),
    "l": ("L", "volume"),
    "c": ("°C", "temp"),
    "f": ("°F", "temp"),
    **{unit: (unit, "time|duration|latency|delay|wait|sleep") for unit in ("s", "h", "minutes", "hours", "days")},
    "years": ("years", "age|tenure|experience"),
}
# Two units in a row are a quotient only where the first is usually measured per the second: `kw_h` is none.
_QUOTIENTS = {
    "kg g mg µg ng mol mmol µmol nmol IU CFU": "ha m² m³ L dL mL kg g mol day h",
    "km m cm mm": "h s day yr",
    "L mL m³": "h min s day",
    "t W kWh USD EUR GBP": "m² ha kg kWh MWh",
}


def _quotient(words: str) -> tuple[str, str] | None:
    """The rest of the name and the unit, of such as `yield t ha` or `glucose mg per dl`."""
    if not (parts := re.fullmatch(r"(.*?\S) (\w+)(?: per |[ /])(\w+)", words)):
        return None
    for above, below in _QUOTIENTS.items():
        found = [
            next((unit for unit in known.split() if _is_spelled(unit, typed)), None)
            for known, typed in ((above, parts[2]), (below, parts[3]))
        ]
        if all(found):
            return parts[1], f"{found[0]}/{found[1]}"
    return None


def _is_spelled(unit: str, typed: str) -> bool:
    plain = unit.lower().translate(str.maketrans("µ²³", "u23"))
    return typed == unit or (typed.lower() == plain and typed not in _BY_CASE)


@dataclass(frozen=True)
class Name:
    words: str
    unit: str = ""
    mentions: tuple[str, ...] = ()
    """The groups or periods that its words already name, so that a title need not say "by" them again."""

    @classmethod
    def of(cls, column: str) -> Self:
        words = one_line(re.sub(r"(?<=[a-z]{2})([A-Z])(?=[a-z]{2})", lambda m: f" {m[1].lower()}", column), 80)
        if stated := re.fullmatch(r"(.*\S)[ _]*[(\[]([^()\[\]]{1,20})[)\]]", words):
            return cls(_readable(stated[1]), stated[2])
        spaced = words.replace("_", " ").strip()
        if quotient := _quotient(spaced):
            return cls(_readable(quotient[0]), quotient[1])
        head, _, last = spaced.rpartition(" ")
        short, after = _SHORT_UNITS.get(last.lower(), ("", ""))
        unit = short if short and re.search(after, head, re.IGNORECASE) else _UNITS.get(last.lower(), "")
        unit = _BY_CASE.get(last, unit)
        before = head.rpartition(" ")[2].lower()
        is_in_two_parts = " " in head and before in _UNITS  # Half of such a unit would be a wrong one.
        has_unit = head and unit and before not in ("per", "of", "in") and not is_in_two_parts
        return cls(_readable(head), unit) if has_unit else cls(_readable(words) or column)

    @classmethod
    def given(cls, label: str) -> Self:
        """The user's own words, with their unit told apart."""
        stated = re.fullmatch(r"(.*\S) \(([^()]{1,20})\)", label)
        return cls(stated[1], stated[2]) if stated else cls(label)

    def __str__(self) -> str:
        return f"{self.words} ({self.unit})" if self.unit else self.words

    @property
    def lower(self) -> str:
        """Within a sentence."""
        return in_sentence(self.words)

    def with_its_statistic_first(self) -> Self:
        """And in full, so that the same one is not put before it again: "Rain tot" is "Total rain"."""
        words = self.words.split()
        for place in (0, -1) if len(words) > 1 else ():
            if statistic := _SHORT_STATISTICS.get(words[place].lower()):
                del words[place]
                return self.worded(f"{statistic} {in_sentence(' '.join(words))}")
        return self

    def in_unit(self, unit: str) -> Self:
        return replace(self, unit=unit)

    def worded(self, words: str) -> Self:
        return replace(self, words=words[:1].upper() + words[1:])


def _readable(words: str) -> str:
    words = " ".join(words.replace("_", " ").split())
    words = re.sub(r"(?i)\b((?:wait|duration|delay|latency|runtime|commute)|time\b.*) min$", r"\1 (min)", words)
    words = re.sub(r"^([^()]+) (max|min|mean|avg)$", r"\2 \1", words)  # As one would say it.
    words = re.sub(r"\b(id|gdp|bmi|co2|no2|so2|pm10|pm25|sbp|dbp)\b", lambda word: word[0].upper(), words)
    first = words.partition(" ")[0]
    return words[0].upper() + words[1:] if first.islower() and first.isascii() else words


def in_sentence(words: str) -> str:
    """Capitalised words go into lower case; MPG and pH stay."""
    return re.sub(r"(?<![\w(°])[A-Z][a-z]+\b", lambda word: word[0].lower(), words)
