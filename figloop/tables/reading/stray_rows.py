"""Rows among the data that are none: blank ones, repeated headers, comments, and the headings of sections."""

import re

import numpy as np

from figloop.tables.reading.body import is_comment
from figloop.tables.reading.cells import look_of
from figloop.tables.reading.load_steps import LoadSteps, cell, named
from figloop.tables.table import FRAME, as_text
from figloop.text import literal, quoted

_SECTION = "section"


def drop_stray_rows(loading: LoadSteps) -> None:
    frame = loading.frame
    unnamed = [name for name in frame if re.fullmatch(r"column \d+", str(name)) and frame[name].isna().all()]
    if unnamed := [name for name in unnamed if name not in loading.doubts]:
        loading.do(f"{FRAME} = {FRAME}.drop(columns={literal(unnamed)})")
    names = list(map(str, loading.frame.columns))
    if loading.frame[names[0]].hasnans and loading.frame.isna().all(axis=1).any():
        loading.skip(f'{FRAME} = {FRAME}.dropna(how="all")', "blank row")
    if len(names) > 1 and loading.row_counts:
        _drop_repeated_headers(loading, names)
        if loading.frame[names[0]].dtype in ("str", object):
            _drop_comments(loading, names[0])
            _settle_headings(loading, names)
        _drop_remarks(loading, names)


def _drop_repeated_headers(loading: LoadSteps, names: list[str]) -> None:
    for header in loading.header:
        pairs = [(name, text) for name, text in zip(names, header, strict=False) if text.strip()]
        telling = pairs[:2] + pairs[2:][-1:]  # The first two and the last.
        pairs = [(name, text) for name, text in telling if loading.frame[name].dtype in ("str", object)]
        test = " & ".join(f"({cell(name)} == {literal(text)})" for name, text in pairs)
        if len(pairs) > 1 and loading.evaluated(test).any():
            loading.skip_where(f"({test})", "repeated header")


def _drop_comments(loading: LoadSteps, first: str) -> None:
    cells = as_text(loading.frame[first])
    comments = [
        text for text in cells[cells.str.startswith(("#", "//"), na=False)].unique()[:1000] if is_comment([text])
    ]
    titles = {re.sub(r"\d", "", line).strip() for line in loading.remarks.splitlines() if len(line.split()) > 2}
    lone = cells[loading.frame.iloc[:, 1].isna()].dropna().unique()[:1000]
    comments += [text for text in lone if re.sub(r"\d", "", text).strip() in titles]
    if comments and len(comments) < len(cells) / 2:
        loading.skip_where(f"{cell(first)}.isin({literal(comments)})", "comment or title line")


def _drop_remarks(loading: LoadSteps, names: list[str]) -> None:
    """Words alone in their row, in a later column whose other cells are numbers or dates."""
    frame = loading.frame
    if not frame[names[0]].hasnans:
        return
    lone = frame[frame[names[0]].isna()]
    for name, cells in lone[lone.count(axis=1) == 1].dropna(axis=1, how="all").items():
        remarks = [text for text in cells.dropna().unique()[:200] if look_of(str(text)).kind == "word"]
        others = frame[name][frame[names[0]].notna()].dropna()[:100]
        if remarks and len(others) and all(look_of(str(text)).kind != "word" for text in others):
            is_a_remark = f"{cell(str(name))}.isin({literal(remarks)})"
            loading.skip_where(is_a_remark, "row", named(remarks))


def _settle_headings(loading: LoadSteps, names: list[str]) -> None:
    """A word alone in its row, as "Men" above the rows for men, becomes a column where the rows below it recur."""
    frame, first = loading.frame, cell(names[0])
    if not frame[names[1]].hasnans:
        return
    labels = as_text(frame[names[0]])
    is_lone = labels.notna() & frame[names[1:]].isna().all(axis=1)
    headings = [label for label in labels[is_lone].unique()[:200] if look_of(label).kind == "word"]
    rest = labels[~labels.isin(headings)].dropna()
    if not headings or rest.empty or rest.isin(labels[is_lone]).all():
        return
    is_typed = np.mean([look_of(label).kind != "word" for label in rest[:100]]) > 0.9
    test = f"{first}.isin({literal(headings)})"
    are_sections = labels.iloc[0] in headings and len(headings) > 1 and not labels[~is_lone].isin(headings).any()
    if are_sections and (is_typed or rest.duplicated().any()) and _SECTION not in names:
        loading.do(f"{FRAME}.insert(0, {literal(_SECTION)}, {first}.where({test}).ffill())")
        loading.skip_where(test, "heading", f"{named(headings)}, now the column {quoted(_SECTION)}")
    elif is_typed:
        loading.skip_where(test, "row", named(headings))
        if rest.duplicated().any() and _restarts(labels.tolist(), headings):
            question = (
                f"The column {quoted(names[0])} starts again under {named(headings)}, which may be another table."
            )
            loading.report_flaw(names[0], "several-tables", f"{question} Give each table a file of its own.")


def _restarts(labels: list[str], headings: list[str]) -> bool:
    """The first label comes again, under the next heading."""
    heading = next((place for place in range(1, len(labels) - 1) if labels[place] in headings), None)
    return heading is not None and labels[heading + 1] == labels[0]
