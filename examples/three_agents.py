"""A coder, a commander and a critic as an AutoGen team, which ends when the critic approves."""

import asyncio
from pathlib import Path

from autogen_agentchat.conditions import TextMentionTermination
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_agentchat.ui import Console

from figloop import CommanderAgent, PlotCoder, VisionCritic, model_client


async def main() -> None:
    data, model = Path(__file__).with_name("seattle-weather.csv"), model_client()
    commander = CommanderAgent(data=data)
    team = RoundRobinGroupChat(
        [PlotCoder("coder", model, data=data), commander, VisionCritic("critic", model)],
        termination_condition=TextMentionTermination("NO_ISSUES", sources=["critic"]),
        max_turns=12,
    )
    await Console(team.run_stream(task="How does the average daily high differ by month and by year?"))
    if result := commander.result:
        print(f"Stopped: {result.stop}. {result.reason}\n{result.report}")


asyncio.run(main())
