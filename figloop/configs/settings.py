"""Project settings: `[tool.figloop]` in the nearest pyproject.toml, under whatever the caller passes."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError, field_validator, model_validator

from figloop.configs.files import first_problem, read_text
from figloop.configs.journals import JOURNALS, JournalName, JournalRules
from figloop.configs.table_options import Encodings, Entries, HeaderRows, Readings
from figloop.errors import ConfigError
from figloop.text import quoted

DecimalMark = Literal[".", ","]
DateOrder = Literal["day-first", "month-first"]
Preset = Literal["paper", "slide"]
_SMALLEST_TYPE = 6.0
MOST_NOTES = 8000
"""In characters, for one table. They go into every prompt."""
CONVENTIONS = ("colors", "labels", "order", "notes", "notes_files", "batch_colors")
LISTS = ("ignore", "encoding", "header_row", "missing", "read_as")


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=lambda name: name.replace("_", "-"), validate_by_name=True
    )

    ignore: tuple[str, ...] = ()
    min_font_size: Annotated[float, Field(ge=0, le=72)] | None = None
    trust_code: StrictBool = False
    style: str | None = None
    preset: Preset | None = None
    journal: JournalName | None = None
    size: str | None = None
    dpi: Annotated[int, Field(ge=30, le=1200)] | None = None
    svg_text: StrictBool = False
    guide: str = ""
    decimal: DecimalMark | None = None
    date_order: DateOrder | None = None
    encoding: Encodings = ()
    header_row: HeaderRows = ()
    missing: Entries = ()
    read_as: Readings = ()
    colors: dict[str, str] = {}
    """By category."""
    labels: dict[str, Annotated[str, Field(min_length=1, max_length=200)]] = {}
    order: dict[str, tuple[str, ...]] = {}
    """By column: the values that come first."""
    notes: dict[str, Annotated[str, Field(max_length=MOST_NOTES)]] = {}
    """By the name of a table's file, and under "" for all tables."""
    notes_files: dict[str, str] = {}
    """The notes that lay beside each table of a run."""
    batch_colors: dict[str, str] = {}
    """Those that the figures of a batch agree on, for categories that have none in `colors`."""

    @property
    def journal_rules(self) -> JournalRules | None:
        return JOURNALS[self.journal] if self.journal else None

    @property
    def smallest_type(self) -> float:
        """In points. Under a journal, `min_font_size` can only narrow its range."""
        if journal := self.journal_rules:
            return journal.type_sizes.nearest(self.min_font_size or 0)
        return _SMALLEST_TYPE if self.min_font_size is None else self.min_font_size

    @model_validator(mode="after")
    def _has_one_page(self) -> Self:
        if self.journal and self.preset == "slide":
            raise ValueError("a figure is for a journal or for a slide: give only one of journal and preset")
        return self

    @field_validator("notes", mode="before")
    @classmethod
    def _one_text_is_about_all_tables(cls, notes: object) -> object:
        return {"": notes} if isinstance(notes, str) else notes

    @field_validator("colors", "batch_colors")
    @classmethod
    def _are_colors(cls, colors: dict[str, str]) -> dict[str, str]:
        from matplotlib.colors import is_color_like

        for name, color in colors.items():
            if not is_color_like(color) or color.lower() == "none":
                raise ValueError(f'{quoted(name)} has no colour: give a name such as "navy", or "#1f4e79"')
        return colors

    @field_validator("ignore", mode="before")
    @classmethod
    def _split_commas(cls, rules: object) -> object:
        listed = [rules] if isinstance(rules, str) else rules
        if not isinstance(listed, list | tuple | set) or not all(isinstance(entry, str) for entry in listed):
            return rules
        return [name.strip() for entry in listed for name in entry.split(",") if name.strip()]


def load_settings(*folders: Path, **given: Any) -> Settings:
    """The first project found from the folders or the current one. Given values win, and lists add up."""
    found = next(filter(None, (_project_settings(folder) for folder in (*folders, Path()))), Settings())
    given = {name: value for name, value in given.items() if value is not None}
    passed = _validated(given, "The options")
    added = {name: getattr(found, name) + getattr(passed, name) for name in LISTS}
    # No option sets these, so any that are given come from a saved run, and the project's are newer.
    added |= {name: getattr(passed, name) | getattr(found, name) for name in CONVENTIONS}
    return found.model_copy(update=displaced_by(given) | {name: getattr(passed, name) for name in given} | added)


def displaced_by(given: Mapping[str, object]) -> dict[str, None]:
    """A journal that is given takes the place of a preset from elsewhere, and a preset that of a journal."""
    return {"preset": None, "journal": None} if given.get("preset") or given.get("journal") else {}


def _project_settings(start: Path) -> Settings | None:
    start = start.resolve()
    for file in (folder / "pyproject.toml" for folder in (start, *start.parents)):
        if not file.is_file() or "figloop" not in (text := read_text(file)):
            continue
        try:
            tools = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n")).get("tool")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise ConfigError(f"{file} is not valid TOML: {error}. Correct it.") from None
        if isinstance(tools, dict) and "figloop" in tools:
            settings = _validated(tools["figloop"], f"{file}, [tool.figloop]")
            if settings.style and (file.parent / settings.style).is_file():
                return settings.model_copy(update={"style": str(file.parent / settings.style)})
            return settings
    return None


def _validated(values: object, where: str) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        fields = (name.replace("_", "-") for name in Settings.model_fields)
        raise ConfigError(f"{where}: {first_problem(error, fields)}") from None
