"""Runs a coroutine from ordinary code, also where an event loop is running already, as in Jupyter."""

import asyncio
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any, ParamSpec, TypeVar

Value = TypeVar("Value")
Given = ParamSpec("Given")
_THREAD = "figloop"


@cache
def _background_loop(pid: int) -> asyncio.AbstractEventLoop:
    """One for the process: a model client's connections belong to the loop that opened them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name=_THREAD, daemon=True).start()
    return loop


def run_blocking(work: Coroutine[Any, Any, Value]) -> Value:
    """Ctrl-C cancels the work and waits for it to put its affairs in order; a second Ctrl-C does not wait."""
    if threading.current_thread().name == _THREAD:  # An async callback made a blocking call; its loop cannot serve it.
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(asyncio.run, work).result()
    ended = threading.Event()

    async def tracked() -> Value:
        try:
            return await work
        finally:
            ended.set()

    future = asyncio.run_coroutine_threadsafe(tracked(), _background_loop(os.getpid()))
    try:
        while not ended.wait(0.2):  # Windows cannot interrupt a wait that has no end.
            pass
    except KeyboardInterrupt:
        future.cancel()
        ended.wait(30)
        raise
    return future.result()


async def in_daemon_thread(work: Callable[Given, Value], *arguments: Given.args, **options: Given.kwargs) -> Value:
    """Unlike `asyncio.to_thread`, work that hangs here or is cancelled does not keep the program from ending."""
    future: Future[Value] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work(*arguments, **options))
            except BaseException as error:
                future.set_exception(error if isinstance(error, Exception) else RuntimeError(repr(error)))

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(future)
