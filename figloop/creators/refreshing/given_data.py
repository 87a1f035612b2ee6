"""Which of the runs' tables each table that was given with --data is a new version of. Nothing is guessed."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

import numpy as np

from figloop.blocking import in_daemon_thread
from figloop.command_line import option_advice
from figloop.creators.refreshing.inputs import Input
from figloop.errors import InputError
from figloop.tables.arrays.data_file import Arrays, data_file_from
from figloop.tables.sources import TableSource, load_tables
from figloop.tables.table import Table
from figloop.text import listing


async def given_for(inputs: Sequence[Input], data: Sequence[TableSource | Arrays]) -> dict[Input, Table]:
    if data and not inputs:
        raise InputError("No table was given for this figure, so --data has none to replace. Use `figloop improve`.")
    given: dict[Input, Table] = {}
    data_files = [input for input in inputs if data and await input.is_a_data_file()]
    for table in [table for source in data for table in await _tables_of(source, inputs, data_files)]:
        alike = [input for input in inputs if (input in data_files) == table.frame.empty]
        if not alike:
            raise InputError(f"The figure is drawn from no table that {table.name} could replace. Make a new figure.")
        for input in await _replaced_by(table, alike):
            if input in given and given[input].content != table.content:
                raise InputError(
                    f"{given[input].name} and {table.name} would both replace {input.name}. Give only one."
                )
            given[input] = table
    return given


async def _tables_of(source: TableSource | Arrays, inputs: Sequence[Input], data_files: Sequence[Input]) -> list[Table]:
    """Of a whole database, those that the runs have. A file that is no table gives one with no rows."""
    if data_files and (file := await in_daemon_thread(data_file_from, source)):
        return [file.as_table()]
    if isinstance(source, np.ndarray | Mapping):
        raise InputError("The figure is drawn from no array. Give a table, or make a new figure.")
    tables = await load_tables([source], settings=inputs[0].settings, whole_databases=True)
    names = dict.fromkeys(input.name for input in inputs)
    if wanted := [table for table in tables if not table.is_on_offer or table.name in names]:
        return wanted
    raise InputError(f"{source} has no table named like {listing(names)}. Name the one that you mean after a #.")


async def _replaced_by(table: Table, inputs: Sequence[Input]) -> list[Input]:
    """By its place, else by its name, else by its columns, until the inputs that are left are all one file."""
    file = _file_of(table.source or "", table.sheet)
    left = [input for input in inputs if file and _file_of(input.place, input.sheet) == file] or inputs
    left = [input for input in left if PurePosixPath(input.name).name == table.name] or left
    if not _are_one_file(left):
        left = [input for input in left if await _has_its_columns(table, input)] or left
    if not _are_one_file(left):
        names = listing(dict.fromkeys(f"{input.name} in {input.saved.folder.path.name}" for input in left))
        advice = option_advice("Name only the runs that it is for, or give", otherwise="Give")
        raise InputError(
            f"The new {table.name} could replace any of {names}. "
            f"{advice} it the file name of the table that it replaces."
        )
    if table.sheet and "#" in (table.source or "") and all(input.sheet not in (None, table.sheet) for input in left):
        raise InputError(
            f"The figure is drawn from {left[0].title}, and not from the sheet {table.sheet}. "
            "Give the new sheet that name, or make a new figure."
        )
    return list(left)


def _file_of(place: str, sheet: str | None) -> str:
    """The sheets of a workbook are one file in a run, and the tables of a database are not."""
    return place.partition("#")[0] if sheet else place


def _are_one_file(inputs: Sequence[Input]) -> bool:
    return len({_file_of(input.place, input.sheet) or input.digest for input in inputs}) == 1


async def _has_its_columns(table: Table, input: Input) -> bool:
    old = await input.as_drawn()
    return old is not None and {*old.kinds} <= {*table.kinds}
