"""Test your own loops and figures, with no key."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from figloop.testing.assertions import assert_clean as assert_clean
    from figloop.testing.scripted import ScriptedModel as ScriptedModel
    from figloop.testing.scripted import cut_off as cut_off
    from figloop.testing.scripted import tool_call as tool_call

_HOMES = {"ScriptedModel": "scripted", "assert_clean": "assertions", "cut_off": "scripted", "tool_call": "scripted"}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'figloop.testing' has no attribute {name!r}")
    return getattr(import_module(f"figloop.testing.{_HOMES[name]}"), name)
