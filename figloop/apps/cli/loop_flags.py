"""The options of every command that runs the loop, declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

from figloop.apps.cli import flags
from figloop.configs.files import load_dotenv

if TYPE_CHECKING:
    from figloop.runs.result import Result


def _shared(
    out: flags.Out = None,
    rounds: flags.Rounds = 4,
    timeout: flags.Timeout = 60,
    budget: flags.Budget = None,
    formats: flags.Formats = "",
    config: flags.ConfigFile = None,
    model: flags.Model = None,
    coder_model: flags.CoderModel = None,
    critic_model: flags.CriticModel = None,
    analyst_model: flags.AnalystModel = None,
    no_analyst: flags.NoAnalyst = False,
    critics: flags.CriticCount = None,
    critic: flags.NamedCritics = None,
    protocol: flags.Protocol = "native",
    no_model: flags.NoModel = False,
    trust_code: flags.TrustCode = False,
    style: flags.Style = None,
    preset: flags.Preset = None,
    journal: flags.Journal = None,
    size: flags.Size = None,
    dpi: flags.Dpi = None,
    svg_text: flags.SvgText = False,
    guide: flags.Guide = None,
    like: flags.Like = None,
    decimal: flags.Decimal = None,
    date_order: flags.DateOrder = None,
    encoding: flags.Encoding = None,
    header_row: flags.HeaderRow = None,
    missing: flags.Missing = None,
    read_as: flags.ReadAs = None,
    ignore: flags.Ignore = None,
    min_font_size: flags.MinFontSize = None,
    as_json: flags.Json = False,
) -> None:
    """Only its signature is used."""


TABLE_OPTIONS = ("decimal", "date_order", "encoding", "header_row", "missing", "read_as")
ANALYST_OPTIONS = ("analyst_model", "no_analyst")
Command = Callable[..., None]


def with_loop_options(*, without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Gives a command the shared options as `**options`."""

    def decorate(run: Command) -> Command:
        @wraps(run)
        def command(**options: Any) -> None:
            load_dotenv()
            options["critics"] = flags.panel(options["critics"], options.pop("critic"))
            options["analyst"] = not options.pop("no_analyst", False)
            for switch in ("trust_code", "svg_text"):  # None leaves the project's setting in force.
                options[switch] = options.get(switch) or None
            run(**options)

        own = [
            parameter
            for parameter in inspect.signature(run).parameters.values()
            if parameter.kind is not parameter.VAR_KEYWORD
        ]
        shared = [
            parameter for parameter in inspect.signature(_shared).parameters.values() if parameter.name not in without
        ]
        command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
        return command

    return decorate


def loop_command(
    *, without: tuple[str, ...] = (), show_changes: bool = False
) -> Callable[[Callable[..., "Result"]], Command]:
    """For a command that makes one run: shows its progress, and prints its Result."""

    def decorate(start: Callable[..., "Result"]) -> Command:
        @with_loop_options(without=without)
        @wraps(start)
        def command(*, as_json: bool, **options: Any) -> None:
            from figloop.apps.cli import terminal

            with terminal.live_progress() as listener:
                result = start(**options, on_event=listener)
            if result.doubts and not as_json and not options.get("in_place"):
                from figloop.apps.cli.questions import somebody_is_there, with_answers

                result = with_answers(result, options) if somebody_is_there() else result
            if show_changes and not as_json:
                terminal.show_changes(result)
            terminal.finish(result, as_json=as_json)

        return command

    return decorate
