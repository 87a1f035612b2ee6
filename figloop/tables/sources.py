"""Finds the user's tables, wherever they are: a path, a URL, a DataFrame, or named in a sentence."""

import os
import re
import sys
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Protocol, runtime_checkable
from urllib.parse import unquote, urlsplit

import pandas as pd

from figloop.blocking import in_daemon_thread
from figloop.configs.settings import Settings
from figloop.confinement import UNCONFINED, Confinement
from figloop.errors import InputError
from figloop.fetch import FetchPolicy, fetch, is_url, without_secrets
from figloop.notes import tell_user
from figloop.streams import read_until_past
from figloop.tables import formats
from figloop.tables.conventions import with_notes_beside
from figloop.tables.extracts.database_files import DATABASE_SUFFIXES
from figloop.tables.extracts.extract import extracts_of, is_extracted
from figloop.tables.extracts.patterns import is_a_pattern, matches
from figloop.tables.reading.archives import MAX_BYTES, TABLE_SUFFIXES
from figloop.tables.reading.frames import table_from_frame
from figloop.tables.reading.parser import format_of, parse_table
from figloop.tables.table import Table

SUFFIXES = (*TABLE_SUFFIXES, ".gz", ".zip")
STANDARD_INPUT = "-"
_SUFFIX_OF = {"delimited": ".csv", "excel": ".xlsx", "json": ".json", "parquet": ".parquet"}


@runtime_checkable
class ArrowFrame(Protocol):
    """Such as a frame of Polars."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


TableSource = str | os.PathLike[str] | pd.DataFrame
Data = TableSource | ArrowFrame | Sequence[TableSource | ArrowFrame]

_URL = re.compile(r"https?://[^\s<>\"'`]+", re.IGNORECASE)
_PATH = re.compile(r"\"([^\"\n]{1,500})\"|'([^'\n]{1,500})'|`([^`\n]{1,500})`|([^\s\"'`]+)")
_TRAILING = ".,;:!?)]"


def as_list(data: Data | None) -> list[TableSource]:
    if data is None:
        return []
    return [_as_source(source) for source in (data if isinstance(data, list | tuple) else [data])]


def _as_source(source: object) -> TableSource:
    if isinstance(source, str | os.PathLike | pd.DataFrame):
        return source
    if isinstance(source, pd.Series):
        return source.to_frame()
    if isinstance(source, ArrowFrame):
        return formats.from_arrow(source)
    lazy = f" Call collect() on the {type(source).__name__} first." if hasattr(source, "collect") else ""
    raise InputError(f"The data must be a path, a URL, a DataFrame or a list of those.{lazy}")


def named_in(request: str, *, any_url: bool, confinement: Confinement = UNCONFINED) -> list[str]:
    """The tables that a sentence names: files that exist, and URLs that end as tables do (or any, if asked)."""
    urls = [url.rstrip(_TRAILING) for url in _URL.findall(request)]
    tables = [url for url in urls if url.partition("?")[0].lower().endswith(SUFFIXES)]
    words = [next(filter(None, groups)) for groups in _PATH.findall(_URL.sub(" ", request))]
    paths = [word.lstrip("([").rstrip(_TRAILING) for word in words]
    for path in paths:
        if (file := file_and_sheet(path)[0]).suffix.lower() in (*SUFFIXES, *DATABASE_SUFFIXES):
            if file.parent != Path() or os.path.isfile(file):  # A bare name may be that of a table that was given.
                confinement.check(file)
            tables += [path] if os.path.isfile(file) else []
    return list(dict.fromkeys(tables or (urls if any_url else [])))


def without_url_secrets(request: str) -> str:
    """A URL's password and query often hold a token, which must reach neither a model nor the run folder."""
    return _URL.sub(lambda url: re.sub(r"(?<=://)[^/]*@|\?.+", "", url[0]), request)


async def load_table(
    source: TableSource,
    taken: Collection[str] = (),
    settings: Settings | None = None,
    confinement: Confinement = UNCONFINED,
) -> Table:
    """`taken` are file names in use; a table that shares one gets a number."""
    if not (isinstance(source, str) and is_url(source)):
        table = await in_daemon_thread(read_table, source, taken, settings)
        if table.made_from:
            return table
        if table.path is None or isinstance(source, pd.DataFrame):
            return replace(table, source="")
        return replace(table, source=os.path.abspath(os.path.expanduser(source)))
    download = await fetch(source, confinement.applied_to(FetchPolicy()))
    if download.media_type == "text/html":
        raise InputError(f"{without_secrets(source)} is a web page, not a table. Give the address of the raw file.")
    parts, format = urlsplit(source), format_of(download.content)
    name = re.sub(r"[^\w.-]+", "_", PurePosixPath(unquote(parts.path)).name).strip("._")[-80:] or "data"
    name = free_name(name if name.lower().endswith(SUFFIXES) else name + _SUFFIX_OF[format], taken)
    sheet = unquote(parts.fragment) if format == "excel" and parts.fragment else None
    table = await in_daemon_thread(parse_table, name, download.content, sheet, settings or Settings())
    return replace(table, source=source)


