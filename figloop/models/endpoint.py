"""One model at one address: what it can do, and the AutoGen client that reaches it."""

from dataclasses import dataclass, field
from typing import Any, Self

from autogen_core.models import ChatCompletionClient

from figloop.configs.model_list import ModelEntry, UnservedEntry
from figloop.errors import ConfigError
from figloop.fetch import without_secrets
from figloop.key_files import KEY_SHAPE
from figloop.models.anthropic_client import fit_to_its_sdk
from figloop.models.keys import key_for

_SENT = {
    *("temperature", "top_p", "seed", "frequency_penalty", "presence_penalty"),
    *("max_tokens", "max_completion_tokens", "reasoning_effort", "response_format"),
}
_SHORTEST_SECRET = 8  # Local servers are given words such as "ollama" for a key.


@dataclass
class Endpoint:
    name: str
    client: ChatCompletionClient
    vision: bool
    tools: bool
    retries: int = 3
    entry: ModelEntry | None = None
    """None for a client of the user's own, which figloop neither caches nor closes."""
    arguments: dict[str, Any] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list, repr=False)
    garbles_calls: bool = False
    """Those that can do without tools then do. Others may still try."""

    @classmethod
    def from_client(cls, client: ChatCompletionClient) -> Self:
        fit_to_its_sdk(client)
        name = getattr(client, "_create_args", {}).get("model") or getattr(client, "name", type(client).__name__)
        return cls(str(name), client, client.model_info["vision"], client.model_info["function_calling"])

    @classmethod
    def from_entry(cls, entry: ModelEntry) -> Self:
        if isinstance(entry, UnservedEntry):
            raise ConfigError(entry.problem)
        key = "" if entry.api_type == "local" else key_for(entry)
        client = _client_for(entry, key)
        arguments = entry.model_dump(include=_SENT, exclude_none=True)
        if extra_body := entry.own_settings | entry.extra_body:
            arguments["extra_body"] = extra_body
        others = (entry.azure_ad_token, *entry.default_headers.values())
        secrets = [key, *(secret.get_secret_value() for secret in others if secret)]
        info = client.model_info
        return cls(
            entry.model, client, info["vision"], info["function_calling"], entry.max_retries, entry, arguments, secrets
        )

    @property
    def address(self) -> str:
        return str(getattr(getattr(self.client, "_client", None), "base_url", ""))

    @property
    def title(self) -> str:
        address = f" at {without_secrets(self.entry.base_url)}" if self.entry and self.entry.base_url else ""
        return f"{self.name}{address}"

    @property
    def timeout(self) -> float | None:
        """A local model's first call includes its download, so it has none unless one is set."""
        if self.entry is None or (self.entry.api_type == "local" and "timeout" not in self.entry.model_fields_set):
            return None
        return self.entry.timeout

    def redacted(self, text: str) -> str:
        """Servers echo keys in their errors."""
        for secret in self.secrets:
            text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
        return KEY_SHAPE.sub("[key]", text)


def _client_for(entry: ModelEntry, key: str) -> ChatCompletionClient:
    """Each takes seconds to import, so only the one that is needed is."""
    if entry.api_type == "local":
        from figloop.models.local import LocalClient

        return LocalClient(entry.model)
    from figloop.models.openai_client import openai_client

    return openai_client(entry, key)
