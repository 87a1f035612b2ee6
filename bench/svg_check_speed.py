"""The time to check matplotlib's SVG of a figure, to the time to check the script that made it.

python bench/svg_check_speed.py
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from timing import cost_of

SCRIPT = """
import matplotlib.pyplot as plt, numpy as np
fig, axes = plt.subplots(2, 2, figsize=(9, 7), layout="constrained")
for ax in axes.flat:
    ax.scatter(*np.random.default_rng(0).normal(size=(2, 100)), label="Samples")
    ax.set(xlabel="Dose", ylabel="Response", title="A panel")
fig.savefig("figure.svg")
"""

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "figure.py").write_text(SCRIPT)
    subprocess.run([sys.executable, "figure.py"], cwd=folder, check=True)
    drawing, script = (
        min(cost_of([sys.executable, "-m", "figloop", "check", name], folder).seconds for _ in range(5))
        for name in ("figure.svg", "figure.py")
    )
    print(f"checking the SVG, to checking its script: {drawing / script:.2f}")
