"""The run folder. Every file is written atomically, and none that figloop did not write is replaced."""

import hashlib
import itertools
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, Self

from figloop.editing.final_script import without_model_mark
from figloop.errors import InputError
from figloop.records import Round, Run
from figloop.runs.lock import LOCK, locked
from figloop.text import listing

FORMAT = 1
RUNS = "figloop-runs"
RECORD, REPORT, PICTURE, SCRIPT, VALUES = "run.json", "report.html", "figure.png", "figure.py", "values.csv"
EXPORTS = {kind: f"figure.{kind}" for kind in ("svg", "pdf", "eps")}
DRAWING = EXPORTS["svg"]
DETAILS, CAPTION = "details.csv", "caption.txt"
NOTEBOOK = "figure.ipynb"
SPOTS = "spots.json"
"""Only in a round's folder."""
_OTHER_FIGURE = re.compile(r"figures/figure-\d+\.png")
DELIVERED = (PICTURE, SCRIPT, NOTEBOOK, VALUES, DETAILS, CAPTION, *EXPORTS.values())
RESERVED = (RECORD, REPORT, "rounds", LOCK, *DELIVERED)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._digests: dict[str, str] = {}

    @classmethod
    @contextmanager
    def create(
        cls,
        out: Path | None,
        title: str,
        inputs: Mapping[str, bytes],
        keep: Path | None = None,
        runs: Path = Path(RUNS),
    ) -> Iterator[Self]:
        """A new folder under `runs`, or `out`, with its lock. `keep` is a file that must survive, whoever wrote it."""
        with ExitStack() as holding:
            try:
                folder = cls(out.expanduser() if out else new_folder(title, runs))
                folder.path.mkdir(parents=True, exist_ok=True)
                holding.enter_context(locked(folder.path))
                folder._make_way(inputs, keep)
            except OSError as error:
                raise InputError(
                    f"{out or RUNS} cannot be used as a folder ({error.strerror}). Choose another --out."
                ) from None
            yield folder

    @classmethod
    def open(cls, path: Path) -> tuple[Self, Run]:
        folder, file = cls(path), path / RECORD
        try:
            record = json.loads(file.read_bytes())
            if record["format"] > FORMAT:
                raise InputError(
                    f"{file} has format {record['format']}, and this figloop reads up to {FORMAT}. Upgrade figloop."
                )
            folder._digests = dict(record["files"])
            run = Run.model_validate(record)
            # Release 0.1 recorded its exports only as files.
            exported = [kind for kind, name in EXPORTS.items() if name in folder._digests and name != source_name(run)]
            run.formats = [kind for kind in EXPORTS if kind in record.get("formats", exported)]
            return folder, run
        except OSError as error:
            raise InputError(f"{path} is no run folder: {RECORD} cannot be read ({error.strerror}).") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise InputError(f"{file} is damaged, or not figloop's. The rounds are still under rounds/.") from None

    def inside(self, name: str) -> Path:
        """A folder may come from anywhere, so neither a name nor a link may lead out of it."""
        file = self.path / name
        if "\0" in name or not Path(os.path.realpath(file)).is_relative_to(self.path.resolve()):
            raise InputError(f"{file} leads out of the run folder. Put a copy there instead.")
        return file

    def paths(self, names: Iterable[str]) -> dict[str, Path]:
        return {name: self.inside(name) for name in names}

    def read(self, name: str) -> bytes:
        try:
            return self.inside(name).read_bytes()
        except OSError as error:
            raise InputError(f"{self.path / name} cannot be read ({error.strerror}). Put it back.") from None

    def picture_of(self, round: Round) -> bytes:
        return self.read(round_file(round, PICTURE))

    def names_in(self, round: Round) -> list[str]:
        return [name for name in RESERVED if round_file(round, name) in self._digests] + self.other_figures(
            round_file(round, "")
        )

    def other_figures(self, under: str = "") -> list[str]:
        names = (each.removeprefix(under) for each in self._digests if each.startswith(under))
        return list(filter(_OTHER_FIGURE.fullmatch, names))

    def was_changed(self, name: str) -> bool:
        """It is there, and is not as figloop wrote it."""
        return (self.path / name).is_file() and _digest(self.read(name)) != self._digests.get(name)

    def has_unsaved_edit(self, name: str) -> bool:
        """The user changed it, and no round has a copy. A run that was killed may not have recorded the copy."""
        if not self.was_changed(name):
            return False
        copies = (file.read_bytes() for file in self.path.glob(f"rounds/*/{name}") if file.is_file())
        return _as_source(self.read(name)) not in map(_as_source, copies)

    def _make_way(self, inputs: Mapping[str, bytes], keep: Path | None) -> None:
        """Clear away an earlier run's files, if they are as figloop left them and nobody else's are in the way."""
        earlier = self._untouched_files()
        if keep is not None:
            earlier = [file for file in earlier if file.resolve() != keep.resolve()]
        wanted = [self.path / name for name in RESERVED if name not in ("rounds", LOCK)]
        wanted += [file for file in (self.path / "rounds").rglob("*") if not file.is_dir()]
        wanted += self.path.glob(other_figure("[0-9]*"))
        wanted += [self.path / "rounds"] if (self.path / "rounds").is_file() else []
        wanted += [self.path / name for name, content in inputs.items() if not self.holds(name, content)]
        if foreign := [
            str(file.relative_to(self.path)) for file in wanted if os.path.lexists(file) and file not in earlier
        ]:
            raise InputError(
                f"{self.path} contains {listing(foreign)}, which figloop did not write, or which changed since, or "
                "which this run starts from. Nothing was overwritten. Choose another --out."
            )
        # First an empty run that still owns the old files, so that the folder opens wherever this is cut short.
        self._digests = {file.relative_to(self.path).as_posix(): _digest(file.read_bytes()) for file in earlier}
        self.write_record(Run())
        self._digests = {}
        for file in (each for each in earlier if each != self.path / RECORD):
            name = file.relative_to(self.path).as_posix()
            if name in inputs and self.holds(name, inputs[name]):
                self._digests[name] = _digest(inputs[name])
            elif file in wanted:
                file.unlink()
        for emptied in (*self.path.glob("rounds/*/figures"), *self.path.glob("rounds/*")):
            with suppress(OSError):
                emptied.rmdir()

    def _untouched_files(self) -> list[Path]:
        try:
            record = json.loads((self.path / RECORD).read_bytes())
            digests = dict(record["files"])
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return []
        if record.get("format") != FORMAT:
            return []
        files = {self.path / name: digest for name, digest in digests.items() if ".." not in Path(name).parts}
        same = [file for file, digest in files.items() if file.is_file() and _digest(file.read_bytes()) == digest]
        same += self._unrecorded() if record.get("stop") is None else []
        return list(dict.fromkeys([self.path / RECORD, *(file for file in same if file.is_relative_to(self.path))]))

    def _unrecorded(self) -> list[Path]:
        """What a run that was killed may have written since its last record."""
        self.sweep()
        kept = [file for file in self.path.glob("rounds/*/*") if file.name in (*RESERVED, SPOTS) and file.is_file()]
        copies = [top for file in kept if self.holds(file.name, file.read_bytes()) and (top := self.path / file.name)]
        return [*kept, *copies, *self.path.glob(REPORT)]

    def sweep(self) -> None:
        """Removes the half-written files of a run that was killed."""
        for pattern in (".*.[0-9]*.part", "rounds/*/.*.[0-9]*.part"):
            for file in self.path.glob(pattern):
                file.unlink()

    def holds(self, name: str, content: bytes) -> bool:
        file = self.path / name
        return file.is_file() and file.stat().st_size == len(content) and file.read_bytes() == content

    def add_input(self, name: str, content: bytes) -> None:
        if not self.holds(name, content):
            if os.path.lexists(self.path / name):
                raise InputError(f"{self.path} already contains another {name}. Rename the input.")
            self.write(name, content)

    def write(self, name: str, content: bytes | str) -> None:
        content = content.encode(errors="replace") if isinstance(content, str) else content
        target = self.path / name
        temporary = None
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".{target.name}.{os.getpid()}.part")
            temporary.write_bytes(content)
            temporary.replace(target)
        except OSError as error:
            if temporary is not None:
                temporary.unlink(missing_ok=True)
            raise InputError(
                f"{target} cannot be written ({error.strerror}). Free some space or change --out."
            ) from None
        self._digests[name] = _digest(content)

    def remove(self, name: str) -> None:
        if name in self._digests and not self.was_changed(name):
            del self._digests[name]
            (self.path / name).unlink(missing_ok=True)

    def write_record(self, run: Run) -> None:
        files = {name: digest for name, digest in self._digests.items() if name != RECORD}
        self.write(RECORD, json.dumps(as_record(run) | {"files": files}, indent=1))


