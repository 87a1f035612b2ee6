"""Chooses the backend for an interpreter on this machine."""

import contextlib
import hashlib
import os
import platform
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

from figloop.sandbox.backends import BASIC, LINUX, NONO, Backend
from figloop.sandbox.worker import linux_guards
from figloop.sandbox.workers import worker_for

_TO_READ_TABLES = ("pandas", "pyarrow.pandas_compat")


def backend_for(python: Path | None = None) -> Backend:
    asked = os.environ.get("FIGLOOP_SANDBOX")
    if asked == "basic":
        return replace(BASIC, shortfall="FIGLOOP_SANDBOX is set to basic")
    if asked == "nono" or sys.platform == "darwin":
        return _nono_if_it_passes(python)
    if linux_guards.available():
        return LINUX
    lacks = (
        "this Linux has no Landlock or no seccomp"
        if sys.platform == "linux"
        else "figloop has a sandbox only for Linux and macOS"
    )
    return replace(BASIC, shortfall=lacks)


def is_guarded(python: Path | None = None) -> bool:
    return backend_for(python).is_a_sandbox


def warm_up(python: Path | None = None, preload: tuple[str, ...] = _TO_READ_TABLES) -> None:
    """Start the worker now, so that its imports overlap with other work."""
    worker_for(python, backend_for(python), list(preload), take=False)


@cache
def _nono_if_it_passes(python: Path | None) -> Backend:
    """The trial takes seconds, so a pass is remembered until the system or a package changes."""
    # Here, since whatever this module imports delays the worker's start.
    from importlib import metadata

    from figloop.configs.cache_folder import cache_folder
    from figloop.sandbox import self_test

    try:
        versions = [metadata.version(name) for name in ("nono-py", "figloop", "matplotlib", "pandas")]
    except metadata.PackageNotFoundError as error:
        return replace(BASIC, shortfall=f"{error.name} is not installed")
    setup = repr([platform.node(), platform.platform(), sys.executable, sys.version, versions])
    passed = cache_folder() / "sandbox" / hashlib.sha256(setup.encode()).hexdigest()
    if python is None and os.path.exists(passed):  # Another interpreter's packages are not known here.
        return NONO
    if problem := self_test.tried(NONO, python).problem:
        return replace(BASIC, shortfall=f"nono failed its self-test: {problem}")
    if python is None:
        with contextlib.suppress(OSError):
            passed.parent.mkdir(parents=True, exist_ok=True)
            passed.touch()
    return NONO
