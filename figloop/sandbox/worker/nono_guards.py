"""Confines a job through nono, which uses Seatbelt on macOS and Landlock on Linux."""

from __future__ import annotations

import os
import sys
from typing import Any

from .libraries import library_paths


def apply(order: dict[str, Any], scratch: str) -> None:
    if order["local"]:
        return
    if order["hidden"]:
        raise OSError(f"{order['hidden'][0]} contains keys and cannot be hidden here; choose another work_dir")
    try:
        import nono_py as nono

        allowed = nono.CapabilitySet()
        for paths, mode in (
            ([scratch, os.devnull, *order["writable"]], nono.AccessMode.READ_WRITE),
            ([*order["readable"], *library_paths()], nono.AccessMode.READ),
        ):
            for path in paths:
                if os.path.isdir(path):
                    allowed.allow_path(path, mode)
                # Seatbelt limits a profile's size, so a font in an allowed folder gets no rule of its own.
                elif os.path.exists(path) and not allowed.path_covered(os.path.realpath(path)):
                    allowed.allow_file(path, mode)
        allowed.block_network()
        # Landlock alone would leave UDP open.
        (nono.apply_seccomp if sys.platform == "linux" else nono.apply)(allowed)
    except (ImportError, RuntimeError, ValueError) as error:
        raise OSError(str(error)) from None
