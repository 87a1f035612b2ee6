"""A table while it is being worked out: the frame so far, and the lines that lead to it."""

from dataclasses import dataclass, field

import pandas as pd

from figloop.tables.table import FRAME
from figloop.text import literal


@dataclass
class LoadSteps:
    frame: pd.DataFrame
    lines: list[str]
    header_rows: int = 1
    sheet: str | None = None
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)

    def do(self, *lines: str) -> None:
        """Runs the very lines that the script gets, so the two cannot differ. Users' text is in them as literals."""
        names = {"pd": pd, "df": self.frame}
        exec("\n".join(lines).replace(FRAME, "df"), names)
        assert isinstance(names["df"], pd.DataFrame)
        self.frame = names["df"]
        self.lines += lines


def cell(column: str) -> str:
    return f"{FRAME}[{literal(column)}]"
