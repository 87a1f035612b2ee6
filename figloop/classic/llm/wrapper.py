"""0.2's `OpenAIWrapper`: an `llm_config` as a model client."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from figloop.blocking import run_blocking
from figloop.classic.exceptions import NoModelError, refuse
from figloop.classic.llm import usage
from figloop.classic.llm.model_messages import for_model, from_model
from figloop.classic.messages.content import Message, filled_in
from figloop.classic.messages.model_text import ModelText
from figloop.configs.model_list import ModelEntry, find_entries
from figloop.models.cache import Store
from figloop.models.client import ModelClient

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion

_PASSED_ON = ("stop", "user", "logit_bias", "parallel_tool_calls", "metadata")
_FOR_THE_CALL = ("tools", "functions", "tool_choice", "allow_format_str_template", *_PASSED_ON)


def entries_of(llm_config: Mapping[str, Any]) -> list[ModelEntry]:
    settings = {name: value for name, value in llm_config.items() if name not in _FOR_THE_CALL}
    listed = settings.pop("config_list", None) or [{}]
    if settings.get("n") == 1:
        del settings["n"]
    if headers := settings.pop("extra_headers", None):
        settings["default_headers"] = {**settings.get("default_headers", {}), **headers}
    refuse("llm_config", settings.keys() - ModelEntry.model_fields.keys())
    refuse("config_list", {"model_client_cls"} & {name for entry in listed for name in entry})
    if not all(isinstance(entry, Mapping) and {**settings, **entry}.get("model") for entry in listed):
        raise NoModelError('The llm_config names no model. Give "model", in it or in each entry of "config_list".')
    return find_entries(settings | {"config_list": listed})


class OpenAIWrapper:
    instantiate = staticmethod(filled_in)

    def __init__(self, **llm_config: Any) -> None:
        self._config = llm_config
        self._clients: dict[str, ModelClient] = {}

    def model_client(self, **settings: Any) -> ModelClient:
        """As in 0.2, the wrapper's own settings win over those of one call."""
        key = json.dumps(settings, sort_keys=True, default=str)
        if key not in self._clients:
            self._clients[key] = ModelClient.of_entries(entries_of(settings | self._config))
        return self._clients[key]

    def create(
        self,
        *,
        messages: Sequence[Message] = (),
        prompt: Any = None,
        context: Message | None = None,
        cache: Store | None = None,
        agent: object = None,
        **settings: Any,
    ) -> "ChatCompletion":
        """The completion also has a `cost` in dollars, which is 0 where the price is not known."""
        from openai.types.chat import ChatCompletion

        if bool(messages) == (prompt is not None):
            raise ValueError("create needs either messages or a prompt.")
        call = {name: settings.pop(name) for name in _FOR_THE_CALL if name in settings}
        call = {name: self._config[name] for name in _FOR_THE_CALL if name in self._config} | call
        may_format = call.get("allow_format_str_template", False)
        said = [
            message | {"content": filled_in(message.get("content"), context, may_format)}
            for message in messages or [{"role": "user", "content": prompt}]
        ]
        client = self.model_client(**settings)
        reply = run_blocking(client.create(run_blocking(for_model(said)), store=cache, **_request(call)))
        used, message = client.usage_of(reply), from_model(reply)
        finish = "tool_calls" if "tool_calls" in message else reply.finish_reason.replace("unknown", "stop")
        return ChatCompletion.model_validate(
            {
                "id": "",
                "object": "chat.completion",
                "created": int(time.time()),
                "model": client.name,
                "choices": [{"index": 0, "finish_reason": finish, "message": message}],
                "usage": usage.token_counts(used),
                "cost": used.dollars,
            }
        )

    @staticmethod
    def extract_text_or_completion_object(response: "ChatCompletion") -> list[Any]:
        """For each choice: its text, or its message if that calls tools."""
        messages = [choice.message for choice in response.choices]
        return [message if message.tool_calls else ModelText(message.content or "") for message in messages]

    def reply(self, messages: Sequence[Message], **options: Any) -> Message | str:
        reply = self.extract_text_or_completion_object(self.create(messages=messages, **options))[0]
        if isinstance(reply, str):
            return reply
        calls = [call.model_dump() for call in reply.tool_calls]
        return {"role": "assistant", "content": reply.content and ModelText(reply.content), "tool_calls": calls}

    def text_reply(self, messages: Sequence[Message], cache: Store | None = None) -> str:
        """The reply when no tools are offered."""
        completion = self.create(messages=messages, cache=cache, tools=[], functions=[])
        return ModelText(completion.choices[0].message.content or "")

    @property
    def actual_usage_summary(self) -> usage.Summary | None:
        return usage.summary_of([client.paid for client in self._clients.values()])

    @property
    def total_usage_summary(self) -> usage.Summary | None:
        """With the replies that came from a cache."""
        return usage.summary_of(ledger for client in self._clients.values() for ledger in (client.paid, client.saved))

    def print_usage_summary(self, mode: str | Sequence[str] = ("actual", "total")) -> None:
        usage.show({"actual": self.actual_usage_summary, "total": self.total_usage_summary}, mode)

    def clear_usage_summary(self) -> None:
        for client in self._clients.values():
            client.paid.clear()
            client.saved.clear()


def _request(call: Mapping[str, Any]) -> dict[str, Any]:
    tools = [*(tool["function"] for tool in call.get("tools") or []), *(call.get("functions") or [])]
    passed_on = {name: call[name] for name in _PASSED_ON if name in call and (tools or name != "parallel_tool_calls")}
    choice = call.get("tool_choice", "auto") if tools else "auto"
    if isinstance(choice, dict):  # It names the one tool that must be called.
        tools, choice = [tool for tool in tools if tool["name"] == choice["function"]["name"]], "required"
    return {"tools": tools, "tool_choice": choice, "extra_create_args": passed_on}
