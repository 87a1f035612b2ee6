"""How `plot --no-model` grows with the rows, and what it costs beside pandas and matplotlib by hand.

python bench/table_speed.py
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import cost_of

OPENING = "import matplotlib.pyplot as plt, pandas as pd; df = pd.read_csv('t.csv'); "
BY_HAND = {
    "total sales by region": "df.groupby('region').sales.sum().sort_values().plot.bar()",
    "sales per month": "df.groupby(pd.to_datetime(df.date).dt.to_period('M')).sales.sum().plot()",
    "sales vs weight": "plt.hexbin(df.weight, df.sales, gridsize=70, bins='log'); plt.colorbar()",
}


def write_table(rows, file):
    chance = np.random.default_rng(0)
    columns = {
        "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(chance.integers(0, 1500, rows), "D"),
        "region": chance.choice(["North", "South", "East", "West"], rows),
        "sales": chance.lognormal(3, 1, rows).round(2),
        "weight": chance.normal(50, 9, rows).round(1),
    }
    pd.DataFrame(columns).to_csv(file, index=False)


def main():
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        write_table(100_000, Path(small, "t.csv"))
        write_table(1_000_000, Path(large, "t.csv"))
        for request, drawing in BY_HAND.items():
            ours = [sys.executable, "-m", "figloop", "plot", "t.csv", request, "--no-model"]
            theirs = [sys.executable, "-c", f"{OPENING}{drawing}; plt.savefig('f.png', dpi=150)"]
            few, many, by_hand = (
                min(cost_of(command, folder).seconds for _ in range(2))
                for command, folder in ((ours, small), (ours, large), (theirs, large))
            )
            memory = cost_of(ours, large, memory=True).megabytes / cost_of(ours, small, memory=True).megabytes
            print(
                f"{request}: ten times the rows take {many / few:.1f} x the time and {memory:.1f} x the memory "
                f"(goal: at most 10), and {many / by_hand:.1f} x the time by hand (goal: at most 3)"
            )


if __name__ == "__main__":
    main()
