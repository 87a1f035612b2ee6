"""Finds the header among the titles, comments and metadata above a table's data."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise

from figloop.tables.column_names import is_a_firm, is_a_place, is_time, words_of
from figloop.tables.reading.body import Body, has_only_words, has_values, is_comment, kinds_of
from figloop.tables.reading.cells import MISSING_WORDS, Row, filled, first_cell, look_of, reach
from figloop.tables.unit_words import UNIT, are_units

_ABOUT_A_FILE = """
report export exported generated created printed date year source unit version title author period account from to
station instrument operator user file dataset updated note description currency latitude longitude elevation time
experiment protocol range filter property project frequency subject start end
"""
_ABOUT_ROWS = "name sample gene id dose item product category group label well wavelength subject age class type"
_MACHINE_ROW = re.compile(r'\{"ImportId".*|\d+[sdn]|#\w+(\s?\+\w+)*|:?[-=_+]{3,}:?|(?i:string|int\d*|float\d*|double)')
_SURVEY_ROW = re.compile(r"(Open-Ended )?Response")
_YEAR = re.compile(r"(1[6-9]|2[01])\d\d(\.0)?")
_LISTED_NAMES = re.compile(r"(?i)\W+(?:fields?|columns?|format|variables|header)(?: \w+)?\s*[:=](.+)")
_NUMBERED_NAME = re.compile(r"(?i)\W+(?:col(?:umn|\.)?\s*)?(\d+)\W+(\w.*?)(?:\s\s.*)?$")
_DEEPEST = 3
_LONGEST_PREAMBLE = 80
_FULL_ROW = 0.6  # Of its cells.
_LONGEST_PART_OF_A_NAME = 24
_SHORTEST_QUESTION = 10


@dataclass(frozen=True)
class Header:
    rows: Sequence[int]
    """Those that give the names. Any others between them and the data are metadata."""
    data: int
    """The first row of data."""
    names: Row = field(default_factory=list)
    """Where comments list them, and no row has them above their columns."""


def find_header(rows: Sequence[Row], body: Body) -> Header:
    start = _after_preamble(rows, body)
    wide = [place for place in range(start, len(rows)) if body.is_wide(rows[place])]
    anchor = next(
        (place for order, place in enumerate(wide) if _starts_the_data(rows, wide[order : order + 4], body)), None
    )
    if anchor is None:
        return _over_text(rows, wide, body)
    if anchor in wide[:2] and _is_a_header_of_letters(rows[wide[0]], body):
        return _with_rows_below(rows, wide[0], next(iter(wide[1:]), anchor + 1), body)
    if _is_a_header_of_numbers(rows, anchor, body):
        below = next(place for place in wide if place > anchor and body.is_data(rows[place]))
        return _with_rows_below(rows, anchor, below, body)
    if not body.labels(rows[anchor]) and 0 not in body.typed and are_units(body.typed_cells(rows[anchor])):
        anchor = next((place for place in wide if place > anchor), anchor)
    block = _block_above(rows, start, anchor, body)
    main = _main_row(rows, block, body)
    if main is None:
        return _commented(rows, anchor, body) or Header([], _top_of_data(rows, anchor, body))
    return _with_rows_below(rows, main, anchor, body)


def _after_preamble(rows: Sequence[Row], body: Body) -> int:
    """Lines such as `Exported, 2024-05-01` can be as wide as a narrow table."""
    keys, start = list[str](), 0
    for place, row in enumerate(rows[:_LONGEST_PREAMBLE]):
        if not body.is_wide(row):
            continue
        if keys and _ends_a_preamble(rows, place, keys, body):
            start = place
        keys.append(first_cell(row))
        if filled(row) > 2 and filled(row) >= body.width and not keys[-1].endswith(":"):
            break
    return start


def _ends_a_preamble(rows: Sequence[Row], place: int, keys: Sequence[str], body: Body) -> bool:
    """Whether the row is a header, and the `keys` that begin the lines above it tell of the file."""
    row, follows_a_gap = rows[place], not filled(rows[place - 1])
    following = next((other for other in rows[place + 1 : place + 4] if filled(other)), [])
    is_complete = filled(row) >= body.width and has_only_words(row)
    is_a_header = is_complete and (body.is_data(following) or not body.typed) and not are_units(body.words(row))

    about_the_file = sum(_has_a_colon(key) or bool(words_of(key) & {*_ABOUT_A_FILE.split()}) for key in keys)
    are_most_about_it = 2 * about_the_file >= len(keys) + (not follows_a_gap)
    is_sure = any(map(_has_a_colon, keys)) or follows_a_gap or len(keys) > 1
    may_follow_data = 0 in body.typed and filled(rows[place - 1]) > 2
    return is_a_header and is_sure and are_most_about_it and not may_follow_data


def _has_a_colon(key: str) -> bool:
    return key.endswith(":") or ": " in key


def _starts_the_data(rows: Sequence[Row], places: Sequence[int], body: Body) -> bool:
    """Whether the first of these rows does. One that looks like data may be a title, if a header follows it."""
    first, *following = (rows[place] for place in places)
    if not body.is_data(first):
        return False
    headings = list(filter(body.is_heading, following))
    is_too_short = len(first) < body.width or (reach(first) <= 2 and body.width > 3)
    if headings and is_too_short:
        return False
    has_a_fuller_one_below = any(filled(heading) > filled(first) for heading in headings)
    if has_a_fuller_one_below and not any(map(body.is_heading, rows[: places[0]])):
        return False
    return 2 * len(headings) <= len(following) + 1


def _is_a_header_of_numbers(rows: Sequence[Row], place: int, body: Body) -> bool:
    """Years, dates or a scale such as wavelengths, where the rows below hold measurements."""
    row, below = rows[place], list(islice(filter(body.is_data, rows[place + 1 :]), 7))
    above = next((other for other in reversed(rows[max(0, place - 2) : place]) if filled(other)), [])
    if not below or _names_the_columns_of(above, row, body):
        return False
    if _are_periods(row, body) and not all(_are_periods(other, body) for other in below):
        return True
    if (body.is_heading(above) and filled(above) >= body.width - 1) or body.recurring(row):
        return False
    is_a_scale = _is_a_scale(body.typed_cells(row)) and not any(_is_a_scale(body.typed_cells(other)) for other in below)
    return _is_a_corner(row[0].strip(), below) or (is_a_scale and (0 not in body.typed or len(body.typed) > 4))


def _names_the_columns_of(above: Row, row: Row, body: Body) -> bool:
    if not body.is_heading(above):
        return False
    names_needed = reach(row) if above[0].strip() else reach(row) - 1
    repeats_its_labels = 0 not in body.typed and {*body.labels(row)} <= {*body.labels(above)}
    return len({*map(str.strip, above)} - {""}) >= names_needed and not repeats_its_labels


def _are_periods(row: Row, body: Body) -> bool:
    """Whether most of what it has above the numbers is dates or years."""
    cells = [row[place].strip() for place, kind in body.typed.items() if kind == "number" and place < len(row)]
    values = [cell for cell in cells if look_of(cell).kind in ("number", "date")]
    return 2 * sum(map(_is_a_period, values)) > len(values)


def _is_a_period(cell: str) -> bool:
    look = look_of(cell)
    return look.kind == "date" or (bool(_YEAR.match(cell)) and len(look.digits) == 4)


def _is_a_corner(cell: str, below: Sequence[Row]) -> bool:
    """Whether a row's first cell heads the labels below it, and is not one of them."""
    if not cell:
        return all(row[0].strip() for row in below)
    is_a_name = is_time(cell) or is_a_place(cell) or is_a_firm(cell) or words_of(cell) & {*_ABOUT_ROWS.split()}
    is_a_label = re.search(r"\d| [A-Z]$", cell) or words_of(cell) & words_of(below[0][0])
    is_a_unit = re.fullmatch(r"[(\[].*[)\]]", cell)
    return bool((is_a_name and not is_a_label) or is_a_unit)


