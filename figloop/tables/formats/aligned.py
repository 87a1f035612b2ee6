"""Text whose columns are set apart by spaces."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
_TELLING_RUN = 4  # Lines. Fewer in a row may be remarks with numbers in them.


@dataclass(frozen=True)
class _Layout:
    data: range
    """The places of the lines of data."""
    spans: list[Span]
    width: int
    is_even: bool
    """Any run of spaces parts two cells. Otherwise they are cut out by their spans."""
    above: str
    """The line that may be the header."""

    def cells(self, lines: Sequence[str], place: int) -> Row:
        line = lines[place]
        if place not in self.data:
            return self._outside_the_data(line, is_above=line == self.above and 0 < self.data.start - place <= 2)
        return line.split() if self.is_even else [line[start:end].strip() for start, end in _widened(self.spans)]

    def _outside_the_data(self, line: str, is_above: bool) -> Row:
        """A header has a cell for each column, and any other line is one cell."""
        bare = re.sub(r"^[#%]+", lambda marks: " " * len(marks[0]), line)
        is_spaced_out = 2 * len(re.findall(r"\S  ", bare)) >= self.width - 1
        cells: Row | None = None
        if len(bare.split()) == self.width and (is_above or is_spaced_out):
            cells = bare.split()
        elif len(self.spans) == self.width:
            cells = _by_place(bare, self.spans)
        if not cells:
            return [line.strip()]
        return cells if bare == line else [f"# {cells[0]}", *cells[1:]]


def aligned_grid(
    file: File, lines: Sequence[str], options: dict[str, Any], read: Callable[..., pd.DataFrame]
) -> Grid | None:
    """None if the lines are one column."""
    layout = _layout_of(lines)
    if layout is None:
        return None
    reader: Callable[..., pd.DataFrame]
    if layout.is_even:
        reader, options = pd.read_csv, options | {"sep": r"\s+", "quoting": csv.QUOTE_NONE}
    else:
        encoding = {key: value for key, value in options.items() if key == "encoding"}
        reader, options = pd.read_fwf, encoding | {"colspecs": _widened(layout.spans)}
    blanks = [place for place, line in enumerate(lines) if not line.strip()]
    return Grid(
        file.name,
        LazyRows(range(len(lines)), partial(layout.cells, lines)),
        blanks,
        f"pd.{reader.__name__}({file.argument}",
        partial(read, reader),
        options,
        unread=blanks,
        separator=" ",
        has_own_header=False,
    )


def _layout_of(lines: Sequence[str]) -> _Layout | None:
    data = _data_lines(lines)
    if not data:
        return None
    shapes = {*shapes_of(lines[place] for place in data)}
    widths, spans = {len(shape.split()) for shape in shapes}, _spans(shapes)
    above = next(filter(str.strip, reversed(lines[max(0, data[0] - 2) : data[0]])), "")
    is_padded = any(re.search(r"\S\s\s+\S", line) for line in (above, *shapes))
    words_are_cells = len(spans) in (*widths, 1) or len(above.lstrip("#").split()) in widths or not is_padded
    is_even = len(widths) == 1 and words_are_cells
    width = min(widths) if is_even else len(spans)
    has_one_name = len(above.split()) == 1 and not is_padded and not is_comment([above])
    if width < 2 or has_one_name or not (is_padded or is_even):
        return None
    return _Layout(range(data[0], data[-1] + 1), spans, width, is_even, above)


def _data_lines(lines: Sequence[str]) -> list[int]:
    """From the first to the last of those that have about as many values as most, without headers between them."""
    shapes = shapes_of(line[:_LONGEST_LINE] for line in lines)
    values_by_shape = {shape: _count_values(shape) for shape in {*shapes}}
    values = [values_by_shape[shape] for shape in shapes]
    if not any(values):
        return []
    usual = Counter(filter(None, values)).most_common(1)[0][0]
    used = [place for place, line in enumerate(lines) if line.strip()]
    runs = [list(run) for is_data, run in groupby(used, lambda place: 2 * values[place] >= usual) if is_data]
    longest = max(map(len, runs), default=0)
    return [place for run in runs if len(run) >= min(longest, _TELLING_RUN) for place in run] if longest > 1 else []


def _count_values(line: str) -> int:
    if is_comment([line]) or not re.search(r"\d", line):
        return 0
    return sum(kind != "word" for kind in kinds_of(line.split()))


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
    return [" ".join(words) for words in cells]
