"""The simple filters that a script spells out, such as `df.region != "North"`, as hints for recognition."""

import ast
import operator
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from figloop.queries import dates

TESTS: dict[str, Any] = {
    "is": operator.eq,
    "is not": operator.ne,
    "<": operator.lt,
    "≤": operator.le,
    ">": operator.gt,
    "≥": operator.ge,
    "is one of": lambda cells, values: cells.isin(values),
    "is none of": lambda cells, values: ~cells.isin(values),
    "is within": lambda cells, ends: cells.between(*ends),
}
_OPERATORS = dict(zip((ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn), TESTS, strict=False))
_PARTS = {
    "year": "year",
    "month": dates.CALENDAR_MONTH,
    "quarter": dates.QUARTER_OF_THE_YEAR,
    "hour": dates.HOUR_OF_THE_DAY,
    **dict.fromkeys(("dayofweek", "weekday", "day_of_week"), dates.WEEKDAY),
}
ATTRIBUTES = {part: attribute for attribute, part in _PARTS.items()}
"""What pandas calls each part of a date."""
_MOST = 6


class ScriptFilter(NamedTuple):
    column: str
    part: str
    """Of a date, or empty."""
    test: str
    value: Any


def filters_in(script: str, columns: Collection[str]) -> list[ScriptFilter]:
    with suppress(SyntaxError, ValueError, RecursionError):
        tree = ast.parse(script)
        names = {
            node.targets[0].id: node.value
            for node in ast.walk(tree)
            if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        }
        return list(dict.fromkeys(_Reader(columns, names).filters(tree)))[:_MOST]
    return []


class _Reader(NamedTuple):
    columns: Collection[str]
    names: dict[str, ast.expr]

    def filters(self, tree: ast.AST) -> Iterator[ScriptFilter]:
        negated = {node.operand for node in ast.walk(tree) if isinstance(node, ast.UnaryOp)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Compare) and type(node.ops[0]) in _OPERATORS:
                yield from self._filter(node.left, _OPERATORS[type(node.ops[0])], node.comparators[0])
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
                subject, method, first = node.func.value, node.func.attr, node.args[0]
                if method == "query" and isinstance(first, ast.Constant):
                    with suppress(SyntaxError):
                        yield from self.filters(ast.parse(str(first.value).replace("@", "")))
                elif method == "between":
                    yield from self._filter(subject, "is within", ast.Tuple(node.args[:2]))
                elif method == "isin":
                    yield from self._filter(subject, "is none of" if node in negated else "is one of", first)
                elif method in ("eq", "ne"):
                    yield from self._filter(subject, "is" if method == "eq" else "is not", first)

    def _filter(self, subject: ast.expr, test: str, given: ast.expr) -> Iterator[ScriptFilter]:
        column, part = _column_and_part(subject)
        with suppress(ValueError, TypeError):
            value = ast.literal_eval(self.names.get(given.id, given) if isinstance(given, ast.Name) else given)
            value = tuple(value) if isinstance(value, list | set) else value
            hash(value)  # A ScriptFilter is kept in sets, so this refuses a dict.
            if column is not None and column in self.columns:
                yield ScriptFilter(column, part, test, value)


def _column_and_part(subject: ast.expr) -> tuple[str | None, str]:
    """Of `df["date"].dt.year`, of `df.region`, or of a bare name in a `query`."""
    match subject:
        case ast.Attribute(ast.Attribute(cells, "dt"), attribute) if attribute in _PARTS:
            return _column_and_part(cells)[0], _PARTS[attribute]
        case ast.Subscript(slice=ast.Constant(str(name))) | ast.Attribute(attr=name) | ast.Name(name):
            return name, ""
    return None, ""
