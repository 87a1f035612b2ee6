"""The figure loop as an AutoGen agent, with a follow-up."""

import asyncio
from pathlib import Path

from autogen_agentchat.ui import Console

from figloop import FigureCreator


async def main() -> None:
    creator = FigureCreator(data=Path(__file__).with_name("seattle-weather.csv"))
    await Console(creator.run_stream(task="show both temperature high and low"))
    await Console(creator.run_stream(task="make it monthly"))
    await creator.close()


asyncio.run(main())
