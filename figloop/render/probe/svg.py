"""The job that renders an SVG document. It arrives disarmed, with its size in pixels and a viewBox."""

from __future__ import annotations

import io
import os
import re
import struct
from contextlib import suppress
from typing import Any

import resvg_py
from matplotlib.font_manager import fontManager

from . import fonts, layers
from .cairo_text import with_fitting_fonts

_NO_CAIRO = (
    "PDF, EPS and --renderer cairo need the cairo library. Install it: `apt install libcairo2`, "
    "`brew install cairo` or `conda install cairo`."
)
# Fonts with the same letter widths, so that text fits its box here if it does where it was made.
_STAND_INS = {"Arial|Helvetica": "Liberation Sans", "Times New Roman|Times": "Liberation Serif"}


def prepare(order: dict[str, Any]) -> Any:
    fonts.add_new_fonts()
    return SvgJob(order).render


class SvgJob:
    def __init__(self, order: dict[str, Any]) -> None:
        """Runs before the guards go up: cairo's PostScript writer opens a file in /tmp, whatever TMPDIR says."""
        self._eps, self._misdrawn = io.BytesIO(), list[str]()
        self._eps_surface: Any = None
        if "eps" in order["formats"]:
            with suppress(_NoCairoError):
                self._eps_surface = _cairosvg().surface.cairo.PSSurface(self._eps, 1, 1)

    def render(self, order: dict[str, Any], scratch: str) -> dict[str, Any]:
        document, scale = order["source"], order["scale"]
        paint = Painter().paint
        try:
            png = self._by_cairo(document, "png", scale) if order["renderer"] == "cairo" else paint(document, scale)
            return {
                "png": png,
                "size": struct.unpack(">II", png[16:24]),
                "exports": {kind: self._by_cairo(document, kind, 1) for kind in order["formats"]},
                "misdrawn": self._misdrawn,
                **(layers.measure(document, scale, paint, order["texts_only"]) if order["measured"] else {}),
            }
        except _NoCairoError:
            return {"error": _NO_CAIRO}
        except BaseException as error:  # A panic in resvg is no Exception.
            return {"error": f"The SVG cannot be rendered: {str(error) or type(error).__name__}."}

    def _by_cairo(self, document: str, kind: str, scale: float) -> bytes:
        def prepared_surface(_: object, width: float, height: float) -> tuple[Any, float, float]:
            self._eps_surface.set_eps(True)
            self._eps_surface.set_size(width, height)
            return self._eps_surface, width, height

        writer = _cairosvg().SURFACES[kind.upper()]
        if kind == "eps":
            writer = type("Prepared", (writer,), {"_create_surface": prepared_surface})
        tree, file = _cairosvg().parser.Tree(bytestring=document.encode(), unsafe=False), io.BytesIO()
        self._misdrawn += with_fitting_fonts(tree, _cairosvg().surface.cairo)
        writer(tree, file, 96, scale=scale).finish()
        return (self._eps if kind == "eps" else file).getvalue()


class Painter:
    def __init__(self) -> None:
        # matplotlib's TeX fonts map letters to other glyphs, and its last resort would hide missing ones.
        usable = [
            font for font in fontManager.ttflist if not re.match(r"cm[a-z]+10|Last", os.path.basename(font.fname))
        ]
        self._files = sorted({font.fname for font in usable}, key=lambda file: ("DejaVuSans.ttf" not in file, file))
        self._names = {font.name for font in usable}

    def paint(self, document: str, scale: float) -> bytes:
        sans = next(name for name in ("Arial", "Liberation Sans", "DejaVu Sans") if name in self._names)
        for names, stand_in in _STAND_INS.items():
            if stand_in in self._names and names.partition("|")[0] not in self._names:
                document = re.sub(
                    rf"(font(?:-family)?\s*[=:][^;<>=]{{0,60}}?)\b(?:{names})\b", rf"\1{stand_in}", document
                )
        png = resvg_py.svg_to_bytes(
            svg_string=document,
            zoom=scale,
            dpi=96,
            skip_system_fonts=True,
            font_files=self._files if "<text" in document else [],
            font_family=sans,
            sans_serif_family=sans,
            serif_family="DejaVu Serif",
            monospace_family="DejaVu Sans Mono",
            cursive_family=sans,
            fantasy_family=sans,
        )
        return bytes(png)


class _NoCairoError(Exception):
    pass


def _cairosvg() -> Any:
    try:
        import cairosvg
    except (ImportError, OSError):
        raise _NoCairoError from None
    return cairosvg
