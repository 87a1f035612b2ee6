"""The Chart as a model is told of it: the flat fields as a schema, and the rest in a short notation.

The whole schema refers to itself, which some services refuse, and would cost every call thousands of tokens.
"""

from copy import deepcopy
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, create_model

from figloop.charts.chart import Chart
from figloop.charts.layer_specs import AnyLayer, Compare
from figloop.charts.look import Look, NumberFormat
from figloop.charts.steps import AnyStep
from figloop.charts.steps.aggregate import Reduction
from figloop.charts.steps.window import ChartWindow
from figloop.tools.compact_schemas import compact_schema

_FILTER = (
    "All must hold. Each is {column, op, value}, {any: [filters]} or {not: filter}. "
    "op: == != < <= > >= between contains "
    "starts ends missing. A list value means any of these. Dates: 2024, 2024Q1, 2024-03, 2024-03-31. "
    'The last 12 months are {column, op: "last", value: 12, unit: "month"}.'
)


def _signature(model: type[BaseModel]) -> str:
    """Such as `top(n, column, by?)`, with the choices of a field that has a few and needs one."""
    name, fields = "", []
    for key, field in model.model_fields.items():
        choices = _choices(field.annotation)
        if key in ("do", "add"):
            name = choices[0]
        else:
            listed = f": {'|'.join(choices)}" if model in (ChartWindow, Compare) and choices else ""
            fields.append(f"{key}{'' if field.is_required() else '?'}{listed}")
    return f"{name}({', '.join(fields)})" if name else f"{{{', '.join(fields)}}}"


def _choices(annotation: object) -> list[str]:
    if isinstance(annotation, str):
        return [annotation]
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _objects(description: str) -> dict[str, Any]:
    return {"type": "array", "items": {"type": "object"}, "description": description}


def _in_short() -> dict[str, dict[str, Any]]:
    steps, layers = (" ".join(map(_signature, get_args(union))) for union in (AnyStep, AnyLayer))
    return {
        "where": _objects(_FILTER),
        "having": _objects('Filters on the aggregated y, or on "count".'),
        "window": {"type": "object", "description": f"On the aggregated y, along x: {_signature(ChartWindow)}"},
        "steps": _objects(
            f'Run first, each as {{"do": NAME, …}}: {steps}. A value is a column, a number, a filter, or '
            f'{{"op": "/", "of": [values]}}. measures: [{_signature(Reduction)}]'
        ),
        "layers": _objects(
            f'Each as {{"add": NAME, …}}: {layers}. A note is at max, min or last. error_bars takes columns, and a '
            "name such as 95% CI. compare draws brackets with P values; its subject is the column of who was measured."
        ),
        "look": {"type": "object", "description": f"{_signature(Look)}. A format is {_signature(NumberFormat)}."},
        "panels": _objects("Whole charts, as lettered panels."),
    }


@cache  # Every round asks for it.
def _schema() -> dict[str, Any]:
    in_short = _in_short()
    flat: dict[str, Any] = {
        name: (Any, None) if name in in_short else (field.annotation, field)
        for name, field in Chart.model_fields.items()
    }
    properties = create_model("Flat", **flat).model_json_schema()["properties"]
    return compact_schema({"type": "object", "required": ["kind"], "properties": properties | in_short})


class ChartCall(Chart):
    @classmethod
    def model_json_schema(cls, *arguments: Any, **options: Any) -> dict[str, Any]:
        return deepcopy(_schema())
