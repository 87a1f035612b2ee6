"""The user's style, size and dpi, written into a script before it is judged."""

import ast
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from figloop.configs.files import read_text
from figloop.configs.journals import JournalRules
from figloop.configs.settings import Settings
from figloop.editing.page import Page, setting_lines
from figloop.editing.sizes import read_size
from figloop.editing.source import Edit, ScriptSource, called, keyword, with_imports
from figloop.errors import InputError
from figloop.render.capture import CapturedFigure
from figloop.render.panel_names import frames_in
from figloop.text import literal

_MARK = "  # house style"
_USUAL_SHAPE = 0.65
_SETS_A_STYLE = ("use", "set_theme", "set_style", "set_context", "set_palette", "set", "rcdefaults")


@dataclass(frozen=True)
class HouseStyle:
    style: str | None = None
    style_file: Path | None = None
    width: float | None = None
    height: float | None = None
    dpi: int | None = None
    preset: str | None = None
    svg_text: bool = False
    journal: JournalRules | None = None

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        file = _style_file(settings.style) if settings.style else None
        journal = settings.journal_rules
        width, height, dpi = None, None, settings.dpi
        if settings.size:
            width, height, dpi = read_size(settings.size, settings.dpi, journal)
        if journal:
            _refuse_what_it_does_not_take(journal, settings, width, height, dpi)
        elif settings.preset:
            page = Page.of(settings.preset, width, height, dpi)
            width, height, dpi = page.width, page.height, page.dpi
        style = f"./{file.name}" if file else settings.style
        return cls(style, file, width, height, dpi, settings.preset, settings.svg_text, journal)

    @property
    def page(self) -> Page:
        if self.journal:
            return Page.for_journal(self.journal, self.width, self.height, self.dpi)
        return Page.of(self.preset, self.width, self.height, self.dpi)

    def for_charts(self) -> Self:
        """A Chart is compiled for its page, and lacks only the rest."""
        return replace(self, width=None, height=None, dpi=None, preset=None, journal=None)

    def files(self) -> dict[str, bytes]:
        """The style file, which travels with the script as one of its inputs."""
        return {self.style_file.name: read_text(self.style_file).encode()} if self.style_file else {}

    def describe(self) -> str:
        """For the coder, so that it plans for the room that it has."""
        parts = [f"the style {self.style}"] if self.style else []
        if self.width:
            parts.append(f"{self.width:g} in wide" + (f" and {self.height:g} in high" if self.height else ""))
        if self.dpi:
            parts.append(f"{self.dpi} dpi")
        if self.journal:
            parts.append(self._journals_rules(self.journal))
        elif self.width:
            page = self.page
            parts += [
                f"for which labels should be {page.font:g} pt",
                f"ticks and legend {page.small_font:g} pt",
                f"and lines {page.line_width:g} pt",
                "with the plot taking at least half of the figure",
            ]
            if not page.has_title:
                parts.append("and no title")
        return ", ".join(parts)

    def _journals_rules(self, journal: JournalRules) -> str:
        page, letters = self.page, journal.letters
        widths = f"{journal.width_for(1):g} in wide for one panel and {journal.width_for(2):g} in for more"
        rules = [
            f"give figsize yourself, {'' if self.width else f'{widths}, '}at most {journal.most_inches:g} in high",
            f"Arial, labels of {page.font:g} pt, other text of {page.small_font:g} pt and lines of "
            f"{page.line_width:g} pt are set already, so set no font, style or dpi",
            f"keep all text within {journal.type_sizes} pt",
            f"keep lines {journal.line_widths} pt wide" if journal.line_widths.least else "",
            "draw no grid and no figure title",
            "write units with Unicode superscripts (m⁻²), since mathtext shrinks them",
            f"letter several panels {letters}, each letter a text of its own at the top left, as in "
            f'ax.set_title("{letters.first}", loc="left", fontsize={letters.size:g}'
            + (', weight="bold")' if letters.is_bold else ")"),
        ]
        return f"for the journal {journal.title}: {'; '.join(filter(None, rules))}"

    def apply(self, script: str) -> str:
        """Write the style into a script. Doing so twice changes nothing."""
        if not (self.describe() or self.svg_text):
            return script
        try:
            source = ScriptSource(re.sub(rf"(?m)^plt\.(style|rcParams).*{_MARK}\n", "", script))
        except SyntaxError:
            return script  # Running it will tell its author.
        header = [line + _MARK for line in self._header()]
        edits = [source.insert_after(_last_style_setter(source), header), *self._overrides(source)]
        return with_imports(source.edited(edits), header)

    def resized(self, script: str, shot: CapturedFigure) -> str | None:
        """For scripts that size their figure some other way, as seaborn's grids do. None if all is well."""
        width, height = shot.scene.inches
        wanted = self._size(height / width, self._width_for(shot)) if self.width or self.journal else (width, height)
        if not shot.sites or max(abs(wanted[0] - width), abs(wanted[1] - height)) < 0.005:
            return None
        site, source = shot.sites[0], ScriptSource(script)
        sizes = [size for call in ast.walk(source.tree) if (size := _figsize_in(call))]
        if self.journal and len(sizes) == 1 and _inches_in(sizes[0]) == (width, height):
            return source.edited([source.replace(sizes[0], literal(wanted))])  # Its layout is then made for the size.
        lines = [f"{site.figure}.set_size_inches{literal(wanted)}{_MARK}"]
        statement = source.statement_at(site.line) if site.line else None
        return with_imports(source.edited(source.insert_before(statement, lines)), lines)

    def _width_for(self, shot: CapturedFigure) -> float:
        """A script keeps its own, if the journal takes that."""
        if self.width or not self.journal:
            return self.page.width
        own = shot.scene.inches[0]
        return own if self.journal.takes_width(own) else self.journal.width_for(len(frames_in(shot.scene)))

    def _size(self, shape: float, width: float | None = None) -> tuple[float, float]:
        width = width or self.page.width
        height = self.height or round(width * shape, 2)
        return width, self.journal.most_inches if self.journal and not self.journal.takes_height(height) else height

    def _header(self) -> list[str]:
        options: dict[str, object] = {}
        if self.width or self.journal:
            options |= {"figure.figsize": self._size(_USUAL_SHAPE), "savefig.bbox": "standard"}
        if self.dpi or self.journal:
            options["savefig.dpi"] = self.page.dpi
        if self.preset or self.journal:
            options |= self.page.settings
        if self.svg_text:
            options["svg.fonttype"] = "none"
        style = [f"plt.style.use({literal(self.style)})"] if self.style else []
        return style + setting_lines(options)

    def _overrides(self, source: ScriptSource) -> list[Edit]:
        edits = []
        for call in (node for node in ast.walk(source.tree) if isinstance(node, ast.Call)):
            if self.width and (size := keyword(call, "figsize")):
                edits.append(source.replace(size, literal(self._size(_shape_of(size)))))
            if called(call) == "savefig" and (self.width or self.journal) and (bbox := keyword(call, "bbox_inches")):
                edits.append(source.replace(bbox, "None"))  # A tight box would change the size.
            if called(call) == "savefig" and (self.dpi or self._refuses(keyword(call, "dpi"))):
                edits.append(source.set_keyword(call, "dpi", str(self.page.dpi)))
        return edits

    def _refuses(self, dpi: ast.expr | None) -> bool:
        if self.journal is None or dpi is None:
            return False
        given = dpi.value if isinstance(dpi, ast.Constant) else None
        return not (isinstance(given, int | float) and self.journal.resolutions.holds(given))


