"""The user's answer to a Doubt, as the task that carries it out."""

from collections.abc import Sequence
from dataclasses import replace

from figloop.charts.compiler import compile_chart
from figloop.configs.settings import Settings
from figloop.creators.commander import Task
from figloop.creators.open_doubts import chart_in
from figloop.creators.saved_run import SavedRun
from figloop.doubts import TWO_READINGS, UNMENDED, Doubt
from figloop.editing.house_style import HouseStyle
from figloop.editing.load_lines import loads
from figloop.errors import InputError
from figloop.records import Answer, Draft, Round
from figloop.runs.data_sources import is_sealed, place_of
from figloop.tables.conventions import save_answer
from figloop.tables.doubts import assumption_in, read_as_entry
from figloop.tables.sources import file_and_sheet
from figloop.tables.table import Table
from figloop.text import one_line, quoted


def doubt_of(round: Round | None, place: int) -> Doubt:
    if round is None or not round.doubts:
        raise InputError("This figure has no open question to answer. To change it, give a request.")
    if place not in range(len(round.doubts)):
        raise InputError(f"Round {round.index} has no such question. It has {len(round.doubts)}.")
    return round.doubts[place]


def answer_to(doubt: Doubt, number: int) -> Answer:
    """Choice `number`, from 1."""
    if type(number) is not int or not 1 <= number <= len(doubt.options):
        choices = "; ".join(f"{place}: {one_line(text)}" for place, text in enumerate(doubt.choices, 1))
        raise InputError(f"{number!r} is not one of the choices. {doubt.question} Answer with a number. {choices}.")
    return Answer(doubt=doubt, number=number)


def with_reading(settings: Settings, answer: Answer) -> Settings:
    """It takes the place of an earlier answer to the same Doubt."""
    doubt, choice = answer.doubt, answer.choice
    earlier = {read_as_entry(doubt, option) for option in doubt.options if option.reading}
    read_as = [entry for entry in settings.read_as if entry not in earlier]
    read_as += [read_as_entry(doubt, choice)] if choice.reading else []
    return settings.model_copy(update={"read_as": tuple(read_as)})


def remembered(answer: Answer, saved: SavedRun) -> str:
    """Saves it in the notes beside the table's own file, and says so."""
    doubt, source = answer.doubt, saved.run.data_sources.get(answer.doubt.file)
    if answer.choice.reading is None:
        raise InputError("Only an answer about how a table is read can be remembered. Leave out --remember.")
    # A run folder may come from anywhere, so it cannot choose where a file is written.
    place = place_of(source, saved.folder.path) if source and is_sealed(source, saved.folder.path) else ""
    entry = read_as_entry(doubt, answer.choice)
    table, sheet = file_and_sheet(place)
    if not table.is_file():
        raise InputError(
            f"The run knows no file of yours for {doubt.file}. Leave out --remember, and add {entry!r} "
            "to read-as in [tool.figloop]."
        )
    entry = entry if sheet else f"{doubt.column}={answer.choice.reading}"  # The file may be renamed with its notes.
    # The choice's own words quote today's values, which would go stale.
    words = f"For the column {quoted(doubt.column)}, the reading is {quoted(answer.choice.reading)}."
    return f"The answer is saved in {save_answer(table, entry, words)}."


def answering(
    task: Task, answer: Answer, old: Sequence[Table], tables: Sequence[Table], house: HouseStyle, *, has_a_model: bool
) -> Task:
    """`task` draws the figure again, from `tables`, which were read as `old` before the answer."""
    assert task.start is not None and task.base is not None
    base, start, choice, chart = task.base, task.start, answer.choice, chart_in(task.start)
    confirmed = start.source.replace(f"{assumption_in(answer.doubt)}\n", "")
    start = start.with_source(confirmed) if answer.accepts else start
    summary = f"You chose: {one_line(choice.text)}."
    task = replace(task, answer=answer, settled={*task.settled, answer.doubt.identity})
    if chart and choice.follow_up:
        return replace(task, request=choice.follow_up, start=None)
    if chart and choice.change:
        compiled = compile_chart(chart.changed(**choice.change), tables, house)
        return replace(task, start=compiled.as_draft(start.author, summary))
    if not chart and (edit := _edit_needed(start, answer, old, tables)):
        if has_a_model:
            return replace(task, request=edit, start=None)
        return replace(task, start=start.model_copy(update={"summary": summary, "unmet": (edit,)}))
    still_unmet = tuple(part for part in base.unmet_besides_doubts if part not in base.draft.unmet)
    return replace(task, start=start.model_copy(update={"summary": summary}), unmet=still_unmet)


def _edit_needed(script: Draft, answer: Answer, old: Sequence[Table], tables: Sequence[Table]) -> str | None:
    """What only a person or a model can change in the script."""
    doubt, choice = answer.doubt, answer.choice
    if answer.accepts or doubt.code == UNMENDED:
        return None
    if doubt.code == TWO_READINGS:
        return choice.follow_up
    if choice.reading is None:
        return f"Edit the script to follow this answer. {doubt.question} {choice.text}."
    if script.source.lstrip().startswith("<"):  # A drawing loads nothing: its claims run on the table as it is read.
        return None
    for before, table in zip(old, tables, strict=False):
        if before.template != table.template and not loads(script.source, table):
            lines = "; ".join(table.load_lines())
            return f"Edit the script to read {quoted(doubt.column)} as {choice.reading}, by loading it with: {lines}"
    return None
