"""The options that `plot`, `improve` and `FigureCreator` share."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict

from figloop.checks.run_rules import active_rules
from figloop.configs.model_list import Config
from figloop.configs.settings import DateOrder, DecimalMark, Settings, load_settings
from figloop.critics.panel import Critics
from figloop.errors import InputError
from figloop.records import Listener
from figloop.runs.folder import EXPORTS, RUNS
from figloop.sandbox.policy import Limits, limits_for

if TYPE_CHECKING:
    from autogen_core.models import ChatCompletionClient

DEFAULT_ROUNDS, MAX_ROUNDS = 4, 100


class Options(TypedDict, total=False):
    out: str | os.PathLike[str] | None
    rounds: int
    timeout: float
    budget: int | None
    formats: str | Sequence[str]
    config: Config | None
    model: "str | ChatCompletionClient | None"
    coder_model: "str | ChatCompletionClient | None"
    critic_model: "str | ChatCompletionClient | None"
    critics: Critics
    protocol: Literal["native", "react", "line"]
    no_model: bool
    trust_code: bool | None
    style: str | None
    size: str | None
    dpi: int | None
    guide: str | None
    decimal: DecimalMark | None
    date_order: DateOrder | None
    ignore: Sequence[str] | None
    min_font_size: float | None
    on_event: Listener | None


class Choices:
    """Options, checked, with the project's settings and the defaults filled in."""

    def __init__(self, options: Options, *near: Path) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unexpected option {min(unknown)!r}; the options are {', '.join(Options.__annotations__)}")
        self.given = options
        self.settings: Settings = load_settings(*near, **{name: options.get(name) for name in Settings.model_fields})
        active_rules(self.settings)
        self.limits: Limits = limits_for(options.get("timeout"))
        self.rounds = options.get("rounds", DEFAULT_ROUNDS)
        self.budget = options.get("budget")
        self.out = Path(out) if (out := options.get("out")) is not None else None
        self.protocol: str = options.get("protocol", "native")
        self.runs = Path(RUNS)
        self.formats = _formats(options.get("formats", ()))
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"--rounds must be from 1 to {MAX_ROUNDS}.")
        if self.protocol not in ("native", "react", "line"):
            raise InputError(f"--protocol {self.protocol!r} is not known. Choose native, react or line.")
        if self.budget is not None and self.budget < 1:
            raise InputError("--budget must be a positive number of tokens.")


def _formats(given: str | Sequence[str]) -> list[str]:
    listed = (given if isinstance(given, str) else ",".join(given)).lower().split(",")
    formats = [name for name in dict.fromkeys(each.strip(" .") for each in listed) if name not in ("", "png")]
    if unknown := [name for name in formats if name not in EXPORTS]:
        raise InputError(f"--format {unknown[0]!r} is not known. Choose from {', '.join(EXPORTS)}.")
    return formats
