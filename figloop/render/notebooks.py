"""A Jupyter notebook as a script, and a repaired script as that notebook again."""

import ast
import json
import re
from pathlib import Path
from typing import Any

from figloop.configs.files import read_bytes
from figloop.errors import InputError

MAX_MEGABYTES = 100
MARK = "# The cells of a notebook, each followed by what Jupyter does at its end."
_OPENING = [MARK, "import matplotlib.pyplot as plt", "", "display = print"]
_ADDED, _WAS = "  # Jupyter", "  # In the notebook: "
_CELL = re.compile(r"# %% Cell (\d+)")
_TIMED = re.compile(r"%(?:time|timeit|prun) +(?:-\w ?\d* +)*(.*)")
_MAGIC = re.compile(r"[%!?].*|[\w, ]+= *[%!].*|[\w.]+\?\??")


def read_notebook(path: Path) -> dict[str, Any]:
    try:
        notebook: dict[str, Any] = json.loads(read_bytes(path, MAX_MEGABYTES))
        for cell in notebook["cells"]:
            "".join([cell["cell_type"], *cell["source"]])
        language = notebook.get("metadata", {}).get("kernelspec", {}).get("language", "python")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{path} is not a notebook that can be read. Open it in Jupyter, and save it.") from None
    if str(language).lower() != "python":
        raise InputError(f"{path} is not a Python notebook. figloop checks matplotlib's figures.")
    return notebook


def as_script(notebook: dict[str, Any]) -> str:
    """Cells are numbered from 1, Markdown included. Each keeps its number of lines."""
    lines = list(_OPENING)
    for number, cell in enumerate(notebook["cells"], 1):
        if cell["cell_type"] == "code" and (own := _lines_of(cell)):
            code = _without_magics(own)
            is_displayed = code[-1].isidentifier() and code[-1] not in ("pass", "break", "continue")
            ending = [f"isinstance({code[-1]}, plt.Figure) and {code[-1]}.show()"] if is_displayed else []
            lines += [
                "",
                f"# %% Cell {number}",
                *code,
                *(line + _ADDED for line in (*ending, "plt.show()", 'plt.close("all")')),
            ]
    return "\n".join(lines) + "\n"


def without_opening(script: str) -> str:
    return script.removeprefix("\n".join(_OPENING))


def _lines_of(cell: dict[str, Any]) -> list[str]:
    text = "".join(cell["source"]).replace("\r\n", "\n").rstrip()
    return text.split("\n") if text else []


def _without_magics(lines: list[str]) -> list[str]:
    try:
        ast.parse("\n".join(lines))
    except (SyntaxError, ValueError):
        pass
    else:
        return lines
    is_another_language = bool(re.match(r"%%(?!time|capture|prun)", lines[0]))
    changed = []
    for line in lines:
        code = line.lstrip()
        if is_another_language:
            changed.append(f"pass{_WAS}{line}")
        elif _MAGIC.fullmatch(code):
            timed = _TIMED.fullmatch(code)
            changed.append(f"{line.removesuffix(code)}{timed[1] if timed else 'pass'}{_WAS}{line}")
        else:
            changed.append(line)
    return changed


def place_of(script: str, line: int) -> tuple[int | None, int | None]:
    """The cell of a script's line, if it is a notebook's, and the line within that."""
    lines = script.split("\n")
    starts = [(place, match) for place, text in enumerate(lines[:line], 1) if (match := _CELL.fullmatch(text))]
    if MARK not in lines[:3] or not starts:
        return None, line
    return int(starts[-1][1][1]), None if "".join(lines[line - 1 : line]).endswith(_ADDED) else line - starts[-1][0]


def with_cells(message: str, script: str) -> str:
    """Its `line 40` as `cell 3, line 2`."""

    def named(match: re.Match[str]) -> str:
        cell, line = place_of(script, int(match[1]))
        return match[0] if cell is None else f"cell {cell}" + (f", line {line}" if line else "")

    return re.sub(r"^line (\d+)", named, message)


def repaired(notebook: dict[str, Any], script: str) -> str | None:
    """A cell that changed loses its outputs. None if a model's edit lost the cells."""
    opening, *parts = re.split(rf"(?m)^{_CELL.pattern}\n", script)
    code = dict(zip(map(int, parts[::2]), parts[1::2], strict=True))
    if [*map(str, code)] != _CELL.findall(as_script(notebook)):
        return None
    cells = [dict(cell) for cell in notebook["cells"]]
    imports = [line for line in opening.splitlines() if line.strip() and line not in _OPENING]
    has_pyplot = False
    for number, text in code.items():
        own = [
            line.partition(_WAS)[2] if _WAS in line else line for line in text.split("\n") if not line.endswith(_ADDED)
        ]
        own = "\n".join(own).rstrip().split("\n")
        has_pyplot |= any(re.search(r"import .*\bplt\b", line) for line in own)
        if own != (before := _lines_of(cells[number - 1])):
            if own[-1] != before[-1] and before[-1].isidentifier() and before[-1] in own:  # It is the cell's output.
                own.append(own.pop(len(own) - 1 - own[::-1].index(before[-1])))
            elif own[-1] != before[-1] and "#" not in own[-1]:
                own[-1] += ";"  # Or Jupyter would print what the fix returns.
            needed = [*imports, *([] if has_pyplot or "plt." not in "".join(own) else _OPENING[1:2])]
            first = int(own[0].startswith("%%"))
            source = "\n".join([*own[:first], *needed, *own[first:]]).splitlines(keepends=True)
            cells[number - 1] |= {"source": source, "outputs": [], "execution_count": None}
            imports, has_pyplot = [], has_pyplot or _OPENING[1] in needed
    return json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False) + "\n"
