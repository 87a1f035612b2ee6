"""Opens what `describe` is given: a picture, or a run folder or a script, which also have facts."""

import asyncio
import os
from collections.abc import Sequence
from pathlib import Path

from PIL.Image import Image

from figloop.api.check import check_files
from figloop.checks.sources import as_lines
from figloop.errors import InputError
from figloop.fetch import is_url, without_secrets
from figloop.group_chats.figure_facts import FigureFacts
from figloop.group_chats.saved_pictures import Attachment, attachment_of
from figloop.render import pictures
from figloop.render.picture_sources import PictureSource, load_picture, path_meant
from figloop.render.series import series_in
from figloop.runs.folder import CAPTION, RECORD, VALUES, RunFolder, round_file
from figloop.runs.values import values_csv
from figloop.tables.sources import Data, as_list
from figloop.text import one_line


async def attached(source: PictureSource, data: Data | None) -> Attachment:
    picture, facts = await _opened(source, data)
    read_from = _files_behind([source, *(as_list(data) if facts else ())])
    return await asyncio.to_thread(attachment_of, _name_of(source), picture, facts, read_from)


def _name_of(source: PictureSource) -> str:
    words = os.fspath(source) if isinstance(source, str | os.PathLike) else ""
    if not words or words.lower().startswith("data:"):
        return "a picture"
    return one_line(without_secrets(words) if is_url(words) else path_meant(words).absolute().name)


def _files_behind(sources: Sequence[object]) -> list[Path]:
    """Whoever may not read those may not read the conversation."""
    named = [os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)]
    without_sheets = [words.rpartition("#")[0] for words in named if "#" in words]
    paths = map(path_meant, [*named, *without_sheets])
    files = [path / RECORD if os.path.isdir(path) else path for path in paths]
    return list(filter(os.path.isfile, files))


async def _opened(source: PictureSource, data: Data | None) -> tuple[Image, FigureFacts | None]:
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        return _of_a_run(Path(source))
    if not (isinstance(source, str | os.PathLike) and Path(source).suffix in (".py", ".ipynb")):
        return await load_picture(source), None
    (checked,) = [file async for file in check_files([os.fspath(source)], {}, data)]
    if checked.error:
        raise InputError(f"{source}: {checked.error}")
    shot = max(checked.shots, key=lambda shot: (bool(shot.saved_as), shot.order))
    account = as_lines(checked.sources) if len(checked.shots) == 1 else ""
    words = _in_words(shot.scene.texts_with_numbers, shot.scene.caption_text)
    facts = FigureFacts(account, values_csv(series_in(shot.scene)), words)
    return pictures.decode(shot.png, str(source), shot.scene.backdrop), facts


def _of_a_run(path: Path) -> tuple[Image, FigureFacts | None]:
    folder, run = RunFolder.open(path)
    if (best := run.best) is None:
        raise InputError(f"{path} has no figure. Give another run.")
    picture = pictures.decode(folder.picture_of(best), str(path))
    if run.medium != "plot":
        return picture, None
    values, caption = (
        folder.read(round_file(best, name)).decode(errors="replace") if name in folder.names_in(best) else ""
        for name in (VALUES, CAPTION)
    )
    texts = best.texts or [number.printed for number in best.numbers]
    return picture, FigureFacts(as_lines(best.sources), values, _in_words(texts, caption.strip()))


def _in_words(texts: Sequence[str], caption: str) -> str:
    return "\n".join(filter(None, [f"It prints: {'; '.join(texts)}" if texts else "", caption]))
