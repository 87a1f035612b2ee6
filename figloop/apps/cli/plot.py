import os
from typing import Annotated

import typer

from figloop.apps.cli import flags


def plot(
    arguments: Annotated[list[str], typer.Argument(metavar='DATA... "REQUEST"', help="Tables, then what to show.")],
    out: flags.Out = None,
    rounds: flags.Rounds = 4,
    timeout: flags.Timeout = 60,
    budget: flags.Budget = None,
    formats: flags.Formats = "",
    config: flags.ConfigFile = None,
    model: flags.Model = None,
    coder_model: flags.CoderModel = None,
    critic_model: flags.CriticModel = None,
    no_model: flags.NoModel = False,
    trust_code: flags.TrustCode = False,
    style: flags.Style = None,
    size: flags.Size = None,
    dpi: flags.Dpi = None,
    guide: flags.Guide = None,
    ignore: flags.Ignore = None,
    min_font_size: flags.MinFontSize = None,
    as_json: flags.Json = False,
) -> None:
    """Make a reviewed figure from tables and a request.

    Exits 0 if it was approved, 1 with a figure that was not, and 2 with none.

    Example: figloop plot sales.csv "average profit by region"
    """
    from figloop.render.workers import warm_up

    warm_up()  # It imports matplotlib while this process imports pandas.
    from figloop.apps import plotting
    from figloop.apps.cli import terminal

    flags.load_dotenv()
    *data, request = arguments
    if os.path.isfile(request):
        data, request = arguments, ""
    with terminal.live_progress() as listener:
        result = plotting.plot(
            data,
            request,
            out=out,
            rounds=rounds,
            timeout=timeout,
            budget=budget,
            formats=formats,
            config=config,
            model=model,
            coder_model=coder_model,
            critic_model=critic_model,
            no_model=no_model,
            trust_code=trust_code or None,
            style=style,
            size=size,
            dpi=dpi,
            guide=guide,
            ignore=ignore,
            min_font_size=min_font_size,
            on_event=listener,
        )
    terminal.finish(result, as_json=as_json)
