"""What verifying a model's figure costs on 5 million rows, beside `plot --no-model`, and how soon it can be stopped.

python bench/verification_speed.py [ROWS]
"""

import json
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table_speed import write_table
from timing import cost_of

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.support.server import ModelServer

CLAIM = "# shows: SELECT region, sum(sales) / sum(weight) FROM df GROUP BY 1"
SCRIPT = """```python
import matplotlib.pyplot as plt
import pandas as pd

{claim}
totals = pd.read_csv("t.csv").groupby("region")[["sales", "weight"]].sum()
ratio = totals["sales"] / totals["weight"]
fig, ax = plt.subplots(layout="constrained")
ax.bar(ratio.index, ratio)
ax.set(xlabel="Region", ylabel="Sales to weight")
fig.savefig("figure.png")
```"""
PLOT = [sys.executable, "-m", "figloop", "plot", "t.csv", "total sales by region", "--out", "run"]


def cost(command, folder):
    return min(cost_of(command, folder).seconds for _ in range(2)), cost_of(command, folder, memory=True).megabytes


def seconds_to_stop(folder, after):
    with subprocess.Popen(PLOT, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        time.sleep(after)
        process.send_signal(signal.SIGTERM)
        sent = time.perf_counter()
    return time.perf_counter() - sent


def main(rows):
    with tempfile.TemporaryDirectory() as folder, ModelServer() as server:
        write_table(rows, Path(folder, "t.csv"))
        seconds, megabytes = cost([*PLOT, "--no-model"], folder)
        print(f"plot --no-model: {seconds:.1f} s, {megabytes:,.0f} MB")
        Path(folder, "OAI_CONFIG_LIST").write_text(json.dumps([server.entry(r, tags=r) for r in ("coder", "critic")]))
        for name, claim in (("with a claim", CLAIM), ("with no claim", "")):
            server.replies.update(coder=lambda _, claim=claim: SCRIPT.format(claim=claim), critic=lambda _: "NO_ISSUES")
            ours = cost(PLOT, folder)
            slowest = max(seconds_to_stop(folder, ours[0] * tenth / 10) for tenth in range(1, 10))
            print(
                f"a ratio {name}: {ours[0] / seconds:.2f} x the time and {ours[1] / megabytes:.2f} x the memory "
                f"(goal: at most 2); SIGTERM takes at most {slowest:.1f} s (goal: under 2)"
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5_000_000)
