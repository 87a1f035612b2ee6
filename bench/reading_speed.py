"""The time that figloop takes to read a table, to the time that pandas takes.

python bench/reading_speed.py
"""

import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

from figloop.tables.sources import read_table


def write_flagged(file, chance):
    """As a statistical office's weekly series: 1,200 columns of numbers with flags, and ':' for no value."""
    numbers = chance.integers(0, 5000, (6000, 1200)).astype(str).astype(object)
    cells = np.where(
        chance.random(numbers.shape) < 0.1, ": ", numbers + chance.choice([" ", " p", " e"], numbers.shape)
    )
    weeks = [f"{2000 + each // 52}W{each % 52 + 1:02} " for each in range(1200)]
    pd.DataFrame(cells, [f"G{each}" for each in range(6000)], weeks).to_csv(file, sep="\t", index_label="geo")


def write_workbook(file, chance, rows=200_000):
    columns = {
        "date": pd.Timestamp("2020-01-01") + pd.to_timedelta(chance.integers(0, 1500, rows), "D"),
        "region": chance.choice(["North", "South", "East", "West"], rows),
        "sales": chance.lognormal(3, 1, rows).round(2),
        "units": chance.integers(1, 50, rows),
    }
    pd.DataFrame(columns).to_excel(file, index=False)


def ratio(file, by_pandas, repeat):
    ours, theirs = (
        min(timeit.repeat(lambda e=each: e(file), number=1, repeat=repeat)) for each in (read_table, by_pandas)
    )
    return f"{ours / theirs:.2f}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        wide, book, chance = Path(folder, "wide.tsv"), Path(folder, "long.xlsx"), np.random.default_rng(0)
        write_flagged(wide, chance)
        print("1,200 columns with flags, to read_csv, which leaves them text:", ratio(wide, pd.read_table, 3))
        write_workbook(book, chance)
        print("200,000-row workbook, to read_excel:", ratio(book, lambda e: pd.read_excel(e, engine="openpyxl"), 1))
        print("the same, to read_excel with calamine:", ratio(book, lambda e: pd.read_excel(e, engine="calamine"), 2))


if __name__ == "__main__":
    main()
