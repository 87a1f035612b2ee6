"""A table's file, and the table inside it where it is a .gz or a .zip."""

import gzip
import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import IO

from figloop.command_line import option_advice
from figloop.errors import InputError
from figloop.streams import read_until_past
from figloop.tables.reading.file_kinds import refuse_other_packages
from figloop.text import listing, literal, quoted

MAX_BYTES = 500 * 2**20
TABLE_SUFFIXES = (
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".parquet",
    ".json",
    ".jsonl",
    ".ndjson",
)
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_DAMAGE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    """Unpacked."""
    opening: str = ""
    """Code that opens it as bytes, if its name will not do."""
    member: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def argument(self) -> str:
        """For a pandas reader."""
        return self.opening or literal(self.name)


def unpacked(name: str, content: bytes, member: str | None = None) -> File:
    try:
        if content.startswith(b"\x1f\x8b"):
            return File(name, _limited(name, gzip.GzipFile(fileobj=io.BytesIO(content))), f"gzip.open({literal(name)})")
        if content.startswith(b"PK\3\4"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            refuse_other_packages(name, archive.namelist())
            if _WORKBOOK_PARTS.isdisjoint(archive.namelist()):
                chosen, notes = _member(name, archive, member)
                opening = f"zipfile.ZipFile({literal(name)}).open({literal(chosen)})"
                return File(name, _limited(name, archive.open(chosen)), opening, chosen, notes)
    except _DAMAGE:
        raise InputError(
            f"{name} is a damaged or encrypted archive or workbook. Fetch it again, or unpack it."
        ) from None
    is_misnamed = name.lower().endswith((".gz", ".zip"))  # A browser may have unpacked it, and pandas goes by the name.
    return File(name, content, f'open({literal(name)}, "rb")' if is_misnamed else "")


def repacked(file: File, original: bytes, content: bytes) -> bytes:
    """Other content in the same kind of file."""
    if file.member is None:
        return gzip.compress(content, 1) if original.startswith(b"\x1f\x8b") else content
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(file.member, content)
    return packed.getvalue()


def _limited(name: str, file: gzip.GzipFile | IO[bytes]) -> bytes:
    if len(content := read_until_past(file, MAX_BYTES)) > MAX_BYTES:
        raise InputError(
            f"{name} unpacks to more than {MAX_BYTES // 2**20} MB, the limit. Aggregate or sample it first."
        )
    return content


def _member(name: str, archive: zipfile.ZipFile, wanted: str | None) -> tuple[str, tuple[str, ...]]:
    """Publishers pack a table with its metadata and a readme."""
    paths = [PurePosixPath(member) for member in archive.namelist() if not member.endswith("/")]
    tables = [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES and not path.name.startswith(".")]
    if wanted:
        chosen = [path for path in tables if wanted in (str(path), path.name, path.stem)]
    else:
        chosen = [path for path in tables if not re.search("meta|readme|licen|citation", path.name.lower())] or tables
    if len(chosen) != 1:
        found = listing(map(quoted, map(str, tables)), 20) if tables else "no table"
        raise InputError(f"{name} contains {found}. Give one table{option_advice(f', as in {name}#FILE')}.")
    notes = (f"took {quoted(chosen[0].name)}",) if len(paths) > 1 else ()
    return str(chosen[0]), notes
