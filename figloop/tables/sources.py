"""Finds the user's tables, wherever they are: a path, a URL, a DataFrame, or named in a sentence."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import pandas as pd

from figloop.errors import InputError
from figloop.fetch import FetchPolicy, fetch, is_url, without_secrets
from figloop.tables.delimited import read_delimited
from figloop.tables.frames import table_from_frame
from figloop.tables.table import Table

MAX_BYTES = 500 * 2**20
SUFFIXES = (".csv", ".tsv", ".txt")

TableSource = str | os.PathLike[str] | pd.DataFrame
Data = TableSource | Sequence[TableSource]

_URL = re.compile(r"https?://[^\s<>\"'`]+", re.IGNORECASE)
_PATH = re.compile(r"\"([^\"\n]{1,500})\"|'([^'\n]{1,500})'|`([^`\n]{1,500})`|([^\s\"'`]+)")
_TRAILING = ".,;:!?)]"


def as_list(data: Data | None) -> list[TableSource]:
    if data is None:
        return []
    if isinstance(data, pd.Series):
        return [data.to_frame()]
    sources = [data] if isinstance(data, str | os.PathLike | pd.DataFrame) else data
    if not isinstance(sources, list | tuple) or not all(
        isinstance(each, str | os.PathLike | pd.DataFrame) for each in sources
    ):
        raise InputError("The data must be a path, a URL, a DataFrame or a list of those.")
    return list(sources)


def named_in(request: str, *, any_url: bool) -> list[str]:
    """The tables that a sentence names: files that exist, and URLs that end as tables do (or any, if asked)."""
    urls = [url.rstrip(_TRAILING) for url in _URL.findall(request)]
    tables = [url for url in urls if url.partition("?")[0].lower().endswith(SUFFIXES)]
    words = [next(filter(None, groups)) for groups in _PATH.findall(_URL.sub(" ", request))]
    paths = [word.lstrip("([").rstrip(_TRAILING) for word in words]
    tables += [path for path in paths if path.lower().endswith(SUFFIXES) and os.path.isfile(os.path.expanduser(path))]
    return list(dict.fromkeys(tables or (urls if any_url else [])))


def without_url_secrets(request: str) -> str:
    """A URL's password and query often hold a token, which must reach neither a model nor the run folder."""
    return _URL.sub(lambda url: re.sub(r"(?<=://)[^/]*@|\?.+", "", url[0]), request)


async def load_table(source: TableSource, taken: Collection[str] = ()) -> Table:
    """`taken` are file names in use; a table that shares one gets a number."""
    if not (isinstance(source, str) and is_url(source)):
        return read_table(source, taken)
    download = await fetch(source, FetchPolicy())
    if download.media_type == "text/html":
        raise InputError(f"{without_secrets(source)} is a web page, not a table. Give the address of the raw file.")
    name = re.sub(r"[^\w.-]+", "_", PurePosixPath(unquote(urlsplit(source).path)).name).strip("._")[-80:] or "data"
    return _parse(free_name(name if name.lower().endswith(SUFFIXES) else f"{name}.csv", taken), download.content)


async def load_tables(sources: Sequence[TableSource], taken: Collection[str] = ()) -> list[Table]:
    tables: list[Table] = []
    for source in sources:
        tables.append(await load_table(source, [*taken, *(table.name for table in tables)]))
    return tables


def read_table(source: TableSource, taken: Collection[str] = ()) -> Table:
    if isinstance(source, pd.DataFrame):
        return table_from_frame(source, free_name("data.csv", taken))
    path = Path(source).expanduser()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than {MAX_BYTES // 2**20} MB, the limit. Aggregate or sample it first.")
        with path.open("rb") as file:
            content = file.read(MAX_BYTES)
    except OSError as error:
        raise InputError(f"The table {path} cannot be read ({error.strerror}). Check the path.") from None
    return replace(_parse(free_name(path.name, taken), content), path=path.resolve())


def _parse(name: str, content: bytes) -> Table:
    table = read_delimited(name, content)
    if table.frame.empty:
        raise InputError(f"{name} has a header but no rows. Give a table with data in it.")
    return table


def free_name(name: str, taken: Collection[str]) -> str:
    stem, suffix = os.path.splitext(name)
    used = {each.lower() for each in taken}
    options = (name, *(f"{stem}-{number}{suffix}" for number in range(2, len(used) + 3)))
    return next(option for option in options if option.lower() not in used)