def source_name(run: Run) -> str:
    return {"plot": SCRIPT, "drawing": DRAWING, "picture": PICTURE}[run.medium]


def other_figure(number: int | str) -> str:
    return f"figures/figure-{number}.png"


def round_file(round: Round | int, name: str) -> str:
    return f"rounds/{round if isinstance(round, int) else round.index:02d}/{name}"


def as_record(run: Run) -> dict[str, Any]:
    record = {"format": FORMAT, "best": run.best.index if run.best else None, "reviewed_by": run.reviewed_by}
    record["unmet"] = run.unmet
    body = run.model_dump(mode="json")
    for listed, round in zip(body["rounds"], run.rounds, strict=True):
        listed["findings"] = [finding.model_dump(mode="json") for finding in round.findings]
    return record | body


def _as_source(content: bytes) -> list[str]:
    return without_model_mark(content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")).splitlines()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def new_folder(title: str, runs: Path) -> Path:
    words = "-".join(re.findall(r"[a-z0-9]+", title.lower())[:6])[:48].strip("-")
    stem = "-".join(filter(None, [f"{datetime.now():%Y%m%d-%H%M%S}", words]))
    for suffix in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
        runs.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            (runs / (stem + suffix)).mkdir()
            return runs / (stem + suffix)
    raise AssertionError("unreachable")
