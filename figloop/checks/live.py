"""Evidence from a Figure in this process."""

from matplotlib.figure import Figure

from figloop.errors import InputError
from figloop.render.capture import CapturedFigure
from figloop.render.probe.figure import observe


def shot_of(subject: object) -> CapturedFigure:
    """Of a Figure, or of anything with a `figure`, such as an Axes or a seaborn grid."""
    figure = subject if isinstance(subject, Figure) else getattr(getattr(subject, "figure", None), "figure", None)
    if not isinstance(figure, Figure):
        raise InputError(f"A {type(subject).__name__} cannot be checked. Give a matplotlib Figure or a script's path.")
    png, scene = observe(figure, {}, Figure.savefig)
    return CapturedFigure.model_validate({"png": png, "scene": scene})
