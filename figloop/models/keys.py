"""Where an entry's key comes from. One from the environment goes only to the service that it is for."""

import os
from collections.abc import Callable

from figloop.configs.model_list import ModelEntry
from figloop.configs.vendors import OPENAI, VENDORS, key_in
from figloop.errors import ConfigError

_AZURE_SCOPE = "https://cognitiveservices.azure.com/.default"


def key_for(entry: ModelEntry) -> str:
    if entry.api_key:
        return entry.api_key.get_secret_value()
    variables, is_needed = _variables_for(entry)
    if key := key_in(variables):
        return key
    if is_needed and not (entry.azure_ad_token or entry.azure_ad_token_provider):
        raise ConfigError(
            f'The model {entry.model} has no key. Set "api_key" in its entry or {variables[0]}, '
            'or give "base_url" for a local server.'
        )
    return "none"


def _variables_for(entry: ModelEntry) -> tuple[tuple[str, ...], bool]:
    """Those that may hold its key, and whether it cannot do without one."""
    if entry.api_type == "azure":
        return ("AZURE_OPENAI_API_KEY",), True
    named = os.environ.get("OPENAI_BASE_URL", "").rstrip("/")
    if entry.api_type not in VENDORS and entry.base_url in (None, named or OPENAI.address):
        return OPENAI.key_variables, not (entry.base_url or named)
    vendor = next((vendor for vendor in VENDORS.values() if vendor.address == entry.base_url), None)
    variables = vendor.key_variables if vendor else ()
    return variables, bool(variables) and entry.api_type in VENDORS  # Another may have its key in a header.


def token_source(entry: ModelEntry) -> Callable[[], str] | None:
    """What gives a Microsoft Entra token for each call, if the entry signs in that way."""
    if entry.azure_ad_token:
        return entry.azure_ad_token.get_secret_value
    if entry.azure_ad_token_provider is None or callable(entry.azure_ad_token_provider):
        return entry.azure_ad_token_provider
    try:
        from azure.identity import DefaultAzureCredential, get_bearer_token_provider
    except ImportError:
        raise ConfigError(f"The model {entry.model} signs in with Entra: pip install azure-identity") from None
    provider: Callable[[], str] = get_bearer_token_provider(DefaultAzureCredential(), _AZURE_SCOPE)
    return provider
