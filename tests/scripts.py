"""Plotting scripts for the `sales` table, as a coder would send them."""


def script(title="Revenue by region", extra="", save='fig.savefig("figure.png")'):
    return f"""\
import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("sales.csv")
totals = df.groupby("region")["revenue"].sum()
fig, ax = plt.subplots(figsize=(5, 3), layout="constrained")
ax.bar(totals.index, totals)
ax.set(xlabel="Region", ylabel="Revenue", title={title!r})
{extra}
{save}
"""


def reply(*arguments, **options):
    return f"Here it is.\n\n```python\n{script(*arguments, **options)}```"


# No mechanical fix mends an empty panel, so it stays a measured error.
EMPTY_PANEL = "fig.add_axes((0.8, 0.6, 0.15, 0.2), xticks=[], yticks=[])"
