"""Reading what a run delivered."""

import csv
from pathlib import Path


def values(result):
    """The drawn values, as a dict for each row."""
    return values_in(result.folder)


def values_in(folder):
    with Path(folder, "values.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))
