"""Chooses the kind of run from what the user dropped in."""

from collections.abc import Sequence

from figloop.apps.studio.uploads import Uploads
from figloop.creators.session import Start
from figloop.creators.starts.drawing import FromDrawing
from figloop.creators.starts.file import FromPicture, from_source
from figloop.creators.starts.tables import FromTables
from figloop.errors import InputError
from figloop.sandbox.workers import is_guarded


def start_for(uploads: Uploads, ids: Sequence[str]) -> Start:
    given = [uploads.get(each) for each in dict.fromkeys(ids)]
    tables, others = [each for each in given if each.kind == "table"], [each for each in given if each.kind != "table"]
    if not given:
        return FromDrawing()
    if not others:
        return FromTables([each.path for each in tables])
    main = others[0]
    if len(others) > 1 or (tables and main.kind != "script"):
        raise InputError("Give tables, a script with its tables, or one SVG or picture. Remove the other files.")
    if main.kind == "picture":
        return FromPicture(main.path)
    data = uploads.beside(main, tables)
    return from_source(main.path, data, readable=tuple(data) if is_guarded() else None)
