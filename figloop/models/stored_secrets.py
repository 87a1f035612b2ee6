"""Secrets in an AutoGen component's config. They survive in memory, and are masked in JSON."""

from collections.abc import Mapping
from typing import Any

from pydantic import SecretStr

from figloop.errors import ConfigError
from figloop.fetch import is_url, without_secrets

_MASK = str(SecretStr("secret"))
_KEYS = ("api_key", "azure_ad_token")


def hidden(value: Any, name: str = "") -> Any:
    """A model list, or any nest of lists and dicts, with its keys, headers and URLs' tokens as secrets."""
    if isinstance(value, Mapping):
        return {key: hidden(each, _KEYS[0] if name == "default_headers" else key) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [hidden(each) for each in value]
    if callable(value):
        raise ConfigError(f"{name} is a function, which cannot be dumped. Leave it out, and set it after loading.")
    is_secret = isinstance(value, str) and (
        name in _KEYS or (is_url(value) and without_secrets(value) != value.partition("#")[0])
    )
    return SecretStr(value) if is_secret else value


def revealed(value: Any, name: str = "a URL") -> Any:
    """A masked key is left out, so that its variable is used."""
    if isinstance(value, Mapping):
        kept = {key: each for key, each in value.items() if not (key == _KEYS[0] and each == _MASK)}
        return {key: revealed(each, key) for key, each in kept.items()}
    if isinstance(value, list):
        return [revealed(each, name) for each in value]
    if isinstance(value, str) and value == _MASK:
        raise ConfigError(f"The config's {name} was secret, and is masked. Write its value there before loading.")
    return value.get_secret_value() if isinstance(value, SecretStr) else value
