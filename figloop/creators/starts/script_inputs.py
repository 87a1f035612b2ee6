"""The files that a user's script read, which go with it into the run folder."""

import ast
import os
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from figloop.editing.source import ScriptSource
from figloop.key_files import may_hold_keys
from figloop.render.capture import Capture
from figloop.sandbox.policy import ScriptLocation
from figloop.tables.reading.archives import MAX_BYTES
from figloop.tables.sources import free_name


@dataclass
class ScriptInputs:
    files: dict[str, Path] = field(default_factory=dict)
    """By their names in the run folder."""
    left_out: list[str] = field(default_factory=list)
    """The names that the others would have there."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The script's own spelling of a path, and the name that takes its place."""
    folders: list[Path] = field(default_factory=list)
    """Where it writes, relative to where it runs."""
    notes: list[str] = field(default_factory=list)


def script_inputs(script: str, captured: Capture, home: ScriptLocation, taken: Collection[str]) -> ScriptInputs:
    found = ScriptInputs()
    spelled = paths_spelled_in(script, home.cwd)
    # A library written in C opens files unseen, so the script's own words count too, unless it wrote there.
    unseen = [
        path for path in spelled.values() if path.suffix.lower() in (".h5", ".hdf5", ".nc", ".parquet", ".feather")
    ]
    for path in dict.fromkeys([*map(Path, captured.files_read), *unseen]):
        if path == home.script or not path.is_file():
            continue
        name = _name_for(found, path, [words for words, meant in spelled.items() if meant == path], home, taken)
        if may_hold_keys(path):
            found.left_out.append(name)
            found.notes.append(f"{path.name} may contain keys, so it is neither copied nor shown to a model's code.")
        elif path.stat().st_size > MAX_BYTES:
            found.left_out.append(name)
            found.notes.append(f"{path.name} is too large to copy into the run folder. Put it there to run figure.py.")
        else:
            found.files[name] = path
    written = map(Path, captured.folders_written)
    found.folders = [folder.relative_to(home.cwd) for folder in written if folder.is_relative_to(home.cwd)]
    return found


def _name_for(
    found: ScriptInputs, path: Path, spellings: list[str], home: ScriptLocation, taken: Collection[str]
) -> str:
    """Its name in the run folder, to which the script is pointed."""
    base = next((folder for folder in (home.script.parent, home.cwd) if path.is_relative_to(folder)), None)
    base = home.cwd if spellings and path.is_relative_to(home.cwd) else base
    wanted = path.relative_to(base).as_posix() if base and path.relative_to(base).parts[0] != "rounds" else path.name
    name = free_name(wanted, [*taken, *found.files, *found.left_out])
    found.renamed |= {words: name for words in spellings if os.path.normpath(words) != os.path.normpath(name)}
    if not spellings and (base is None or name != wanted):
        found.notes.append(f"In the run folder, {path.name} is {name}. Point figure.py at that name to run it there.")
    return name


def paths_spelled_in(script: str, cwd: Path) -> dict[str, Path]:
    try:
        constants = [node.value for node in ast.walk(ScriptSource(script).tree) if isinstance(node, ast.Constant)]
    except SyntaxError:
        return {}
    words = [
        constant
        for constant in constants
        if isinstance(constant, str) and 0 < len(constant) < 500 and constant.isprintable()
    ]
    paths = {word: os.path.normpath(cwd / os.path.expanduser(word)) for word in words}
    return {word: Path(path) for word, path in paths.items() if os.path.isfile(path)}
