"""What the data rows of a grid are like, so that the other rows can be told from them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby, zip_longest

from figloop.tables.reading.cells import Kind, Row, filled, look_of, reach
from figloop.tables.unit_words import UNIT

_COLUMNS = 40
"""So many are enough to judge a row."""
_MANY_WIDE_ROWS = 0.3  # Of all rows.
_VALUES_PER_WORD = 1.5
_OUT_OF_PLACE = {"number": ("word", "date"), "date": ("word",)}
_COMMENT = re.compile(r"#+\s|##|//|#+$|%+\s|!\s")


def is_comment(row: Row) -> bool:
    first = row[0].lstrip() if row else ""
    return bool(_COMMENT.match(first)) and (len(first) > 1 or filled(row) == 1)


def kinds_of(row: Row) -> list[Kind]:
    return [look_of(cell).kind for cell in row[:_COLUMNS]]


def has_values(row: Row) -> bool:
    return not {"number", "date"}.isdisjoint(kinds_of(row))


def has_only_words(row: Row) -> bool:
    return {*kinds_of(row)} <= {"word", "blank"}


def _has_only_units(row: Row) -> bool:
    """Among data, `(s)` marks a withheld number. A whole row such as `(s),(m)` gives the units."""
    cells = {cell.strip() for cell in row[:_COLUMNS]} - {""}
    return len(cells) > 1 and not has_values(row) and all(map(UNIT.fullmatch, cells))


@dataclass(frozen=True)
class Body:
    width: int
    usual: int
    """How many cells of a row are filled."""
    typed: dict[int, Kind]
    """The columns of numbers and of dates."""
    sample: Sequence[Row]

    def is_wide(self, row: Row) -> bool:
        """It spans the table, as a header or a row of data does."""
        lacks_its_corner = self.width == len(row) == 2 and not row[0].strip() and bool(row[1].strip())
        is_full = filled(row) >= min(2, self.usual) or lacks_its_corner
        return is_full and reach(row) > self.width / 2 - 1 and not is_comment(row)

    def typed_cells(self, row: Row) -> list[str]:
        return [row[place].strip() for place in self.typed if place < len(row) and row[place].strip()]

    def labels(self, row: Row) -> list[str]:
        return [cell.strip() for place, cell in enumerate(row[:_COLUMNS]) if place not in self.typed and cell.strip()]

    def words(self, row: Row) -> list[str]:
        """Those that stand where numbers or dates belong, and dates where numbers do."""
        if not self.labels(row) and _has_only_units(row):
            return self.typed_cells(row)
        cells = ((row[place], usual) for place, usual in self.typed.items() if place < len(row))
        return [cell.strip() for cell, usual in cells if look_of(cell).kind in _OUT_OF_PLACE[usual]]

    def starts_with_a_word(self, row: Row) -> bool:
        return 0 in self.typed and kinds_of(row[:1]) == ["word"]

    def is_data(self, row: Row) -> bool:
        cells, words = self.typed_cells(row), self.words(row)
        is_a_rule = all(re.fullmatch(r"[-=_+]{3,}|", cell.strip()) for cell in row[:_COLUMNS])
        return self.is_wide(row) and 3 * len(words) < len(cells) and not (self.starts_with_a_word(row) or is_a_rule)

    def is_heading(self, row: Row) -> bool:
        """Words stand over the numbers."""
        words = self.words(row)
        return self.is_wide(row) and (2 * len(words) > len(self.typed_cells(row)) or self.starts_with_a_word(row))

    def recurring(self, row: Row) -> int:
        """How many of its labels stand in other rows too."""
        others = [other for other in self.sample if other != row]
        return sum(
            any(other[place : place + 1] == [label] for other in others)
            for place, label in enumerate(row[:_COLUMNS])
            if place not in self.typed and label.strip()
        )


def _is_a_table(block: Sequence[Row]) -> bool:
    return len(block) > 2 and {*kinds_of(block[0])} == {"word"} and all("number" in kinds_of(row) for row in block[1:])


def body_of(rows: Sequence[Row]) -> Body:
    block = _main_block(rows)
    lower_half = block[len(block) // 2 :]  # It is clear of the header.
    weights = Counter[int]()
    for row in lower_half:
        weights[reach(row)] += _weight(row)
    width = weights.most_common(1)[0][0]
    sample = [row for row in lower_half if reach(row) > width / 2]
    usual = sorted(map(filled, sample))[len(sample) // 2]
    return Body(width, usual, _typed_columns(sample), block)


def _weight(row: Row) -> int:
    """Wide rows weigh more, since a preamble can be long."""
    return filled(row) ** 2


def _main_block(rows: Sequence[Row]) -> list[Row]:
    """Of the blocks between blank rows, the first table, or else the weightiest. Too short a one gives way to all."""
    stretches = [list(stretch) for is_filled, stretch in groupby(rows, lambda row: filled(row) > 0) if is_filled]
    blocks = [[row for row in stretch if not is_comment(row)] for stretch in stretches]
    used = list(chain(*blocks)) or list(chain(*stretches))
    if _has_several_columns(used):
        blocks = [[row for row in block if filled(row) > 1] for block in blocks]
        used = [row for row in used if filled(row) > 1]
    main = blocks[0]
    if len(blocks) > 1:
        weights = [sum(map(_weight, block[1:])) for block in blocks]
        weighty = (block for block, weight in zip(blocks, weights, strict=True) if 3 * weight >= max(weights))
        main = next(filter(_is_a_table, weighty), blocks[weights.index(max(weights))])
    return main if len(main) > 2 else used


def _has_several_columns(rows: Sequence[Row]) -> bool:
    runs = [len(list(run)) for is_wide, run in groupby(rows, lambda row: filled(row) > 1) if is_wide]
    is_padded = all(len(row) > 1 for row in rows[-3:])
    return bool(runs) and (max(runs) > 2 or sum(runs) > _MANY_WIDE_ROWS * len(rows) or is_padded)


def _typed_columns(rows: Sequence[Row]) -> dict[int, Kind]:
    typed: dict[int, Kind] = {}
    for place, kinds in enumerate(zip_longest(*map(kinds_of, rows))):
        counts = Counter(kinds)
        if counts["number"] + counts["date"] > _VALUES_PER_WORD * counts["word"]:
            typed[place] = "date" if counts["date"] else "number"
    return typed
