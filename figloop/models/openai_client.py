"""AutoGen's OpenAI client, for any compatible server and any model name."""

import json
import ssl
import uuid
from functools import cache
from typing import Any

import httpx2
from autogen_core.models import ChatCompletionClient, ModelInfo
from autogen_ext.models.openai import BaseOpenAIChatCompletionClient
from autogen_ext.models.openai._model_info import get_info
from openai import AsyncAzureOpenAI, AsyncOpenAI, DefaultAsyncHttpxClient
from openai.resources.chat import AsyncCompletions
from openai.types.chat import ChatCompletion

from figloop.configs.model_list import ModelEntry
from figloop.models.failures import BadReplyError


def openai_client(entry: ModelEntry, key: str) -> ChatCompletionClient:
    """The base class is used because its subclass sends some model names to vendors' addresses of its own choice."""
    headers = {name: value.get_secret_value() for name, value in entry.default_headers.items()}
    shared: dict[str, Any] = {"api_key": key, "timeout": entry.timeout, "max_retries": 0, "default_headers": headers}
    shared["http_client"] = DefaultAsyncHttpxClient(verify=_certificates())
    if entry.api_type == "azure":
        service: AsyncOpenAI = AsyncAzureOpenAI(
            azure_endpoint=(entry.base_url or "").removesuffix("/openai"),
            azure_deployment=entry.azure_deployment,
            api_version=entry.api_version,
            **shared,
        )
    else:
        service = AsyncOpenAI(base_url=entry.base_url, **shared)
    service.chat.completions = _TidyCompletions(service)  # type: ignore[misc]
    client = _Client(
        service, create_args={"model": entry.model}, model_info=_info(entry), include_name_in_message=False
    )
    client._resolved_model = None  # Or it warns whenever a server echoes another name.
    return client


@cache
def _certificates() -> ssl.SSLContext:
    """Loading them takes as long as drawing a figure, so all clients share one set."""
    return httpx2.create_ssl_context()


class _Client(BaseOpenAIChatCompletionClient):
    pass


def _info(entry: ModelEntry) -> ModelInfo:
    """A model that AutoGen does not know is taken to see and to call tools until it refuses."""
    try:
        known: dict[str, Any] = dict(get_info(entry.model))
    except (ValueError, KeyError):
        known = {}
    stated = {"vision": True, "function_calling": True} | known | entry.model_info
    return ModelInfo(
        vision=bool(stated["vision"]),
        function_calling=bool(stated["function_calling"]),
        json_output=True,
        structured_output=bool(entry.model_info.get("structured_output")),  # Only where the user vouches for it.
        family="unknown",
        multiple_system_messages=True,
    )


class _TidyCompletions(AsyncCompletions):
    """Compatible servers bend the format in ways on which AutoGen raises or warns."""

    async def create(self, **request: Any) -> Any:
        try:
            reply = await super().create(**request)
        except json.JSONDecodeError:
            raise BadReplyError("sent a reply that is not JSON") from None
        if request.get("stream"):
            return reply
        try:
            return _tidy(reply.to_dict(warnings=False), request["model"])
        except (AttributeError, KeyError, IndexError, TypeError, ValueError):
            raise BadReplyError("sent a reply that is no chat completion") from None


def _tidy(reply: dict[str, Any], model: str) -> ChatCompletion:
    choice = reply["choices"][0]
    message, finish = choice["message"], choice.get("finish_reason")
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    if message.get("refusal"):
        content, finish = message["refusal"], "content_filter"
    if finish == "error":
        raise ValueError
    # Calls that were cut off are not whole, and AutoGen would hide the cut behind them.
    calls = [] if finish == "length" else [_tidy_call(call) for call in message.get("tool_calls") or []]
    usage = {name: int((reply.get("usage") or {}).get(name) or 0) for name in ("prompt_tokens", "completion_tokens")}
    finish = "tool_calls" if calls else finish if finish in ("length", "content_filter") else "stop"
    tidied = {"role": "assistant", "content": content.encode(errors="replace").decode(), "tool_calls": calls or None}
    return ChatCompletion.model_validate(
        {
            "id": "",
            "object": "chat.completion",
            "created": 0,
            "model": model,
            "choices": [{"index": 0, "finish_reason": finish, "message": tidied}],
            "usage": usage | {"total_tokens": sum(usage.values())},
        }
    )


def _tidy_call(call: dict[str, Any]) -> dict[str, Any]:
    arguments = call["function"].get("arguments") or {}
    return {
        "id": call.get("id") or f"call_{uuid.uuid4().hex[:12]}",
        "type": "function",
        "function": {
            "name": call["function"].get("name") or "unnamed",
            "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
        },
    }
