"""Functions that one agent's model may call and another agent runs."""

import inspect
import json
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any

from autogen_core.tools import FunctionTool
from pydantic import validate_call
from pydantic_core import to_jsonable_python

from figloop.classic import transcript
from figloop.classic.async_bridge import resolved
from figloop.classic.messages import Message, ModelText

Function = Callable[..., Any]


def markable(function: Function) -> Function:
    """One on which a name and a description can be noted for the next decorator, as a bound method cannot be."""
    return function if inspect.isfunction(function) else wraps(function)(partial(function))


def signature_of(function: Function, name: str, description: str) -> dict[str, Any]:
    schema = dict(FunctionTool(function, description, name).schema)
    schema.pop("strict", None)
    return {"type": "function", "function": schema}


def checked(function: Function) -> Function:
    """Its arguments are made to fit their annotations, and what it gives becomes JSON."""
    validating = validate_call(function, config={"arbitrary_types_allowed": True})  # type: ignore[call-overload]

    @wraps(function)
    def call(*arguments: Any, **options: Any) -> str:
        result = resolved(validating(*arguments, **options))
        return (
            result
            if isinstance(result, str)
            else json.dumps(to_jsonable_python(result, fallback=str), ensure_ascii=False)
        )

    return call


def answer_calls(message: Message, functions: Mapping[str, Function]) -> Message | None:
    responses = [
        {"tool_call_id": call["id"], "role": "tool", "content": ModelText(_result(call["function"], functions))}
        for call in message.get("tool_calls") or []
    ]
    content = ModelText("\n\n".join(response["content"] for response in responses))
    return {"role": "tool", "tool_responses": responses, "content": content} if responses else None


def _result(call: Mapping[str, str], functions: Mapping[str, Function]) -> str:
    if call["name"] not in functions:
        return f"Error: Function {call['name']} not found."
    try:
        arguments = json.loads(call["arguments"] or "{}", strict=False)
    except ValueError as error:
        return f"Error: {error}\n The argument must be in JSON format."
    transcript.announce(f"EXECUTING FUNCTION {call['name']}...")
    try:
        return str(resolved(functions[call["name"]](**arguments)))
    except Exception as error:
        return f"Error: {error}"
