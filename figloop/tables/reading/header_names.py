"""Makes one name for each column from all of a header's rows."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain, count

from figloop.tables.reading.cells import Row, filled

_COMMENT_MARK = re.compile(r"^\s*(#+|//|%)\s(?!of )")


def names_of(header: Sequence[Row], width: int) -> list[str]:
    levels = [_tidied(row, width) for row in header]
    if len(levels) > 1 and filled(levels[-1]) == 1 and levels[-1][0]:  # pandas gives its index's name a row.
        levels = [[levels[-1][0], *levels[0][1:]], *(["", *level[1:]] for level in levels[1:-1])]
    spanning, names = [""] * len(levels), []
    for place in range(width):
        own = [level[place] for level in levels]
        for depth, text in enumerate(own):
            goes_on = any(own[depth + 1 :]) and not any(own[:depth])  # From the column to its left.
            spanning[depth] = text or (spanning[depth] if goes_on else "")
        parts = [part for depth, part in enumerate(spanning) if part and (part != "-" or not depth)]
        names.append(" ".join(dict.fromkeys(parts)) or f"column {place + 1}")
    return told_apart(names)


def _tidied(row: Row, width: int) -> list[str]:
    cells = [_COMMENT_MARK.sub("", row[0]), *row[1:]] if row else []
    return [" ".join(cell.split()) for cell in cells] + [""] * (width - len(cells))


def told_apart(names: Iterable[str]) -> list[str]:
    """A name that came before gets a number."""
    taken: dict[str, None] = {}
    for name in names:
        options = chain([name], (f"{name} ({number})" for number in count(2)))
        taken[next(option for option in options if option not in taken)] = None
    return list(taken)
