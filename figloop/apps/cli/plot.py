import os
from typing import TYPE_CHECKING, Annotated, Any

import typer

from figloop.apps.cli.loop_flags import loop_command

if TYPE_CHECKING:
    from figloop.runs.result import Result


@loop_command()
def plot(
    arguments: Annotated[
        list[str], typer.Argument(metavar='DATA... "REQUEST"', help="Tables (- for standard input), then what to show.")
    ],
    **options: Any,
) -> "Result":
    """Make a reviewed figure from tables and a request.

    Exits 0 if it was approved, 1 with a figure that was not, and 2 with none.

    Example: figloop plot sales.csv "average profit by region"
    """
    from figloop.sandbox.selection import warm_up

    warm_up()  # It imports matplotlib while this process imports pandas.
    from figloop.api import plot as api
    from figloop.tables.extracts.database_files import DATABASE_SUFFIXES
    from figloop.tables.sources import SUFFIXES

    *data, request = arguments
    is_a_table = request == "-" or os.path.isfile(request.partition("#")[0]) or os.path.isfile(request)
    ends_like_one = request.lower().partition("#")[0].endswith((*SUFFIXES, *DATABASE_SUFFIXES))
    if is_a_table or (" " not in request and ends_like_one):
        data, request = arguments, ""
    return api.plot(data, request, **options)
