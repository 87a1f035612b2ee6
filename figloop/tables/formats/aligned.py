"""Text whose columns are set apart by spaces."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from figloop.tables.reading.archives import File
from figloop.tables.reading.body import is_comment, kinds_of
from figloop.tables.reading.cells import Row, shapes_of
from figloop.tables.reading.grids import Grid, LazyRows

Span = tuple[int, int]
_WORD = re.compile(r"\S+")
_SENTENCE = re.compile(r"[A-Z][a-z]+ [a-z]+ \(?[a-z]")
_LONGEST_LINE = 5000


def aligned_grid(
    file: File, lines: Sequence[str], options: dict[str, Any], read: Callable[..., pd.DataFrame]
) -> Grid | None:
    """None if the lines are one column."""
    data = _data_lines(lines)
    if not data:
        return None
    shapes = {*shapes_of(lines[each] for each in data)}
    widths, spans = {len(each.split()) for each in shapes}, _spans(shapes)
    above = next((each for each in reversed(lines[max(0, data[0] - 2) : data[0]]) if each.strip()), "")
    is_padded = any(re.search(r"\S\s\s+\S", each) for each in (above, *shapes))
    is_even = len(widths) == 1 and (
        len(spans) in (*widths, 1) or len(above.lstrip("#").split()) in widths or not is_padded
    )
    width = min(widths) if is_even else len(spans)
    is_one_column = len(above.split()) == 1 and not is_padded and not is_comment([above])
    if width < 2 or is_one_column or not (is_padded or is_even):
        return None
    inside = range(data[0], data[-1] + 1)

    def split(place: int) -> Row:
        line = lines[place]
        if place in inside:
            return line.split() if is_even else [line[start:end].strip() for start, end in _widened(spans)]
        bare = re.sub(r"^[#%]+", lambda marks: " " * len(marks[0]), line)
        is_near = 0 < data[0] - place <= 2 and line == above
        cells = _by_place(bare, spans) if len(spans) == width else None
        cells = (
            bare.split()
            if len(bare.split()) == width and (is_near or 2 * len(re.findall(r"\S  ", bare)) >= width - 1)
            else cells
        )
        if cells and bare != line:
            return [f"# {cells[0]}", *cells[1:]]
        return cells or [line.strip()]

    blanks = [place for place, line in enumerate(lines) if not line.strip()]
    reader = pd.read_csv if is_even else pd.read_fwf
    options = {key: value for key, value in options.items() if is_even or key == "encoding"}
    options |= {"sep": r"\s+", "quoting": 3} if is_even else {"colspecs": _widened(spans)}
    rows, call = LazyRows(range(len(lines)), split), f"pd.{reader.__name__}({file.argument}"
    return Grid(
        file.name, rows, blanks, call, partial(read, reader), options, blanks, separator=" ", has_own_header=False
    )


def _data_lines(lines: Sequence[str]) -> list[int]:
    """From the first to the last of those that have about as many values as most, without headers between them."""
    shapes = shapes_of(line[:_LONGEST_LINE] for line in lines)
    counts = {
        shape: 0
        if is_comment([shape])
        else sum(kind != "word" for kind in kinds_of(shape.split())) * bool(re.search(r"\d", shape))
        for shape in {*shapes}
    }
    values = [counts[each] for each in shapes]
    usual = next((count for count, _ in Counter(filter(None, values)).most_common(1)), 0)
    used = [place for place, line in enumerate(lines) if line.strip()]
    runs = [list(run) for is_data, run in groupby(used, lambda place: 2 * values[place] >= usual > 0) if is_data]
    longest = max(map(len, runs), default=0)
    return [place for run in runs if len(run) >= min(longest, 4) for place in run] if longest > 1 else []


def _spans(lines: set[str]) -> list[Span]:
    """The stretches in which some line has ink. Words with one space between them are one cell."""
    size = min(_LONGEST_LINE, max(map(len, lines)))
    ink = np.zeros(size + 1, bool)
    for line in lines:
        for match in re.finditer(r"[^\W\d]\S*(?: [^\W\d]\S*)*|\S+", line[:size]):
            ink[match.start() : match.end()] = True
    edges = np.flatnonzero(np.diff(ink, prepend=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _widened(spans: Sequence[Span]) -> list[Span]:
    return list(zip([0, *(end for _, end in spans[:-1])], [end for _, end in spans], strict=True))


def _by_place(line: str, spans: Sequence[Span]) -> Row | None:
    """A header's words go to the columns under them. None for a title, which runs across them."""
    cells: list[list[str]] = [[] for _ in spans]
    phrases = list(re.finditer(r"\S+(?: \S+)*", line))
    for phrase in phrases:
        covered = sum(start < phrase.end() and phrase.start() < end for start, end in spans)
        if covered > 1 and (len(phrases) == 1 or _SENTENCE.match(phrase[0])):
            return None
        for part in [phrase] if covered < 2 else _WORD.finditer(line, phrase.start(), phrase.end()):
            overlaps = [min(end, part.end()) - max(start, part.start()) for start, end in spans]
            cells[overlaps.index(max(overlaps))].append(part[0])
    return [" ".join(each) for each in cells]
