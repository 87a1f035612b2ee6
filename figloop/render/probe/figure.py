"""Observes one figure while it is saved, and describes what was drawn as plain data: the Scene.

Measuring inside the real drawing gives the saved image's own geometry, whatever its dpi or bounding box,
and shows what lay behind each text and mark just before it was painted.
"""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from . import legends, panels
from .canvas import PixelGrid, rgba
from .hooks import hooked
from .marks import MarkRecorder
from .strokes import StrokeRecorder
from .texts import TextRecorder

MAX_PIXELS = 100_000_000
_ONE_AT_A_TIME = threading.RLock()


def observe(figure: Figure, options: dict[str, Any], savefig: Callable[..., None]) -> tuple[bytes, dict[str, Any]]:
    """The figure as a PNG, and its Scene."""
    scene: dict[str, Any] = {}
    face = rgba(figure.get_facecolor())
    backdrop = (*face[:3], 1.0) if face[3] > 0 else (1.0, 1.0, 1.0, 1.0)
    inches = [float(side) for side in figure.get_size_inches()]
    layout = type(getattr(figure, "get_layout_engine", lambda: None)()).__name__

    def draw(original: Callable[..., None], agg: Any) -> None:
        if agg.figure is not figure:
            return original(agg)
        width, height = figure.bbox.size
        if width * height > MAX_PIXELS:
            raise ValueError(f"the picture would be {width:.0f} x {height:.0f} pixels; lower its size or dpi")
        scene.update(_watch(figure, PixelGrid(agg.get_renderer(), backdrop), backdrop, lambda: original(agg)))
        return None

    png = io.BytesIO()
    with _ONE_AT_A_TIME, hooked(FigureCanvasAgg, "draw", draw), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The Scene records it.
        savefig(figure, png, format="png", backend="agg", **options)
    scene.update(inches=inches, backdrop=backdrop, constrained=layout == "ConstrainedLayoutEngine")
    return png.getvalue(), scene


def _watch(figure: Figure, canvas: PixelGrid, backdrop: tuple[float, ...], draw: Callable[[], None]) -> dict[str, Any]:
    located = panels.locate(figure)
    texts, marks = TextRecorder(canvas), MarkRecorder(canvas)
    strokes = StrokeRecorder(canvas.renderer, backdrop)
    with ExitStack() as hooks:
        texts.listen(hooks)
        strokes.listen(hooks)
        for index, (axes, _) in enumerate(located):
            marks.listen(hooks, axes, index)
        draw()
    found_legends = legends.locate(figure, located)
    return {
        "size": [canvas.width, canvas.height],
        "dpi": figure.dpi,
        "panels": [panels.describe(index, located, canvas, marks.unknown[index]) for index in range(len(located))],
        "texts": texts.describe(figure, located, [legend for legend, _, _ in found_legends]),
        "marks": marks.marks,
        "strokes": strokes.widths,
        "legends": [legends.describe(*found, canvas) for found in found_legends],
    }
