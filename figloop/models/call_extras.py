"""What a service adds to its tool calls, such as a signature or its reasoning, and refuses to go on without."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autogen_core import FunctionCall
from autogen_core.models import AssistantMessage, CreateResult, LLMMessage

_MESSAGE_FIELDS = {"role", "content", "tool_calls", "function_call", "refusal", "annotations", "audio"}
_CALL_FIELDS = {"id", "type", "function", "index"}


@dataclass(frozen=True)
class CallExtras:
    model: str
    """They go back to this model alone: a fallback would refuse them."""
    of_message: dict[str, Any]
    of_call: dict[str, Any]


@dataclass
class WholeCall(FunctionCall):
    extras: CallExtras | None = None


def extras_of(call: FunctionCall) -> CallExtras | None:
    return call.extras if isinstance(call, WholeCall) else None


def extras_in(message: Mapping[str, Any], model: str) -> list[CallExtras | None]:
    """For each call of a message as the service sent it."""

    def unknown(fields: Mapping[str, Any], known: set[str]) -> dict[str, Any]:
        return {name: value for name, value in fields.items() if name not in known and value is not None}

    of_message = unknown(message, _MESSAGE_FIELDS)
    of_calls = [unknown(call, _CALL_FIELDS) for call in message.get("tool_calls") or []]
    return [CallExtras(model, of_message, of_call) if of_message or of_call else None for of_call in of_calls]


def with_extras(reply: CreateResult, extras: Sequence[CallExtras | None]) -> CreateResult:
    if isinstance(reply.content, str) or not any(extras):
        return reply
    pairs = zip(reply.content, extras, strict=True)
    calls = [WholeCall(call.id, call.arguments, call.name, its_extras) for call, its_extras in pairs]
    return reply.model_copy(update={"content": calls})


def put_back(sent: Sequence[dict[str, Any]], messages: Sequence[LLMMessage], model: str) -> None:
    """`sent` is what AutoGen made of `messages`. They are paired by place, since some services repeat their ids."""
    replies = [message for message in messages if isinstance(message, AssistantMessage)]
    turns = [reply.content for reply in replies if isinstance(reply.content, list)]
    with_calls = [message for message in sent if "tool_calls" in message]
    for message, calls in zip(with_calls, turns, strict=True):
        for call, extras in zip(message["tool_calls"], map(extras_of, calls), strict=True):
            if extras and extras.model == model:
                message.update(extras.of_message)
                call.update(extras.of_call)
