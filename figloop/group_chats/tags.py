"""`<img ...>` tags in text, and who may attach what with them."""

import html
import os
import re
from collections.abc import Sequence
from pathlib import Path

from PIL import Image

from figloop.errors import InputError
from figloop.render.picture_sources import load_picture, path_meant

PLACEHOLDER = "<image>"
_TAG = re.compile(r"<img\s([^<>]*)>", re.IGNORECASE)
_SRC = re.compile(r"""(?:^|\s)src\s*=\s*(?:"([^"]*)"|'([^']*)'|(.*?)(?=\s[\w-]+=|$))""", re.IGNORECASE | re.DOTALL)
_DATA_URL = re.compile(r"data:image/[\w+.-]+;base64,[A-Za-z0-9+/=]+")


def source_in(inside: str) -> str:
    """Of what stands inside a tag: bare, quoted or after `src=`."""
    inside = inside.strip().removesuffix("/").strip()
    if found := _SRC.search(inside):
        source = next((each for each in found.groups() if each), "")
        return html.unescape(source) if "&amp;" in source else source
    return inside[1:-1] if inside[:1] + inside[-1:] in ('""', "''", "“”") else inside


async def with_pictures(text: str, *, folders: Sequence[Path] | None = None) -> list[str | Image.Image]:
    """The text, with each tag's picture in its place.

    Give `folders` for text that a model wrote. Its tags reach only files inside those, and any other stays as words.
    """
    parts: list[str | Image.Image] = []
    for place, piece in enumerate(_TAG.split(text)):
        if place % 2 == 0:
            parts.append(piece)
        elif folders is None:
            parts.append(await load_picture(source_in(piece)))
        else:
            parts.append(await _confined(source_in(piece), folders) or f"[not attached: {without_base64(piece)}]")
    return parts


async def _confined(source: str, folders: Sequence[Path]) -> Image.Image | None:
    for folder in folders:
        for base in (folder, Path()):
            try:
                path = path_meant(source, base).resolve()
                if path.is_relative_to(folder.resolve()) and os.path.isfile(path):
                    return await load_picture(path)
            except (OSError, ValueError, RuntimeError, InputError):
                continue
    return None


def with_placeholders(text: str) -> str:
    """For a reader that is shown no pictures."""
    return without_base64(_TAG.sub(PLACEHOLDER, text))


def without_base64(text: str) -> str:
    return _DATA_URL.sub(PLACEHOLDER, _TAG.sub(lambda tag: PLACEHOLDER if "data:" in tag[0] else tag[0], text))
