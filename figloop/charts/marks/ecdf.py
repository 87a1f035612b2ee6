"""The percentage of rows at or below each x."""

import pandas as pd

from figloop.charts.marks.histogram import distribution, problem
from figloop.charts.plot import Drawing, Mark, Plot, Shown


def draw(plot: Plot) -> Drawing:
    drawing, each, _ = distribution(plot, "Share at or below (%)")
    drawing.body = each.drawn(
        f"shares = 100 * {each.y}.value_counts(normalize=True).sort_index().cumsum()",
        f'ax.step(shares.index, shares, where="post", {each.style})',
    )
    drawing.y, drawing.grid, drawing.title = pd.Series([1, 100]), "both", f"Cumulative d{drawing.title[1:]}"
    frame, groups = plot.rows.frame, plot.keys[1:]
    for column in (plot.x, *plot.measures):
        shares = 100 * (frame.groupby(groups)[column] if groups else frame[column]).rank(method="max", pct=True)
        share = plot.rows.free_name("share")
        expected = frame[[column, *groups]].assign(**{share: shares}).dropna().drop_duplicates()
        drawing.shown.append(
            Shown("line", expected, [column, *groups], share, f"percentage of rows at or below each {column}")
        )
    return drawing


MARK = Mark(draw, problem, takes=frozenset({"highlight", "line", "span", "measure_on_x"}), values="rows")
