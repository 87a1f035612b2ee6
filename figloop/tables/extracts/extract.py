"""What a database or a pattern gives, before it is read as a table."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from figloop.configs.settings import Settings
from figloop.errors import InputError
from figloop.tables import formats
from figloop.tables.extracts.database_files import is_a_database
from figloop.tables.extracts.patterns import is_a_pattern, matches, name_for, root_of
from figloop.tables.reading.archives import MAX_BYTES

_LONGEST_NAME = 80


@dataclass(frozen=True)
class Extract:
    name: str
    content: bytes
    source: str
    """Names it alone, as an absolute path."""
    made_from: tuple[Path, ...]
    home: Path
    """The file beside which notes on it are."""


def is_extracted(path: Path) -> bool:
    return is_a_pattern(path) or is_a_database(path)


def extracts_of(path: Path, part: str | None, settings: Settings, *, only_one: bool) -> list[Extract]:
    """`part` is what follows the `#`: a table of a database, or a sheet of each workbook."""
    place = os.path.abspath(path)
    if not is_a_pattern(path):
        return [
            Extract(_file_name(table), content, f"{place}#{table}", (path.resolve(),), path)
            for table, content in formats.tables_in(path, part, only_one=only_one).items()
        ]
    files = matches(path)
    if not files:
        raise InputError(f"No file matches {path}. Check the pattern.")
    content = formats.combined(_contents(path, files, part), settings)
    name, source = _file_name(name_for(path)), f"{place}#{part}" if part else place
    return [Extract(name, content, source, tuple(file.resolve() for file in files), root_of(path) / name)]


def _contents(pattern: Path, files: Sequence[Path], part: str | None) -> Iterator[tuple[str, bytes, str | None]]:
    try:
        if sum(file.stat().st_size for file in files) > MAX_BYTES:
            raise InputError(f"The files of {pattern} have more than {MAX_BYTES // 2**20} MB, the limit. Narrow it.")
        for file in files:
            name = file.relative_to(root_of(pattern)).as_posix()
            if is_a_database(file):
                (content,) = formats.tables_in(file, part, only_one=True).values()
                yield name, content, None
            else:
                yield name, file.read_bytes(), part
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read ({error.strerror}). Narrow the pattern.") from None


def _file_name(words: str) -> str:
    """A table's name may have any character in it."""
    return (re.sub(r"[^\w-]+", "_", words).strip("_-")[:_LONGEST_NAME] or "data") + ".parquet"
