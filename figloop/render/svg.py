"""Renders and measures an SVG document in the sandbox."""

from typing import Literal
from xml.etree.ElementTree import Element

import numpy as np
import shapely
from fontTools.misc.transform import Identity
from pydantic import BaseModel, StrictBytes

from figloop.blocking import in_daemon_thread
from figloop.configs.journals import STAND_IN
from figloop.errors import InputError
from figloop.render import svg_document
from figloop.render.capture import Capture, CapturedFigure
from figloop.render.outlined_text import is_from_matplotlib, outlined_texts
from figloop.render.scene import Scene, Shape, Text, Words
from figloop.render.stand_in_font import provide_stand_in
from figloop.sandbox.jobs import run_job
from figloop.sandbox.policy import Limits, Policy
from figloop.sandbox.worker.packing import unpack
from figloop.text import one_line

Renderer = Literal["resvg", "cairo"]
SCREEN_DPI = 96
UNCHECKED_FIGURES, UNCHECKED_CLAIMS = "the figures that are placed in it", "the numbers that it took from tables"
_STATED_DPI = range(30, 1201)


class _Result(BaseModel):
    error: Words | None = None
    png: StrictBytes = b""
    size: tuple[int, int] = (1, 1)
    shapes: list[Shape] = []
    unchecked: list[Words] = []


def ready_to_paint(document: str) -> tuple[Element, list[str]]:
    """Disarmed, with its size in pixels and a viewBox. The list is of the references that were left out."""
    root = svg_document.parse(document)
    width, height = svg_document.size_of(root)
    left_out = svg_document.disarm(root)
    if svg_document.view_box(root) is None:
        root.set("viewBox", f"0 0 {width} {height}")
    root.attrib |= {"width": f"{width:.4f}", "height": f"{height:.4f}"}
    return root, left_out


async def capture_svg(
    document: str,
    limits: Limits,
    *,
    renderer: Renderer = "resvg",
    dpi: int | None = None,
    measured: bool = True,
) -> Capture:
    """A document that cannot be rendered gives a Capture with an error, as a broken script does."""
    try:
        root, left_out = ready_to_paint(document)
        dpi = dpi or _own_dpi(root)
        scale = dpi / SCREEN_DPI
        if max(svg_document.size_of(root)) * scale > svg_document.MAX_SIDE:
            raise InputError(f"At {dpi} dpi a side would pass {svg_document.MAX_SIDE} pixels. Lower --dpi.")
    except InputError as error:
        return Capture(error=str(error))
    if STAND_IN in document:
        await in_daemon_thread(provide_stand_in)
    is_a_plot = is_from_matplotlib(root)
    details = {
        "scale": scale,
        "renderer": renderer,
        "measured": measured,
        "texts_only": is_a_plot,
    }
    # cairo is found by running a program, which the guards would forbid.
    preload = ["resvg_py", *(["cairosvg"] if renderer == "cairo" else [])]
    outcome = await run_job("render.probe.svg", svg_document.serialize(root), Policy(limits=limits), preload, **details)
    if outcome.ended_badly:
        return Capture(error=f"The renderer {outcome.ended_badly}. Simplify the drawing.")
    try:
        result = _Result.model_validate(unpack(outcome.result))
        if result.error:
            return Capture(error=one_line(result.error, 500))
        result.shapes = [_located(shape, root, result.size) for shape in result.shapes]
        result.unchecked += [UNCHECKED_FIGURES] if root.find(".//*[@data-placed]") is not None else []
        result.unchecked += [UNCHECKED_CLAIMS] if root.find("metadata[@data-about]") is not None else []
        scene = _scene(result, scale, [one_line(reference, 80) for reference in left_out])
        if is_a_plot and measured:
            scene = _with_outlined_texts(scene, root, document)
        return Capture(shots=[CapturedFigure(png=result.png, scene=scene)])
    except ValueError:
        return Capture(error="The renderer left a result that cannot be read.")


def _own_dpi(root: Element) -> int:
    """A canvas for print states its own."""
    stated = root.get("data-dpi", "")[:9]
    return int(stated) if stated.isdecimal() and int(stated) in _STATED_DPI else SCREEN_DPI


def _located(shape: Shape, root: Element, size: tuple[int, int]) -> Shape:
    if not len(shape.outline):
        return shape
    view = np.array(svg_document.view_box(root))
    middle = (shape.outline.min(axis=0) + shape.outline.max(axis=0)) / 2
    centre = view[:2] + view[2:] / 2 + (middle - np.array(size) / 2) * (view[2:] / size).max()
    return shape.model_copy(update={"centre": tuple(centre.tolist())})


def _with_outlined_texts(scene: Scene, root: Element, document: str) -> Scene:
    left, top, width, _ = svg_document.view_box(root) or (0, 0, 1, 1)
    to_pixels = Identity.scale(scene.size[0] / width).translate(-left, -top)
    try:
        texts = outlined_texts(root, document, to_pixels, scene.point)
    except (ValueError, TypeError, LookupError, NotImplementedError):
        return scene.model_copy(update={"unchecked": ["its texts, whose outlines cannot be read"]})
    unchecked = [
        "its marks and colours. In matplotlib's SVG only overlapping and clipped text is found; check the script"
    ]
    places = {element: place for place, element in enumerate(root.iter())}
    roles = {
        places[e]: role
        for role in ("xtick", "ytick")
        for g in root.iter("g")
        if g.get("id", "").startswith(role)
        for e in g.iter("text")
    }
    plain = [text.model_copy(update={"role": roles.get(text.place or 0, "other")}) for text in scene.texts]
    return scene.model_copy(update={"texts": [*plain, *texts], "unchecked": unchecked})


def _scene(result: _Result, scale: float, left_out: list[str]) -> Scene:
    dpi = SCREEN_DPI * scale
    lettering = [shape for shape in result.shapes if shape.tag == "text" and len(shape.outline) > 2]
    lettering = [shape for shape in lettering if shape.state != "outside"]
    return Scene(
        size=result.size,
        dpi=dpi,
        inches=(result.size[0] / dpi, result.size[1] / dpi),
        backdrop=(1, 1, 1, 1),
        constrained=False,
        panels=[],
        marks=[],
        legends=[],
        texts=[_as_text(shape, dpi) for shape in lettering],
        shapes=result.shapes,
        left_out=left_out,
        unchecked=result.unchecked,
    )


def _as_text(shape: Shape, dpi: float) -> Text:
    """So that the rules for a plot's texts serve a drawing's too."""
    ink = shapely.MultiPoint(shape.outline)
    upright, turned = shapely.envelope(ink), shapely.oriented_envelope(ink)
    corners = shapely.get_coordinates(turned if turned.area < 0.75 * upright.area else upright)[:4]
    sides = np.linalg.norm(np.diff(corners[:3], axis=0), axis=1)
    corners = corners if sides[0] >= sides[1] else np.roll(corners, 1, axis=0)
    return Text(
        content=shape.content,
        role="other",
        place=shape.place,
        size=float(sides.min()) * 72 / dpi,
        weight="normal",
        color=shape.color,
        rotation=0,
        haloed=shape.two_toned,
        clip=None,
        outlines=corners[np.newaxis],
        behind=shape.behind,
        missing=shape.missing,
        smallest=shape.smallest,
        fonts=[""] if shape.missing else [],
    )
