"""The files that the user drops on the page. They are kept until the studio ends; a run has its own copies."""

import asyncio
import base64
import re
import secrets
import shutil
from collections.abc import AsyncIterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from figloop.errors import InputError
from figloop.render import pictures
from figloop.render.picture_sources import load_picture
from figloop.render.user_scripts import read_script
from figloop.tables.sources import read_table
from figloop.text import printable, shorten

MAX_BYTES, MAX_KEPT = 100 * 2**20, 50
_PREVIEW_ROWS, _PREVIEW_COLUMNS, _PREVIEW_LINES = 5, 30, 14
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".gif", ".tif", ".tiff", ".bmp")

Kind = Literal["table", "script", "drawing", "picture"]


@dataclass(frozen=True)
class Upload:
    id: str
    path: Path
    preview: dict[str, Any]

    @property
    def kind(self) -> Kind:
        return _kind_of(self.path)


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[str, Upload] = {}

    async def add(self, name: str, chunks: AsyncIterable[bytes]) -> Upload:
        name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", printable(name).replace("\\", "/").rpartition("/")[2]).strip(". ")
        path = self._folder / secrets.token_hex(8) / (name[-60:] or "data")
        path.parent.mkdir()
        try:
            with path.open("wb") as file:
                async for chunk in chunks:
                    if file.write(chunk) and file.tell() > MAX_BYTES:
                        raise too_large(name)
            upload = Upload(path.parent.name, path, await _preview(path))
        except BaseException as error:
            shutil.rmtree(path.parent, ignore_errors=True)
            if isinstance(error, InputError):
                raise InputError(str(error).replace(str(path), name)) from None
            raise
        self._kept[upload.id] = upload
        if len(self._kept) > MAX_KEPT:
            shutil.rmtree(self._kept.pop(next(iter(self._kept))).path.parent, ignore_errors=True)
        return upload

    def get(self, id: str) -> Upload:
        if id not in self._kept:
            raise InputError("A file is no longer here. Drop it in again.")
        return self._kept[id]

    def beside(self, main: Upload, others: Sequence[Upload]) -> list[Path]:
        """A script finds its tables next to it, by their names."""
        paths = [main.path.with_name(each.path.name) for each in others]
        for each, path in zip(others, paths, strict=True):
            shutil.copyfile(each.path, path)
        return paths


def too_large(name: str) -> InputError:
    return InputError(f"{name} is larger than {MAX_BYTES // 2**20} MB, the studio's limit. Use the command line.")


def _kind_of(path: Path) -> Kind:
    suffix = path.suffix.lower()
    return (
        "script"
        if suffix in (".py", ".ipynb")
        else "drawing"
        if suffix == ".svg"
        else "picture"
        if suffix in _PICTURES
        else "table"
    )


async def _preview(path: Path) -> dict[str, Any]:
    if _kind_of(path) == "script":
        return {"source": "\n".join(shorten(line, 200) for line in read_script(path).splitlines()[:_PREVIEW_LINES])}
    if _kind_of(path) != "table":  # An SVG reaches the page only as pixels.
        return {"png": base64.b64encode(pictures.encode(pictures.shrunk(await load_picture(path), 640))).decode()}
    table = await asyncio.to_thread(read_table, path)
    sample = table.frame.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    return {
        "size": table.frame.shape,
        "kinds": dict(list(table.kinds.items())[:_PREVIEW_COLUMNS]),
        "rows": [[shorten(printable(cell), 40) for cell in row] for row in sample.astype(str).fillna("").to_numpy()],
        "notes": table.notes,
        "doubts": [*table.doubts.values(), *table.limits.values()],
    }
