"""A long table may give each row's unit or currency in a column of its own."""

import re

from figloop.tables import column_names
from figloop.tables.column_names import stems_in, words_of
from figloop.tables.profile.roles import Roles, remembered
from figloop.tables.unit_words import CURRENCIES, is_surely_a_unit

_MOST_UNITS = 200
_CURRENCY_WORDS = {"currency", "ccy", "curr", "wahrung", "devise", "moneda"}
_UNIT_WORDS = {"unit", "uom", "einheit", "unite", "unidad"}
_NO_OWNER = {*_CURRENCY_WORDS, *_UNIT_WORDS, "of", "measure", "measurement", "code", "name", "iso"}
_ANY_VALUE = {"value", "result", "amount", "quantity", "qty", "total", "wert"}


def find_unit_column(roles: Roles, measure: str) -> str | None:
    for column in filter(roles.is_text, roles.keys):
        if _holds_currencies(roles, column):
            fits = _is_in_the_currency(roles, measure, column)
        else:
            fits = _holds_units(roles, column) and _is_in_the_unit(roles, measure, column)
        if fits and roles.distinct(column) > 1:
            return column
    return None


@remembered
def _labels(roles: Roles, column: str) -> list[str]:
    return [str(label) for label in roles.sample[column].dropna().unique()[:_MOST_UNITS]]


def _holds_currencies(roles: Roles, column: str) -> bool:
    if _CURRENCY_WORDS & {*stems_in(column)}:
        return True
    labels = _labels(roles, column)
    return bool(labels) and {*labels} <= CURRENCIES


def _holds_units(roles: Roles, column: str) -> bool:
    """A hospital has units too, so the cells must bear the name out."""
    words = {*stems_in(column)}
    if not words & _UNIT_WORDS:
        return False
    if words & {"uom", "einheit", "measure", "measurement"} or _owners(roles, column):
        return True
    labels = _labels(roles, column)
    return 2 * sum(map(is_surely_a_unit, labels)) >= max(1, len(labels))


def _owners(roles: Roles, column: str) -> list[str]:
    """`harvest_unit` is the unit of `harvest`."""
    own = {*stems_in(column)} - _NO_OWNER
    return [measure for measure in roles.measures if own and own <= {*stems_in(measure)} <= own | _ANY_VALUE]


def _neighbour(roles: Roles, column: str) -> str | None:
    """A unit usually follows its value."""
    names = list(roles.table.kinds)
    place = names.index(column)
    beside = [*names[:place][-1:], *names[place + 1 : place + 2]]
    return next(filter(roles.is_measure, beside), None)


def _is_in_the_unit(roles: Roles, measure: str, column: str) -> bool:
    if owners := _owners(roles, column):
        return measure in owners
    values = [other for other in roles.measures if stems_in(other) and {*stems_in(other)} <= {*_ANY_VALUE, "obs"}]
    neighbour = _neighbour(roles, column)
    if neighbour in values or not values:
        return measure == neighbour
    return measure in values


def _is_in_the_currency(roles: Roles, measure: str, column: str) -> bool:
    if _is_converted(roles, measure):
        return False
    if owners := _owners(roles, column):
        return measure in owners
    money = [other for other in roles.measures if _is_money(other) and not _is_converted(roles, other)]
    return measure in money if money else measure == _neighbour(roles, column) and not column_names.is_a_tally(measure)


def _is_money(measure: str) -> bool:
    is_named = column_names.is_money(measure) or bool(words_of(measure) & {"value", "total", "tax", "net", "gross"})
    is_relative = bool(words_of(measure) & {"rate", "%", "pct", "percent"})
    return (is_named or column_names.is_a_price(measure)) and not (is_relative or column_names.is_a_tally(measure))


def _is_converted(roles: Roles, measure: str) -> bool:
    """Its name or its cells give one currency for all rows."""
    words = {word.upper() for word in words_of(measure)} | {*re.findall(r"\W", measure)}
    return measure in roles.table.units or bool(words & {*CURRENCIES, "CONVERTED", "BASE", "REPORTING"})
