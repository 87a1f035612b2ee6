import secrets
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import typer

from figloop.apps.cli.loop_flags import with_loop_options


@with_loop_options(without=("out", "formats", "like", "as_json"))
def studio(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each run.")] = Path("figloop-runs"),
    port: Annotated[int, typer.Option(metavar="N", help="The port; 0 picks a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="From a terminal, open the page.")] = True,
    **options: Any,
) -> None:
    """Watch and steer the loop in a local web page. It needs no key.

    Example: figloop studio
    """
    from figloop.sandbox.selection import warm_up

    warm_up()
    import asyncio
    import webbrowser

    from figloop.apps.loopback import listen
    from figloop.apps.studio import app

    models = asyncio.run(app.models_in(options))  # type: ignore[arg-type]
    listener, token = listen(port), secrets.token_urlsafe(18)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/"
    print(f"The studio is at {address}", flush=True)
    if browser and sys.stdout.isatty():
        webbrowser.open(address)
    with suppress(KeyboardInterrupt):
        app.serve(listener, token, out.expanduser(), options, models)  # type: ignore[arg-type]
