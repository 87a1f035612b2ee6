"""Builds the coder for a run. A model coder is imported only when there is a model, since AutoGen is slow to."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from figloop.creators.options import ResolvedOptions
from figloop.creators.protocols import Coder
from figloop.editing.house_style import HouseStyle
from figloop.errors import InputError
from figloop.sandbox.workers import is_guarded
from figloop.tables.table import Table

if TYPE_CHECKING:
    from figloop.models.client import ModelClient

_CHARTS_ONLY = (
    "This system cannot sandbox a model's code, so the coder works through charts alone. "
    "Pass --trust-code to let it run scripts with your own rights."
)


def may_run_code(options: ResolvedOptions) -> bool:
    return is_guarded() or options.settings.trust_code


def plot_coder(
    client: "ModelClient", tables: Sequence[Table], options: ResolvedOptions, advice: Sequence[str] = ()
) -> tuple[Coder, list[str]]:
    """The coder, and notes for the user. `advice` are paragraphs for its prompt."""
    from figloop.creators.plot_coder import PlotCoder, PlotContext

    code_allowed, settings = may_run_code(options), options.settings
    if not code_allowed and not tables:
        raise InputError(f"{_CHARTS_ONLY} A chart needs a table, and none was named.")
    house = HouseStyle.from_settings(settings)
    advice = [*advice, *([f"House guide: {settings.guide}"] if settings.guide else [])]
    advice += [f"The house style is applied for you: {house.describe()}. Do not undo it."] if house.describe() else []
    context = PlotContext(tables, advice, code_allowed, own_look=house.style is None)
    coder = PlotCoder("coder", client, protocol=options.protocol, _context=context)
    return coder, [] if code_allowed else [_CHARTS_ONLY]


def draw_coder(client: "ModelClient", size: tuple[int, int], options: ResolvedOptions) -> Coder:
    from figloop.creators.draw_coder import DrawCoder

    return DrawCoder("coder", client, size, options)
