"""A chat is synchronous. The `a_` methods run it in a thread, and hand coroutines back to the caller's loop."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, TypeVar

from figloop.blocking import run_blocking

Value = TypeVar("Value")

_caller: ContextVar[tuple[asyncio.AbstractEventLoop, threading.Event] | None] = ContextVar("caller", default=None)


async def in_thread(function: Callable[..., Value], *arguments: Any, **options: Any) -> Value:
    loop, cancelled = asyncio.get_running_loop(), threading.Event()

    def run() -> Value:
        _caller.set((loop, cancelled))
        return function(*arguments, **options)

    try:
        return await asyncio.to_thread(run)
    finally:
        cancelled.set()


def is_async_chat() -> bool:
    return _caller.get() is not None


def stop_if_cancelled() -> None:
    if (caller := _caller.get()) and caller[1].is_set():
        raise asyncio.CancelledError


def resolved(value: Any) -> Any:
    """What a function of the user's gave, awaited if it is a coroutine."""
    if not inspect.iscoroutine(value):
        return value
    caller = _caller.get()
    return asyncio.run_coroutine_threadsafe(value, caller[0]).result() if caller else run_blocking(value)
