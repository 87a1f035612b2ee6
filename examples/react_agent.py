"""A ReAct agent is told a name, asked the weather in two cities, and then asked what it was told."""

import asyncio

from figloop import ReActAgent, tool

SAMPLE_WEATHER = {"oslo": "4 °C, sleet", "lisbon": "17 °C, sunny"}


@tool
def weather(city: str) -> str:
    """Sample weather for a city."""
    return SAMPLE_WEATHER.get(city.lower(), "no record of that city")


async def main() -> None:
    agent = ReActAgent("assistant", "You help with travel plans.", [weather])
    for message in ("My name is Robin.", "What is the weather in Oslo and in Lisbon?", "What is my name?"):
        result = await agent.run(message)
        print(f"> {message}\n{result.messages[-1].to_text()}")


asyncio.run(main())
