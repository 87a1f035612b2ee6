"""One model at one address: what it can do, and the AutoGen client that reaches it."""

import os
import re
from dataclasses import dataclass, field
from typing import Any, Self

from autogen_core.models import ChatCompletionClient

from figloop.configs.model_list import ModelEntry
from figloop.errors import ConfigError
from figloop.fetch import without_secrets

_KEY_SHAPE = re.compile(r"\bsk-[\w*-]{16,}")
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

    @classmethod
    def from_client(cls, client: ChatCompletionClient) -> Self:
        name = getattr(client, "_create_args", {}).get("model") or getattr(client, "name", type(client).__name__)
        return cls(str(name), client, client.model_info["vision"], client.model_info["function_calling"])

    @classmethod
    def from_entry(cls, entry: ModelEntry) -> Self:
        key = "" if entry.api_type == "local" else _key_for(entry)
        client = _client_for(entry, key)
        arguments = entry.model_dump(include={"temperature", "top_p", "seed", "max_tokens"}, exclude_none=True)
        arguments |= {"extra_body": entry.extra_body} if entry.extra_body else {}
        secrets = [key, *(value.get_secret_value() for value in entry.default_headers.values())]
        info = client.model_info
        return cls(
            entry.model, client, info["vision"], info["function_calling"], entry.max_retries, entry, arguments, secrets
        )

    @property
    def title(self) -> str:
        address = f" at {without_secrets(self.entry.base_url)}" if self.entry and self.entry.base_url else ""
        return f"{self.name}{address}"

    @property
    def timeout(self) -> float | None:
        """A local model's first call includes its download, so it has none unless one is set."""
        is_open = self.entry is None or (
            self.entry.api_type == "local" and "timeout" not in self.entry.model_fields_set
        )
        return None if is_open or self.entry is None else self.entry.timeout

    def redacted(self, text: str) -> str:
        """Servers echo keys in their errors."""
        for secret in self.secrets:
            text = text.replace(secret, "[key]") if len(secret) >= _SHORTEST_SECRET else text
        return _KEY_SHAPE.sub("[key]", text)


def _client_for(entry: ModelEntry, key: str) -> ChatCompletionClient:
    """Each takes seconds to import, so only the one that is needed is."""
    if entry.api_type == "local":
        from figloop.models.local import LocalClient

        return LocalClient(entry.model)
    from figloop.models.openai_client import openai_client

    return openai_client(entry, key)


def _key_for(entry: ModelEntry) -> str:
    """A key from the environment goes only to the service that it is for."""
    if entry.api_key:
        return entry.api_key.get_secret_value()
    variable = "AZURE_OPENAI_API_KEY" if entry.api_type == "azure" else "OPENAI_API_KEY"
    own_address = os.environ.get("OPENAI_BASE_URL", "").rstrip("/") or "https://api.openai.com/v1"
    is_own = entry.api_type == "azure" or entry.base_url in (None, own_address)
    key = os.environ.get(variable, "").strip() if is_own else ""
    if not (key.isascii() and key.isprintable()):
        raise ConfigError(f"{variable} holds a character that no key has. Copy it again.")
    needs_one = entry.api_type == "azure" or not (entry.base_url or os.environ.get("OPENAI_BASE_URL"))
    if not key and needs_one:
        raise ConfigError(
            f'The model {entry.model} has no key. Set "api_key" in its entry or {variable}, '
            'or give "base_url" for a local server.'
        )
    return key or "none"
