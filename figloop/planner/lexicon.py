"""The English words by which a request may speak of a table's columns, cells and rows. Facts are the Profile's."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from figloop.charts.names import Name
from figloop.planner import vocabulary
from figloop.planner.terms import root, stems_of
from figloop.tables import column_names
from figloop.tables.profile import Profile
from figloop.tables.table import Table

_SMALL_WORDS = {"of", "in", "the", "is", "a", "to"}
_NO_THINGS = {*stems_of("top bottom best worst highest lowest total average mean median cumulative by per")}
_NO_THINGS |= {"hourly", "daily", "weekly", "monthly", "quarterly", "yearly", "annual"}
_MOST_VALUES = 5000
_MOSTLY_UNIQUE = 0.6
_FUSED = {"lname": "last name", "fname": "first name", "bdate": "birth date", "dob": "birth date"}
_SEXES = {"f": "female woman women girl", "m": "male man men boy"}
_SEXES |= {words.split()[0]: words for words in _SEXES.values()}
_FEWEST_SERIAL_NUMBERS = 20
_LONGEST_LABEL = 100
_ANY_PLACE = ("entity", "geo", "geography", "ref_area", "location")


@dataclass(frozen=True)
class Cell:
    """What some words of a request may name. Each column spells it in its own way, or in several."""

    spellings: tuple[tuple[str, str], ...] = ()
    """Each a column that holds it, and its text there."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for column, _ in self.spellings))

    @property
    def text(self) -> str:
        """In the first column."""
        return self.spellings[0][1]

    def texts_in(self, *columns: str) -> list[str]:
        return [text for column, text in self.spellings if column in columns]


