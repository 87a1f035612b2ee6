"""Who was measured. A test or an SEM must count each mouse or patient once. Two groups may also share them."""

from collections.abc import Iterator, Sequence

import pandas as pd

from figloop.charts.chart import ERROR_BARS, Chart
from figloop.charts.comparisons.methods import Method, method_of
from figloop.charts.comparisons.pairs import Tested, differences
from figloop.charts.comparisons.subject_names import is_named_for_subjects, is_named_for_units
from figloop.charts.groups import observed
from figloop.charts.layer_specs import Compare
from figloop.charts.one_row_each import with_the_mean_of_each
from figloop.charts.plot import Plot
from figloop.charts.rows import Origin, Rows
from figloop.charts.steps.aggregate import Aggregate, Reduction
from figloop.configs.table_options import Reading
from figloop.doubts import Choice, Doubt
from figloop.errors import InputError
from figloop.tables import column_names
from figloop.text import count_of, quoted

_TAKE_MEANS = "No, take the mean of each {} in a group"


def subject_of(chart: Chart) -> str | None:
    return next((layer.subject for layer in chart.layers_that_add("compare")), None) or chart.pair


def paired_by(chart: Chart) -> str | None:
    """The column that pairs the rows, if the Chart has a paired test."""
    is_paired = any(method_of(layer, chart).is_paired for layer in chart.layers_that_add("compare"))
    return subject_of(chart) if is_paired else None


def average_each_subject(chart: Chart, rows: Rows) -> None:
    """Repeats within a group become one value, for the marks and their error bars as well as for the test."""
    subject = next((layer.subject for layer in chart.layers_that_add("compare")), None)
    if subject is None:
        return
    keys = list(dict.fromkeys(filter(None, (chart.x, chart.color, chart.facet, subject))))
    if not rows.frame.duplicated(keys).any():
        return
    (measure,), names, labels = chart.measures, dict(rows.names), rows.labels
    measures = (Reduction(how="mean", column=measure),)
    Aggregate(do="aggregate", by=tuple(keys), measures=measures).apply(rows, in_order=True)
    rows.names, rows.labels = names, labels
    rows.notes.append(f"Measurements of one {rows.noun(subject)} in a group are averaged, and n counts those means.")


def doubts_about_subjects(layer: Compare, plot: Plot, tests: Sequence[Tested]) -> Iterator[Doubt]:
    method, subject = method_of(layer, plot.chart), subject_of(plot.chart)
    if method.is_paired and subject:
        yield from _unpaired(plot, tests, subject)
    for column in _likely_subjects(plot):
        if not _is_said(plot.rows, column, "every-row") and (doubt := _repeated(layer, plot, tests, column, method)):
            yield doubt
            return


def _unpaired(plot: Plot, tests: Sequence[Tested], subject: str) -> Iterator[Doubt]:
    changes = [differences(tested, plot.measures[0], subject) for tested in tests]
    alone = {name for change in changes for name in change.index[change.isna()]}
    if not alone:
        return
    rows = plot.rows
    rows.notes.append(f"A test leaves out each {rows.noun(subject)} that lacks one of its two values.")
    if _is_said(rows, subject, "blanks-left-out"):
        return
    question = (
        f"{count_of(len(alone), 'value')} of {quoted(subject)}, such as {quoted(min(map(str, alone)))}, "
        "cannot be paired, for lack of a value in one group. Are they drawn, and left out of the test?"
    )
    origin = _origin(rows, subject)
    choice = Choice(text="Yes, test the complete pairs", reading="blanks-left-out" if origin else None)
    file, column = (origin.table.title, origin.column) if origin else (rows.table.title, subject)
    advice = "If not, filter them out, or correct their names in the table."
    yield Doubt(code="unpaired-subjects", question=question, options=(choice,), file=file, column=column, advice=advice)


def _likely_subjects(plot: Plot) -> list[str]:
    """The widest first: the cells of one mouse are no more independent than the readings of one cell."""
    frame = observed(plot)
    others = frame.columns.difference([*plot.keys, *plot.measures], sort=False)
    found = [column for column in others if column == subject_of(plot.chart) or _names_subjects(plot, frame, column)]
    return sorted(found, key=lambda column: frame[column].nunique())


