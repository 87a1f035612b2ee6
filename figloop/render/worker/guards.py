"""Puts up the Linux guards around a job. Nothing can take them down again."""

from __future__ import annotations

import ctypes
import os
import platform
import signal
import site
import struct
import sys
import sysconfig

from . import landlock, seccomp
from .kernel import call, prctl

_SET_PARENT_DEATH_SIGNAL, _GET_SECCOMP, _SET_NO_NEW_PRIVILEGES = 1, 21, 38
_CAPABILITIES_V3, _MAY_READ_ANY_FILE = 0x20080522, 1 << 2
_SYSTEM_FILES = [
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache",
    "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/locale", "/etc/mime.types",
    "/etc/fonts", "/usr/share/fonts", "/dev/urandom", "/dev/zero", "/sys/devices/system/cpu",
]  # fmt: skip


def available() -> bool:
    if sys.platform != "linux" or platform.machine() not in seccomp.MACHINES or sys.maxsize < 2**32:
        return False
    try:
        prctl(_GET_SECCOMP)
    except OSError:
        return False
    return landlock.version() > 0


def apply(readable: list[str], scratch: str, *, ignore_metadata_changes: bool) -> None:
    prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    prctl(_SET_NO_NEW_PRIVILEGES, 1)
    _drop_capabilities()
    landlock.restrict([*readable, *library_paths()], [scratch, os.devnull])
    seccomp.restrict(
        signals_are_scoped=landlock.version() >= landlock.SCOPES_SIGNALS_SINCE,
        ignore_metadata_changes=ignore_metadata_changes,
    )


def library_paths() -> list[str]:
    """Python's libraries and the fonts. Not all of `sys.path`: an editable install puts a project there, keys too."""
    from matplotlib import font_manager, get_configdir

    paths = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    paths += [each for each in sys.path if each.endswith(("site-packages", "dist-packages", "lib-dynload", ".zip"))]
    paths += [site.getusersitepackages(), sys.executable, os.path.dirname(__file__)]
    paths += [os.path.join(sys.prefix, "pyvenv.cfg"), os.path.join(get_configdir(), "stylelib")]
    paths += [os.path.join(sys.base_prefix, name) for name in ("lib", "lib64", "share/zoneinfo")]
    for name in ("matplotlib", "numpy", "pandas", "seaborn", "scipy", "PIL"):
        paths += getattr(sys.modules.get(name), "__path__", [])
    return [*paths, *{font.fname for font in font_manager.fontManager.ttflist}, *_SYSTEM_FILES]


def _drop_capabilities() -> None:
    """Root keeps only its right to read other users' files, within what Landlock allows."""
    header = ctypes.create_string_buffer(struct.pack("=Ii", _CAPABILITIES_V3, 0))
    held = ctypes.create_string_buffer(24)
    call("capget", header, held)
    kept = struct.unpack_from("=I", held)[0] & _MAY_READ_ANY_FILE
    call("capset", header, struct.pack("=6I", kept, kept, 0, 0, 0, 0))
