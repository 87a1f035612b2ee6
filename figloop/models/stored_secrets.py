"""Secrets in an AutoGen component's config. They survive in memory, and are masked in JSON."""

from collections.abc import Mapping
from typing import Any

from pydantic import SecretStr

from figloop.errors import ConfigError
from figloop.fetch import is_url, without_secrets
from figloop.key_files import is_secret_name, keys_in

_MASK = str(SecretStr("secret"))
_API_KEY = "api_key"


def hidden(value: Any, name: str = "") -> Any:
    """A model list, or any nest of lists and dicts, with its keys, headers and URLs' tokens as secrets."""
    if isinstance(value, Mapping):
        are_headers = name == "default_headers"
        return {field: hidden(item, _API_KEY if are_headers else field) for field, item in value.items()}
    if isinstance(value, list | tuple):
        return [hidden(item) for item in value]
    if callable(value):
        raise ConfigError(f"{name} is a function, which cannot be dumped. Leave it out, and set it after loading.")
    return SecretStr(value) if isinstance(value, str) and _is_secret(value, str(name)) else value


def _is_secret(text: str, name: str) -> bool:
    """Other vendors' entries have keys under names of their own, such as `aws_secret_key`."""
    if name in (_API_KEY, "azure_ad_token") or (is_secret_name(name) and keys_in(f"{name}={text}")):
        return True
    return is_url(text) and without_secrets(text) != text.partition("#")[0]


def revealed(value: Any, name: str = "a URL") -> Any:
    """A masked key is left out, so that its variable is used."""
    if isinstance(value, Mapping):
        kept = {field: item for field, item in value.items() if not (field == _API_KEY and item == _MASK)}
        return {field: revealed(item, field) for field, item in kept.items()}
    if isinstance(value, list):
        return [revealed(item, name) for item in value]
    if isinstance(value, str) and value == _MASK:
        raise ConfigError(f"The config's {name} was secret, and is masked. Write its value there before loading.")
    return value.get_secret_value() if isinstance(value, SecretStr) else value
