"""A script file of the user's: reads it, and runs it as it would run by hand."""

import json
import re
import tokenize
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from figloop.configs.files import read_bytes
from figloop.errors import InputError
from figloop.render.capture import Capture, capture
from figloop.sandbox.policy import Policy, ReadableFiles, ScriptLocation

MAX_MEGABYTES = 5


def read_script(path: Path) -> str:
    content = read_bytes(path, MAX_MEGABYTES, "Move its data to a file.")
    if path.suffix == ".ipynb":
        raise InputError(f"{path} is a notebook. Call figloop.check(fig) in it, or export it as a script.")
    try:
        is_wide = content[:2] in (b"\xff\xfe", b"\xfe\xff")
        lines = iter(content.replace(b"\r", b"\n").splitlines(keepends=True))
        script = content.decode("utf-16" if is_wide else tokenize.detect_encoding(lambda: next(lines, b""))[0])
    except (SyntaxError, UnicodeDecodeError):
        script = content.decode("cp1252", errors="replace")
    if "\0" in script:
        raise InputError(f"{path} is not a Python script. Give the script that draws the figure.")
    return re.sub("\r\n?", "\n", script)


def recorded_inputs(script: Path) -> dict[str, Path]:
    """The inputs of the run folder that holds this script, at its top or in a round."""
    for folder in (script.parent, *script.parents[2:3]):
        with suppress(OSError, ValueError, KeyError, TypeError):
            files = {name: folder / name for name in json.loads((folder / "run.json").read_bytes())["inputs"]}
            return {
                name: file for name, file in files.items() if file.resolve().is_relative_to(folder) and file.is_file()
            }
    return {}


async def run_by_hand(script: str, path: Path, policy: Policy, reach: ReadableFiles) -> tuple[Capture, Policy]:
    """In the script's folder, and failing that in the current one: people run scripts from both."""
    path = path.resolve()
    first = replace(policy, home=ScriptLocation(path, path.parent, reach))
    captured = await capture(script, first)
    if captured.crashed and Path.cwd() != path.parent:
        second = replace(policy, home=ScriptLocation(path, Path.cwd(), reach))
        retried = await capture(script, second)
        if retried.error is None or (
            "FileNotFoundError" in (captured.error or "") and "FileNotFoundError" not in retried.error
        ):
            return retried, second
    return captured, first


def with_replaced(policy: Policy, replacements: Mapping[str, Path], files_read: list[str]) -> Policy:
    """The policy under which the script finds other content wherever it read a file of one of these names."""
    places = {*policy.inputs, *replacements, *(files_read if policy.home else ())}
    places |= {str(path) for path in (policy.home.readable or () if policy.home else ())}
    swapped = {place: replacements[Path(place).name] for place in places if Path(place).name in replacements}
    return replace(policy, inputs={**policy.inputs, **swapped})
