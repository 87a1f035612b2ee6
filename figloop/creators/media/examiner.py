"""Turns what a script drew into a Rendering: its Accounts, its caption, and the files of its round.

All this is slow to load, so only `creators/loading.py` imports it first.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from figloop.accounts.drawn import MOST_SERIES, Drawn, drawn_in
from figloop.blocking import in_daemon_thread
from figloop.captions.alt_text import alt_text_of
from figloop.captions.caption import caption_file, caption_of
from figloop.captions.source_data import source_data
from figloop.charts.chart import Chart
from figloop.checks.array_sources import with_arrays
from figloop.checks.auditing import audited
from figloop.checks.evidence import Evidence
from figloop.checks.listed_values import details_of, listed_series
from figloop.checks.numbers import numbers_in, unchecked_numbers, unchecked_statistics
from figloop.checks.scripts import rerun_on, unchecked_in
from figloop.checks.sources import has_unchecked_arrays, sources_of, unchecked_spreads
from figloop.checks.spots import spots_json
from figloop.configs.journals import JournalRules
from figloop.configs.settings import Settings
from figloop.creators.media.authorship import drawn_by_a_model, owing_a_claim
from figloop.creators.media.stale_numbers import Listed, with_stale_numbers
from figloop.creators.media.unchanged import doubts_if_unchanged
from figloop.creators.media.users_script import UsersScript, judged_in, main_figure
from figloop.creators.protocols import Brief, Rendering
from figloop.creators.request_text import asks_for_made_up_data, numbers_given
from figloop.editing.final_script import deliverable
from figloop.editing.house_style import HouseStyle
from figloop.notes import tell_user
from figloop.planner.constraints import constraints_in
from figloop.records import GIVEN_CHART, Draft, Round, Source
from figloop.render.capture import Capture, CapturedFigure
from figloop.render.scene import Scene
from figloop.runs.folder import CAPTION, DETAILS, PICTURE, SCRIPT, SOURCE_DATA, SPOTS, VALUES
from figloop.runs.values import details_csv, values_csv
from figloop.runs.workbook import workbook
from figloop.sandbox.policy import Policy
from figloop.tables.arrays.data_file import DataFile
from figloop.tables.private_columns import printed_for_a_model
from figloop.tables.table import Table

if TYPE_CHECKING:
    from figloop.accounts.from_chart import ChartValues


def values_of_its_chart(draft: Draft, tables: Sequence[Table]) -> "ChartValues | None":
    """What a Chart's figure must show. They need no picture, so they are computed while it is drawn."""
    if not (tables and draft.chart and draft.origin == "chart"):
        return None
    from figloop.accounts.from_chart import values_to_draw

    return values_to_draw(Chart.model_validate(draft.chart), tables, draft.source)