def _figsize_in(node: ast.AST) -> ast.expr | None:
    return keyword(node, "figsize") if isinstance(node, ast.Call) else None


def _inches_in(figsize: ast.expr) -> tuple[float, float] | None:
    try:
        width, height = ast.literal_eval(figsize)
        return float(width), float(height)
    except (ValueError, TypeError):
        return None


def _shape_of(figsize: ast.expr) -> float:
    inches = _inches_in(figsize)
    return inches[1] / inches[0] if inches and inches[0] else _USUAL_SHAPE


def _last_style_setter(source: ScriptSource) -> ast.stmt | None:
    """The house style goes after the script's own, so that it wins."""
    setters = [
        statement
        for statement in source.tree.body
        if isinstance(statement, ast.Expr)
        and called(statement.value) in _SETS_A_STYLE
        and re.match(r"(sns|seaborn|plt|mpl|matplotlib|style)\.", source.code(statement.value))
    ]
    return setters[-1] if setters else source.last_leading_import


def _style_file(style: str) -> Path | None:
    if Path(style).is_file():
        return Path(style)
    from matplotlib.style import available

    if style in (*available, "default"):
        return None
    names = ", ".join(name for name in available if not name.startswith("_"))
    raise InputError(f"--style {style!r} is neither a .mplstyle file nor one of matplotlib's styles: {names}.")


def _refuse_what_it_does_not_take(
    journal: JournalRules, settings: Settings, width: float | None, height: float | None, dpi: int | None
) -> None:
    if (width and not journal.takes_width(width)) or (height and not journal.takes_height(height)):
        raise InputError(
            f"{journal.title} does not take the size {settings.size!r}. Give --size a width of {journal.widths}, "
            f"and a height of at most {journal.height:g} mm."
        )
    if dpi and not journal.resolutions.holds(dpi):
        raise InputError(f"{journal.title} does not take {dpi} dpi. Give --dpi {journal.resolutions}.")
