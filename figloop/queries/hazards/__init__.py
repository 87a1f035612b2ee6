"""Ways in which a table is not what a Query takes it for, one to a file. Each gives a rival Query."""

from figloop.queries.hazards import (
    blank_keys,
    blank_values,
    counted_things,
    finer_than_the_dates,
    first_rows,
    mixed_units,
    other_readings,
    partial_periods,
    repeated_by_a_join,
    repeated_measure,
    repeated_rows,
    running_totals,
    totals,
    weights,
    window_of_rows,
)
from figloop.queries.hazards.rival import Rival
from figloop.queries.query import Query

_HAZARDS = (
    other_readings,
    totals,
    mixed_units,
    repeated_by_a_join,
    repeated_rows,
    repeated_measure,
    running_totals,
    counted_things,
    first_rows,
    finer_than_the_dates,
    partial_periods,
    blank_keys,
    blank_values,
    weights,
    window_of_rows,
)


def rivals_of(query: Query) -> list[Rival]:
    return [rival for hazard in _HAZARDS for rival in hazard.rivals(query)]
