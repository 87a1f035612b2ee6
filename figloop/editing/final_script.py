"""Turns a judged draft into the `figure.py` that the user leaves with."""

import ast
import re
from collections.abc import Mapping, Sequence

from figloop.configs.journals import JournalRules
from figloop.editing.source import ScriptSource, saves_or_shows, with_imports
from figloop.records import Draft
from figloop.render.capture import CapturedFigure
from figloop.text import keywords, literal

PICTURE = "figure.png"
_MODEL_MARK = "# A model wrote or edited this script, so figloop runs it only in its strict sandbox.\n"


def is_model_written(script: str) -> bool:
    return _MODEL_MARK in script


def without_model_mark(script: str) -> str:
    return script.replace(_MODEL_MARK, "")


def deliverable(
    draft: Draft,
    shot: CapturedFigure | None,
    renamed: Mapping[str, str],
    *,
    as_utf8: bool = True,
    journal: JournalRules | None = None,
) -> str:
    """The script, made to write figure.png, and marked if a model touched it: the mark travels with any copy."""
    script = draft.source
    if shot:
        script = saving_picture(script, shot)
        if journal:
            script = _saving_for(journal, script, shot)
        if shot.missing_folders:
            script = _making_folders(script, shot.missing_folders)
        if renamed:
            script = _with_paths_renamed(script, renamed)
    if as_utf8:  # The file is written as UTF-8, so a line that declares otherwise would garble it.
        script = re.sub(r"\A((?:#.*\n)?#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", script)
    return _MODEL_MARK + without_model_mark(script) if draft.origin == "model" else script


def _saving_for(journal: JournalRules, script: str, shot: CapturedFigure) -> str:
    """The journal's file is written after the picture, whose layout it would otherwise move."""
    name = f"figure.{journal.formats[0]}"
    try:
        source = ScriptSource(script)
    except SyntaxError:
        return script
    saves = [call for call in source.calls("savefig") if call.args and getattr(call.args[0], "value", "") == PICTURE]
    statement = source.statement_at(saves[-1].lineno) if saves else None
    if not isinstance(statement, ast.Expr) or name in (file.name for file in shot.scene.files):
        return script
    if name.endswith("tiff"):
        line = flat_tiff(literal(PICTURE), literal(name), shot.scene.dpi)
    else:
        line = source.code(saves[-1]).replace(source.code(saves[-1].args[0]), literal(name), 1)
    return with_imports(source.edited(source.insert_below(statement, [line])), [line])


def flat_tiff(picture: str, tiff: str, dpi: float) -> str:
    """The line that writes a TIFF without the alpha channel that matplotlib gives it. The paths are code."""
    options = keywords({"dpi": (round(dpi), round(dpi)), "compression": "tiff_lzw"})
    return f'Image.open({picture}).convert("RGB").save({tiff}{options})'


def _making_folders(script: str, folders: Sequence[str]) -> str:
    """The sandbox made them for the script, and nothing would where the user runs it."""
    try:
        source = ScriptSource(script)
    except SyntaxError:
        return script
    lines = [f"os.makedirs({literal(folder)}, exist_ok=True)" for folder in folders]
    return with_imports(source.edited([source.insert_after(source.last_leading_import, lines)]), lines)


def _with_paths_renamed(script: str, renamed: Mapping[str, str]) -> str:
    source = ScriptSource(script)
    constants = (node for node in ast.walk(source.tree) if isinstance(node, ast.Constant))
    paths = [(node, renamed[node.value]) for node in constants if isinstance(node.value, str) and node.value in renamed]
    return source.edited(source.replace(node, literal(name)) for node, name in paths)


def saving_picture(script: str, shot: CapturedFigure) -> str:
    if PICTURE in shot.saved_as or not shot.sites:
        return script
    try:
        source = ScriptSource(script)
    except SyntaxError:  # It ran under --python in a newer Python than this one.
        return script
    site = shot.sites[0]
    options = keywords({str(name): value for name, value in shot.options.items()})
    lines = [f'{site.figure}.savefig("{PICTURE}"{options})']
    statement = source.statement_at(site.line) if site.line else None
    if statement is not None and site.figure == "plt.gcf()" and not saves_or_shows(statement):
        return script  # Another module makes and saves the figure, which no line here can reach.
    return with_imports(source.edited(source.insert_before(statement, lines)), lines)