def _is_a_header_of_letters(row: Row, body: Body) -> bool:
    """`x` and `M` can mark a withheld number. In a first row with no number, and nowhere below it, they are names."""
    if body.is_heading(row) or has_values(row):
        return False
    marks = {cell for cell in body.typed_cells(row) if look_of(cell).kind == "mark"}
    below = {cell for other in body.sample if other != row for cell in body.typed_cells(other)}
    return any(mark.isalpha() and mark.lower() not in MISSING_WORDS for mark in marks - below)


def _is_a_scale(cells: Sequence[str]) -> bool:
    numbers = [float(cell) for cell in cells if re.fullmatch(r"-?\d+\.?\d*", cell)]
    steps = {round(after - before, 6) for before, after in pairwise(numbers)}
    return len(numbers) > 2 and 0 not in steps and (len(steps) == 1 or (len(numbers) > 5 and min(steps) > 0))


def _block_above(rows: Sequence[Row], start: int, anchor: int, body: Body) -> list[int]:
    """Up to the blank row above the nearest row of names."""
    block: list[int] = []
    for place in range(anchor - 1, start - 1, -1):
        if not filled(rows[place]) and any(_has_names(rows[below], body) for below in block):
            break
        block.insert(0, place)
    return block


def _has_names(row: Row, body: Body) -> bool:
    return body.is_heading(row) and not _is_for_machines(row)


