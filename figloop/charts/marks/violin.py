"""A violin for each category, with a narrow box inside."""

from dataclasses import replace

from figloop.charts.marks import box
from figloop.charts.plot import Drawing, Plot


def draw(plot: Plot) -> Drawing:
    drawing, ticks, sideways = box.samples_of(plot)
    inside = (
        "widths=0.1, showfliers=False, showcaps=False, patch_artist=True, "
        'boxprops={"facecolor": "white"}, medianprops={"color": "black"}'
    )
    drawing.body += [
        "for place, (sample, fill) in enumerate(zip(samples, fills)):",
        "    if sample.nunique() > 1:",
        f"        violin = ax.violinplot(sample, [place], widths=0.8, showextrema=False{sideways})",
        '        violin["bodies"][0].set(facecolor=fill, alpha=0.35)',
        f"ax.boxplot(samples, positions=range(len(order)), {inside}{sideways})",
        *ticks,
    ]
    drawing.remarks.append(
        "A violin is a kernel density of its values, and the box in it spans the quartiles around the median."
    )
    return drawing


MARK = replace(box.MARK, draw=draw)
