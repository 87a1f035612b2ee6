"""Raw calls into the Linux kernel. The worker may import no third-party binding, so these go through ctypes."""

from __future__ import annotations

import ctypes
import os
from functools import cache
from typing import Any


@cache
def _c_library() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: Any) -> int:
    """Call a function of the C library; raise OSError if it fails."""
    native = getattr(_c_library(), function)
    result: int = native(
        *(ctypes.c_long(argument) if isinstance(argument, int) else argument for argument in arguments)
    )
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, f"{function}({arguments[0]!r:.20}): {os.strerror(code)}")
    return result


def prctl(option: int, *arguments: Any) -> int:
    return call("prctl", option, *arguments, *[0] * (4 - len(arguments)))
