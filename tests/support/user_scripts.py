"""Scripts as a user would have them on disk."""

from pathlib import Path

import figloop
from tests.support.scripts import lines

PLOT = """
    import matplotlib.pyplot as plt
    plt.plot([1, 3, 2])
    plt.xlabel("x")
    plt.ylabel("y")
"""
TINY = "plt.title('small', fontsize=4)"
IMPORTS = """
    import matplotlib.pyplot as plt
    import numpy as np
    import pandas as pd
"""
CUT = """
    plt.bar(["a", "b"], [91, 93])
    plt.ylim(90, 94)
"""


def write(name, *parts):
    """Writes the `lines` of the parts, and gives the name."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(lines(*parts), encoding="utf-8")
    return name


def improve_script(code, request="", **options):
    return figloop.improve(write("mine.py", IMPORTS, code), request, **options)
