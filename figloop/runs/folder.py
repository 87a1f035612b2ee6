"""The run folder. Every file is written atomically, and none that figloop did not write is replaced."""

import hashlib
import itertools
import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Self

from figloop.doubts import UNUSED_WORDS, Choice, Doubt
from figloop.editing.final_script import without_model_mark
from figloop.errors import InputError
from figloop.records import GIVEN_CHART, Round, Run
from figloop.runs import permissions
from figloop.runs.lock import LOCK

FORMAT = 1
RUNS = "figloop-runs"
EARLIER = ".earlier"
"""Holds whatever was replaced."""
RECORD, REPORT, PICTURE, SCRIPT, VALUES = "run.json", "report.html", "figure.png", "figure.py", "values.csv"
EXPORTS = {kind: f"figure.{kind}" for kind in ("svg", "pdf", "eps", "tiff")}
DRAWING = EXPORTS["svg"]
DETAILS, CAPTION = "details.csv", "caption.txt"
SOURCE_DATA = "figure-source-data.xlsx"
NOTEBOOK = "figure.ipynb"
MEDIUM_SOURCE = "figure-source.txt"
"""What a user's Medium renders. One name serves every language, so that no record chooses a file."""
SPOTS = "spots.json"
"""Only in a round's folder."""
_OTHER_FIGURE = re.compile(r"figures/figure-\d+\.png")
DELIVERED = (PICTURE, SCRIPT, NOTEBOOK, MEDIUM_SOURCE, VALUES, DETAILS, CAPTION, SOURCE_DATA, *EXPORTS.values())
RESERVED = (RECORD, REPORT, "rounds", LOCK, *DELIVERED)


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.digests: dict[str, str] = {}
        """Of each file that figloop wrote."""
        self.mask = 0
        """The permissions that its files are not given."""

    @classmethod
    def open(cls, path: Path) -> tuple[Self, Run]:
        folder, file = cls(path), path / RECORD
        try:
            record = json.loads(file.read_bytes())
            if record["format"] > FORMAT:
                raise InputError(
                    f"{file} has format {record['format']}, and this figloop reads up to {FORMAT}. Upgrade figloop."
                )
            folder.digests = dict(record["files"])
            folder.guard([file])
            run = Run.model_validate(record)
            run.rounds = [_with_settings(_with_doubts(round), run) for round in run.rounds]
            copied = {name: folder.digests[name] for name in run.inputs if name in folder.digests}
            run.input_digests = copied | run.input_digests
            # Release 0.1 recorded its exports only as files.
            exported = [kind for kind, name in EXPORTS.items() if name in folder.digests and name != source_name(run)]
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
        return [name for name in RESERVED if round_file(round, name) in self.digests] + self.other_figures(
            round_file(round, "")
        )

    def other_figures(self, under: str = "") -> list[str]:
        names = (name.removeprefix(under) for name in self.digests if name.startswith(under))
        return list(filter(_OTHER_FIGURE.fullmatch, names))

    def was_changed(self, name: str) -> bool:
        """It is there, and is not as figloop wrote it."""
        return (self.path / name).is_file() and digest_of(self.read(name)) != self.digests.get(name)

    def has_unsaved_edit(self, name: str) -> bool:
        """The user changed it, and no round has a copy. A run that was killed may not have recorded the copy."""
        if not self.was_changed(name):
            return False
        copies = (file.read_bytes() for file in self.path.glob(f"rounds/*/{name}") if file.is_file())
        return _as_source(self.read(name)) not in map(_as_source, copies)

    def guard(self, sources: Iterable[Path]) -> None:
        """From now on, nobody may read its files who may not read all of these."""
        for source in sources:
            self.mask |= permissions.mask_of(source, self.path)

    def narrow_permissions(self) -> None:
        """Of the files that were written before the folder was guarded."""
        for name in (RECORD, *self.digests) if self.mask else ():
            permissions.narrow(self.inside(name), self.mask)

    def missing_files(self) -> list[str]:
        return [name for name in self.digests if not (self.path / name).is_file()]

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

    def set_input_aside(self, name: str) -> Path:
        """Keeps a copy of an input that is about to be replaced."""
        try:
            aside = unused_place(self.inside(EARLIER)) / name
            aside.parent.mkdir(parents=True)
            permissions.copy(self.inside(name), aside)
        except OSError as error:
            raise InputError(f"{self.path / name} cannot be set aside ({error.strerror}). Free some space.") from None
        return aside

    def write(self, name: str, content: bytes | str) -> None:
        content = content.encode(errors="replace") if isinstance(content, str) else content
        target = self.path / name
        temporary = None
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            temporary = target.with_name(f".{target.name}.{os.getpid()}.part")
            permissions.create(temporary, self.mask)
            temporary.write_bytes(content)
            temporary.replace(target)
        except OSError as error:
            if temporary is not None:
                temporary.unlink(missing_ok=True)
            raise InputError(
                f"{target} cannot be written ({error.strerror}). Free some space or change --out."
            ) from None
        self.digests[name] = digest_of(content)

    def remove(self, name: str) -> None:
        if name in self.digests and not self.was_changed(name):
            del self.digests[name]
            (self.path / name).unlink(missing_ok=True)

    def write_record(self, run: Run) -> None:
        files = {name: digest for name, digest in self.digests.items() if name != RECORD}
        self.write(RECORD, _as_json(as_record(run) | {"files": files}))


