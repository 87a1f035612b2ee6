"""What each journal asks of a figure. Lengths are in millimetres, and sizes of type and lines in points."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from figloop.text import listing

JournalName = Literal["nature", "science", "cell", "plos", "ieee"]
MM_AN_INCH = 25.4
MEGABYTE = 1_000_000
STAND_IN = "Arimo"
"""Has Arial's metrics, and comes with figloop."""
SAME_METRICS = {
    "Arial": (STAND_IN, "Liberation Sans"),
    "Helvetica": ("Helvetica Neue", "Nimbus Sans", "Nimbus Sans L", "TeX Gyre Heros"),
    "Times": ("Times New Roman", "Tinos", "Liberation Serif", "Nimbus Roman", "TeX Gyre Termes"),
}
_WIDTH_SLACK = 0.5
"""Journals give a width in several units, each rounded: 7.2 in for 183 mm."""
_LIMIT_SLACK = 0.1


class Span(NamedTuple):
    least: float
    most: float

    def holds(self, value: float, slack: float = 0.01) -> bool:
        return self.least - slack <= value <= self.most + slack

    def nearest(self, value: float) -> float:
        return min(max(value, self.least), self.most)

    def __str__(self) -> str:
        return f"at least {self.least:g}" if self.most == float("inf") else f"{self.least:g} to {self.most:g}"


class Letters(NamedTuple):
    """The style of panel letters."""

    first: str
    """As it is written: a, A or (a)."""
    size: float
    is_bold: bool = True
    demands: tuple[Literal["case", "size"], ...] = ()
    """What the journal itself prescribes, where size includes the weight. The rest is figloop's choice."""

    def written(self, letter: str) -> str:
        return self.first.replace("a", letter.lower()) if self.first.islower() else letter.upper()

    def __str__(self) -> str:
        return f"{', '.join(map(self.written, 'abc'))} in {self.size:g} pt{' bold' if self.is_bold else ''}"


class Source(NamedTuple):
    address: str
    date: str
    """When it was read, by whoever read it."""
    gives: str
    is_first_hand: bool = True
    """False where only somebody else's quotation of it was read."""


@dataclass(frozen=True)
class JournalRules:
    title: str
    columns: Mapping[float, float]
    """The width of so many columns."""
    height: float
    """The most."""
    type_sizes: Span
    label_size: float
    tick_size: float
    letters: Letters
    typefaces: tuple[str, ...]
    formats: tuple[str, ...]
    """The first is the one that is delivered."""
    sources: tuple[Source, ...]
    other_widths: tuple[float, ...] = ()
    any_width: Span | None = None
    usual_columns: float = 1
    """For one panel."""
    has_a_firm_floor: bool = True
    """Its smallest type is a limit for all text, and not "about" so much."""
    line_widths: Span = Span(0, float("inf"))  # noqa: RUF009 (a tuple)
    takes_a_grid: bool = True
    needs_editable_text: bool = False
    resolutions: Span = Span(300, float("inf"))  # noqa: RUF009 (a tuple)
    tiff_dpi: int = 600
    needs_flat_tiff: bool = False
    """RGB or grey, with no alpha channel, and compressed with LZW."""
    megabytes: float | None = None

    def takes_width(self, inches: float) -> bool:
        width = inches * MM_AN_INCH
        if self.any_width and self.any_width.holds(width, _LIMIT_SLACK):
            return True
        return any(abs(width - named) <= _WIDTH_SLACK for named in self._named_widths)

    @property
    def _named_widths(self) -> list[float]:
        """Those that `any_width` does not cover already."""
        named = [*self.columns.values(), *self.other_widths]
        return [width for width in named if not (self.any_width and self.any_width.holds(width))]

    def takes_height(self, inches: float) -> bool:
        return inches * MM_AN_INCH <= self.height + _LIMIT_SLACK

    def takes_typeface(self, family: str) -> bool:
        return any(family == name or family in SAME_METRICS.get(name, ()) for name in self.typefaces)

    def width_for(self, panels: int) -> float:
        """In inches."""
        return inches_of(self.columns[self.usual_columns if panels < 2 else 2])

    @property
    def most_inches(self) -> float:
        """Of height."""
        return int(100 * self.height / MM_AN_INCH) / 100

    @property
    def widths(self) -> str:
        columns = [f"{width:g} mm ({count:g}col)" for count, width in self.columns.items()]
        others = [f"{width:g} mm" for width in self.other_widths] + ([f"{self.any_width} mm"] if self.any_width else [])
        *first, last = [*columns, *others]
        return f"{', '.join(first)} or {last}"

    @property
    def format_names(self) -> str:
        return listing(kind.upper() for kind in self.formats).replace(" and ", " or ")


def inches_of(millimetres: float) -> float:
    return round(millimetres / MM_AN_INCH, 3)


