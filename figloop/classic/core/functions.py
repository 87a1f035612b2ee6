"""A script's function as a tool: its schema, and a form of it that takes a model's arguments."""

import inspect
import json
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, TypeAdapter, validate_call
from pydantic_core import to_jsonable_python

Function = Callable[..., Any]
_STARRED = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)
_LENIENT = ConfigDict(arbitrary_types_allowed=True, coerce_numbers_to_str=True)


def markable(function: Function) -> Function:
    """One on which a name and a description can be noted for the next decorator, as a bound method cannot be."""
    return function if inspect.isfunction(function) else wraps(function)(partial(function))


def name_of(function: Function) -> str:
    return str(getattr(function, "_name", None) or function.__name__)


def get_function_schema(f: Function, *, name: str | None = None, description: str) -> dict[str, Any]:
    signature = inspect.signature(f).parameters.values()
    parameters = [parameter for parameter in signature if parameter.kind not in _STARRED]
    required = [parameter.name for parameter in parameters if parameter.default is parameter.empty]
    hints = get_type_hints(getattr(inspect.unwrap(f), "func", f), include_extras=True)
    if missing := [argument for argument in required if argument not in hints]:
        raise TypeError(f"The function {name or f.__name__} needs type annotations for: {', '.join(missing)}.")
    annotated = [parameter for parameter in parameters if parameter.name in hints]
    properties = {parameter.name: _property(parameter, hints[parameter.name]) for parameter in annotated}
    definitions: dict[str, Any] = {}
    for described in properties.values():  # A reference is read from the top of the schema.
        definitions |= described.pop("$defs", {})
    schema = {"type": "object", "properties": properties, "required": required}
    schema |= {"$defs": definitions} if definitions else {}
    return {
        "type": "function",
        "function": {"description": description, "name": name or f.__name__, "parameters": schema},
    }


def _property(parameter: inspect.Parameter, hint: Any) -> dict[str, Any]:
    schema = TypeAdapter(hint).json_schema()
    if parameter.default is not parameter.empty:
        schema["default"] = to_jsonable_python(parameter.default, fallback=str)
    words = [note for note in getattr(hint, "__metadata__", ()) if isinstance(note, str)]
    return schema | {"description": words[0] if words else schema.get("description", parameter.name)}


def checked(function: Function) -> Function:
    """Its arguments are made to fit their annotations, and what it gives becomes text."""
    validating = validate_call(config=_LENIENT)(function)
    parameters = inspect.signature(function).parameters
    none_by_default = {name for name, parameter in parameters.items() if parameter.default is None}

    async def awaited(result: Any) -> str:
        return _as_text(await result)

    def call(*arguments: Any, **options: Any) -> Any:
        # A model sends null for `limit: int = None`.
        given = {name: value for name, value in options.items() if value is not None or name not in none_by_default}
        result = validating(*arguments, **given)
        return awaited(result) if inspect.iscoroutine(result) else _as_text(result)

    async def a_call(*arguments: Any, **options: Any) -> Any:
        return await call(*arguments, **options)

    wrapper = wraps(function)(a_call if inspect.iscoroutinefunction(function) else call)
    vars(wrapper)["_origin"] = function
    return wrapper


def _as_text(result: Any) -> str:
    if isinstance(result, BaseModel):
        return result.model_dump_json()
    if isinstance(result, str):
        return result
    return json.dumps(to_jsonable_python(result, fallback=str), ensure_ascii=False)
