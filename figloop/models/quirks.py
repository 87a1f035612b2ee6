"""What some services need of a request. Each is learnt from the refusal, so it holds behind any proxy or name."""

import re
from collections.abc import Callable, Collection
from copy import deepcopy
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

Request = dict[str, Any]


@dataclass(frozen=True)
class Quirk:
    refusal: str
    adjusted: Callable[[Request], Request] = dict
    note: str = ""
    """Where the adjustment overrules the user."""


def _with_completion_tokens(request: Request) -> Request:
    return {"max_completion_tokens" if name == "max_tokens" else name: value for name, value in request.items()}


def _leaving_out(setting: str) -> Quirk:
    """Lists written for older models set these, which OpenAI's and Anthropic's present ones refuse."""
    return Quirk(
        rf"\b{setting}\W+(is not supported|does not support|is deprecated|Extra inputs are not permitted)",
        lambda request: {name: value for name, value in request.items() if name != setting},
        f"refuses this {setting}, so it is left out.",
    )


def _with_a_turn_after_tools(request: Request) -> Request:
    messages = request["messages"][:1]
    for earlier, later in pairwise(request["messages"]):
        if (earlier["role"], later["role"]) == ("tool", "user"):
            messages.append({"role": "assistant", "content": "Done."})
        messages.append(later)
    return request | {"messages": messages}


def _with_one_system_message(request: Request) -> Request:
    first, *rest = request["messages"]
    return request | {
        "messages": [first, *(each | {"role": "user"} if each["role"] == "system" else each for each in rest)]
    }


def _with_nulls_allowed(request: Request) -> Request:
    """Other services are spared the tokens. A tool that takes no null says so itself."""
    request = deepcopy(request)
    for tool in request.get("tools", []):
        parameters = tool["function"].get("parameters", {})
        for name in parameters.get("properties", {}).keys() - set(parameters.get("required", [])):
            parameters["properties"][name] = {"anyOf": [parameters["properties"][name], {"type": "null"}]}
    return request


def with_correction(request: Request, rejection: str) -> Request:
    """Groq checks a tool call itself, and answers 400 in place of the call."""
    correction = {"role": "user", "content": f"Your tool call was rejected: {rejection}\nCorrect it, and call again."}
    return request | {"messages": [*request["messages"], correction]}


NEEDS_RESPONSES = Quirk(r"\bv1/responses\b")  # OpenAI's newer models.
_QUIRKS = (
    NEEDS_RESPONSES,
    Quirk(r"(?s)\bmax_tokens\b.*\bmax_completion_tokens\b", _with_completion_tokens),  # OpenAI's reasoning models.
    Quirk(r"role \W*user\W* after role \W*tool", _with_a_turn_after_tools),  # Mistral.
    Quirk(r"Expected last role .* got system|Unexpected role \W*system", _with_one_system_message),  # Mistral.
    Quirk(r"did not match schema.*got null", _with_nulls_allowed),  # Groq.
    *map(_leaving_out, ("temperature", "top_p", "frequency_penalty", "presence_penalty")),
)


def quirk_in(refusal: str, known: Collection[Quirk]) -> Quirk | None:
    return next((each for each in _QUIRKS if each not in known and re.search(each.refusal, refusal)), None)


def adjusted(request: Request, quirks: Collection[Quirk]) -> Request:
    for quirk in quirks:
        request = quirk.adjusted(request)
    return request