_NATURE_GUIDE = "https://research-figure-guide.nature.com/figures/"
_IEEE_GUIDE = (
    "https://journals.ieeeauthorcenter.ieee.org/create-your-ieee-journal-article/create-graphics-for-your-article/"
)
JOURNALS: dict[str, JournalRules] = {
    "nature": JournalRules(
        "Nature",
        columns={1: 89, 1.5: 120, 2: 183},
        any_width=Span(120, 136),
        height=170,
        type_sizes=Span(5, 7),
        label_size=7,
        tick_size=6,
        letters=Letters("a", 8, demands=("case", "size")),
        typefaces=("Arial", "Helvetica", "Symbol"),
        formats=("pdf", "eps"),
        line_widths=Span(0.25, 1),
        takes_a_grid=False,
        needs_editable_text=True,
        sources=(
            Source(f"{_NATURE_GUIDE}building-and-exporting-figure-panels", "2026-12", "widths, height, type, fonts"),
            Source(f"{_NATURE_GUIDE}preparing-figures-our-specifications", "2026-12", "no grid"),
            Source(
                "https://www.nature.com/nature/for-authors/final-submission",
                "2026-10",
                "a column and a half, lines, letters, formats",
                is_first_hand=False,
            ),
        ),
    ),
    "science": JournalRules(
        "Science",
        # Its guide has two columns, and its instructions three. Both take 121 and 184 mm.
        columns={1: 90, 1.5: 121, 2: 184},
        other_widths=(57, 183),
        any_width=Span(90, 144),
        usual_columns=1.5,
        height=227.5,
        type_sizes=Span(6, 9),
        label_size=8,
        tick_size=7,
        letters=Letters("A", 10, demands=("case", "size")),
        typefaces=("Helvetica", "Arial", "Symbol"),
        formats=("pdf", "eps", "tiff"),
        line_widths=Span(0.28, float("inf")),
        takes_a_grid=False,
        needs_editable_text=True,
        sources=(
            Source(
                "https://www.science.org/cms/asset/67f37ac8-4d02-4625-8a05-230568cb8323/author_prep_guide_2025.pdf",
                "2026-10",
                "90 to 144 and 183 mm, height, type, letters, lines, editable text",
                is_first_hand=False,
            ),
            Source(
                "https://www.sciencemag.org/authors/instructions-preparing-initial-manuscript",
                "2026-12",
                "57, 121 and 184 mm, Helvetica, no grid",
                is_first_hand=False,
            ),
            Source(
                "http://www.sciencemag.org/site/feature/contribinfo/prep/prep_revfigs.xhtml",
                "2026-12",
                "formats and resolution, in an old copy",
            ),
        ),
    ),
    "cell": JournalRules(
        "Cell",
        columns={1: 85, 1.5: 114, 2: 174},
        height=200,
        type_sizes=Span(6, 8),
        has_a_firm_floor=False,
        label_size=8,
        tick_size=7,
        letters=Letters("A", 8, demands=("case",)),
        typefaces=("Arial", "Helvetica", "Symbol"),
        formats=("pdf", "tiff", "eps"),
        line_widths=Span(0.5, 1.5),
        megabytes=20,
        sources=(
            Source(
                "https://www.cell.com/information-for-authors/figure-guidelines",
                "2026-10",
                "widths, height, type, letters, lines, resolution, as in April 2025",
                is_first_hand=False,
            ),
            Source(
                "https://figureguild.com/journals/cell", "2026-12", "typefaces, formats, 20 MB", is_first_hand=False
            ),
        ),
    ),
    "plos": JournalRules(
        "PLOS",
        columns={1: 89, 1.5: 132, 2: 190.5},
        any_width=Span(66.8, 190.5),
        usual_columns=1.5,
        height=222.25,
        type_sizes=Span(8, 12),
        label_size=9,
        tick_size=8,
        letters=Letters("A", 12),
        typefaces=("Arial", "Times", "Symbol"),
        formats=("tiff", "eps"),
        resolutions=Span(300, 600),
        tiff_dpi=300,
        needs_flat_tiff=True,
        megabytes=10,
        sources=(
            Source("https://journals.plos.org/plosmedicine/s/figures", "2026-12", "size, type, formats, resolution"),
            Source("http://pace.apexcovantage.com/Home/Guidelines", "2026-12", "RGB or grey, no alpha, LZW"),
            Source(
                "https://journals.plos.org/plosone/s/figures", "2026-10", "the column of 132 mm", is_first_hand=False
            ),
        ),
    ),
    "ieee": JournalRules(
        "IEEE",
        columns={1: 88.9, 2: 182},
        height=220,
        type_sizes=Span(8, 10),  # It says "approximately 9-10".
        has_a_firm_floor=False,
        label_size=9,
        tick_size=9,
        letters=Letters("(a)", 9, is_bold=False),
        typefaces=("Arial", "Helvetica", "Times", "Cambria", "Symbol"),
        formats=("pdf", "eps", "tiff", "png"),
        sources=(
            Source(f"{_IEEE_GUIDE}file-formatting/", "2026-12", "height, type, embedded or outlined fonts"),
            Source(f"{_IEEE_GUIDE}resolution-and-size/", "2026-10", "widths, resolution", is_first_hand=False),
            Source("https://www.scribd.com/document/444062480/graphicsfaq", "2026-12", "formats", is_first_hand=False),
            Source(
                "https://it.scribd.com/document/190081084/Transactions-Journals-13",
                "2026-12",
                "typefaces",
                is_first_hand=False,
            ),
        ),
    ),
}
