"""Chooses the kind of run from what the user dropped in."""

from collections.abc import Sequence

from figloop.apps.studio.script_files import FromUploadedScript
from figloop.apps.studio.uploads import Upload
from figloop.creators.options import Options
from figloop.creators.session import Start
from figloop.creators.starts.drawing import FromDrawing
from figloop.creators.starts.file import FromPicture
from figloop.creators.starts.tables import FromTables
from figloop.errors import InputError


def start_for(given: Sequence[Upload], suggestion: str = "") -> tuple[Start, Options]:
    """`suggestion` is an upload's id and one of its charts, as `ID:0`. A picture beside other files is a reference."""
    tables, pictures, files = ([each for each in given if each.kind == kind] for kind in ("table", "picture", "file"))
    sources = [each for each in given if each.kind in ("script", "drawing")]
    if len(sources) > 1 or len(pictures) > 1 or (any(each.kind == "drawing" for each in sources) and (tables or files)):
        raise InputError(
            "Give tables, a script with its files, or one SVG, and at most one picture. Remove the others."
        )
    options = Options(like=pictures[0].path) if pictures and given[1:] else Options()
    for name in ("read_as", "header_row", "encoding", "missing"):
        options[name] = [entry for each in tables for entry in each.stated[name]]
    if sources:
        return FromDrawing(sources[0].path) if sources[0].kind == "drawing" else FromUploadedScript(
            sources[0], [*tables, *files]
        ), options
    if files:
        raise InputError(f"{files[0].preview['problem']} Drop in the script that reads it, or remove it.")
    offered = {
        f"{each.id}:{place}": (each, chart)
        for each in tables
        for place, chart in enumerate(each.preview["charts"].values())
    }
    if suggestion in offered:
        upload, chart = offered[suggestion]
        return FromTables([upload.source_at(upload.path)], chart=chart), options
    if tables:
        return FromTables([each.source_at(each.path) for each in tables]), options
    return FromPicture(pictures[0].path) if pictures else FromDrawing(), options
