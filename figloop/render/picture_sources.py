"""Loads a picture from wherever the user has it: a path, a URL, a data URL, bytes, a PIL image or a Figure."""

import asyncio
import base64
import binascii
import io
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

from PIL import Image

from figloop.confinement import UNCONFINED, Confinement
from figloop.errors import InputError
from figloop.fetch import FetchPolicy, fetch, is_url, without_secrets
from figloop.render import pictures
from figloop.sandbox.policy import Limits
from figloop.streams import read_until_past
from figloop.text import one_line

MAX_BYTES = 50 * 2**20

PictureSource = Any
"""A path, URL or data URL; bytes; a PIL image; or a matplotlib Figure."""


async def load_picture(source: PictureSource, confinement: Confinement = UNCONFINED) -> Image.Image:
    """Of a model's size."""
    return pictures.shrunk(await load_whole_picture(source, confinement))


async def load_whole_picture(source: PictureSource, confinement: Confinement = UNCONFINED) -> Image.Image:
    """Upright, flat and RGB. Whatever is wrong, the error names the source."""
    if isinstance(getattr(source, "image", None), Image.Image):  # AutoGen's wrapper.
        source = source.image
    if isinstance(source, Image.Image):
        return pictures.flattened(source, "The PIL image")
    name, content = await _content_of(source, confinement)
    if not content:
        raise InputError(f"{name} is empty. Save the picture again.")
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than {MAX_BYTES // 2**20} MB, the limit for a picture. Save it smaller.")
    if re.match(rb"(\xef\xbb\xbf|\xff\xfe)?\s*<", content) and b"<svg" in content[:20_000].replace(b"\0", b""):
        from figloop.render.svg import capture_svg  # Slow to load, and most pictures need none of it.
        from figloop.render.svg_document import decode_svg

        captured = await capture_svg(decode_svg(content), Limits(), measured=False)
        if captured.error:
            raise InputError(f"{name}: {captured.error}")
        content = captured.shot.png
    return await asyncio.to_thread(pictures.decode, content, name)


async def _content_of(source: PictureSource, confinement: Confinement) -> tuple[str, bytes]:
    if isinstance(source, bytes):
        return "The picture", source
    if hasattr(source, "savefig"):
        file = io.BytesIO()
        source.savefig(file, format="png")
        return "The figure", file.getvalue()
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"A {type(source).__name__} is no picture. Give a path, a URL, a PIL image or a Figure.")
    words = os.fspath(source)
    if words[:5].lower() == "data:":
        return "The data URL", _from_data_url(words)
    if is_url(words):
        content = (await fetch(words, confinement.applied_to(FetchPolicy(max_bytes=MAX_BYTES)))).content
        return without_secrets(words), content
    confinement.check(path := path_meant(words))
    try:
        with path.open("rb") as opened:
            return words, read_until_past(opened, MAX_BYTES)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"The picture {one_line(words)} cannot be read ({cause}). Check the path.") from None


def path_meant(words: str, folder: Path = Path()) -> Path:
    """As typed if that exists; else as a terminal escapes spaces, or as Windows writes folders."""
    words = os.path.expanduser(words.removeprefix("file://"))
    readings = [folder / spelling for spelling in (words, words.replace("\\ ", " "), words.replace("\\", "/"))]
    return next((path for path in readings if os.path.exists(path)), readings[0])


def _from_data_url(url: str) -> bytes:
    head, _, body = url.partition(",")
    try:
        return base64.b64decode(body + "==") if head.lower().endswith(";base64") else unquote_to_bytes(body)
    except (binascii.Error, ValueError):
        raise InputError("The data URL is not valid base64. Encode the picture again.") from None
