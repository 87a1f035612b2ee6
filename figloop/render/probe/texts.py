"""Records each text that is really drawn: its inked outline, and the colours behind it."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import fontManager
from matplotlib.patheffects import PathEffectRenderer
from matplotlib.text import Annotation, Text

from .canvas import PixelGrid, rgba
from .hooks import hooked
from .origins import line_of
from .panels import Located
from .typefaces import faces_for, typefaces_of

_CORNERS = [(0, 0), (1, 0), (1, 1), (0, 1)]
_SAMPLES = [((column + 0.5) / 12, (row + 0.5) / 3) for column in range(12) for row in range(3)]
_GENERIC = ("serif", "sans-serif", "monospace", "cursive", "fantasy")
_MAX_MOVABLE = 300
_UNIT_POINTS = np.array(_CORNERS + _SAMPLES)


class TextRecorder:
    def __init__(self, canvas: PixelGrid) -> None:
        self._canvas = canvas
        self._drawn: dict[Text, dict[str, Any]] = {}
        self._current: Text | None = None
        self._extents: dict[tuple[Any, ...], tuple[float, float, float]] = {}

    def listen(self, hooks: ExitStack) -> None:
        hooks.enter_context(hooked(Text, "draw", self._draw))
        for renderer in (RendererAgg, PathEffectRenderer):
            hooks.enter_context(hooked(renderer, "draw_text", self._draw_line))

    def _draw(self, original: Callable[..., None], text: Text, renderer: Any) -> None:
        if renderer is not self._canvas.renderer:
            return original(text, renderer)
        self._current = text
        self._drawn.pop(text, None)  # Tables and some axes draw a text twice.
        try:
            return original(text, renderer)
        finally:
            self._current = None

    def _draw_line(self, original: Callable[..., None], *arguments: Any, **options: Any) -> None:
        renderer, _, x, y, line, font, angle = arguments[:7]
        ours = self._canvas.renderer in (renderer, getattr(renderer, "_renderer", None))
        if self._current is not None and ours and line.strip():
            with suppress(Exception):  # A text that cannot be measured is left out, not allowed to fail the script.
                self._record(self._current, (x, y), line, font, angle, bool(options.get("ismath")))
        original(*arguments, **options)

    def _record(self, text: Text, origin: tuple[float, float], line: str, font: Any, angle: float, tex: bool) -> None:
        width, height, descent = self._measure(line.rstrip(), font, tex)
        indent = width - self._measure(line.strip(), font, tex)[0] if line[0].isspace() else 0
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        upright = _UNIT_POINTS * (width - indent, height) + (indent, -descent)
        points = upright @ np.array([[cos, -sin], [-sin, -cos]]) + origin
        if not np.isfinite(points).all():
            return
        record = self._drawn.setdefault(text, {"outlines": [], "behind": [], "missing": "", "has_math": False})
        record["has_math"] |= tex
        record["outlines"].append(points[:4])
        record["behind"].append(self._canvas.colors_at(points[4:]))
        record.setdefault("faces", []).append(typefaces_of(line, font, tex))
        if not (line.isascii() and line.isprintable()):
            record["missing"] += _missing_glyphs(line, font, tex)

    def _measure(self, line: str, font: Any, tex: bool) -> tuple[float, float, float]:
        key = (line, hash(font), tex)
        if key not in self._extents:
            self._extents[key] = self._canvas.renderer.get_text_width_height_descent(line, font, tex)
        return self._extents[key]

    def describe(self, figure: Any, located: Located, legends: list[Any]) -> list[dict[str, Any]]:
        roles = dict(_roles(figure, located, legends))
        missing = "".join(record["missing"] for record in self._drawn.values())
        covering = fonts_covering(set(missing)) if missing else {}
        return [
            {
                "line": line_of(text),
                **roles.get(text, {"role": "other"}),
                "content": text.get_text(),
                "size": text.get_fontsize(),
                "weight": str(text.get_fontweight()),
                "color": rgba(text.get_color(), text.get_alpha()),
                "rotation": text.get_rotation(),
                "haloed": bool(text.get_path_effects()),
                "boxed": _is_boxed(text),
                "has_math": record["has_math"],
                **(self._pointing(text) if roles.get(text, {}).get("anchor") is not None else {}),
                "clip": self._canvas.box(text.clipbox) if text.get_clip_on() and text.clipbox else None,
                "outlines": np.array(record["outlines"]),
                "behind": np.concatenate(record["behind"]),
                "missing": "".join(dict.fromkeys(record["missing"])),
                "missing_fonts": _missing_fonts(tuple(text.get_fontfamily())),
                **_typefaces(record.get("faces", [])),
                "fonts": sorted({covering.get(character, "") for character in record["missing"]}),
            }
            for text, record in self._drawn.items()
        ]

    def _pointing(self, text: Any) -> dict[str, Any]:
        with suppress(Exception):
            is_an_annotation = isinstance(text, Annotation)
            pixel = (
                text._get_position_xy(self._canvas.renderer)
                if is_an_annotation
                else text.get_transform().transform(text.get_unitless_position())
            )
            if np.isfinite(target := self._canvas.flip(pixel)[0]).all():
                return {"target": target.tolist(), "has_arrow": is_an_annotation and text.arrow_patch is not None}
        return {}


def _typefaces(lines: list[tuple[set[str], set[str], float]]) -> dict[str, Any]:
    return {
        "typefaces": sorted({name for own, _, _ in lines for name in own}),
        "lenders": sorted({name for _, lent, _ in lines for name in lent}),
        "smallest": min((size for _, _, size in lines), default=None),
    }


def _is_boxed(text: Any) -> bool:
    box = text.get_bbox_patch()
    return box is not None and bool(box.get_fill() and box.get_facecolor()[3] >= 0.5)


def _missing_fonts(families: tuple[str, ...]) -> list[str]:
    """A list of fonts names its own fallbacks, so one that is installed is enough."""
    settings: Any = rcParams
    asked = [name for family in families for name in (settings[f"font.{family}"] if family in _GENERIC else [family])]
    known = _installed_fonts() | {"sans", "sans serif"}
    return [] if known & {name.lower() for name in asked} else asked[:1]


@lru_cache(maxsize=1)
def _fonts_among(count: int) -> set[str]:
    return {font.name.lower() for font in fontManager.ttflist}


def _installed_fonts() -> set[str]:
    return _fonts_among(len(fontManager.ttflist))  # A script may add one.


def _roles(figure: Any, located: Located, legends: list[Any]) -> Iterator[tuple[Any, dict[str, Any]]]:
    for place, text in enumerate(figure.texts):
        roles = {figure._suptitle: "suptitle", figure._supxlabel: "suplabel", figure._supylabel: "suplabel"}
        yield text, {"role": roles.get(text, "caption"), "place": place, **_anchor(text, None)}
    for panel, (axes, _) in enumerate(located):
        for letter, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
            for tick in (*axis.majorTicks, *axis.minorTicks):
                for label in (tick.label1, tick.label2):
                    yield label, {"role": f"{letter}tick", "panel": panel, "line": line_of(axis)}
            yield axis.label, {"role": f"{letter}label", "panel": panel}
            yield axis.offsetText, {"role": "offset", "panel": panel}
        for place, name in enumerate(("title", "_left_title", "_right_title")):
            yield getattr(axes, name, None), {"role": "title", "panel": panel, "place": place}
        for place, table in enumerate(axes.tables):
            for cell in table.get_celld().values():
                yield cell.get_text(), {"role": "cell", "panel": panel, "place": place}
        few = len(axes.texts) <= _MAX_MOVABLE
        for place, text in enumerate(axes.texts):
            yield text, {"role": "note", "panel": panel, "place": place, **(_anchor(text, axes) if few else {})}
    for index, legend in enumerate(legends):
        for place, text in enumerate(legend.get_texts()):
            yield text, {"role": "legend", "legend": index, "place": place}
        yield legend.get_title(), {"role": "legend", "legend": index}


def _anchor(text: Any, axes: Any) -> dict[str, Any]:
    """Its position in its own coordinates, how that changes a pixel to the right and down, and if it is in view."""
    try:
        transform, position = text.get_transform(), np.array(text.get_unitless_position())
        pixel = transform.transform(position)
        here, *moved = transform.inverted().transform(pixel + np.array([(0, 0), (1, 0), (0, -1)]))
    except (ValueError, TypeError, NotImplementedError):
        return {}
    pinned_to_data = axes is not None and transform is axes.transData
    return {
        "anchor": np.array([position, *(point - here for point in moved)]),
        "stray": pinned_to_data and not axes.bbox.padded(1).contains(*pixel),
    }


def _missing_glyphs(line: str, font: Any, tex: bool) -> str:
    manager = font_manager.fontManager
    if tex:
        paths = [manager.findfont(font), manager.findfont("STIXGeneral"), manager.findfont("DejaVu Sans")]
        faces = [font_manager.get_font(path) for path in paths]
    else:
        faces = faces_for(font)
    return "".join(
        character
        for character in line
        if not is_invisible(character) and not any(face.get_char_index(ord(character)) for face in faces)
    )


def is_invisible(character: str) -> bool:
    return unicodedata.category(character) in ("Cf", "Zs") or "\ufe00" <= character <= "\ufe0f"


def fonts_covering(characters: set[str]) -> dict[str, str]:
    """For each character that some installed font can draw, such a font; the fewer fonts the better."""
    coverage = {}
    for entry in font_manager.fontManager.ttflist:
        if entry.name not in coverage and entry.style == "normal" and "Last" not in entry.name:
            with suppress(Exception):  # Colour bitmap fonts do not load.
                face = font_manager.get_font(entry.fname)
                coverage[entry.name] = {character for character in characters if face.get_char_index(ord(character))}
    chosen: dict[str, str] = {}
    for name in sorted(coverage, key=lambda name: (-len(coverage[name]), "Sans" not in name, name)):
        for character in coverage[name]:
            chosen.setdefault(character, name)
    return chosen
