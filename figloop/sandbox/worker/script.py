"""Runs a script as `python script.py` would, and explains a failure in a few lines."""

from __future__ import annotations

import itertools
import linecache
import os
import random
import sys
import tempfile
import traceback
import types
from collections.abc import Sequence
from typing import Any

import numpy as np

from .libraries import PACKAGE


def run(source: str, path: str, arguments: Sequence[str] = ()) -> dict[str, Any] | None:
    """Returns the failure, if there is one."""
    module = types.ModuleType("__main__")
    module.__file__ = path
    sys.modules["__main__"] = module
    sys.argv = [path, *arguments]
    sys.path.insert(0, os.path.dirname(path))
    sys.dont_write_bytecode = True
    linecache.cache[path] = (len(source), None, source.splitlines(keepends=True), path)
    _pin_randomness()
    try:
        exec(compile(source, path, "exec", dont_inherit=True), module.__dict__)
    except SystemExit as error:
        return None if error.code in (None, 0) else explain(error, path)
    except BaseException as error:
        return explain(error, path)
    return None


def _pin_randomness() -> None:
    """Two runs must draw the same, or neither a fix nor a changed table could be told from chance."""
    random.seed(0)
    np.random.seed(0)
    default_rng, seeds = np.random.default_rng, itertools.count()
    np.random.default_rng = lambda seed=None: default_rng(next(seeds) if seed is None else seed)


def explain(error: BaseException, path: str) -> dict[str, Any]:
    """The script's own lines and the error. Frames inside libraries tell its author nothing."""
    folder = os.path.dirname(path) + os.sep
    frames = [
        (frame.filename, frame.lineno, frame.line)
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename == path or (frame.filename.startswith(folder) and "-packages" not in frame.filename)
        if not frame.filename.startswith(PACKAGE + os.sep)
    ]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno, (error.text or "").strip()))
        message = error.msg
    lines = [
        f"{'' if file == path else os.path.basename(file) + ', '}line {number}: {(code or '')[:200]}"
        for file, number, code in frames[-4:]
    ]
    return {
        "kind": type(error).__name__,
        "message": message.replace(folder, "")[:1000],
        "trace": "\n".join(lines),
        "line": next((number for file, number, _ in reversed(frames) if file == path), None),
    }


def _unmirrored(path: str) -> str:
    """In scratch, a link stands for each file that the script may read."""
    return os.readlink(path) if path.startswith(tempfile.gettempdir()) and os.path.islink(path) else path


class ReadLog:
    """The files that a script opens for reading."""

    def __init__(self) -> None:
        self.paths: dict[str, None] = {}
        self._preloaded = set(sys.modules)
        sys.addaudithook(self._hear)

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        reads = event == "sqlite3.connect" or (event == "open" and not arguments[2] & (os.O_WRONLY | os.O_TRUNC))
        if reads and isinstance(arguments[0], (str, bytes, os.PathLike)):
            self.paths[os.path.abspath(os.fsdecode(arguments[0]))] = None

    def outside(self, libraries: list[str]) -> list[str]:
        """Those outside the libraries, with its own modules, whose cached bytecode may be all that was opened."""
        imported = [sys.modules[name] for name in sys.modules.keys() - self._preloaded]
        modules = [getattr(module, "__dict__", {}).get("__file__") for module in imported]
        prefixes = tuple(folder.rstrip(os.sep) + os.sep for folder in [*libraries, "/proc", "/sys", "/dev"])
        return [
            path
            for path in map(_unmirrored, [*self.paths, *filter(None, modules)])
            if not (path + os.sep).startswith(prefixes) and not path.endswith(".pyc") and os.path.isfile(path)
        ]