def _names_subjects(plot: Plot, frame: pd.DataFrame, column: str) -> bool:
    if (origin := _origin(plot.rows, column)) is None:
        return False
    is_a_thing = origin.table.profile.names_things(column) or is_named_for_subjects(column)
    is_named_so = column_names.is_a_subject(column) or is_named_for_subjects(column) or is_named_for_units(column)
    if not (is_a_thing or is_named_so):
        return False
    in_each_group = frame.groupby(plot.keys, observed=True)[column].nunique()
    # Four mice are too few for the Profile to tell, but each is in one group. One value to a group may be its code.
    is_nested = in_each_group.sum() == frame[column].nunique()
    return bool((is_a_thing and in_each_group.max() > 1) or (is_named_so and is_nested))


def _repeated(layer: Compare, plot: Plot, tests: Sequence[Tested], column: str, method: Method) -> Doubt | None:
    cells = [(tested.one[column].dropna(), tested.other[column].dropna()) for tested in tests]
    is_shared = not method.is_paired and any(one.isin(other).any() for one, other in cells)
    is_repeated = any(own.duplicated().any() for both in cells for own in both)
    noun, options = plot.rows.noun(column), []
    if is_shared:
        question = f"The same {quoted(column)} is in both groups of a comparison, and the test is unpaired."
        test = "wilcoxon" if method.uses_ranks else "paired-t"
        options.append(_changing(layer, plot, f"No, pair the groups by {noun}", subject=column, test=test))
    elif is_repeated:
        question = f"One {quoted(column)} has several rows in a group, and the test counts each of them."
    else:
        return None
    if is_repeated:
        options.append(_changing(layer, plot, _TAKE_MEANS.format(noun), subject=column))
    return _asking(plot.rows, column, question, options, f'If not, give the comparison the "subject" {quoted(column)}.')


def doubts_about_error_bars(plot: Plot, whole: Chart) -> Iterator[Doubt]:
    """An SEM or a CI shrinks with the number of rows, as a P value does. A test asks for both."""
    chart, rows = plot.chart, plot.rows
    if chart.error not in ("sem", "ci") or chart.layers_that_add("compare"):
        return
    for column in _likely_subjects(plot):
        named = observed(plot).dropna(subset=column)
        if named.duplicated([*plot.keys, column]).any() and not _is_said(rows, column, "every-row"):
            question = (
                f"One {quoted(column)} has several rows in a group, and the {ERROR_BARS[chart.error]} counts each."
            )
            text, options = _TAKE_MEANS.format(rows.noun(column)), []
            if averaged := with_the_mean_of_each(whole, column, rows.frame, whole.measures):
                change = averaged.model_dump(mode="json", include={"steps", "where", "time_unit"})
                options.append(Choice(text=text, change=change))
            yield _asking(rows, column, question, options, "" if options else "If not, leave the error bars out.")
            return


def _asking(rows: Rows, column: str, problem: str, remedies: Sequence[Choice], advice: str) -> Doubt:
    origin = _origin(rows, column)
    file, name = (origin.table.title, origin.column) if origin else (rows.table.title, column)
    return Doubt(
        code="repeated-subjects",
        question=f"{problem} Are the rows independent?",
        options=(Choice(text="Yes, each row counts", reading="every-row" if origin else None), *remedies),
        file=file,
        column=name,
        advice=advice,
    )


def _changing(layer: Compare, plot: Plot, text: str, **fields: str) -> Choice:
    layers = [own.model_copy(update=fields) if own == layer else own for own in plot.chart.layers]
    return Choice(text=text, change={"layers": [own.model_dump(mode="json", exclude_defaults=True) for own in layers]})


def _origin(rows: Rows, column: str) -> Origin | None:
    """An aggregate keeps its keys, but not where they came from."""
    own = [Origin(rows.table, column)] if column in rows.table.kinds else []
    origins = rows.origins.get(column, own)
    return origins[0] if len(origins) == 1 and origins[0].column == column else None


def _is_said(rows: Rows, column: str, reading: Reading) -> bool:
    origin = _origin(rows, column)
    return origin is not None and origin.table.profile.said(origin.column, reading) is not None


def require_a_subject(layer: Compare, chart: Chart, rows: Rows) -> None:
    method, subject = method_of(layer, chart), subject_of(chart)
    rows.require(layer.subject)
    if layer.subject in (chart.x or "", chart.color or "", chart.facet or "", *chart.measures):
        raise InputError("The `subject` names who was measured, such as a patient, and is no column that is drawn.")
    if chart.kind == "paired" and not method.is_paired:
        raise InputError('A paired chart takes the test "paired-t" or "wilcoxon".')
    if method.is_paired and chart.x and not subject:
        raise InputError(f'A {method.name} needs a "subject": the column that says which rows belong together.')
