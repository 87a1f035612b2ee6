"""The page that a figure is made for, and the sizes of type and lines that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

from figloop.configs.journals import SAME_METRICS, JournalRules
from figloop.errors import InputError
from figloop.text import literal

ARIAL: dict[str, object] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["Arial", *SAME_METRICS["Arial"]],
    "mathtext.fontset": "custom",  # Mathematics in the same typeface.
    "mathtext.cal": "sans:italic",
    "mathtext.fallback": "stixsans",
}
EDITABLE_TEXT: dict[str, object] = {"pdf.fonttype": 42, "ps.fonttype": 42}
PRINT_DPI = 300
_ROOM_IN_A_LINE = 84
_HAIRLINE = 0.5  # In points. Every journal takes it.
_LETTER_WIDTH = 0.6  # Of the type size, in matplotlib's own font.
_NARROW_SHAPES, _WIDE_SHAPE = ((4.5, 0.78), (7, 0.66)), 9 / 16
"""A figure's height as a share of its width: below so many inches, and otherwise."""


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
    journal: JournalRules | None = None
    has_open_width: bool = False
    """The journal's width follows from the number of panels."""

    @classmethod
    def for_journal(cls, journal: JournalRules, width: float | None, height: float | None, dpi: int | None) -> Self:
        paper = cls.of("paper", width or journal.width_for(1), height, dpi)
        return replace(paper, font=journal.label_size, journal=journal, has_open_width=width is None)

    @classmethod
    def of(cls, preset: str | None, width: float | None, height: float | None, dpi: int | None) -> Self:
        if preset == "paper":
            return cls(width or 3.504, height, 8, dpi or PRINT_DPI, has_title=False, is_given=True)
        if preset == "slide":
            width = width or 13.3334
            return cls(width, height or round(width * 9 / 16, 4), max(8, round(width * 1.5)), dpi or 144, is_given=True)
        if width is None:
            return cls(dpi=dpi or cls.dpi)
        room = min(width, (height or width) * 1.8)
        return cls(width, height, max(7.5, round(2 * (5.7 + 0.6 * room)) / 2), dpi or cls.dpi, is_given=True)

    def for_panels(self, count: int) -> Self:
        if self.journal and self.has_open_width:
            return replace(self, width=self.journal.width_for(count))
        return replace(self, width=10) if count > 2 and not self.is_given else self

    def with_font(self, font: float) -> Self:
        if self.journal and not self.journal.type_sizes.holds(font):
            sizes = f"{self.journal.title} takes type of {self.journal.type_sizes} pt"
            raise InputError(f"{sizes}, and not {font:g} pt. Choose a size among those.")
        return replace(self, font=font)

    @property
    def is_for_print(self) -> bool:
        return not self.has_title

    @property
    def has_grid(self) -> bool:
        return not self.is_for_print

    @property
    def most_height(self) -> float:
        return self.journal.most_inches if self.journal else 50

    @property
    def usual_height(self) -> float:
        shape = next((shape for below, shape in _NARROW_SHAPES if self.width < below), _WIDE_SHAPE)
        return self.height or round(self.width * shape, 2)

    @property
    def small_font(self) -> float:
        """For ticks, legends and notes."""
        if journal := self.journal:
            return journal.type_sizes.nearest(self.font - journal.label_size + journal.tick_size)
        return round(self.font * 1.76) / 2

    @property
    def title_font(self) -> float:
        return self.font if not self.has_title else round(self.font * 2.3) / 2

    @property
    def line_width(self) -> float:
        return 1 if self.journal else round(self.font * 0.16, 1)

    @property
    def thin_line(self) -> float:
        """For guides, and for lines that are many."""
        return round(self.line_width * 0.6, 1)

    @property
    def settings(self) -> dict[str, object]:
        """All that the page decides, as matplotlib's settings."""
        if not self.is_for_print:
            return self.sizes
        ticks = {f"{axis}tick.{kind}.width": _HAIRLINE for axis in "xy" for kind in ("major", "minor")}
        lines = {"axes.linewidth": _HAIRLINE, "patch.linewidth": _HAIRLINE, **ticks, "axes.grid": False}
        return self.sizes | lines | ARIAL | EDITABLE_TEXT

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


def setting_lines(settings: Mapping[str, object]) -> list[str]:
    """The code that makes matplotlib's settings, in whole statements that each fit a line."""
    parts: list[dict[str, object]] = []
    for name, value in settings.items():
        if not parts or len(literal(parts[-1] | {name: value})) > _ROOM_IN_A_LINE:
            parts.append({})
        parts[-1][name] = value
    return [f"plt.rcParams.update({literal(part)})" for part in parts]
