"""Builds and filters lists of model entries."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import dotenv

from figloop.classic.exceptions import MisuseError
from figloop.configs.files import load_dotenv
from figloop.configs.model_list import config_list_from_json, passes_filter

__all__ = ["config_list_from_dotenv", "config_list_from_json", "filter_config", "get_config", "get_config_list"]

Entry = dict[str, Any]
_DEFAULT_MODELS = ("gpt-4", "gpt-3.5-turbo")  # Those that 0.2 adds, and that its scripts filter for.


def filter_config(
    config_list: Sequence[Entry], filter_dict: Mapping[str, Any] | None, exclude: bool = False
) -> list[Entry]:
    """The entries in which every field has one of the given values; with `exclude`, in which none has."""
    conditions = [{name: values} for name, values in (filter_dict or {}).items()]

    def is_kept(entry: Entry) -> bool:
        return all(passes_filter(entry, condition) != exclude for condition in conditions)

    return list(filter(is_kept, config_list))


def get_config(
    api_key: str | None, base_url: str | None = None, api_type: str | None = None, api_version: str | None = None
) -> Entry:
    """Each value but the key may be the name of a variable."""
    given = {"base_url": base_url, "api_type": api_type, "api_version": api_version}
    return {"api_key": api_key} | {name: os.environ.get(value, value) for name, value in given.items() if value}


def get_config_list(
    api_keys: Sequence[str],
    base_urls: Sequence[str] | None = None,
    api_type: str | None = None,
    api_version: str | None = None,
) -> list[Entry]:
    if base_urls is not None and len(base_urls) != len(api_keys):
        raise MisuseError("api_keys and base_urls must be of one length.")
    pairs = zip(api_keys, base_urls or [""] * len(api_keys), strict=True)
    return [get_config(key, address, api_type, api_version) for key, address in pairs if key.strip()]


def config_list_from_dotenv(
    dotenv_file_path: str | os.PathLike[str] | None = None,
    model_api_key_map: Mapping[str, str | Mapping[str, str]] | None = None,
    filter_dict: Mapping[str, Any] | None = None,
) -> list[Entry]:
    """The map gives each model its key's variable, or a dict with `api_key_env_var`. One without a key is left out."""
    load_dotenv(Path(dotenv_file_path or dotenv.find_dotenv(usecwd=True)))
    sources = dict(model_api_key_map or {})
    entries = []
    for model in dict.fromkeys([*sources, *_DEFAULT_MODELS]):
        source = sources.get(model, "OPENAI_API_KEY")
        fields = {"api_key_env_var": source} if isinstance(source, str) else dict(source)
        if key := os.environ.get(fields.pop("api_key_env_var", "OPENAI_API_KEY"), "").strip():
            entries.append(get_config(key, **fields) | {"model": model})
    return filter_config(entries, filter_dict)
