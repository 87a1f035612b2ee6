"""What the user asked for in so many words, which no fix may undo."""

import re
from dataclasses import dataclass
from typing import Self

from figloop.configs.settings import Settings

COLORS = (
    "red|green|blue|yellow|orange|purple|violet|pink|brown|black|white|gr[ae]y|cyan|magenta|navy|teal|gold|silver|"
    "maroon|olive|lime|beige|ivory|cream|crimson|indigo|turquoise|lavender|pastel|monochrome|gr[ae]yscale|palette"
)
_KEEP = (
    r"(keep|preserve|retain|leave|same|(do not|don['’]t|never|without) (chang|touch|alter|mov|resiz)\w*)\b[^.;]{0,60}?"
)
_NUMBER = r"-?\d[\d,.]*\s*[%kKM]?"


@dataclass(frozen=True)
class Constraints:
    size: bool = False
    colors: bool = False
    axis_range: bool = False
    legend_place: bool = False
    font_size: bool = False
    label_angle: bool = False

    @classmethod
    def read(cls, request: str, settings: Settings) -> Self:
        def says(*patterns: str) -> bool:
            return any(re.search(pattern, f"{request}\n{settings.guide}", re.IGNORECASE) for pattern in patterns)

        return cls(
            size=bool(settings.size)
            or says(
                r"\d\s*(mm|cm|inch|inches|px|pixels)\b",
                r"\d\s*(x|×|by)\s*\d|\din\b|\d in (wide|high|tall)|figsize|(single|one|double|two)[- ]column",
                rf"{_KEEP}\b(size|dimensions|width|height)",
            ),
            colors=says(rf"\b(light|dark|pale)?({COLORS})\b|#[0-9a-f]{{3,6}}\b", rf"{_KEEP}\bcolou?rs?"),
            axis_range=says(
                rf"\b(axis|axes|range|scale|limits?|zoom\w*)\b[^.;]{{0,40}}?{_NUMBER}\s*(to|and|-|–|\.\.)\s*{_NUMBER}",
                rf"\b(start|begin)\w*\b[^.;]{{0,30}}?\b(at|from)\s+(?!0(?![.,]?\d)){_NUMBER}",
                rf"\b(axis|axes)\s+(\w+\s+)?(at|from)\s+(?!0(?![.,]?\d)){_NUMBER}",
                rf"\b[xy]lim\b|\bzoom(ed)? in\b|{_KEEP}\b(range|limits|axis|axes|zoom)",
            ),
            legend_place=says(
                r"\blegend\b[^.;]{0,30}?\b(upper|lower|top|bottom|left|right|cent(er|re)|inside|outside|below|above)",
                rf"{_KEEP}\blegend",
            ),
            font_size=says(r"\d\s*-?(pt|point)\b|font\s*size\D{0,12}\d", rf"{_KEEP}\bfont"),
            label_angle=says(
                r"\b(horizontal|upright|unrotated) (\w+ )?labels|labels (\w+ )?horizontal",
                r"(not|n['’]t) rotat|\d\s*(°|degrees)",
            ),
        )
