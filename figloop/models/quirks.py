"""What some services need of a request. Each is learnt from the refusal, so it holds behind any proxy or name."""

import re
from collections.abc import Callable, Collection, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

Request = dict[str, Any]

_LIMITS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True)
class Quirk:
    refusal: str
    adjusted: Callable[[Request], Request] = field(default=dict, compare=False)
    note: str = ""
    """Where the adjustment overrules the user."""


def _with_limit_as(wanted: str, request: Request) -> Request:
    return {wanted if name in _LIMITS else name: value for name, value in request.items()}


def _without(setting: str, request: Request) -> Request:
    kept = {name: value for name, value in request.items() if name != setting}
    return kept | {"extra_body": _without(setting, kept["extra_body"])} if kept.get("extra_body") else kept


def _with_a_turn_after_tools(request: Request) -> Request:
    messages = request["messages"][:1]
    for earlier, later in pairwise(request["messages"]):
        if (earlier["role"], later["role"]) == ("tool", "user"):
            messages.append({"role": "assistant", "content": "Done."})
        messages.append(later)
    return request | {"messages": messages}


def _with_one_system_message(request: Request) -> Request:
    first, *rest = request["messages"]
    rest = [message | {"role": "user"} if message["role"] == "system" else message for message in rest]
    return request | {"messages": [first, *rest]}


def _with_nulls_allowed(request: Request) -> Request:
    """Other services are spared the tokens. A tool that takes no null says so itself."""
    request = deepcopy(request)
    for tool in request.get("tools", []):
        parameters = tool["function"].get("parameters", {})
        for name in parameters.get("properties", {}).keys() - set(parameters.get("required", [])):
            parameters["properties"][name] = {"anyOf": [parameters["properties"][name], {"type": "null"}]}
    return request


NEEDS_RESPONSES = Quirk(r"\bv1/responses\b|chatCompletion operation does not work")  # OpenAI's words, and Azure's.
_OF_THE_CONVERSATION = (
    NEEDS_RESPONSES,
    Quirk(r"role \W*user\W* after role \W*tool", _with_a_turn_after_tools),  # Mistral.
    Quirk(r"Expected last role .* got system|Unexpected role \W*system", _with_one_system_message),  # Mistral.
    Quirk(r"did not match schema.*got null", _with_nulls_allowed),  # Groq.
)


def _of_the_settings(sent: Request) -> Iterator[Quirk]:
    """No two services refuse a setting in the same words, but all of them name it.

    Only what tunes a reply is given up. Its limit and format stay, as does a structure such as a privacy policy.
    """
    if "max_tokens" in sent:  # A server that does not name the newer field may ignore it, and set no limit.
        yield Quirk(r"(?s)\bmax_tokens\b.*\bmax_completion_tokens\b", partial(_with_limit_as, "max_completion_tokens"))
    if "max_completion_tokens" in sent:
        yield Quirk(r"\bmax_completion_tokens\b", partial(_with_limit_as, "max_tokens"))
    for name, value in {**sent, **(sent.get("extra_body") or {})}.items():
        if name == "reasoning_effort" or (isinstance(value, int | float) and name not in _LIMITS):
            spelt = re.escape(name).replace("_", "[_.]")  # The Responses API has `reasoning.effort`.
            yield Quirk(rf"\b{spelt}\b", partial(_without, name), f"refuses this {name}, so it is left out.")


def quirk_in(refusal: str, sent: Request, known: Collection[Quirk], *, quotes_the_model: bool) -> Quirk | None:
    """A rejected tool call is quoted, and may well hold a word such as `temperature`."""
    possible = (*_OF_THE_CONVERSATION, *(() if quotes_the_model else _of_the_settings(sent)))
    return next((quirk for quirk in possible if quirk not in known and re.search(quirk.refusal, refusal)), None)


def adjusted(request: Request, quirks: Collection[Quirk]) -> Request:
    for quirk in quirks:
        request = quirk.adjusted(request)
    return request
