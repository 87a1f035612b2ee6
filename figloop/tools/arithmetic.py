"""Evaluates arithmetic by walking its syntax tree. Nothing is executed, and huge results are refused."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from figloop.errors import InputError

Number = int | float
MAX_DIGITS, MAX_EXPRESSION = 3000, 2000
_MAX_FACTORIAL = 1000


def bounded(result: Any) -> Number:
    if isinstance(result, complex) or (isinstance(result, float) and not math.isfinite(result)):
        raise InputError("The result is not a finite real number.")
    if isinstance(result, int) and result.bit_length() * math.log10(2) > MAX_DIGITS:
        raise InputError(f"The result would have more than {MAX_DIGITS:,} digits, which is the limit.")
    return result if isinstance(result, float) else int(result)


def power(base: Number, exponent: Number) -> Number:
    if abs(base) > 1 and exponent > MAX_DIGITS / math.log10(abs(base)):
        raise InputError(f"The result would have more than {MAX_DIGITS:,} digits, which is the limit.")
    return bounded(base**exponent)


def factorial(number: Number) -> int:
    if not 0 <= number <= _MAX_FACTORIAL or number != int(number):
        raise InputError(f"A factorial needs a whole number from 0 to {_MAX_FACTORIAL:,}.")
    return math.factorial(int(number))


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Pow: power,
    ast.USub: operator.neg, ast.UAdd: operator.pos,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge,
}  # fmt: skip
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(math, name) for name in ("sqrt", "cbrt", "exp", "log", "log10", "log2", "floor", "ceil")},
    "sin": math.sin, "cos": math.cos, "tan": math.tan,
    "abs": abs, "min": min, "max": max, "factorial": factorial,
    "round": lambda number, digits=0: round(number, max(-MAX_DIGITS, digits)),
}  # fmt: skip
_CONSTANTS = {"pi": math.pi, "e": math.e}


def evaluate(expression: str) -> Number | bool:
    if len(expression) > MAX_EXPRESSION:
        raise InputError(f"An expression may have {MAX_EXPRESSION:,} characters. Work it out in parts.")
    try:
        return _value(ast.parse(expression.strip().replace("^", "**").replace("math.", ""), mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        raise InputError("That is no arithmetic expression, or it is nested too deeply.") from None


def _value(node: ast.expr) -> Number | bool:
    match node:
        case ast.Constant(value=int() | float() as number):
            return bounded(number)
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _OPERATORS:
            return bounded(_OPERATORS[type(sign)](_value(operand)))
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return bounded(_OPERATORS[type(sign)](_value(left), _value(right)))
        case ast.Compare(left=left, ops=[sign], comparators=[right]) if type(sign) in _OPERATORS:
            return bool(_OPERATORS[type(sign)](_value(left), _value(right)))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            return bounded(_FUNCTIONS[name](*map(_value, arguments)))
    raise InputError(f"Only numbers, + - * / // % **, one comparison, pi, e and {', '.join(_FUNCTIONS)} are allowed.")
