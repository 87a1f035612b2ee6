"""The page that a figure is made for, and the sizes of type and lines that follow from it."""

from dataclasses import dataclass
from typing import Self

_LETTER_WIDTH = 0.6  # Of the type size, in matplotlib's own font.


@dataclass(frozen=True)
class Page:
    width: float = 8
    height: float | None = None
    """In inches. None leaves it to the content."""
    font: float = 10.5
    dpi: int = 150
    has_title: bool = True
    is_given: bool = False
    """The user chose the size."""

    @classmethod
    def of(cls, preset: str | None, width: float | None, height: float | None, dpi: int | None) -> Self:
        if preset == "paper":
            return cls(width or 3.504, height, 8, dpi or 300, has_title=False, is_given=True)
        if preset == "slide":
            width = width or 13.3334
            return cls(width, height or round(width * 9 / 16, 4), max(8, round(width * 1.5)), dpi or 144, is_given=True)
        if width is None:
            return cls(dpi=dpi or cls.dpi)
        room = min(width, (height or width) * 1.8)
        return cls(width, height, max(7.5, round(2 * (5.7 + 0.6 * room)) / 2), dpi or cls.dpi, is_given=True)

    @property
    def usual_height(self) -> float:
        return self.height or round(self.width * (0.78 if self.width < 4.5 else 0.66 if self.width < 7 else 0.5625), 2)

    @property
    def small_font(self) -> float:
        """For ticks, legends and notes."""
        return round(self.font * 1.76) / 2

    @property
    def title_font(self) -> float:
        return self.font if not self.has_title else round(self.font * 2.3) / 2

    @property
    def line_width(self) -> float:
        return round(self.font * 0.16, 1)

    @property
    def sizes(self) -> dict[str, object]:
        """As matplotlib's settings."""
        small, thin = self.small_font, round(self.font * 0.07, 1)
        return {
            "font.size": small,
            "axes.labelsize": self.font,
            "axes.titlesize": self.font,
            "figure.titlesize": self.title_font,
            "lines.linewidth": self.line_width,
            "lines.markersize": round(self.font * 0.42, 1),
            "axes.linewidth": thin,
            "grid.linewidth": thin,
        }

    def inches(self, letters: float, font: float | None = None) -> float:
        """The width of so many letters of the small type."""
        return letters * _LETTER_WIDTH * (font or self.small_font) / 72

    def letters(self, inches: float, font: float | None = None) -> int:
        return max(1, int(inches / self.inches(1, font)))

    def lines(self, count: float) -> float:
        """Their height in inches."""
        return count * 1.25 * self.small_font / 72
