"""matplotlib lists the installed fonts once, and never looks again."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

import matplotlib
from matplotlib import font_manager


def add_new_fonts() -> None:
    """Also to matplotlib's own list on disk, so that the script finds them when it runs by itself."""
    manager = font_manager.fontManager
    folders = [*font_manager.X11FontDirectories, *(font_manager.OSXFontDirectories if sys.platform == "darwin" else ())]
    if sys.platform == "win32":
        folders = [font_manager.win32FontDirectory(), *font_manager.MSUserFontDirectories]
    folders.append(os.path.join(matplotlib.get_cachedir(), "figloop-fonts"))  # See render/stand_in_font.py.
    known, count = {os.path.basename(font.fname) for font in manager.ttflist}, len(manager.ttflist)
    for folder, _, files in (found for root in folders for found in os.walk(root)):
        for file in (name for name in files if name not in known and name.lower().endswith((".ttf", ".otf", ".ttc"))):
            with suppress(Exception):  # Colour bitmap fonts do not load.
                manager.addfont(os.path.join(folder, file))
    if len(manager.ttflist) > count:
        name = f"fontlist-v{type(manager).__version__}.json"
        with suppress(OSError):
            font_manager.json_dump(manager, os.path.join(matplotlib.get_cachedir(), name))