def _as_json(record: dict[str, Any]) -> str:
    """A line for each field and for each round: smaller than indented text, and it still compares line by line."""
    compact = partial(json.dumps, separators=(",", ":"))
    fields = {name: compact(value) for name, value in record.items() if name != "rounds"}
    fields["rounds"] = "[" + ",".join(f"\n  {compact(round)}" for round in record["rounds"]) + "\n ]"
    return "{\n" + ",\n".join(f' "{name}": {fields[name]}' for name in record) + "\n}\n"


def source_name(run: Run) -> str:
    return {"plot": SCRIPT, "drawing": MEDIUM_SOURCE if run.language else DRAWING, "picture": PICTURE}[run.medium]


def other_figure(number: int | str) -> str:
    return f"figures/figure-{number}.png"


def round_file(round: Round | int, name: str) -> str:
    return f"rounds/{round if isinstance(round, int) else round.index:02d}/{name}"


def as_record(run: Run) -> dict[str, Any]:
    record: dict[str, Any] = {"format": FORMAT, "best": run.best.index if run.best else None}
    record |= {"reviewed_by": run.reviewed_by, "unmet": run.unmet}
    record["verdict"] = None if run.discussion else run.verdict.as_dict()
    record["doubts"] = [doubt.model_dump(mode="json") for doubt in run.doubts]
    body = run.model_dump(mode="json")
    for listed, round in zip(body["rounds"], run.rounds, strict=True):
        listed["findings"] = [finding.model_dump(mode="json") for finding in round.findings]
    return record | body


def _with_doubts(round: Round) -> Round:
    """Up to release 0.2 the planner kept its doubts as words alone. Another measure, or an answer, ends them."""
    draft = round.draft
    if "doubts" in draft.model_fields_set or draft.origin != "chart" or draft.author == GIVEN_CHART:
        return round
    options = (Choice(text="Accept the figure as it is"),)
    doubts = tuple(
        Doubt(code=UNUSED_WORDS, question=f"Not carried out: {words}", options=options, words=words, parts=("y",))
        for words in draft.unmet
    )
    return round.model_copy(update={"draft": draft.model_copy(update={"doubts": doubts}), "doubts": doubts})


def _with_settings(round: Round, run: Run) -> Round:
    """Earlier releases kept one set for the whole run."""
    if "settings" in round.model_fields_set:
        return round
    return round.model_copy(update={"settings": run.settings_of_a_round, "reference": run.reference})


def _as_source(content: bytes) -> list[str]:
    return without_model_mark(content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")).splitlines()


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def unused_place(parent: Path, prefix: str = "") -> Path:
    """The first numbered name in a folder, which is made if need be."""
    parent.mkdir(exist_ok=True)
    places = (parent / f"{prefix}{number}" for number in itertools.count(1))
    return next(place for place in places if not place.exists())


def new_folder(title: str, runs: Path) -> Path:
    words = "-".join(re.findall(r"[a-z0-9]+", title.lower())[:6])[:48].strip("-")
    stem = "-".join(filter(None, [f"{datetime.now():%Y%m%d-%H%M%S}", words]))
    for suffix in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
        runs.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError):
            (runs / (stem + suffix)).mkdir()
            return runs / (stem + suffix)
    raise AssertionError("unreachable")
