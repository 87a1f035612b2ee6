"""What the rules for drawings share."""

import shapely
from shapely.geometry.base import BaseGeometry

from figloop.checks import geometry
from figloop.records import Box
from figloop.render.scene import Scene, Shape, Text
from figloop.text import listing, quoted

_BOXES = ("rect", "circle", "ellipse", "polygon")


def name_shapes(shapes: list[Shape]) -> str:
    return listing(
        f"the {shape.tag} {quoted(shape.id or shape.content)}" if shape.id or shape.content else f"a {shape.tag}"
        for shape in shapes
    )


def box_of(shapes: list[Shape]) -> Box | None:
    boxes = [box for shape in shapes if (box := geometry.extent(shape.outline))]
    return geometry.union(boxes) if boxes else None


def is_backdrop(scene: Scene, shape: Shape) -> bool:
    """It runs from edge to edge, like a background, a sky or a frame."""
    box = geometry.extent(shape.outline)
    return box is not None and max((box[2] - box[0]) / scene.size[0], (box[3] - box[1]) / scene.size[1]) > 0.97


def container_of(scene: Scene, text: Text) -> BaseGeometry | None:
    """The outline of the topmost box that lies under the middle of a text."""
    outline = shapely.Polygon(text.outlines[0])
    for shape in reversed(scene.shapes or []):
        if (
            shape.place < (text.place or 0)
            and shape.tag in _BOXES
            and len(shape.outline) > 2
            and shape.state != "unpainted"
        ):
            hull = shapely.MultiPoint(shape.outline).convex_hull
            if hull.contains(outline.centroid) and hull.area > 0.4 * outline.area:
                return None if is_backdrop(scene, shape) else hull
    return None
