"""An `llm_config` as a model client."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from autogen_core.tools import ToolSchema

from figloop.blocking import run_blocking
from figloop.classic.messages import Message, ModelText, for_model, refuse
from figloop.configs.model_list import ModelEntry, find_entries
from figloop.models.call_extras import extras_of
from figloop.models.client import ModelClient

_TOOL_KEYS = ("tools", "functions")


def model_settings(llm_config: Mapping[str, Any]) -> dict[str, Any]:
    """Its models and their settings, as figloop's `config`."""
    settings = {name: value for name, value in llm_config.items() if name not in _TOOL_KEYS}
    refuse("llm_config", dict.fromkeys(settings.keys() - {"config_list", *ModelEntry.model_fields}))
    return settings


class Llm:
    def __init__(self, llm_config: dict[str, Any]) -> None:
        self._config = llm_config
        self._entries = find_entries(model_settings(llm_config))

    @cached_property
    def client(self) -> ModelClient:
        return ModelClient.of_entries(self._entries)

    def reply(self, messages: Sequence[Message], *, named: bool = False, with_tools: bool = True) -> Message | str:
        client = self.client

        async def ask() -> Any:
            return await client.create(
                await for_model(messages, named=named), tools=self._tools() if with_tools else []
            )

        reply = run_blocking(ask())
        if isinstance(reply.content, str):
            return ModelText(reply.content)
        calls = [
            {"id": each.id, "type": "function", "function": {"name": each.name, "arguments": each.arguments}}
            | ({"extras": asdict(extras)} if (extras := extras_of(each)) else {})
            for each in reply.content
        ]
        return {
            "role": "assistant",
            "content": ModelText(reply.thought) if reply.thought else None,
            "tool_calls": calls,
        }

    def _tools(self) -> list[ToolSchema]:
        return [*(tool["function"] for tool in self._config.get("tools", [])), *self._config.get("functions", [])]


def usage_of(llms: Sequence[Llm]) -> dict[str, Any]:
    """Tokens by model, in the shape of 0.2's `cost`."""
    usage: dict[str, dict[str, int]] = {}
    for client in (vars(llm)["client"] for llm in llms if "client" in vars(llm)):
        used = client.total_usage()
        counts = {"prompt_tokens": used.prompt_tokens, "completion_tokens": used.completion_tokens}
        counts["total_tokens"] = sum(counts.values())
        usage[client.name] = {name: count + usage.get(client.name, {}).get(name, 0) for name, count in counts.items()}
    return {"usage_including_cached_inference": usage, "usage_excluding_cached_inference": usage}
