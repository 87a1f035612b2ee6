"""The names of columns whose rows are not independent. A Chart asks about each that the rule would report."""

from figloop.tables import column_names
from figloop.words import split, stem

_SUBJECTS = "patient participant subject subj person individual volunteer respondent donor animal mouse rat fish bird"
_UNITS = "tank cage litter plant tree plot dish culture colony pot nest pen"


def is_named_for_subjects(name: str) -> bool:
    """People or animals."""
    return _is_named_for(name, _SUBJECTS)


def is_named_for_units(name: str) -> bool:
    """What a treatment is given to as a whole, such as a tank or a cage."""
    return _is_named_for(name, _UNITS)


def _is_named_for(name: str, nouns: str) -> bool:
    stems = {word.stem for word in split(name)} - column_names.IDENTIFIERS
    return bool(stems) and stems <= {*map(stem, nouns.split())}
