"""Columns that are the steps of one axis, such as years, months or wavelengths."""

import re
from collections import defaultdict
from dataclasses import dataclass

from figloop.tables.calendar_words import place_in
from figloop.tables.periods import first_months, may_be_months, steps_named
from figloop.tables.profile.roles import Roles


@dataclass(frozen=True)
class Across:
    columns: tuple[str, ...]
    dimension: str
    """A word for what they step through."""
    year: str | None = None
    """The column that says of which year a row's months or quarters are."""


def find_across(roles: Roles) -> Across | None:
    alike, in_any_language = defaultdict[str, list[str]](list), may_be_months(roles.numbers)
    for name in roles.numbers:
        is_a_month = place_in("months", name, in_any_language=in_any_language) is not None
        alike["month" if is_a_month else _shape_of(name)].append(name)
    for shape, names in sorted(alike.items(), key=lambda entry: -len(entry[1])):
        if len(names) < 2:
            break
        years = (name for name in roles.numbers if name not in names and roles.is_year(name))
        if first_months(names) and (year := next(years, None)):
            return Across(tuple(names), "quarter" if names[0][0] in "Qq" else "month", year)
        if not (steps := steps_named(names)):
            continue
        if steps[0] != "year" and any(other.startswith(f"{shape} ") for other in alike):
            return None  # One of the periods has more to its name, and would go missing.
        corner = re.fullmatch(r"[(\[](.+)[)\]]", next(iter(roles.table.kinds)))
        return Across(tuple(names), corner[1] if corner else steps[0])
    return None


def _shape_of(name: str) -> str:
    """With `a` for each word, and `0` for each number."""
    return re.sub(r"[A-Za-z]{3,}", "a", re.sub(r"\d+(\.\d+)?", "0", name))
