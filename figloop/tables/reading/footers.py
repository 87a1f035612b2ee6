"""Finds where a table's data end: at its notes, or at a second table."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from figloop.tables.reading.body import Body, has_only_words, has_values, is_comment, kinds_of
from figloop.tables.reading.cells import Row, filled, first_cell, reach
from figloop.tables.reading.headers import Header

_REMARK = re.compile(
    r"[#*©†]|//|(sources?|notes?|footnotes?|quelle|generated|exported|printed|last updated|data as of|page \d)\b|"
    r"\(?\d+ rows?",
    re.IGNORECASE,
)
_LOOK_AHEAD, _MOST_GAPS, _LONGEST_FOOTER = 12, 2000, 500
_MOST_TITLES = 20
_LONGEST_LABEL = 4  # In words.
_FULL_ROW = 0.6  # Of the usual number of cells.
_OPEN_CLASS = re.compile(r"[<>]?\s?\d|(?i:more|over|above)")
"""Such as `65+` or `over 64`, below a column of ages."""


class End(NamedTuple):
    row: int
    """The first that is no data."""
    twin: int | None = None
    """The header of another table with the same columns."""


def find_end(rows: Sequence[Row], blanks: Sequence[int], header: Header, body: Body) -> End:
    """`blanks` are the places of the blank rows."""
    blank = set(blanks)
    first = next((place for place in range(header.data, len(rows)) if place not in blank), len(rows))
    gaps = [place for place in blanks if place > first and place + 1 not in blank]
    last, twin = _end_at_a_gap(rows, gaps[:_MOST_GAPS], header, body)
    while last > first + 1 and (last - 1 in blank or _is_a_note(rows, last - 1, blank, body)):
        last -= 1
    return End(last, twin)


def _end_at_a_gap(rows: Sequence[Row], gaps: Sequence[int], header: Header, body: Body) -> End:
    """A header that comes again under the same title only begins a new page."""
    names = [rows[place] for place in header.rows]
    titles = {_without_digits(row) for row in rows[: header.data][-_MOST_TITLES:]}
    for gap in gaps:
        following = {place: row for place, row in enumerate(rows[gap : gap + _LOOK_AHEAD], gap) if filled(row)}
        start = next((place for place, row in following.items() if body.is_wide(row)), len(rows))
        above = [row for place, row in following.items() if place < start]
        below = [row for place, row in following.items() if place > start]
        has_a_title = any(_without_digits(row) not in titles and not is_comment(row) for row in above)
        if following.get(start) in names:
            if has_a_title:
                return End(gap, twin=start)
            continue
        if start in following and _is_another_header(following[start], below, has_a_title, body):
            return End(gap)
        is_narrow = body.width > 3 and all(reach(row) <= 2 for row in following.values())
        if (has_a_title or is_narrow) and len(rows) - gap < _LONGEST_FOOTER and _are_notes(rows[gap:], body):
            return End(gap)
    return End(len(rows))


def _without_digits(row: Row) -> str:
    return re.sub(r"[\d\s]", "", "".join(row))


def _is_another_header(row: Row, following: Sequence[Row], has_a_title: bool, body: Body) -> bool:
    if reach(row) > max(map(len, body.sample)):
        return has_only_words(row)
    words = body.words(row)
    is_plain = len({*words}) > 1 or has_a_title or body.starts_with_a_word(row)
    heads_values = any(map(has_values, following[:3]))
    is_narrower = len(row) < body.width and {*kinds_of(row)} == {"word"} and has_a_title
    is_all_words = body.is_heading(row) and len(words) == len(body.typed_cells(row)) and is_plain
    return (is_all_words or is_narrower) and heads_values and not body.recurring(row)


def _are_notes(rows: Sequence[Row], body: Body) -> bool:
    used = [row for row in rows if filled(row)]
    like_data = sum(_is_like_data(row, body) for row in used)
    if not like_data:
        return True
    opens_with_a_remark = bool(_REMARK.match(first_cell(used[0]))) and not is_comment(used[0])
    return opens_with_a_remark and 2 * like_data < len(used)


def _is_like_data(row: Row, body: Body) -> bool:
    is_full = filled(row) >= _FULL_ROW * body.usual and body.is_wide(row)
    return is_full and (not body.typed or (body.is_data(row) and has_values(row)))


def _is_a_note(rows: Sequence[Row], place: int, blank: set[int], body: Body) -> bool:
    row = rows[place]
    first = first_cell(row)
    is_short, is_a_sentence = len(row) < body.width, len(first.split()) > _LONGEST_LABEL
    is_a_lone_text = filled(row) == 1 and body.width > 1 and not has_values(row)
    follows_a_gap = not blank.isdisjoint(range(place - 3, place))
    if is_a_lone_text and (is_short or follows_a_gap or is_a_sentence):
        return True
    is_a_remark = _REMARK.match(first) and (filled(row) < body.usual or first.partition(" ")[0].endswith(":"))
    if (is_a_remark or (is_short and is_a_sentence)) and not body.is_data(row):
        return True
    return body.starts_with_a_word(row) and not _OPEN_CLASS.match(first) and _is_a_summary(row, first, body)


def _is_a_summary(row: Row, first: str, body: Body) -> bool:
    """A word below a column of dates or years heads no row of data. Below other numbers it may, as "control" does."""
    if re.match(r"(?i)(grand |sub)?total|sum|gesamt|insgesamt|average|mean|median|m(in|ax)|s\.?d\b|all\b", first):
        return True
    typical = body.sample[len(body.sample) // 2][0].strip()
    is_of_times = body.typed[0] == "date" or bool(re.fullmatch(r"(1[6-9]|2[01])\d{2,6}", typical))
    return body.width > 1 and (is_of_times or not body.is_wide(row))
