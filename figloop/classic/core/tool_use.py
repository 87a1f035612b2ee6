"""Functions that one agent's model may call and another agent runs."""

import asyncio
import inspect
import json
import warnings
from collections.abc import Callable, Mapping
from typing import Any, Literal

from figloop.classic.core.async_bridge import called, in_thread, is_async_chat, method_of, resolved
from figloop.classic.core.functions import Function, checked, get_function_schema, markable, name_of
from figloop.classic.core.messaging import Messaging
from figloop.classic.core.reply_functions import ReplyOutcome
from figloop.classic.exceptions import MisuseError
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message, calls_in
from figloop.classic.messages.model_text import ModelText, joined


class ToolUse(Messaging):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.function_map: dict[str, Function] = {}

    def register_function(self, function_map: Mapping[str, Function | None]) -> None:
        """None removes a function."""
        for name, function in function_map.items():
            if function is None:
                self.function_map.pop(name, None)
            else:
                _warn_if_replaced(name, self.function_map)
                self.function_map[name] = function

    def can_execute_function(self, name: str | list[str]) -> bool:
        return all(wanted in self.function_map for wanted in ([name] if isinstance(name, str) else name))

    def register_for_execution(self, name: str | None = None) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            function = markable(function)
            vars(function)["_name"] = name or name_of(function)
            self.register_function({name_of(function): checked(function)})
            return function

        return register

    def register_for_llm(
        self,
        *,
        name: str | None = None,
        description: str | None = None,
        api_style: Literal["function", "tool"] = "tool",
    ) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            function = markable(function)
            notes = vars(function)
            notes.update(_name=name or name_of(function), _description=description or notes.get("_description"))
            if not notes["_description"]:
                raise ValueError(f"The function {name_of(function)} needs a description.")
            schema = get_function_schema(function, name=name_of(function), description=notes["_description"])
            if api_style not in ("function", "tool"):
                raise ValueError(f"api_style {api_style!r} must be 'function' or 'tool'.")
            self._update_signatures(f"{api_style}s", schema if api_style == "tool" else schema["function"], False)
            return function

        return register

    def update_tool_signature(self, tool_sig: str | Message, is_remove: bool) -> None:
        self._update_signatures("tools", tool_sig, is_remove)

    def update_function_signature(self, func_sig: str | Message, is_remove: bool) -> None:
        self._update_signatures("functions", func_sig, is_remove)

    def _update_signatures(self, key: str, signature: str | Message, is_remove: bool) -> None:
        if not self.llm_config:
            raise MisuseError(f"{self.name} needs an llm_config before a function can be registered for its model.")
        listed = {_name_in(known): known for known in self.llm_config.get(key) or []}
        if is_remove and not listed:
            raise MisuseError(f"{self.name} has no {key} to remove.")
        if not (is_remove or isinstance(signature, dict)):
            raise ValueError("A signature that is added must be a dict.")
        if not is_remove:
            _warn_if_replaced(_name_in(signature), listed)
        listed.pop(_name_in(signature), None)
        self.llm_config[key] = [*listed.values(), *([] if is_remove else [signature])]
        if not self.llm_config[key]:
            del self.llm_config[key]

    def execute_function(self, func_call: Mapping[str, str], verbose: bool = False) -> tuple[bool, Message]:
        """Whether it ran well, and the message with its result or its error."""
        name = func_call.get("name", "")
        succeeded, result = self._result(name, func_call.get("arguments") or "{}")
        if verbose:
            transcript.say(f"\nInput arguments: {func_call.get('arguments')}\nOutput:\n{result}")
        return succeeded, {"name": name, "role": "function", "content": ModelText(result)}

    def _result(self, name: str, arguments: str) -> tuple[bool, str]:
        if name not in self.function_map:
            return False, f"Error: Function {name} not found."
        try:
            parsed = json.loads(arguments, strict=False)
        except ValueError as error:
            return False, f"Error: {error}\n The argument must be in JSON format."
        transcript.announce(f"EXECUTING FUNCTION {name}...")
        try:
            return True, str(called(self.function_map[name], **parsed))
        except Exception as error:
            return False, f"Error: {error}"

    def generate_function_call_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        call = self._last_heard(messages, sender).get("function_call")
        return (True, method_of(self, "execute_function")(call)[1]) if call else (False, None)

    def generate_tool_calls_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        if not (calls := self._last_heard(messages, sender).get("tool_calls")):
            return False, None
        functions = calls_in({"tool_calls": calls})
        registered = [self.function_map.get(function["name"]) for function in functions]
        if is_async_chat() and all(map(inspect.iscoroutinefunction, registered)):
            results = resolved(self._side_by_side(functions))
        else:
            results = map(method_of(self, "execute_function"), functions)
        responses = [
            ({"tool_call_id": call["id"]} if "id" in call else {}) | {"role": "tool", "content": result["content"]}
            for call, (_, result) in zip(calls, results, strict=True)
        ]
        content = joined((response["content"] for response in responses), "\n\n")
        return True, {"role": "tool", "tool_responses": responses, "content": content}

    async def _side_by_side(self, calls: list[Message]) -> list[tuple[bool, Message]]:
        return await asyncio.gather(*map(self.a_execute_function, calls))

    async def a_execute_function(self, func_call: Mapping[str, str]) -> tuple[bool, Message]:
        return await in_thread(self.execute_function, func_call)

    async def a_generate_function_call_reply(self, *arguments: Any, **options: Any) -> ReplyOutcome:
        return await in_thread(self.generate_function_call_reply, *arguments, **options)

    async def a_generate_tool_calls_reply(self, *arguments: Any, **options: Any) -> ReplyOutcome:
        return await in_thread(self.generate_tool_calls_reply, *arguments, **options)


def register_function(
    f: Function, *, caller: ToolUse, executor: ToolUse, name: str | None = None, description: str
) -> None:
    executor.register_for_execution(name=name)(caller.register_for_llm(name=name, description=description)(f))


def _name_in(signature: str | Message) -> str:
    return signature if isinstance(signature, str) else str(signature.get("function", signature)["name"])


def _warn_if_replaced(name: str, known: Mapping[str, object]) -> None:
    if name in known:
        warnings.warn(f"Function '{name}' is being overridden.", stacklevel=4)