async def load_tables(
    sources: Sequence[TableSource],
    taken: Collection[str] = (),
    settings: Settings | None = None,
    earlier: Sequence[Table] = (),
    confinement: Confinement = UNCONFINED,
    *,
    whole_databases: bool = False,
) -> list[Table]:
    """Sheets of one workbook share its file, and so its name. Without `whole_databases`, a source gives one table."""
    tables = list(earlier)
    for source in sources:
        path = None if isinstance(source, pd.DataFrame) else file_and_sheet(source)[0].resolve()
        others = [table.name for table in tables if table.path is None or table.path != path]
        if whole_databases and not isinstance(source, pd.DataFrame) and _is_extracted(source):
            tables += await in_daemon_thread(_read_extracts, source, [*taken, *others], settings, False)
        else:
            tables.append(await load_table(source, [*taken, *others], settings, confinement))
    return tables[len(earlier) :]


async def added_tables(
    sources: Sequence[TableSource],
    earlier: Sequence[Table],
    taken: Collection[str],
    settings: Settings,
    named: Sequence[str] = (),
    confinement: Confinement = UNCONFINED,
) -> list[Table]:
    """Like `load_tables`, without those that are there already. Only those that a sentence `named` are confined."""
    tables = list(earlier)
    given = {os.fspath(source) for source in sources if not isinstance(source, pd.DataFrame)}
    further = [source for source in named if source not in given]
    for place, source in enumerate([*sources, *further]):
        reach = UNCONFINED if place < len(sources) else confinement
        loaded = await load_tables([source], taken, settings, tables, reach, whole_databases=True)
        tables += [table for table in loaded if not any(_is_the_same(known, table) for known in tables)]
    return tables[len(earlier) :]


def _is_the_same(known: Table, table: Table) -> bool:
    return (known.content, known.sheet) == (table.content, table.sheet) and known.path in (None, table.path)


def read_table(source: TableSource, taken: Collection[str] = (), settings: Settings | None = None) -> Table:
    if isinstance(source, pd.DataFrame):
        return table_from_frame(source, free_name("data.csv", taken), settings)
    if _is_extracted(source):
        return _read_extracts(source, taken, settings, only_one=True)[0]
    path, sheet = file_and_sheet(source)
    try:
        is_too_large = source != STANDARD_INPUT and path.stat().st_size > MAX_BYTES
        with nullcontext(sys.stdin.buffer) if source == STANDARD_INPUT else path.open("rb") as file:
            content = b"" if is_too_large else read_until_past(file, MAX_BYTES)
    except OSError as error:
        may_be_in_use = isinstance(error, PermissionError) and os.path.isfile(path)  # Windows locks an open file.
        advice = "Close any program that has it open, and check its permissions" if may_be_in_use else "Check the path"
        raise InputError(f"The table {path} cannot be read ({error.strerror}). {advice}.") from None
    if is_too_large or len(content) > MAX_BYTES:
        raise InputError(f"{path} is larger than {MAX_BYTES // 2**20} MB, the limit. Aggregate or sample it first.")
    is_a_file = source != STANDARD_INPUT and path.is_file() and path.parts[1:2] != ("dev",)
    name = free_name(path.name if is_a_file else "data" + _SUFFIX_OF[format_of(content)], taken)
    settings = settings or Settings()
    table = parse_table(name, content, sheet, with_notes_beside(path, name, settings) if is_a_file else settings)
    return replace(table, path=path.resolve() if is_a_file else None)


def _is_extracted(source: str | os.PathLike[str]) -> bool:
    return source != STANDARD_INPUT and not is_url(os.fspath(source)) and is_extracted(file_and_sheet(source)[0])


def _read_extracts(
    source: str | os.PathLike[str], taken: Collection[str], settings: Settings | None, only_one: bool
) -> list[Table]:
    settings = settings or Settings()
    extracts, tables = extracts_of(*file_and_sheet(source), settings, only_one=only_one), list[Table]()
    for extract in extracts:
        name = free_name(extract.name, [*taken, *(table.name for table in tables)])
        with_notes = with_notes_beside(extract.home, name, settings)
        try:
            table = parse_table(name, extract.content, None, with_notes)
        except InputError as error:
            if len(extracts) == 1 or (extract is extracts[-1] and not tables):
                raise
            tell_user(f"One table of the database is left out: {error}")
            continue
        tables.append(replace(table, source=extract.source, made_from=extract.made_from, is_on_offer=len(extracts) > 1))
    return tables


def files_of(source: str | os.PathLike[str]) -> list[Path]:
    """Those that reading it would open, with a database's log. Where there is none, the path that it names."""
    path = file_and_sheet(source)[0]
    files = (matches(path) if is_a_pattern(path) else []) or [path]
    logs = (Path(f"{file}{suffix}") for file in files for suffix in ("-wal", ".wal"))
    return [*files, *filter(os.path.exists, logs)]


def file_and_sheet(source: str | os.PathLike[str]) -> tuple[Path, str | None]:
    """`book.xlsx#Control`, unless a file has that very name."""
    words = os.path.expanduser(source)
    match = re.fullmatch(r"(.*?\.\w+)#(.+)", words)
    file, _, part = words.rpartition("#")
    if part and os.path.isfile(file) and not os.path.exists(words):  # A database often has no suffix.
        return Path(file), part
    return (Path(match[1]), match[2]) if match and not os.path.exists(words) else (Path(words), None)


def free_name(name: str, taken: Collection[str]) -> str:
    stem, suffix = os.path.splitext(name)
    used = {other.lower() for other in taken}
    options = (name, *(f"{stem}-{number}{suffix}" for number in range(2, len(used) + 3)))
    return next(option for option in options if option.lower() not in used)
