"""Puts the rows of several files of one shape under one another.

Only their layout is read file by file. What the cells mean is settled for all rows at once, so that `01/02/2024` cannot
be January in one file and February in the next.
"""

from collections.abc import Iterable

import pandas as pd

from figloop.command_line import option_advice
from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables.formats.parquet import as_parquet
from figloop.tables.reading.load_steps import LoadSteps, named
from figloop.tables.reading.origin import Origin
from figloop.tables.reading.parser import cells_of
from figloop.text import count_of, listing, quoted

_FILE_COLUMN = "file"
_NOTES_KEPT = 3


def combined(files: Iterable[tuple[str, bytes, str | None]], settings: Settings) -> bytes:
    """Of each file's name, content and sheet. As Parquet, with a last column that names each row's file."""
    parts: dict[str, LoadSteps] = {}
    for name, content, sheet in files:
        parts[name] = cells_of(name, content, sheet, settings)
        _refuse_a_doubt(name, parts[name])
        _refuse_another_shape(name, parts)
    first = next(iter(parts.values()))
    column = _FILE_COLUMN
    while column in map(str.lower, first.frame.columns):
        column = f"source {column}"
    frames = [part.frame[first.frame.columns].assign(**{column: name}) for name, part in parts.items()]
    notes = [f"put {count_of(len(parts), 'file')} together ({listing(parts, 3)}), which {quoted(column)} names"]
    of_files = [f"in {name}, {note}" for name, part in parts.items() for note in part.notes]
    notes += of_files[:_NOTES_KEPT]
    notes += [f"took {count_of(len(of_files) - _NOTES_KEPT, 'more such step')}"] if of_files[_NOTES_KEPT:] else []
    remarks = "\n".join(dict.fromkeys(part.remarks for part in parts.values()))
    titles = tuple(dict.fromkeys(row for part in parts.values() for row in part.titles))
    origin = Origin(separator=first.separator, remarks=remarks, titles=titles, units=first.units, notes=tuple(notes))
    return as_parquet(pd.concat(frames, ignore_index=True), origin)


def _refuse_a_doubt(name: str, part: LoadSteps) -> None:
    """The run keeps only the combined rows, so a question about one file's layout could not be answered later."""
    for column, doubt in part.doubts.items():
        readings = listing(option.reading or "" for option in doubt.options)
        advice = option_advice(f" Mend the file, or say how to read {quoted(column)} with --read-as: {readings}.")
        raise InputError(f"{name} cannot be combined with other files yet. {doubt.question}{advice}")


def _refuse_another_shape(name: str, parts: dict[str, LoadSteps]) -> None:
    first_name = next(iter(parts))
    first, part = parts[first_name], parts[name]
    lacks = [column for column in first.frame.columns if column not in part.frame.columns]
    adds = [column for column in part.frame.columns if column not in first.frame.columns]
    differences = [f"{verb} {named(columns, 8)}" for verb, columns in (("lacks", lacks), ("adds", adds)) if columns]
    differences += ["has other units"] if part.units != first.units else []
    differences += ["has another separator"] if (part.separator == ";") != (first.separator == ";") else []
    if differences:
        raise InputError(
            f"{name} has another shape than {first_name}: it {' and '.join(differences)}. "
            "Narrow the pattern, or give the files one by one."
        )
