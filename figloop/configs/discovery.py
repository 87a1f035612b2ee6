"""Finds the services that this machine can reach, and asks each for its models."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import httpx2

from figloop.configs.vendors import OPENAI, VENDORS, key_in
from figloop.errors import ConfigError
from figloop.fetch import without_secrets

LOCAL_SERVERS = {
    "Ollama": VENDORS["ollama"].address,
    "llama.cpp": "http://localhost:8080/v1",
    "LM Studio": "http://localhost:1234/v1",
}
_SECONDS = 10


@dataclass(frozen=True)
class Service:
    name: str
    address: str
    fields: dict[str, str]
    """Those that lead an entry to it."""
    key: str = field(default="", repr=False)

    def models(self) -> list[str]:
        headers = {"Authorization": f"Bearer {self.key}"} if self.key else {}
        if self.fields.get("api_type") == "anthropic":  # Its compatible endpoint covers chat alone.
            headers = {"x-api-key": self.key, "anthropic-version": "2023-06-01"}
        is_local = urlsplit(self.address).hostname in ("localhost", "127.0.0.1")
        try:
            reply = httpx2.get(f"{self.address}/models", headers=headers, timeout=_SECONDS, trust_env=not is_local)
            listed = reply.raise_for_status().json()["data"] or []
            return sorted(str(model["id"]).removeprefix("models/") for model in listed)
        except httpx2.HTTPStatusError as error:
            problem = f"answered {error.response.status_code}"
        except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ImportError):
            problem = "could not be reached"
        except (ValueError, KeyError, TypeError):
            problem = "sent no list of models"
        raise ConfigError(f"{self.name} {problem}. Check its address, which often ends in /v1, and its key.")


def service_at(address: str) -> Service:
    address = address.rstrip("/")
    known = next((vendor for vendor in with_keys() if vendor.address == address), None)
    return known or Service(without_secrets(address), address, {"base_url": address})


def with_keys() -> list[Service]:
    """Those whose usual key variable is set."""
    found = []
    for name, vendor in {"openai": OPENAI, **VENDORS}.items():
        key = key_in(vendor.key_variables)
        named = os.environ.get("OPENAI_BASE_URL", "").rstrip("/") if vendor is OPENAI else ""
        if key:
            found.append(
                Service(name, named or vendor.address, {"base_url": named} if named else {"api_type": name}, key)
            )
    return found


def local_servers() -> list[Service]:
    return [Service(name, address, {"base_url": address}) for name, address in LOCAL_SERVERS.items()]