@dataclass
class Lexicon:
    table: Table
    """As its steps leave it."""
    steps: Sequence[Any] = ()
    title: str | None = None
    """What a Chart calls it, if there are several."""
    notes: Sequence[str] = ()

    @property
    def name(self) -> str:
        joined = [step.table for step in self.steps if step.do == "join"]
        return " with ".join([self.table.title, *joined]) + (f" by {self.axis}" if self.axis else "")

    @property
    def axis(self) -> str | None:
        """The column that was made of the periods, or the scale, in the header."""
        return next((step.names_to for step in self.steps if step.do == "unpivot"), None)

    @cached_property
    def implied(self) -> str | None:
        """The measure that goes without saying: that of a column for each year, or one that is only called `Value`."""
        unpivoted = [step.values_to for step in self.steps if step.do == "unpivot"]
        unnamed = [column for column in self.profile.measures if {*self.words[column]} <= vocabulary.ANY_VALUE]
        return next(iter(unpivoted or unnamed), None)

    @property
    def profile(self) -> Profile:
        return self.table.profile

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """The telling words of each column's name, without its unit."""
        found = {}
        for column in self.table.kinds:
            spelled = stems_of(Name.of(column).words) or stems_of(column)
            stems = [part for stem in spelled for part in _FUSED.get(stem, stem).split()]
            found[column] = [stem for stem in stems if stem not in _SMALL_WORDS] or stems
        return found

    @cached_property
    def quantities(self) -> list[str]:
        """The measures that are more than a yes or no."""
        return [column for column in self.profile.measures if self.profile.yes_in(column) is None]

    def units(self, column: str) -> set[str]:
        own = {*self.words[column]} - {"second", "minute", "hour", "day", "week"}
        return {*stems_of(column), *stems_of(self.table.units.get(column, ""))} - own - _SMALL_WORDS

    def says_what_a_row_is(self, column: str | None) -> bool:
        """As Company does in a table of companies."""
        if column not in self.values or self.words[column] == ["name"] or column in self.table.not_numbers:
            return False
        is_named = {*self.words[column]} <= self.row_words and self.profile.is_unique(column, _MOSTLY_UNIQUE)
        return is_named or (len(self.words[column]) == 1 and self.profile.is_unique(column))

    def is_a_thing(self, column: str | None) -> bool:
        """Each of its values is one order or one person, as those that tables are joined on are."""
        is_a_link = any(step.do == "join" and step.on == column for step in self.steps)
        return is_a_link or self.profile.names_things(column) or column in self.profile.things

    def usual_statistic(self, column: str | None) -> str | None:
        """What a request means if it names none. None where nothing tells."""
        if column is None:
            return None
        adds_up = self.profile.adds_up(column) if self.profile.is_measure(column) else column_names.adds_up(column)
        if adds_up:
            return "sum"
        return "mean" if adds_up is False or column_names.is_a_quantity(column) else None

    def numbers_rows(self, column: str | None) -> bool:
        """Its cells are 1, 2, 3, and its name is of no quantity."""
        if column is None or len(self.table.frame) < _FEWEST_SERIAL_NUMBERS or self.usual_statistic(column):
            return False
        return self.profile.is_unique(column) and self.profile.is_a_run(column)

    def counts_off(self, column: str | None) -> bool:
        """`visit` is 1, 2, 3 for each patient, and its sum means nothing. `visits` is a tally."""
        return column is not None and column.lower() in column_names.NUMBERED and column in self.profile.measures

    def is_a_plan(self, column: str | None) -> bool:
        """Or what came of one: such columns are set side by side."""
        return bool(vocabulary.PLANS & {*self.words.get(column or "", ())})

    def as_stored(self, column: str, value: float) -> float:
        """Some tables write 1975 as 75."""
        is_short = self.profile.is_year(column) and self.table.frame[column].max() < 100 and 1900 <= value < 2100
        return value - 1900 if is_short else value

    @cached_property
    def values(self) -> dict[str, list[str]]:
        texts = filter(self.profile.is_text, self.table.kinds)
        few = [column for column in texts if self.table.distinct(column) <= _MOST_VALUES]
        return {column: [str(cell) for cell in self.table.frame[column].dropna().unique()] for column in few}

    @cached_property
    def cells(self) -> dict[str, Cell]:
        """By each way to spell them, without spaces."""
        found: dict[str, list[tuple[str, str]]] = {}
        for column, values in self.values.items():
            is_sex = {value.lower() for value in values} <= {*_SEXES, "u", "x", "other", "unknown", "na", ""}
            for value in (value for value in values if len(value) < _LONGEST_LABEL):
                others = _SEXES.get(value.lower(), "").split() if is_sex else []
                for spelling in filter(None, dict.fromkeys(("".join(stems_of(value)), *others))):
                    found.setdefault(spelling, []).append((column, value))
        return {spelling: Cell(tuple(places)) for spelling, places in found.items()}

    @cached_property
    def labels(self) -> list[Cell]:
        """The cells by which rows can be picked."""
        return [cell for cell in dict.fromkeys(self.cells.values()) if self.profile.distinct(cell.columns[0]) > 1]

    def cell_like(self, word: str) -> Cell | None:
        """The one that is the same word in another form, as Run is for "running" and sun for "sunny"."""
        forms = {root(word), word.removesuffix("y"), re.sub(r"(.)\1y$", r"\1", word)}
        near = (cell for cell in self.labels if cell.text[:3].lower() == word[:3] and cell.text.isalpha())
        cells = [cell for cell in near if root(cell.text.lower()) in forms]
        return cells[0] if len(cells) == 1 else None

    def holds_places(self, column: str, kind: str) -> bool:
        cells = {cell.lower() for cell in self.values[column]}
        return column.lower() in _ANY_PLACE or not cells.isdisjoint(vocabulary.PLACES[kind])

    @cached_property
    def subject_words(self) -> set[str]:
        """What the whole table is about: by its file's name, and by the columns that have one value."""
        constants = [values[0] for values in self.values.values() if len(values) == 1]
        return _nouns_in([*self._file_names, *constants])

    @cached_property
    def row_words(self) -> set[str]:
        """What one row may be called: by the file's name, by a column that identifies it, or by its date."""
        words = _nouns_in(self._file_names)
        for column, own in self.words.items():
            if not own:
                continue
            *owner, last = own
            identifies = last in column_names.IDENTIFIERS and self.profile.is_unique(column)
            is_its_date = last == "date" and {*owner} <= column_names.NUMBERED | column_names.TALLIES
            if identifies or is_its_date:
                words.update(owner)
        is_of_people = bool(vocabulary.SIGNS_OF_PEOPLE & words.union(*self.words.values()))
        return words | column_names.ROWS | (column_names.PEOPLE if is_of_people else set())

    @property
    def _file_names(self) -> list[str]:
        return [re.sub(r"\.\w+$", "", self.table.name), self.table.sheet or ""]


def _nouns_in(names: Sequence[str]) -> set[str]:
    return {word for name in names for word in stems_of(name) if word.isalpha()} - _NO_THINGS
