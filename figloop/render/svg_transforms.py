"""SVG's `transform` attribute."""

import math
import re
from xml.etree.ElementTree import Element

from fontTools.misc.transform import Identity, Transform

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def transform_of(element: Element) -> Transform:
    """Raises ValueError if it cannot be read."""
    whole = Identity
    for name, arguments in re.findall(r"(\w+)\s*\(([^)]*)\)", element.get("transform", "")):
        match name, [float(number) for number in re.findall(NUMBER, arguments)]:
            case "translate", [x, *y] if len(y) < 2:
                whole = whole.translate(x, *y)
            case "scale", [x, *y] if len(y) < 2:
                whole = whole.scale(x, *y)
            case "rotate", [angle]:
                whole = whole.rotate(math.radians(angle))
            case "rotate", [angle, x, y]:
                whole = whole.translate(x, y).rotate(math.radians(angle)).translate(-x, -y)
            case "skewX" | "skewY", [angle]:
                whole = whole.skew(**{name[-1].lower(): math.radians(angle)})
            case "matrix", numbers if len(numbers) == 6:
                whole = whole.transform(numbers)
            case _:
                raise ValueError(f"the transform {name} cannot be read")
    return whole
