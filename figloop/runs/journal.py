"""A run as it happens: each round goes to disk, and the best one so far lies at the top of the folder."""

import time
from collections.abc import Mapping
from pathlib import Path

from figloop.errors import InputError
from figloop.records import Listener, Noted, Region, Round, RoundDone, Run, Stop, Usage
from figloop.runs.folder import EXPORTS, PICTURE, REPORT, SCRIPT, VALUES, RunFolder, round_file
from figloop.runs.report import report_html
from figloop.text import printable

_UNKNOWN = -1  # What a run that was cut short left at the top of its folder.


class Journal:
    def __init__(self, folder: RunFolder, listener: Listener, run: Run | None = None) -> None:
        """With a `run`, it goes on from what the folder holds."""
        self.folder = folder
        self.run = run or Run()
        self.listener = listener
        best = self.run.best.index if self.run.best else None
        self._published = _UNKNOWN if self.run.stop in (None, Stop.ERROR) else best
        self._last_saved = time.monotonic()

    def add_inputs(self, inputs: Mapping[str, bytes]) -> dict[str, Path]:
        """Returns where the folder holds each."""
        self.run.inputs = list(inputs)
        return {name: self.folder.add_input(name, content) for name, content in inputs.items()}

    def begin(self, request: str, region: Region | None = None) -> None:
        self.run.regions |= {len(self.run.requests): region} if region else {}
        self.run.requests.append(request)
        self.run.stop, self.run.reason, self.run.chosen = None, "", None
        self._last_saved = time.monotonic()
        self._save()

    def choose(self, index: int) -> None:
        self.run.chosen = index
        self._save()

    def note(self, note: str) -> None:
        note = printable(note)
        if note not in self.run.notes:
            self.run.notes.append(note)
            self.listener(Noted(note=note))

    def add(self, round: Round, files: Mapping[str, bytes | str]) -> None:
        for name, content in files.items():
            self.folder.write(round_file(round, name), content)
        self.run.rounds.append(round)
        self._save()

    def complete(self, round: Round) -> None:
        """The round has all its reviews."""
        self.run.rounds[round.index] = round
        self._save()
        picture = None if round.failure else str(self.folder.path / round_file(round, PICTURE))
        self.listener(RoundDone(round=round, picture=picture))

    def finish(self, stop: Stop, reason: str, usage: Usage) -> None:
        self.run.stop, self.run.reason = stop, printable(reason)
        self.run.usage += usage
        try:
            self._save()
        except InputError as error:  # On a full disk there may still be room to say so.
            self.run.stop, self.run.reason = Stop.ERROR, str(error)
            self.folder.remove(REPORT)
            self.folder.write_record(self.run)
            raise

    def export(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            self.folder.write(name, content)
        self._save()

    def _save(self) -> None:
        """run.json goes last, so it never names a file that is not there."""
        now = time.monotonic()
        self.run.seconds, self._last_saved = round(self.run.seconds + now - self._last_saved, 2), now
        self._publish_best()
        self.folder.write(REPORT, report_html(self.run, lambda round: self._read(round.index, PICTURE)))
        self.folder.write_record(self.run)

    def _publish_best(self) -> None:
        best = self.run.best.index if self.run.best else None
        if best == self._published or (best is None and self.run.stop is None):
            return
        # A figure for an earlier request is no answer to this one. It stays under rounds/.
        current = [] if best is None else self.folder.names_in(self.run.rounds[best])
        for name in {PICTURE, SCRIPT, VALUES, *EXPORTS.values()} - {*current}:
            self.folder.remove(name)
        for name in current:
            self.folder.write(name, self._read(best or 0, name))
        self._published = best

    def _read(self, index: int, name: str) -> bytes:
        return self.folder.read(round_file(index, name))
