"""Replaces a method for the length of one drawing."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def hooked(owner: Any, name: str, hook: Callable[..., Any]) -> Iterator[None]:
    """The hook gets the original first, then the call's arguments. The owner is a class or one object."""
    original, own = getattr(owner, name), vars(owner).get(name)

    def replacement(*arguments: Any, **options: Any) -> Any:
        return hook(original, *arguments, **options)

    replacement.__dict__.update(getattr(original, "__dict__", {}))  # matplotlib flags its draw methods.
    setattr(owner, name, replacement)
    try:
        yield
    finally:
        if own is None:
            delattr(owner, name)
        else:
            setattr(owner, name, own)
