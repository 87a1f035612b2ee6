"""What every job may read: Python, its libraries and the fonts."""

from __future__ import annotations

import os
import site
import sys
import sysconfig

PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_LINUX = [
    "/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache",
    "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/locale", "/etc/mime.types",
    "/etc/fonts", "/usr/share/fonts", "/dev/urandom", "/dev/zero", "/sys/devices/system/cpu",
]  # fmt: skip
_MACOS = [
    "/System/Library", "/usr/lib", "/usr/share", "/Library/Fonts", os.path.expanduser("~/Library/Fonts"),
    "/private/var/db/timezone", "/etc/localtime", "/etc/apache2/mime.types", "/dev/urandom", "/dev/zero",
    *(f"{homebrew}/{folder}" for homebrew in ("/opt/homebrew", "/usr/local") for folder in ("lib", "opt", "Cellar")),
]  # fmt: skip


def library_paths() -> list[str]:
    """Not all of `sys.path`: an editable install puts a project there, keys too."""
    from matplotlib import font_manager, get_configdir

    paths = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    paths += [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages", "lib-dynload", ".zip"))]
    paths += [site.getusersitepackages(), sys.executable, PACKAGE]
    paths += [os.path.join(sys.prefix, "pyvenv.cfg"), os.path.join(get_configdir(), "stylelib")]
    paths += [os.path.join(sys.base_prefix, name) for name in ("lib", "lib64", "share/zoneinfo")]
    for name in ("matplotlib", "numpy", "pandas", "seaborn", "scipy", "PIL"):
        paths += getattr(sys.modules.get(name), "__path__", [])
    system = _MACOS if sys.platform == "darwin" else _LINUX
    return [*paths, *system, *{font.fname for font in font_manager.fontManager.ttflist}]
