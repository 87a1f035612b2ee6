"""What checking a figure costs, beside drawing it and beside figure-gate, in CPU time within one run.

    pip install figure-gate
    python bench/check_speed.py [FOLDER_OF_SCRIPTS]

Drawing is taken out on both sides.
"""

import io
import runpy
import sys
import tempfile
import time
import warnings
from contextlib import chdir
from pathlib import Path
from unittest import mock

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure

import figloop

REPEATS = 3


def cpu(work):
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def figloop_cost(figure):
    """Saving, with the probe and all rules, less saving alone."""
    drawing = cpu(lambda: figure.savefig(io.BytesIO(), format="png"))
    return cpu(lambda: figloop.check(figure)) - drawing, drawing


def figure_gate_cost(figure):
    """Its audit, less all the time that it spends inside Figure.draw."""
    from figure_gate.check_figure import audit

    draw, costs = Figure.draw, []
    for _ in range(REPEATS):
        drawing = []

        def timed(*arguments, drawing=drawing):
            start = time.process_time()
            draw(*arguments)
            drawing.append(time.process_time() - start)

        with mock.patch.object(Figure, "draw", timed):
            start = time.process_time()
            audit(figure)
            costs.append(time.process_time() - start - sum(drawing))
    return min(costs)


def figure_of(script):
    with tempfile.TemporaryDirectory() as folder, chdir(folder), mock.patch.object(plt, "close"):
        runpy.run_path(str(script), run_name="__main__")
    return plt.gcf()


def scatter():
    figure, axes = plt.subplots()
    axes.scatter(*np.random.default_rng(0).normal(size=(2, 1_000_000)), s=2, label="points")
    axes.legend(loc="upper left")
    return figure


def heatmap():
    cells = np.random.default_rng(0).random((50, 50))
    figure, axes = plt.subplots(figsize=(20, 20))
    axes.imshow(cells)
    for (row, column), value in np.ndenumerate(cells):
        axes.text(column, row, f"{value:.2f}", ha="center", va="center", size=7)
    return figure


def main():
    plt.switch_backend("agg")
    warnings.simplefilter("ignore")
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).parents[1] / "docs" / "faults").resolve()
    ours = theirs = 0.0
    scripts = sorted(folder.glob("*.py"))
    for script in scripts:
        with plt.rc_context():
            figure = figure_of(script)
            ours += figloop_cost(figure)[0]
            theirs += figure_gate_cost(figure)
        plt.close("all")
    print(f"{len(scripts)} figures: figloop / figure-gate = {ours / theirs:.2f} (goal: at most 0.5)")
    for name, make in (("million-point scatter", scatter), ("50 x 50 annotated heatmap", heatmap)):
        checking, drawing = figloop_cost(make())
        print(f"{name}: drawing and checking / drawing = {1 + checking / drawing:.2f} (goal: at most 3)")


if __name__ == "__main__":
    main()
