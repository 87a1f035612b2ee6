"""Checking a short script against the Seattle table."""

from figloop.api.check import check_files
from figloop.blocking import run_blocking
from tests.support.user_scripts import write

START = """
    import matplotlib.pyplot as plt, numpy as np, pandas as pd
    df = pd.read_csv("seattle-weather.csv", parse_dates=["date"])
    year = df.date.dt.year
    wind = df.groupby("weather").wind.mean()
    rain = df.groupby("weather").precipitation.sum()
    fig, ax = plt.subplots(figsize=(7, 4), dpi=50, layout="constrained")
"""
LAYOUT_RULES = ["text-overlap", "text-clipped", "legend-covers-data", "missing-legend", "low-contrast"]


def audited(table, *code):
    async def only():
        return await anext(check_files([str(write("plot.py", START, *code))], {"ignore": LAYOUT_RULES}, table))

    checked = run_blocking(only())
    assert checked.error is None
    return checked


def errors(checked):
    """These scripts leave their years' ticks as they come."""
    return [
        f"{each.rule}: {each.message}"
        for each in checked.findings
        if each.severity == "error" and each.rule != "misleading-ticks"
    ]