def _main_row(rows: Sequence[Row], block: Sequence[int], body: Body) -> int | None:
    headings = [place for place in block if _has_names(rows[place], body)]
    if not headings:
        # A header may name only the first columns.
        partial = [place for place in block[-2:] if filled(rows[place]) > 1 and has_only_words(rows[place])]
        return next(
            (place for place in partial if not is_comment(rows[place]) and not body.recurring(rows[place])), None
        )
    lengths = {reach(row) for row in body.sample[len(body.sample) // 3 :]} | {len(body.sample[-1])}
    full = [
        place
        for place in headings
        if reach(rows[place]) >= body.width and filled(rows[place]) >= _FULL_ROW * body.width
    ]
    fitting = [place for place in full if reach(rows[place]) in lengths] or full
    main = next(iter(fitting), max(headings, key=lambda place: filled(rows[place])))
    # Loggers put a small table about the station first: its names, and one row of values.
    if main + 2 in fitting and "number" in kinds_of(rows[main + 1]) and main + 2 >= block[-1] - 1:
        return main + 2
    if "number" not in kinds_of(rows[main]) or main + 1 not in fitting or _has_gaps(rows[main]):
        return main
    has_names_below = "number" not in kinds_of(rows[main + 1]) and not are_units(body.words(rows[main + 1]))
    return main + 1 if has_names_below else main


def _with_rows_below(rows: Sequence[Row], main: int, anchor: int, body: Body) -> Header:
    """Rows between the names and the numbers: more of the names, metadata, or data with words in it."""
    names = rows[main]
    between = [place for place in range(main + 1, anchor) if filled(rows[place])]
    machines = [place for place in between if _is_for_machines(rows[place])]
    header, data = [main], max([main, *machines]) + 1
    is_a_survey = any("ImportId" in rows[place][0] for place in machines)  # Its other rows only repeat the names.
    undecided = [] if is_a_survey else [place for place in between if place not in machines]
    for place in undecided:
        row, is_last = rows[place], place == between[-1]
        is_lone = filled(row) == 1 and bool(row[0].strip()) and body.width > 1
        words = _about_the_columns(row, names, body)
        may_join = len(between) == 1 or _has_gaps(rows[header[-1]][1:]) or (words and are_units(words))
        if is_lone and is_last and (len(between) > 1 or not names[0].strip()) and names_an_index(row[0]):
            header.append(place)
        elif words and may_join and not is_lone:
            is_near = len(between) < 4 or (place == main + 1 and 0 not in body.typed)
            if is_near and len(header) < _DEEPEST and _are_parts_of_names(words, names, body):
                header.append(place)
        elif not words and place >= data and (not body.starts_with_a_word(row) or (is_lone and is_last)):
            break
        data = max(data, place + 1)
    return _with_bands(rows, header, _first_data(rows, data))


def _about_the_columns(row: Row, names: Row, body: Body) -> Sequence[str]:
    """The words of a row under the names, if they say more of the columns. Those of a row of data do not."""
    labels = body.labels(row)
    words = body.words(row) if labels or 0 in body.typed else body.typed_cells(row)
    if not words or body.width <= 1:
        return []
    has_a_label = any(label not in map(str.strip, names) and not UNIT.fullmatch(label) for label in labels)
    starts_like_data = 0 in body.typed and bool(row[0].strip())
    if are_units(words) or not (has_a_label or starts_like_data):
        return words
    names_each = len({*words}) > 1 and len(words) == len(body.typed) and not body.recurring(row)
    return words if len(words) > 1 and (names_each or _has_gaps(names[1:])) else []


def _are_parts_of_names(words: Sequence[str], names: Row, body: Body) -> bool:
    """Not a description of each column, or a remark on one year."""
    are_years = all(re.search(r"\d{4}", cell) for cell in body.typed_cells(names))
    is_a_remark = are_years and len(words) == 1 < len(body.typed)
    are_short = max(map(len, words)) <= _LONGEST_PART_OF_A_NAME
    return (are_short or _has_gaps(names[1:])) and not is_a_remark


def _with_bands(rows: Sequence[Row], header: Sequence[int], data: int) -> Header:
    top = header[0]
    bands: list[int] = []
    while top and len(bands) + len(header) < _DEEPEST and _is_a_band(rows[top - 1], rows[top]):
        top -= 1
        bands.insert(0, top)
    return Header([*bands, *header], data)


def _is_a_band(row: Row, names: Row) -> bool:
    """A row of group names, each of which spans several of the names below it."""
    if reach(row) <= 1 or is_comment(row) or _has_a_colon(row[0].strip()):
        return False
    names_repeat = len({*names} - {""}) < filled(names)
    if names_repeat:
        return True
    if filled(row) <= 1:
        return False
    has_spans = reach(row) > 2 and _has_gaps(row)
    holds_the_first_name = has_spans or (names_an_index(row[0]) and len(row) == len(names))
    return not row[0].strip() or (holds_the_first_name and not names[0].strip())


def _over_text(rows: Sequence[Row], wide: Sequence[int], body: Body) -> Header:
    """With no numbers to go by, the first full row is the header, unless its cells recur as data do."""
    full = [
        place for place in wide if filled(rows[place]) >= _FULL_ROW * body.usual and len(rows[place]) >= body.width - 1
    ]
    main = next(iter(full or wide), next(place for place, row in enumerate(rows) if filled(row)))
    if body.width > 1 and 2 * body.recurring(rows[main]) > min(filled(rows[main]), 40) - 1 and len(body.sample) > 3:
        return Header([], main)
    return _with_bands(rows, [main], _first_data(rows, main + 1))


def _first_data(rows: Sequence[Row], start: int) -> int:
    """Past the rows that a survey tool or a database puts under the names."""
    marked = [place for place, row in enumerate(rows[start : start + 2], start) if _is_for_machines(row)]
    if marked and (marked[0] == start or "ImportId" in rows[marked[0]][0]):
        return marked[-1] + 1
    row = rows[start] if start < len(rows) else []
    has_the_questions = _are_questions(row) and not any(map(_are_questions, rows[start + 1 : start + 2]))
    has_kinds_of_answer = any(map(_SURVEY_ROW.fullmatch, row)) and not row[0].strip()
    return start + 1 if has_the_questions or has_kinds_of_answer else start


def _are_questions(row: Row) -> bool:
    questions = sum("?" in cell and len(cell) >= _SHORTEST_QUESTION for cell in row)
    return filled(row) > 1 and 2 * questions >= filled(row) and "number" not in kinds_of(row)


def _commented(rows: Sequence[Row], anchor: int, body: Body) -> Header | None:
    """Names that stand in comments: after a word such as `Fields:`, above their columns, or one to a line."""
    comments = [place for place, row in enumerate(rows[:anchor]) if row and (is_comment(row) or row[0].startswith("#"))]
    lines = [",".join(rows[place][: reach(rows[place])]) for place in comments]
    for names in map(_listed_names, reversed(lines)):
        if len(names) == body.width:
            return Header([], anchor, names)
    if places := _above_their_columns(rows, [place for place in comments if place >= anchor - _DEEPEST], body):
        return Header(places, anchor)
    numbered = {int(found[1]): found[2] for line in lines if (found := _NUMBERED_NAME.match(line))}
    is_complete = list(numbered) == list(range(1, body.width + 1))
    return Header([], anchor, list(numbered.values())) if is_complete else None


def _listed_names(line: str) -> Row:
    if not (listed := _LISTED_NAMES.match(line)):
        return []
    separator = r"\s*[,;|\t]\s*" if re.search(r"[,;|\t]", listed[1]) else r"\s+"
    return re.split(separator, listed[1].strip())


def _above_their_columns(rows: Sequence[Row], comments: Sequence[int], body: Body) -> list[int]:
    """The comments that are rows of names. A last one that names every column needs no other, unless it has units."""

    def has_names(row: Row) -> bool:
        fits = body.width in (len(row), filled(row))
        return fits and bool(body.words(row)) and (body.width > 1 or len(row[0].split()) < 4)

    places = [place for place in comments if has_names(rows[place])]
    if not places:
        return []
    last = rows[places[-1]]
    if filled(last) == body.width and last[0].strip("# "):
        has_units = any(map(UNIT.fullmatch, body.words(last)))
        places = places[-2:] if has_units else places[-1:]
    most_names = max(filled([cell.strip("# ") for cell in rows[place]]) for place in places)
    return places if 2 * most_names >= body.width else []


def _top_of_data(rows: Sequence[Row], anchor: int, body: Body) -> int:
    while anchor and body.is_wide(rows[anchor - 1]) and len(rows[anchor - 1]) >= body.width:
        anchor -= 1
    return anchor


def _is_for_machines(row: Row) -> bool:
    cells = [cell.strip() for cell in row[:40] if cell.strip()]
    return bool(cells) and all(map(_MACHINE_ROW.fullmatch, cells)) and (len(cells) > 1 or cells[0][0] in "-={")


def _has_gaps(row: Row) -> bool:
    """Its names alone do not tell the columns apart."""
    return len({cell.strip() for cell in row} - {""}) < reach(row)


def names_an_index(text: str) -> bool:
    return is_time(text) or is_a_place(text) or bool(words_of(text) & {"période", "datetime", *_ABOUT_ROWS.split()})
