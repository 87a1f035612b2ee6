"""The picture whose style a figure should match: `--like`, or an `<img …>` in the user's request."""

import asyncio
import hashlib
import os
import re
from dataclasses import dataclass
from pathlib import Path

from figloop.confinement import UNCONFINED, Confinement
from figloop.errors import InputError
from figloop.render import pictures
from figloop.render.picture_sources import PictureSource, load_picture
from figloop.render.picture_tags import TAG, source_in

PLACEHOLDERS = "[the reference picture]", "[a picture]"
_FILE_OR_URL = re.compile(r"\.\w{3,4}\b|^\W*(src\W+)?(data|https?):")


@dataclass(frozen=True)
class Reference:
    request: str
    """With words in place of its tag."""
    png: bytes | None = None
    unmet: tuple[str, ...] = ()
    path: Path | None = None

    @property
    def file_name(self) -> str:
        return f"reference-{hashlib.sha256(self.png or b'').hexdigest()[:8]}.png"


async def reference_for(
    request: str, like: PictureSource | None, users_words: str, confinement: Confinement
) -> Reference:
    """Only a tag among `users_words` may open a file or a URL."""
    text = request if isinstance(request, str) else ""  # Any other is refused later, with advice.
    tags = [tag for tag in TAG.finditer(text) if _FILE_OR_URL.search(tag[1])]
    own = [source_in(tag[1]) for tag in tags if tag[0] in users_words]
    sources = list(dict.fromkeys(own)) if like is None else [like, *own]
    if len(sources) > 1:
        raise InputError("A figure can match one reference picture. Give one <img …>, or --like.")
    for tag in tags:
        request = request.replace(tag[0], PLACEHOLDERS[0] if tag[0] in users_words else PLACEHOLDERS[1])
    unmet = ("the picture in the request, which is not opened from here",) if len(own) < len(tags) else ()
    if not sources:
        return Reference(request, None, unmet)
    source = sources[0]
    picture = pictures.shrunk(await load_picture(source, confinement if like is None else UNCONFINED))
    path = Path(source) if isinstance(source, str | os.PathLike) and os.path.isfile(source) else None
    return Reference(request, await asyncio.to_thread(pictures.encode, picture), unmet, path)
