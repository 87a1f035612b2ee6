"""A run as it happens: each round goes to disk, and the best one so far lies at the top of the folder.

run.json holds every round, so writing it costs more with each. It is written as a request begins, before a wait that
follows a change, and at the end. Steps with no wait between them share one write.
"""

import time
from collections.abc import Mapping

from figloop.errors import InputError
from figloop.records import Asked, Listener, Noted, Region, Round, RoundDone, Run, Stop, Usage, Working
from figloop.runs.folder import DELIVERED, PICTURE, REPORT, RunFolder, digest_of, round_file, source_name
from figloop.runs.report import report_html
from figloop.text import printable

Files = Mapping[str, bytes | str]


class Journal:
    def __init__(self, folder: RunFolder, run: Run, listener: Listener = lambda _: None) -> None:
        self.folder, self.run, self.listener = folder, run, listener
        self._delivered: tuple[int, list[str]] | None = None
        self._last_saved = time.monotonic()
        self._earlier_pick: int | None = None
        self._has_unsaved_rounds = False
        self._unannounced: list[RoundDone] = []

    def add_inputs(self, inputs: Mapping[str, bytes]) -> None:
        for name, content in inputs.items():
            self.folder.add_input(name, content)
            self.run.input_digests[name] = digest_of(content)
        self.run.inputs = list(dict.fromkeys([*self.run.inputs, *inputs]))

    def replace_tables(self, changed: Mapping[str, bytes]) -> None:
        """The rounds so far show other values. That is recorded first, so that it holds wherever this is cut short."""
        run = self.run
        run.outdated_rounds, run.chosen, run.stop = len(run.rounds), None, None
        self.folder.write_record(run)
        # A script may have a table under a second name. That is one change, and one copy of it is enough.
        versions: dict[tuple[str | None, bytes], list[str]] = {}
        for name, content in changed.items():
            versions.setdefault((run.input_digests.get(name), content), []).append(name)
        for (_, content), names in versions.items():
            outdated = [name for name in names if not self.folder.holds(name, content)]
            earlier = {self.folder.read(name): name for name in outdated[::-1] if self.folder.inside(name).is_file()}
            places = [str(self.folder.set_input_aside(name)) for name in earlier.values()]
            for name in outdated:
                self.folder.write(name, content)
            kept = f" The earlier table is now {' and '.join(places)}." if places else ""
            self.note(f"{names[0]} has changed, so the figure is drawn from its new values.{kept}")

    def begin(self, request: str, region: Region | None = None, asked: Asked | None = None) -> None:
        run, place = self.run, len(self.run.requests)
        run.answers += [asked.answer] if asked and asked.answer else []
        run.regions |= {place: region} if region else {}
        run.asked |= {place: asked} if asked else {}
        run.requests.append(request)
        self.resume()

    def resume(self) -> None:
        """Work goes on, on the latest request."""
        self.run.stop, self.run.reason = None, ""
        self._earlier_pick, self._last_saved = self.run.chosen, time.monotonic()
        self._save()

    def start_from(self, round: Round) -> None:
        """The latest request came with an edit or with new values, which this round has."""
        place = len(self.run.requests) - 1
        self.run.asked[place] = self.run.asked[place].model_copy(update={"round": round.index})

    def choose(self, round: Round, exports: Files) -> None:
        """The run then says of itself what holds for that round."""
        self.run.stop = None
        self.folder.write_record(self.run)  # Until its files are at the top, the run is unfinished.
        self.run.chosen = round.index
        self.run.stop = Stop.APPROVED if round.approved else Stop.STALLED
        self.run.reason = f"You chose round {round.index}, which was {'' if round.approved else 'not '}approved."
        self.put(round, exports)
        self._save()

    def note(self, note: str) -> None:
        note = printable(note)
        if note not in self.run.notes:
            self.run.notes.append(note)
            self.listener(Noted(note=note))

    def put(self, round: Round, files: Files) -> None:
        """Adds a round, or takes the place of the one with its index. The next `save_rounds` or `finish` records it."""
        for name, content in files.items():
            self.folder.write(round_file(round, name), content)
        self.run.rounds[round.index : round.index + 1] = [round]
        self._has_unsaved_rounds = True

    def complete(self, round: Round, spent: Usage) -> None:
        """The round has all the reviews that it gets. The listener hears of it once it is recorded."""
        self.run.usage += spent
        if round.size and round.request is not None and not round.awaits_review:
            self.run.chosen = None
        self.put(round, {})
        picture = None if round.failure else str(self.folder.path / round_file(round, PICTURE))
        self._unannounced.append(RoundDone(round=round, picture=picture))

    def save_rounds(self) -> None:
        """To be called before any wait, so that what was drawn outlasts a crash during it."""
        if self._has_unsaved_rounds:
            self._save()
        self._announce_rounds()

    def wait_for(self, step: str) -> None:
        self.save_rounds()
        self.listener(Working(step=step))

    def finish(self, stop: Stop, reason: str, usage: Usage) -> None:
        """`usage` is what was spent since the last round was complete."""
        self.run.stop, self.run.reason = stop, printable(reason)
        self.run.usage += usage
        if self.run.unreviewed and self.run.chosen is None:
            self.run.chosen = self._earlier_pick
        try:
            self._save()
        except InputError as error:  # On a full disk there may still be room to say so.
            self.run.stop, self.run.reason = Stop.ERROR, str(error)
            self.folder.remove(REPORT)
            self.folder.write_record(self.run)
            raise
        self._announce_rounds()

    def move_to(self, folder: RunFolder) -> None:
        """The run's files are there now."""
        self.folder = folder
        self._save()

    def _save(self) -> None:
        """run.json goes last, so it never names a file that is not there."""
        now = time.monotonic()
        self.run.seconds, self._last_saved = round(self.run.seconds + now - self._last_saved, 2), now
        if best := self.run.best:
            self._deliver(best)
        self.folder.write(REPORT, report_html(self.run, self.folder.picture_of))
        self.folder.write_record(self.run)
        self._has_unsaved_rounds = False

    def _announce_rounds(self) -> None:
        while self._unannounced:
            self.listener(self._unannounced.pop(0))

    def _deliver(self, best: Round) -> None:
        """Copies its files to the top of the folder."""
        names, source = self.folder.names_in(best), source_name(self.run)
        if self._delivered == (best.index, names):
            return
        files = {name: self.folder.read(round_file(best, name)) for name in names}
        if not self.folder.holds(PICTURE, files[PICTURE]):
            for name in {*DELIVERED, *self.folder.other_figures()} - {*names}:  # They show another figure.
                self.folder.remove(name)
        is_edited = source != PICTURE and self.folder.has_unsaved_edit(source)
        for name, content in files.items():
            if not (is_edited and name == source):
                self.folder.write(name, content)
        self._delivered = None if is_edited else (best.index, names)
