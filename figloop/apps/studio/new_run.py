"""Chooses the kind of run from what the user dropped in."""

from collections.abc import Sequence

from figloop.api.figures import improving_session
from figloop.apps.studio.uploads import Uploads
from figloop.creators.draw_session import DrawSession
from figloop.creators.options import Choices
from figloop.creators.plot_session import PlotSession
from figloop.creators.review_session import ReviewSession
from figloop.creators.session import Session
from figloop.errors import InputError
from figloop.sandbox.workers import is_guarded


def session_for(uploads: Uploads, ids: Sequence[str], choices: Choices) -> Session:
    given = [uploads.get(each) for each in dict.fromkeys(ids)]
    tables, others = [each for each in given if each.kind == "table"], [each for each in given if each.kind != "table"]
    if not given:
        return DrawSession(None, choices, "resvg")
    if not others:
        return PlotSession([each.path for each in tables], choices, names_in_prose=False)
    main = others[0]
    if len(others) > 1 or (tables and main.kind != "script"):
        raise InputError("Give tables, a script with its tables, or one SVG or picture. Remove the other files.")
    if main.kind == "picture":
        return ReviewSession(main.path, choices)
    data = uploads.beside(main, tables)
    return improving_session(main.path, list(data), None, choices, reach=tuple(data) if is_guarded() else None)
