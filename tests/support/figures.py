"""Live matplotlib figures, drawn from a few lines."""

from contextlib import contextmanager

import matplotlib.patheffects
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn

from tests.support.scripts import lines

plt.switch_backend("agg")


def draw_figure(code):
    """Gives the figure that `code` drew. It can use `fig`, `ax`, the sample data `x` and `df`, and `rng`."""
    fig, ax = plt.subplots(layout="constrained")
    x = np.linspace(0, 10, 50)
    rng = np.random.default_rng(0)
    df = pd.DataFrame({"g": list("abc") * 20, "h": list("uv") * 30, "v": rng.normal(5, 1, 60), "w": range(60)})
    libraries = {"np": np, "pd": pd, "plt": plt, "sns": seaborn, "patheffects": matplotlib.patheffects}
    exec(lines(code), {**libraries, "fig": fig, "ax": ax, "x": x, "rng": rng, "df": df})
    return fig


@contextmanager
def own_pyplot():
    """Leaves no setting changed and no figure open."""
    with plt.rc_context():
        yield
    plt.close("all")
