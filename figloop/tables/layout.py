"""Finds the table among the titles, comments, totals and footnotes of a sheet or a text file."""

import re
from collections import Counter
from dataclasses import dataclass

from figloop.tables.numbers import MISSING_WORDS, is_number

Row = list[str]

HEAD_ROWS, TAIL_ROWS = 200, 30
_TOTAL = re.compile(
    r"(grand |overall )?(totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|totale|totaal)\W*(\(.*\))?", re.IGNORECASE
)
_REMARK = re.compile(
    r"[#*©†]|//|(sources?|notes?|quelle|generated|exported|printed|last updated|data as of|page \d)\b|\(?\d+ rows?",
    re.IGNORECASE,
)
_DATE_LIKE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")


@dataclass(frozen=True)
class Layout:
    header: int
    """The first row of the header."""
    data: int
    """The first row after it."""
    names: list[str]
    is_plain: bool
    """One header row whose cells can serve as they are."""


def _filled(row: Row) -> int:
    return sum(bool(each.strip()) for each in row)


def _values(row: Row) -> int:
    return sum(is_number(each) or bool(_DATE_LIKE.match(each)) for each in row)


def _reach(row: Row) -> int:
    return max((place + 1 for place, each in enumerate(row) if each.strip()), default=0)


def find_layout(rows: list[Row]) -> Layout | None:
    """From the first rows. None if they are all blank."""
    used = [row for row in rows if _filled(row)]
    if not used:
        return None
    body = used[len(used) // 3 :]
    width = max(Counter(map(_reach, body)).items(), key=lambda entry: (entry[1], entry[0]))[0]
    usual = sorted(map(_filled, body))[len(body) // 2]
    wide = [
        place for place, row in enumerate(rows) if _filled(row) >= max(min(2, usual), 0.6 * usual) and len(row) >= width
    ]
    header = next((place for place in wide if not _is_preamble(rows, place, width)), rows.index(used[0]))
    below = rows[header + 1] if header + 1 < len(rows) else []
    later = [row for row in rows[header + 2 :] if _filled(row)][:20]
    has_values = bool(later) and all(map(_values, later))
    if header and _is_a_band(rows[header - 1], rows[header]):
        return _layout(header - 1, [rows[header - 1], rows[header]], rows)
    if (
        has_values
        and _filled(below)
        and not _values(below)
        and below != rows[header]
        and _is_a_subheader(rows[header], below, later)
    ):
        return _layout(header, [rows[header], below], rows)
    if _values(rows[header]) == _filled(rows[header]) and not all(
        re.fullmatch(r"\d{4}|", each) for each in rows[header]
    ):
        return Layout(header, header, [f"column {place + 1}" for place in range(len(rows[header]))], is_plain=False)
    return _layout(header, [rows[header]], rows)


def _is_preamble(rows: list[Row], place: int, width: int) -> bool:
    """A line such as `Exported:, 2024-05-01` can be as wide as a narrow table."""
    first = rows[place][0].strip()
    following = [row for row in rows[place + 1 : place + 12] if _filled(row)]
    is_comment = (
        first.startswith(("# ", "//", "##")) or first.endswith(":") or bool(re.match(r"\w[\w ]{1,20}: ", first))
    )
    gap = next((at for at in range(place + 1, min(place + 8, len(rows))) if not _filled(rows[at])), None)
    after = next((row for row in rows[gap:] if _filled(row)), []) if gap else []
    before_a_header = (
        len(following) > 1
        and _filled(after) >= max(2, 0.6 * width)
        and not _values(after)
        and _values(following[-1]) > 0
    )
    has_a_later_header = any(_filled(row) >= 0.6 * width and not _values(row) for row in following)
    return (is_comment and has_a_later_header) or before_a_header


def _is_a_band(above: Row, header: Row) -> bool:
    """A row of group names, each of which spans several columns."""
    repeats = len({each.strip() for each in header if each.strip()}) < _filled(header)
    return (
        _filled(above) >= (1 if repeats else 2)
        and not _REMARK.match(above[0])
        and (repeats or not above[0].strip())
        and _reach(above) > 1
    )


def _is_a_subheader(header: Row, below: Row, later: list[Row]) -> bool:
    """Words stand over every column of numbers, and not merely the words for a missing value."""
    numeric = [place for place in range(len(below)) if all(place < len(row) and is_number(row[place]) for row in later)]
    words = [below[place].strip() for place in numeric if below[place].strip()]
    has_a_label = any(each.strip() for place, each in enumerate(below) if place not in numeric)
    gaps = [word.lower() in MISSING_WORDS for word in words]
    return bool(words) and not (any(gaps) if has_a_label else all(gaps))


def _layout(start: int, header: list[Row], rows: list[Row]) -> Layout:
    width = max(map(len, header))
    *bands, last = ([" ".join(each.split()) for each in row] + [""] * (width - len(row)) for row in header)
    spanning, names = "", []
    for place, own in enumerate(last):
        spanning = (bands[0][place] or (spanning if own else "")) if bands else ""
        name = (
            " ".join(dict.fromkeys(filter(None, [spanning, "" if spanning and own == "-" else own])))
            or f"column {place + 1}"
        )
        names.append(
            next(each for n in range(1, width + 2) if (each := name + (f" ({n})" if n > 1 else "")) not in names)
        )
    return Layout(start, start + len(header), names, is_plain=names == header[0] and len(header) == 1)


def footer_length(tail: list[Row], width: int) -> int:
    """How many of the last rows that are not blank are totals or notes."""
    count = 0
    used = [(place, row) for place, row in enumerate(tail) if _filled(row)]
    for place, row in reversed(used[1:]):
        first = next(each.strip() for each in row if each.strip())
        is_lone = _filled(row) == 1 and width > 1 and not _values(row)
        after_a_gap = any(not _filled(each) for each in tail[max(0, place - 3) : place])
        is_note = (is_lone and (len(row) < width or after_a_gap or len(first.split()) > 4)) or (
            _REMARK.match(first) and (_filled(row) < width or first.partition(" ")[0].endswith(":"))
        )
        is_total = _TOTAL.fullmatch(first) and sum(first in each for _, each in used) == 1
        if not (is_note or is_total):
            break
        count += 1
    return count
