"""figloop: figures that have been measured and looked at.

The names below are the public interface. Each is imported when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from figloop.apps.asking import ask as ask
    from figloop.apps.bench.unicorn_checks import unicorn_checks as unicorn_checks
    from figloop.apps.checking import check as check
    from figloop.apps.looking import describe as describe
    from figloop.apps.looking import model_client as model_client
    from figloop.apps.looking import review as review
    from figloop.apps.looping import draw as draw
    from figloop.apps.looping import improve as improve
    from figloop.apps.looping import plot as plot
    from figloop.apps.looping import suggest as suggest
    from figloop.charts.chart import Chart as Chart
    from figloop.checks.evidence import Evidence as Evidence
    from figloop.configs.model_list import config_list_from_json as config_list_from_json
    from figloop.creators.figure_creator import FigureCreator as FigureCreator
    from figloop.creators.plot_coder import PlotCoder as PlotCoder
    from figloop.critics.vision import VisionCritic as VisionCritic
    from figloop.errors import FigloopError as FigloopError
    from figloop.group_chats.image_agent import ImageAgent as ImageAgent
    from figloop.records import Finding as Finding
    from figloop.runs.result import Result as Result
    from figloop.solvers.react_agent import ReActAgent as ReActAgent
    from figloop.tools.toolbox import tool as tool

_HOMES = {
    "Chart": "charts.chart",
    "Evidence": "checks.evidence",
    "FigloopError": "errors",
    "FigureCreator": "creators.figure_creator",
    "Finding": "records",
    "ImageAgent": "group_chats.image_agent",
    "PlotCoder": "creators.plot_coder",
    "ReActAgent": "solvers.react_agent",
    "Result": "runs.result",
    "VisionCritic": "critics.vision",
    "config_list_from_json": "configs.model_list",
    "ask": "apps.asking",
    "check": "apps.checking",
    "describe": "apps.looking",
    "draw": "apps.looping",
    "improve": "apps.looping",
    "model_client": "apps.looking",
    "plot": "apps.looping",
    "review": "apps.looking",
    "suggest": "apps.looping",
    "tool": "tools.toolbox",
    "unicorn_checks": "apps.bench.unicorn_checks",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'figloop' has no attribute {name!r}")
    return getattr(import_module(f"figloop.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
