"""Plain functions as an AutoGen workbench. Whatever goes wrong in a call becomes a message for the model."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, get_type_hints, overload

from autogen_core import CancellationToken
from autogen_core.tools import TextResultContent, ToolResult, ToolSchema, Workbench
from pydantic import BaseModel, ConfigDict, ValidationError, create_model
from pydantic_core import to_json

from figloop.blocking import in_daemon_thread
from figloop.errors import FigloopError
from figloop.text import one_line

_LARGEST_STATED_BOUND = 100


class Tool:
    """A function, its docstring as its description, and a schema from its annotations or from `args_model`."""

    def __init__(self, function: Callable[..., Any], args_model: type[BaseModel] | None = None) -> None:
        self.function = function
        self.name: str = function.__name__
        self.description = " ".join((inspect.getdoc(function) or "").split())
        self.args_model = args_model or _model_of(function)

    @property
    def schema(self) -> ToolSchema:
        parameters = compact_schema(self.args_model.model_json_schema())
        parameters.pop("description", None)
        return {"name": self.name, "description": self.description, "parameters": {"required": [], **parameters}}  # type: ignore[typeddict-item]

    async def run(self, arguments: Mapping[str, Any]) -> object:
        values = dict(self.args_model.model_validate(arguments))
        if inspect.iscoroutinefunction(self.function):
            return await self.function(**values)
        return await in_daemon_thread(partial(self.function, **values))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self.function(*arguments, **options)


@overload
def tool(function: Callable[..., Any], /) -> Tool: ...
@overload
def tool(*, args_model: type[BaseModel] | None = None) -> Callable[[Callable[..., Any]], Tool]: ...
def tool(function: Callable[..., Any] | None = None, /, *, args_model: type[BaseModel] | None = None) -> Any:
    """Makes a function a tool. With `args_model`, that pydantic model's fields are its arguments."""
    return partial(Tool, args_model=args_model) if function is None else Tool(function)


def _model_of(function: Callable[..., Any]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints.get(name, Any), ... if parameter.default is parameter.empty else parameter.default)
        for name, parameter in inspect.signature(function).parameters.items()
    }
    config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    return create_model(function.__name__, __config__=config, **fields)


def compact_schema(schema: dict[str, Any]) -> dict[str, Any]:
    """Without references, which some servers reject, and without titles and nulls, which only cost tokens."""
    try:
        schema = without_large_bounds(schema)
        return _compact(schema, schema.get("$defs", {}))
    except (RecursionError, KeyError):  # A schema that refers to itself stays as it is.
        return schema


def without_large_bounds(schema: Any) -> Any:
    """llama.cpp spells out each repeat in its grammar, and fails on many. The tool still enforces them."""
    if isinstance(schema, list):
        return [without_large_bounds(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        name: without_large_bounds(value)
        for name, value in schema.items()
        if not (name in ("maxItems", "maxLength") and isinstance(value, int) and value > _LARGEST_STATED_BOUND)
    }


def _compact(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | {k: v for k, v in schema.items() if k != "$ref"}
    options = [option for option in schema.get("anyOf", []) if option.get("type") != "null"]
    if len(options) == 1:
        return _compact(options[0] | {k: v for k, v in schema.items() if k != "anyOf"}, definitions)
    compact = {
        key: value
        for key, value in schema.items()
        if key not in ("title", "$defs", "$ref", "maxLength") and not (key == "default" and not value)
    }
    if options:
        compact["anyOf"] = [_compact(option, definitions) for option in options]
    if "properties" in schema:
        compact["properties"] = {name: _compact(each, definitions) for name, each in schema["properties"].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            compact[key] = _compact(schema[key], definitions)
    return compact


def text_result(name: str, text: str, *, is_error: bool = False) -> ToolResult:
    return ToolResult(name=name, result=[TextResultContent(content=text)], is_error=is_error)


def argument_problems(error: ValidationError) -> str:
    problems = {str(each["loc"][0]) if each["loc"] else "arguments": each["msg"] for each in reversed(error.errors())}
    return "; ".join(
        f"{one_line(field, 40)}: {message.removeprefix('Value error, ')}"
        for field, message in reversed(problems.items())
    )


class StatelessWorkbench(Workbench):
    async def start(self) -> None:
        """There is nothing to start, stop, reset or save."""

    stop = reset = start

    async def save_state(self) -> Mapping[str, Any]:
        return {}

    async def load_state(self, state: Mapping[str, Any]) -> None:
        """There is no state."""


class Toolbox(StatelessWorkbench):
    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools = {each.name: each for each in tools}

    async def list_tools(self) -> list[ToolSchema]:
        return [each.schema for each in self._tools.values()]

    async def call_tool(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        cancellation_token: CancellationToken | None = None,
        call_id: str | None = None,
    ) -> ToolResult:
        try:
            result = await self._tools[name].run(arguments or {})
            return text_result(name, result if isinstance(result, str) else to_json(result, fallback=str).decode())
        except ValidationError as error:
            return text_result(name, f"Wrong arguments. {argument_problems(error)}.", is_error=True)
        except FigloopError as error:
            return text_result(name, str(error), is_error=True)
        except Exception as error:
            return text_result(name, f"{type(error).__name__}: {error}", is_error=True)
