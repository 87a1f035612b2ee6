"""The one tool loop: ask the model, run what it calls, show it the results, and ask again."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from autogen_core import FunctionCall
from autogen_core.models import (
    AssistantMessage,
    ChatCompletionClient,
    CreateResult,
    FunctionExecutionResult,
    FunctionExecutionResultMessage,
    LLMMessage,
    UserMessage,
)
from autogen_core.tools import ImageResultContent, TextResultContent, ToolResult, ToolSchema, Workbench

from figloop.models.client import is_whole
from figloop.models.images import ModelImage
from figloop.text import shorten
from figloop.tools.toolbox import text_result

MAX_CALLS_A_TURN = 100
_RESULT_CHARACTERS = 8000


@dataclass(frozen=True)
class Step:
    call: FunctionCall
    result: ToolResult

    @property
    def text(self) -> str:
        parts = [part.content for part in self.result.result if isinstance(part, TextResultContent)]
        return ("Error: " * self.result.is_error) + shorten("\n".join(parts), _RESULT_CHARACTERS)


@dataclass
class Outcome:
    stop: Literal["answered", "submitted", "cut-off", "max-steps"] = "max-steps"
    answer: str = ""
    steps: list[Step] = field(default_factory=list)


class CallProtocol(Protocol):
    """How calls and their results are written in the conversation."""

    async def ask(
        self, client: ChatCompletionClient, messages: Sequence[LLMMessage], tools: list[ToolSchema]
    ) -> CreateResult:
        """The model's next turn: its calls, or its answer as text."""

    def record(self, reply: CreateResult, steps: list[Step]) -> list[LLMMessage]:
        """The messages that add a turn and its results to the conversation."""


class NativeCalls:
    async def ask(
        self, client: ChatCompletionClient, messages: Sequence[LLMMessage], tools: list[ToolSchema]
    ) -> CreateResult:
        return await client.create(messages, tools=tools)

    def record(self, reply: CreateResult, steps: list[Step]) -> list[LLMMessage]:
        # Some servers parse earlier calls again, and refuse a conversation that holds broken JSON.
        calls = [
            FunctionCall(step.call.id, json.dumps(_arguments(step.call) or {}, ensure_ascii=False), step.call.name)
            for step in steps
        ]
        results = [
            FunctionExecutionResult(
                call_id=step.call.id, name=step.call.name, content=step.text or "Done.", is_error=step.result.is_error
            )
            for step in steps
        ]
        turn = AssistantMessage(content=calls, thought=reply.thought, source="assistant")
        return [turn, FunctionExecutionResultMessage(content=results)]


async def run_tools(
    client: ChatCompletionClient,
    workbench: Workbench,
    opening: Sequence[LLMMessage],
    *,
    max_turns: int,
    protocol: CallProtocol | None = None,
    is_done: Callable[[], bool] = lambda: False,
) -> Outcome:
    """`is_done` lets a tool end the model's turn, which saves the call in which it would only say so."""
    protocol = protocol or NativeCalls()
    tools = await workbench.list_tools()
    messages, outcome = list(opening), Outcome()
    picture: list[LLMMessage] = []
    for _ in range(max_turns):
        reply = await protocol.ask(client, [*messages, *picture], tools)
        if isinstance(reply.content, str):
            return Outcome("answered" if is_whole(reply) else "cut-off", reply.content, outcome.steps)
        steps = [Step(call, await _result(call, workbench, tools)) for call in reply.content[:MAX_CALLS_A_TURN]]
        outcome.steps += steps
        if is_done():
            return Outcome("submitted", reply.thought or "", outcome.steps)
        messages += protocol.record(reply, steps)
        picture = _newest_picture(steps) if client.model_info["vision"] else []
    return outcome


def _arguments(call: FunctionCall) -> dict[str, Any] | None:
    try:
        arguments = json.loads(call.arguments or "{}", strict=False)
    except (ValueError, RecursionError):
        return None
    return {} if arguments is None else arguments if isinstance(arguments, dict) else None


async def _result(call: FunctionCall, workbench: Workbench, tools: list[ToolSchema]) -> ToolResult:
    names = [tool["name"] for tool in tools]
    if call.name not in names:
        return text_result(call.name, f"There is no such tool. The tools are: {', '.join(names)}.", is_error=True)
    arguments = _arguments(call)
    if arguments is None:
        return text_result(call.name, "The arguments are not one valid JSON object. Send them again.", is_error=True)
    try:
        return await workbench.call_tool(call.name, arguments, call_id=call.id)
    except Exception as error:
        return text_result(call.name, f"{type(error).__name__}: {error}", is_error=True)


def _newest_picture(steps: list[Step]) -> list[LLMMessage]:
    """In a tool result a picture would reach the model as base64 text, so it follows in a user message."""
    shown = [part.content for step in steps for part in step.result.result if isinstance(part, ImageResultContent)]
    return [UserMessage(content=["The picture:", ModelImage(each.image)], source="user") for each in shown[-1:]]
