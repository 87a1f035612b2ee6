"""The figures that the user gives to be placed: earlier runs and pictures. The drawing's run keeps a copy of each."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from figloop.configs.files import read_bytes
from figloop.creators.saved_run import SavedRun
from figloop.errors import InputError
from figloop.records import Run
from figloop.render import pictures, svg_document
from figloop.render.picture_sources import MAX_BYTES, load_whole_picture
from figloop.runs.folder import DRAWING, PICTURE, RECORD, round_file
from figloop.runs.result import Result
from figloop.text import one_line

Placeable = str | os.PathLike[str] | Result
MAX_FIGURES = 26
_FOLDER = "placed"
_RUN_RECORD = "placed-run.json"  # Under its own name, the copy would be taken for a run to continue.
_PICTURE = "picture"
_NAME_CHARACTERS = 60


@dataclass(frozen=True)
class GivenFigure:
    name: str
    files: Mapping[str, bytes]
    paths: Sequence[Path] = ()
    """The user's files that they were read from."""

    @cached_property
    def run(self) -> Run | None:
        if _RUN_RECORD not in self.files:
            return None
        with self.opened() as saved:
            return saved.run

    @property
    def picture(self) -> bytes:
        """As vectors, if there are any. A plot is drawn again instead."""
        if self.run is None or self.run.best is None:
            return next(iter(self.files.values()))
        drawing, picture = (self.files.get(round_file(self.run.best, name)) for name in (DRAWING, PICTURE))
        return drawing or picture or b""

    @property
    def shape(self) -> str:
        if self.run and self.run.best and self.run.best.size:
            width, height = map(float, self.run.best.size)
        elif is_vectors(self.picture):
            width, height = svg_document.size_of(svg_document.parse(svg_document.decode_svg(self.picture)))
        else:
            width, height = pictures.decode(self.picture, self.name).size
        return f"{height / width:.2f} times as high as it is wide"

    @property
    def inputs(self) -> dict[str, bytes]:
        return {f"{_FOLDER}/{self.name}/{name}": content for name, content in self.files.items()}

    @contextmanager
    def opened(self) -> Iterator[SavedRun]:
        with tempfile.TemporaryDirectory(prefix="figloop-") as folder:
            for name, content in self.files.items():
                file = Path(folder, RECORD if name == _RUN_RECORD else name)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            yield SavedRun(Path(folder))


def is_vectors(content: bytes) -> bool:
    return content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


async def read_figures(sources: Sequence[Placeable]) -> list[GivenFigure]:
    if len(sources) > MAX_FIGURES:
        raise InputError(f"A drawing can place {MAX_FIGURES} figures, and {len(sources)} were given. Give fewer.")
    figures = list[GivenFigure]()
    for source in sources:
        if not isinstance(source, str | os.PathLike | Result):
            raise InputError(f"A {type(source).__name__} cannot be placed. Give a Result, a run folder or a picture.")
        path = source.folder if isinstance(source, Result) else Path(source).expanduser()
        name = _free_name(path.resolve().name if path.is_dir() else path.stem, [figure.name for figure in figures])
        if path.is_dir():
            figures.append(_of_a_run(name, path))
        else:
            content = read_bytes(path, MAX_BYTES // 2**20, "Save it smaller.")
            await load_whole_picture(path)
            figures.append(GivenFigure(name, {f"{_PICTURE}{path.suffix.lower()}": content}, [path]))
    return figures


def figures_in(saved: SavedRun) -> list[GivenFigure]:
    files: dict[str, dict[str, bytes]] = {}
    for input in saved.run.inputs:
        folder, *parts = input.split("/", 2)
        if folder == _FOLDER and len(parts) == 2:
            files.setdefault(parts[0], {})[_inside(parts[1])] = saved.folder.read(input)
    return [GivenFigure(name, its_files) for name, its_files in files.items()]


def _of_a_run(name: str, path: Path) -> GivenFigure:
    saved = SavedRun(path)
    run, folder = saved.run, saved.folder
    if run.best is None or not run.approved:
        raise InputError(
            f"{path} cannot be placed. {one_line(str(run.verdict), 400)} Run `figloop improve` on it first, "
            f"or place its {PICTURE} as a picture."
        )
    saved.refuse_to_lose_an_edit()
    of_the_best = [name for name in (saved.source_name, DRAWING, PICTURE) if name in folder.names_in(run.best)]
    names = [*(run.inputs if run.medium == "plot" else ()), *(round_file(run.best, name) for name in of_the_best)]
    files = {_inside(name): folder.read(name) for name in names}
    return GivenFigure(name, {_RUN_RECORD: folder.read(RECORD), **files}, [*folder.paths([RECORD, *names]).values()])


def _inside(name: str) -> str:
    """A run folder may come from anywhere, and so may the names in its record."""
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise InputError(f"The run's input {one_line(name)} is not named from its own folder, so it cannot be placed.")
    return name


def _free_name(stem: str, taken: Sequence[str]) -> str:
    plain = re.sub(r"[^\w-]+", "-", stem).strip("-")[:_NAME_CHARACTERS].lower() or "figure"
    names = (plain, *(f"{plain}-{number}" for number in range(2, MAX_FIGURES + 1)))
    return next(name for name in names if name not in taken)
