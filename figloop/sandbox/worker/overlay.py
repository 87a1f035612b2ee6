"""Lets a script run in the user's folder as it would by hand, while what it writes lands in scratch.

This is a convenience, not a guard: where Landlock is up, a write that slips past it is denied.
"""

from __future__ import annotations

import builtins
import errno
import io
import os
import shutil
import sys
from collections.abc import Callable
from typing import Any

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND


class Overlay:
    def __init__(self, scratch: str, stand_ins: dict[str, str]) -> None:
        self.folders_written: set[str] = set()
        self._scratch = scratch
        self._moved = dict(stand_ins)
        self._stand_ins = set(stand_ins)
        self._busy = False

    def install(self) -> None:
        builtins.open = io.open = self._opener(io.open)
        _rebind_early_references()
        self._wrap(os, "open", lambda path, flags, *_, **__: self._for(path, bool(flags & _WRITE_FLAGS), flags))
        self._wrap(os, "mkdir", lambda path, *_, **__: self._for_new_folder(path))
        for name in ("stat", "lstat", "listdir", "scandir", "access", "chmod", "utime"):
            self._wrap(os, name, lambda path, *_, **__: self._moved.get(path, path))
        for name in ("exists", "lexists", "isdir", "isfile"):  # On Windows these do not call `os.stat`.
            self._wrap(os.path, name, lambda path, *_, **__: self._moved.get(path, path))
        for name in ("remove", "unlink", "rmdir"):
            setattr(os, name, self._remover(getattr(os, name)))
        os.rename = os.replace = self._rename  # type: ignore[assignment]
        if "_winapi" in sys.modules:  # Without this function, `shutil.copy2` opens its files through Python.
            vars(sys.modules["_winapi"]).pop("CopyFile2", None)
        if "pandas" in sys.modules:  # pyarrow opens files without Python.
            self._wrap(sys.modules["pandas"], "read_parquet", lambda path, *_, **__: self._for_native_reader(path))

    def _for_native_reader(self, path: str) -> str:
        sys.audit("open", path, "r", os.O_RDONLY)
        return self._moved.get(path, path)

    def _outside(self, path: Any) -> str | None:
        """The absolute path, unless it needs no redirection."""
        if self._busy or not isinstance(path, (str, bytes, os.PathLike)):
            return None
        absolute = os.path.abspath(os.fsdecode(path))
        return None if absolute.startswith((self._scratch + os.sep, "/dev/")) else absolute

    def _wrap(self, owner: Any, name: str, choose: Callable[..., str]) -> None:
        setattr(owner, name, self._redirected(getattr(owner, name), choose))

    def _redirected(self, original: Callable[..., Any], choose: Callable[..., str]) -> Callable[..., Any]:
        def redirected(*arguments: Any, **options: Any) -> Any:
            path = self._outside(arguments[0]) if arguments and options.get("dir_fd") is None else None
            if path is not None:
                self._busy = True
                try:
                    chosen = choose(path, *arguments[1:], **options)
                finally:
                    self._busy = False
                if chosen != path:
                    arguments = (chosen, *arguments[1:])
            return original(*arguments, **options)

        return _Unbound(redirected)

    def _opener(self, original: Callable[..., Any]) -> Callable[..., Any]:
        def choose(path: str, mode: str = "r", *_: Any, **__: Any) -> str:
            return self._for(path, any(letter in mode for letter in "wax+"), os.O_TRUNC if "w" in mode else 0)

        return self._redirected(original, choose)

    def _for(self, path: str, writing: bool, flags: int) -> str:
        current = self._moved.get(path, path)
        if not writing or (path in self._moved and path not in self._stand_ins) or os.path.isdir(current):
            return current
        shadow = self._shadow(path)
        if os.path.isfile(current) and not flags & os.O_TRUNC:
            shutil.copyfile(current, shadow)
        self._stand_ins.discard(path)
        return shadow

    def _for_new_folder(self, path: str) -> str:
        current = self._moved.get(path, path)
        if os.path.exists(current):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
        shadow = self._shadow(path)
        if os.path.isdir(shadow):
            os.rmdir(shadow)
        return shadow

    def _shadow(self, path: str) -> str:
        folder = os.path.dirname(path)
        if not os.path.isdir(self._moved.get(folder, folder)):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        self.folders_written.add(folder)
        shadow = os.path.join(self._scratch, "written", os.path.splitdrive(path)[1].lstrip("\\/"))
        os.makedirs(os.path.dirname(shadow), exist_ok=True)
        self._moved[path] = shadow
        return shadow

    def _remover(self, original: Callable[..., None]) -> Callable[..., None]:
        def remove(path: Any, *, dir_fd: int | None = None) -> None:
            if dir_fd is not None:
                return  # Only `rmtree` does this, and the folder may be the user's.
            outside = self._outside(path)
            if outside is None:
                original(path)
            else:
                os.stat(outside)
                self._moved[outside] = os.path.join(self._scratch, "removed")
                self._stand_ins.add(outside)

        return _Unbound(remove)

    def _rename(self, source: Any, target: Any, **_: Any) -> None:
        shutil.copyfile(source, target)
        os.remove(source)


def _rebind_early_references() -> None:
    """These took hold of `open` when they were imported."""
    for module, name in (("bz2", "_builtin_open"), ("tarfile", "bltn_open")):
        if module in sys.modules:
            setattr(sys.modules[module], name, open)
    openers = getattr(sys.modules.get("numpy.lib._datasource"), "_file_openers", None)
    getattr(openers, "_file_openers", {})[None] = open


class _Unbound:
    """Like a built-in function, this does not become a method when a class stores it."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._function(*arguments, **options)
