"""Notes on each artist the line of the script that made it, or last set its words, ticks or limits."""

from __future__ import annotations

import functools
import sys
from types import FrameType
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import FigureBase

_LINE = "_figloop_line"


def line_of(artist: Any) -> int | None:
    line: int | None = getattr(artist, _LINE, None)
    return line


def remember_lines(script: str) -> None:
    def noting(owner: type, name: str, subject: Any) -> None:
        original = getattr(owner, name)

        @functools.wraps(original)
        def method(self: Any, *arguments: Any, **options: Any) -> Any:
            result = original(self, *arguments, **options)
            frame: FrameType | None = sys._getframe(1)
            # What a drawing makes in passing, such as ticks, is not the work of the line that saves.
            while frame and frame.f_code.co_filename != script and frame.f_code.co_name not in ("draw", "observe"):
                frame = frame.f_back
            if frame and frame.f_code.co_filename == script and (part := subject(self, result, options)) is not None:
                setattr(part, _LINE, frame.f_lineno)
            return result

        setattr(owner, name, method)

    noting(Artist, "__init__", lambda self, *_: self)
    for owner, names in ((Axes, ("set_title", "set_xlabel", "set_ylabel")), (FigureBase, ("suptitle",))):
        for name in names:
            noting(owner, name, lambda _, text, __: text)
    for name in ("set_ticks", "set_ticklabels"):
        noting(Axis, name, lambda self, *_: self)
    for letter in "xy":
        noting(Axes, f"set_{letter}ticks", lambda self, *_, letter=letter: getattr(self, f"{letter}axis"))
        noting(
            Axes,
            f"set_{letter}lim",
            lambda self, _, options, letter=letter: None if "auto" in options else getattr(self, f"{letter}axis"),
        )
