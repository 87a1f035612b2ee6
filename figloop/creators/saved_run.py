"""A saved run, made ready to render again: its rounds' sources, its settings and its medium."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path
from typing import Any, cast

from figloop.blocking import in_daemon_thread
from figloop.command_line import option_advice
from figloop.configs.settings import Settings, displaced_by
from figloop.configs.table_options import entries_of
from figloop.creators.likeliest_numbers import as_numbers
from figloop.creators.media.custom_medium import CustomMedium
from figloop.creators.media.exports import exports_of
from figloop.creators.media.script_medium import ScriptMedium
from figloop.creators.media.stale_numbers import Listed
from figloop.creators.media.svg_medium import SvgMedium
from figloop.creators.media.users_script import UsersScript
from figloop.creators.options import OF_A_ROUND, READING, Options, ResolvedOptions, resolve
from figloop.creators.protocols import LoopMedium
from figloop.creators.secret_arguments import WITHHELD
from figloop.editing.final_script import is_model_written, without_model_mark
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.key_files import keys_in, start_of
from figloop.notes import notes_to
from figloop.records import Asked, Draft, Round, Stop
from figloop.render.notebooks import read_notebook
from figloop.render.svg import Renderer
from figloop.runs.folder import DETAILS, PICTURE, VALUES, RunFolder, digest_of, round_file, source_name
from figloop.runs.journal import Journal
from figloop.runs.lock import locked
from figloop.runs.own_medium import how_to_continue
from figloop.sandbox.policy import Policy
from figloop.tables.arrays.data_file import DataFile
from figloop.tables.doubts import read_as_entry
from figloop.tables.reading.frames import with_orders
from figloop.tables.reading.parser import parse_table
from figloop.tables.table import Table
from figloop.verdicts import judged

_STATED = {"encoding", "header_row", "missing", "read_as"}


class SavedRun:
    def __init__(self, path: Path) -> None:
        self.folder, self.run = RunFolder.open(path)
        if self.run.discussion:
            raise InputError(f"{path} is a conversation, and has no figure. `figloop improve` continues it.")
        self.source_name = source_name(self.run)
        self.arguments: Sequence[str] = self.run.arguments
        """The run's own lack their keys, so they may be given again."""

    def round(self, index: int | None) -> Round:
        """By default the best, else the last."""
        rounds = self.run.rounds
        if not rounds:
            raise InputError(f"{self.folder.path} has no round yet.")
        if index is None:
            return self.run.best or rounds[-1]
        if not 0 <= index < len(rounds):
            raise InputError(f"There is no round {index}. This run has rounds 0 to {len(rounds) - 1}.")
        return rounds[index]

    def draft_of(self, round: Round) -> Draft:
        """As it runs in the folder, where its files may have other names than they had."""
        if self.source_name not in self.folder.names_in(round) or self.run.medium == "picture":
            return round.draft
        source = self.folder.read(round_file(round, self.source_name)).decode(errors="replace")
        origin = "model" if is_model_written(source) else round.draft.origin
        return round.draft.model_copy(update={"source": without_model_mark(source), "origin": origin})

    async def tables(self, settings: Settings) -> list[Table]:
        tables = [
            await in_daemon_thread(parse_table, name, self.folder.read(name), sheet, settings)
            for name, sheet in self.run.tables
        ]
        return [self.as_drawn(with_orders(table, self.run.orders.get(table.title, {}))) for table in tables]

    def data_files(self) -> list[DataFile]:
        tables = {name for name, _ in self.run.tables}
        names = [name for name in self.run.inputs if name in self.run.data_sources and name not in tables]
        return [file for name in names if (file := DataFile.of(name, self.folder.read(name)))]

    def as_drawn(self, table: Table) -> Table:
        return reduce(as_numbers, self.run.taken_as_numbers.get(table.title, ()), table)

    def changed_tables(self, files: Mapping[str, bytes]) -> dict[str, bytes]:
        """Those of the tables' files that differ from what the rounds were drawn from."""
        before, folder = self.run.input_digests, self.folder
        changed = {name: content for name, content in files.items() if name in before}
        changed = {name: content for name, content in changed.items() if digest_of(content) != before[name]}
        for name, content in changed.items():
            if name not in folder.digests and not folder.holds(name, content):
                raise InputError(
                    f"{folder.path / name} is your own file, which figloop does not overwrite. "
                    "Put the new values in it, and leave out --data."
                )
        return changed

    def refuse_outdated(self, round: Round) -> None:
        if round.index < self.run.outdated_rounds:
            raise InputError(
                f"Round {round.index} shows a table that has changed since."
                + option_advice(f" To draw it from the new values: {self._command} --from-round {round.index}")
            )

    def refuse_to_run_without_its_medium(self, options: ResolvedOptions) -> None:
        language = self.run.language
        if language and (options.medium is None or options.medium.language.lower() != language.lower()):
            raise InputError(how_to_continue(language, self.folder.path))

    def refuse_to_run_without_its_keys(self) -> None:
        if any(WITHHELD in argument for argument in self.arguments):
            raise InputError(
                "The script's arguments had a key, which the run does not keep. "
                f'Give them again, with the key: {self._command} --args "{shlex.join(self.arguments)}"'
            )

    def refuse_to_run_without_its_files(self, source: str) -> None:
        """Else the script would fail, and a coder would make up what they say."""
        words = " ".join([source, *self.arguments])
        for name in self.run.left_out:
            if Path(name).name in words and name not in self._supplied_files():
                raise InputError(
                    f"The script reads {name}, which was left out of the run for its keys or its size. Put a copy "
                    f"with no key in it at {self.folder.path / name}, or run `figloop improve` on your own script."
                )

    def _supplied_files(self) -> list[str]:
        """Those that were left out, and that the user has put in the folder."""
        paths = self.folder.paths(self.run.left_out)
        return [name for name, path in paths.items() if path.is_file() and not keys_in(start_of(path))]

    @property
    def _command(self) -> str:
        return f"figloop improve {shlex.quote(str(self.folder.path))}"

    def edited_source(self) -> str | None:
        """The source at the top of the folder, if the user has changed it."""
        if self.run.medium == "picture" or not self.folder.was_changed(self.source_name):
            return None
        # A run that was cut short may have delivered a round without recording that.
        if self.run.stop in (None, Stop.ERROR) and not self.folder.has_unsaved_edit(self.source_name):
            return None
        return self.folder.read(self.source_name).decode("utf-8-sig", errors="replace")

    def refuse_to_lose_an_edit(self) -> None:
        if self.edited_source() is not None:
            raise InputError(
                f"{self.folder.path / self.source_name} was changed by hand, and would be lost. Move it"
                f"{option_advice(', or take it in as a round: run `figloop improve` on the folder')}."
            )

    def options(self, options: Options, origin: Round | Asked | None = None) -> ResolvedOptions:
        """The run's settings, with the page and the readings of that round or the best, under the options."""
        origin = origin or self.run.best
        own = origin.settings if origin else self.run.settings
        if isinstance(origin, Round) and origin.index < self.run.outdated_rounds:
            own = self._for_the_new_tables(own)
        saved = {name: value for name, value in self.run.settings.items() if name not in OF_A_ROUND}
        return self._resolved(saved | {name: own[name] for name in OF_A_ROUND if name in own}, options)

    def _for_the_new_tables(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """An outdated round keeps its answers. Options may have come with the new tables, so the latest hold."""
        latest = {name: value for name, value in self.run.settings.items() if name in READING}
        answered = {read_as_entry(answer.doubt, answer.choice) for answer in self.run.answers if answer.choice.reading}
        stated = [entry for entry in latest.get("read_as", ()) if entry not in answered]
        return {**settings, **latest, "read_as": [*settings.get("read_as", ()), *stated]}

    def settings_of(self, round: Round | None) -> Settings:
        """As it was drawn. With no round, those of the latest request."""
        notes = {name: value for name, value in self.run.settings.items() if name not in self.run.settings_of_a_round}
        return self._resolved(round.settings | notes if round else self.run.settings, {}).settings

    def _resolved(self, settings: Mapping[str, Any], options: Options) -> ResolvedOptions:
        saved = {name: value for name, value in settings.items() if name in Settings.model_fields}
        saved.pop("trust_code", None)  # A folder cannot ask to be trusted.
        if saved.get("style") in self.run.inputs:
            saved["style"] = str(self.folder.path / saved["style"])
        given = {name: value for name, value in options.items() if value is not None}
        for name in _STATED & given.keys() & saved.keys():  # These add to what the run was told before.
            given[name] = [*saved[name], *cast(list[str], entries_of(given[name]))]
        given["formats"] = options.get("formats") or self.run.formats
        # What the run saved is no new demand, as a guide that is given now is.
        return replace(resolve(cast(Options, saved | displaced_by(given) | given), self.folder.path), given=options)

    def medium(
        self,
        options: ResolvedOptions,
        tables: Sequence[Table] = (),
        python: Path | None = None,
        renderer: Renderer = "resvg",
    ) -> LoopMedium:
        """Whoever wrote a saved script, it reads only the run's inputs."""
        if self.run.medium == "drawing":
            drawings = SvgMedium(options.limits, options.settings, renderer)
            return CustomMedium(options.medium, drawings, (self.folder, self.run)) if self.run.language else drawings
        self.refuse_to_run_without_its_keys()
        policy = Policy(
            self.folder.paths([*self.run.inputs, *self._supplied_files()]),
            limits=options.limits,
            python=python,
            arguments=tuple(self.arguments),
            forgiving=True,
        )
        house, script = HouseStyle.from_settings(options.settings), self._users_script()
        medium = ScriptMedium(policy, options.settings, house, tables, script=script, listed_in=self._listed_in)
        return replace(medium, data_files=self.data_files())

    def _listed_in(self, round: Round) -> Listed:
        def text_of(name: str) -> str:
            return self.folder.read(name).decode(errors="replace") if self.folder.inside(name).is_file() else ""

        return Listed(text_of(round_file(round, VALUES)), text_of(round_file(round, DETAILS)))

    def _users_script(self) -> UsersScript | None:
        first = self.run.rounds[0].draft if self.run.rounds else None
        if first is None or (first.origin != "user" and not self.run.figure):
            return None
        copies = [name for name in self.run.inputs if name.startswith("original-") and name.endswith(".ipynb")]
        notebook = read_notebook(self.folder.inside(copies[0])) if copies else None
        return UsersScript(first.source if first.origin == "user" else "", self.run.figure, notebook)


async def choose_best(path: Path, index: int, options: Options) -> None:
    with locked(path):
        saved = SavedRun(path)
        round, journal = saved.round(index), Journal(saved.folder, saved.run)
        if round.failure:
            raise InputError(f"Round {index} has no figure. Choose another.")
        saved.refuse_outdated(round)
        saved.refuse_to_lose_an_edit()
        medium, exported = saved.medium(saved.options(options, round)), saved.folder.names_in(round)
        with notes_to(journal.note):
            png = saved.folder.read(round_file(round, PICTURE))
            exports, failure = await exports_of(saved.draft_of(round), medium, saved.run.formats, exported, png)
        if failure:
            round = judged(round.model_copy(update={"export_failure": failure}))
        journal.choose(round, exports)
