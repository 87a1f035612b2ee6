"""The one way to run a job: under a policy, on this machine's backend. What comes out is untrusted bytes."""

import asyncio
import contextlib
import os
import re
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from figloop.errors import SandboxError
from figloop.sandbox.policy import Policy
from figloop.sandbox.selection import backend_for
from figloop.sandbox.supervisor import JobResult, run_on

_SLOW_IMPORTS = ("pandas", "seaborn")
# More jobs at once would only slow each other towards their time limits. Those that wait are not on the clock.
_SUPERVISORS = ThreadPoolExecutor(max(4, os.cpu_count() or 1), "figloop-job")


async def run_job(task: str, source: str, policy: Policy, preload: Sequence[str] = (), **details: Any) -> JobResult:
    """`task` is the module that does the work, and `preload` are libraries to import before the guards go up."""
    slow = [name for name in _SLOW_IMPORTS if re.search(rf"\b(import|from)\b.* {name}\b", source)]
    details |= {"task": task, "source": source}
    cancelled = threading.Event()
    work = asyncio.wrap_future(
        _SUPERVISORS.submit(lambda: run_on(backend_for(policy.python), details, policy, [*preload, *slow], cancelled))
    )
    try:
        return await asyncio.shield(work)
    except asyncio.CancelledError:
        cancelled.set()
        with contextlib.suppress(SandboxError):
            await work
        raise
