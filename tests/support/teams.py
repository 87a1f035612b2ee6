"""The three-agent team, on the models that the `models` fixture lists."""

from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.teams import RoundRobinGroupChat

from figloop import CommanderAgent, PlotCoder, VisionCritic, model_client
from tests.support.results import values

TOTALS = {"North": 2526, "South": 2898, "West": 4014}


def trio(data=None, **options):
    coder, critic = PlotCoder("coder", model_client("coder"), data=data), VisionCritic("critic", model_client("critic"))
    return coder, CommanderAgent(data=data, **options), critic


def team_of(*members, turns=12):
    return RoundRobinGroupChat(
        list(members), termination_condition=TextMentionTermination("NO_ISSUES"), max_turns=turns
    )


def totals(result):
    return {row["x"]: float(row["y"]) for row in values(result)}


def ended_on_approval(outcome):
    return "NO_ISSUES" in outcome.stop_reason
