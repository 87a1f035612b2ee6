"""What the page shows of a round beside its picture, from the round's own files."""

import csv
import io
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from figloop.creators.saved_run import SavedRun
from figloop.records import Round
from figloop.runs.folder import CAPTION, DETAILS, VALUES, round_file

MAX_ROWS = 200


def facts_of(saved: SavedRun, round: Round) -> dict[str, Any]:
    has = saved.folder.names_in(round)
    values, details, caption = (
        _start_of(saved, round, name) if name in has else "" for name in (VALUES, DETAILS, CAPTION)
    )
    counts = {tuple(row[:4]): row[4] for row in csv.reader(io.StringIO(details)) if row[4:]}
    rows = [
        [*row, counts.get(tuple(row), "")]
        for row in islice(csv.reader(io.StringIO(values)), 1, MAX_ROWS + 2)
        if len(row) == 4
    ]
    shown = [
        each
        for each in range(5)
        if each in (2, 3) or len({row[each] for row in rows} | ({""} if each == 4 else set())) > 1
    ]
    return {
        "caption": caption.partition("\n\n")[0].partition(": ")[2],
        "heads": [("panel", "series", "x", "value", "rows")[each] for each in shown],
        "rows": [[_short(row[each]) if each == 3 else row[each] for each in shown] for row in rows[:MAX_ROWS]],
        "has_more": len(rows) > MAX_ROWS,
    }


def _short(number: str) -> str:
    try:
        return f"{float(number):,.6g}" if abs(float(number)) < 1e6 else f"{float(number):,.0f}"
    except ValueError:
        return number


def _start_of(saved: SavedRun, round: Round, name: str) -> str:
    file = saved.folder.inside(round_file(round, name))
    return _read(file, file.stat().st_mtime) if file.is_file() else ""


@lru_cache(maxsize=64)
def _read(file: Path, changed: float) -> str:
    with file.open(encoding="utf-8", errors="replace") as opened:
        return opened.read(100_000)