@dataclass(frozen=True)
class Examiner:
    """For one draft."""

    policy: Policy
    settings: Settings
    house: HouseStyle
    tables: Sequence[Table]
    data_files: Sequence[DataFile]
    renamed: Mapping[str, str]
    script: UsersScript | None
    listed_in: Callable[[Round], Listed] | None
    chart_values: "ChartValues | None"

    async def rendering(self, draft: Draft, captured: Capture, brief: Brief) -> Rendering:
        evidence = await self._all_audited(draft, captured, brief)
        values = await in_daemon_thread(values_csv, listed_series(evidence))
        listed = Listed(values, await in_daemon_thread(details_csv, details_of(evidence)))
        outdated = [round for round in brief.history if round.index < brief.outdated_rounds]
        if outdated:
            earlier = ((round.draft, self.listed_in(round) if self.listed_in else Listed()) for round in outdated)
            evidence = await in_daemon_thread(with_stale_numbers, evidence, draft, listed, earlier)
        figures = [evidence, *evidence.others]
        for note in (note for figure in figures if figure.audit for note in figure.audit.notes):
            tell_user(note)
        caption, alt_text = caption_of(evidence), alt_text_of(evidence)
        files = await self._files(draft, captured, evidence, listed) | {CAPTION: caption_file(caption, alt_text)}
        sources = [source for figure in figures for source in _sources_in(figure, is_main=figure is evidence)]
        digests = list(dict.fromkeys(drawn.digest for figure in figures for drawn in _drawn(figure)[:MOST_SERIES]))
        doubts = [] if self.chart_values else doubts_if_unchanged(digests, sources, brief)
        shows_no_array = bool(self.data_files) and not sources and draft.origin == "model"
        accounts = [] if self.chart_values else [account for figure in figures for account in figure.accounts]
        return Rendering(
            self._with_a_missing_font(draft, evidence.scene),
            replace(evidence, doubts_of_the_run=doubts) if doubts else evidence,
            files=files,
            sources=sources,
            numbers=numbers_in(evidence),
            drawn=digests,
            unchecked=[sentence for figure in figures for sentence in _unchecked(figure, is_main=figure is evidence)],
            needs_a_critic=shows_no_array or any(_needs_a_critic(figure, draft, brief) for figure in figures),
            refuted=[account.drawn.fingerprint for account in accounts if account.refutation],
            output=printed_for_a_model(captured.output, self.tables),
            alt_text=alt_text,
            caption=caption,
        )

    async def _all_audited(self, draft: Draft, captured: Capture, brief: Brief) -> Evidence:
        evidence = await self._audited(
            self._evidence(draft, captured, brief), draft, captured, brief, self.chart_values
        )
        others = [  # The user's other figures are not what the run's tables were given for, until a model changes them.
            await self._audited(replace(other, tables=self.tables), draft, captured, brief)
            if drawn_by_a_model(_drawn(other), draft, brief)
            else other
            for other in evidence.others
        ]
        return replace(evidence, others=others)

    def _evidence(self, draft: Draft, captured: Capture, brief: Brief) -> Evidence:
        def of(shot: CapturedFigure) -> Evidence:
            own, number = (self.script.text, captured.shots.index(shot)) if self.script else ("", 0)
            return Evidence(
                shot.scene,
                shot.png,
                draft.source,
                brief.request,
                settings=self.settings,
                constraints=constraints_in(brief.request, self.settings),
                users_script=own,
                save_lines=shot.save_lines,
                number=number,
            )

        main = main_figure(captured, self.script)
        others = [of(shot) for shot in judged_in(captured, self.script) if shot is not main]
        own_words = str(draft.chart) if draft.author == GIVEN_CHART else ""
        return replace(of(main), tables=self.tables, others=others, own_words=own_words)

    async def _audited(
        self, evidence: Evidence, draft: Draft, captured: Capture, brief: Brief, chart: "ChartValues | None" = None
    ) -> Evidence:
        is_the_default = captured.shots[evidence.number] is captured.shot and not (self.script and self.script.figure)
        number = None if not self.script or is_the_default else evidence.number
        given = numbers_given(brief.request)
        is_given = bool(evidence.series) and all(np.isin(np.abs(series.y), given).all() for series in evidence.series)
        # A chart is compiled from the table, and the request outranks the rule against typed-in values.
        needs_no_proof = draft.origin == "chart" or is_given or asks_for_made_up_data(brief.request)
        rerun = partial(rerun_on, draft.source, self.policy, captured.files_read, number)
        refuted = {fingerprint for round in brief.history for fingerprint in round.refuted}
        scenes = [shot.scene for shot in captured.shots]
        files = [file for file in self.data_files if file.name in draft.source]
        needs_no_proof |= bool(files)  # What comes from those stays the same when the tables change.
        evidence = await audited(evidence, None if needs_no_proof else rerun, chart, refuted, scenes, brief.expected)
        if files or (self.data_files and not self.tables):
            evidence = await in_daemon_thread(with_arrays, evidence, files)
        drawn = drawn_by_a_model(_drawn(evidence), draft, brief)
        return replace(evidence, by_a_model=owing_a_claim(drawn, brief.request))

    async def _files(
        self, draft: Draft, captured: Capture, evidence: Evidence, listed: Listed
    ) -> dict[str, bytes | str]:
        shot = main_figure(captured, self.script)
        files: dict[str, bytes | str] = {
            SCRIPT: deliverable(draft, shot, self.renamed, journal=self.house.journal),
            PICTURE: shot.png,
            VALUES: listed.values,
            DETAILS: listed.details,
            SPOTS: spots_json(evidence),
        }
        if evidence.series and (self.settings.journal or self.settings.preset == "paper"):
            files[SOURCE_DATA] = await in_daemon_thread(lambda: workbook(source_data(evidence)))
        return {**files, **(self.script.files(draft.source, captured) if self.script else {})}

    def _with_a_missing_font(self, draft: Draft, scene: Scene) -> Draft:
        font = self.chart_values.chart.look.font if self.chart_values else None
        if not font or not _goes_without(font, scene, self.house.journal):
            return draft
        return draft.model_copy(update={"unmet": tuple(dict.fromkeys([*draft.unmet, f"the font {font}"]))})


def _goes_without(font: str, scene: Scene, journal: JournalRules | None) -> bool:
    """For a journal, a font that is missing or that it does not take is changed to Arial."""
    if journal and font in ("Arial", "Helvetica", "sans-serif"):
        return False
    is_missing = any(font in text.missing_fonts for text in scene.texts)
    return is_missing or bool(journal and not journal.takes_typeface(font))


def _drawn(figure: Evidence) -> Sequence[Drawn]:
    return [account.drawn for account in figure.accounts] if figure.audit else drawn_in(figure.scene, figure.series)


def _sources_in(figure: Evidence, *, is_main: bool) -> list[Source]:
    lead = "" if is_main else f"figure {figure.number}, "
    return [source.model_copy(update={"series": lead + source.series}) for source in sources_of(figure)]


def _unchecked(figure: Evidence, *, is_main: bool) -> list[str]:
    return [
        *unchecked_in(figure.scene, None if is_main else figure.number),
        *unchecked_spreads(figure),
        *unchecked_numbers(figure),
    ]


def _needs_a_critic(figure: Evidence, draft: Draft, brief: Brief) -> bool:
    if draft.origin != "model":
        return False
    if has_unchecked_arrays(figure) or (figure.array_sources and unchecked_in(figure.scene)):
        return True
    if figure.audit is None:
        return False
    unverified = [own.drawn for own in figure.accounts if not (figure.audit.is_verified(own) or own.awaits_an_answer)]
    theirs = {number.printed for round in brief.history if round.draft.origin == "user" for number in round.numbers}
    prints_its_own = not theirs.issuperset(unchecked_statistics(figure))
    return bool(drawn_by_a_model(unverified, draft, brief) or prints_its_own or unchecked_in(figure.scene))
