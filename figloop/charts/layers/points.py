"""Each row as a point, over its box, violin, bar or mean."""

import pandas as pd

from figloop.charts.groups import define_samples, observed, series_column, width_of_a_group
from figloop.charts.layer_specs import Points
from figloop.charts.plot import Drawing, Plot
from figloop.charts.series import define_fills
from figloop.errors import InputError

_MOST_POINTS = 5000


def draw_points(layer: Points, plot: Plot, drawing: Drawing) -> None:
    values = observed(plot)[plot.measures[0]]
    if len(values) > _MOST_POINTS:
        raise InputError(
            f"{len(values):,} points would hide the rest, and the limit is {_MOST_POINTS:,}. Leave them out."
        )
    if plot.chart.log and (values <= 0).any():
        raise InputError(
            "Some rows are zero or negative, which a log scale cannot show. Leave out the points or the scale."
        )
    size, alpha = (0.15, 0.8) if len(values) < 300 else (0.06, 0.5)
    alpha = 0.35 if plot.chart.kind == "point" else alpha  # The mean must stand out.
    where, reach = "sample, across" if drawing.horizontal else "across, sample", width_of_a_group(plot) / 4
    label = "" if series_column(plot) or plot.chart.kind == "point" else ", label=str(name)"
    define_samples(plot, drawing)
    define_fills(plot, drawing)
    drawing.before.append("jitter = np.random.default_rng(0)")
    drawing.body += [
        "for (name, sample), fill in zip(samples.items(), fills):",
        f"    across = places[name] + jitter.uniform(-{reach:.2g}, {reach:.2g}, len(sample))",
        f"    ax.scatter({where}, s={size * plot.page.font**2:.0f}, color=fill, alpha={alpha}, "
        f"linewidths=0, zorder=3{label})",
    ]
    drawing.shown.append(plot.observations.shown if plot.observations else plot.shown("points", plot.measures[0]))
    drawing.y = pd.concat([drawing.y, values], ignore_index=True)
    subject = next((layer.subject for layer in plot.chart.layers_that_add("compare")), None)
    drawing.remarks.append(
        f"Each point is one {plot.rows.noun(subject) if subject else 'row'}, moved sideways at random."
    )
