"""Scripts written as indented lines, and plotting scripts for the `sales` table as a coder would send them."""

from textwrap import dedent

REQUEST = "total revenue by region"


def lines(*parts):
    """Joins pieces of a script. Each loses its own indentation and the blank lines around it."""
    return "".join(dedent(part).strip("\n") + "\n" for part in parts)


def script(title="Revenue by region", extra="", save='fig.savefig("figure.png")'):
    return f"""\
import matplotlib.pyplot as plt
import pandas as pd

df = pd.read_csv("sales.csv")
totals = df.groupby("region")["revenue"].sum()
fig, ax = plt.subplots(figsize=(5, 3), layout="constrained")
ax.bar(totals.index, totals)
ax.set(xlabel="Region", ylabel="Revenue", title={title!r})
{lines(extra, save)}"""


def reply(*arguments, **options):
    return f"Here it is.\n\n```python\n{script(*arguments, **options)}```"


def pandas_reply(title):
    return f"""```python
import matplotlib.pyplot as plt, pandas as pd
fig, ax = plt.subplots(layout="constrained")
pd.read_csv("sales.csv").groupby("region").revenue.sum().plot.bar(ax=ax, rot=0, ylabel="Revenue", title="{title}")
fig.savefig("figure.png")
```"""


# No mechanical fix repairs an empty panel, so it stays a measured error.
EMPTY_PANEL = "fig.add_axes((0.8, 0.6, 0.15, 0.2), xticks=[], yticks=[])"
