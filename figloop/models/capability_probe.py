"""Finds out by asking whether a model answers, sees pictures and calls tools."""

from dataclasses import dataclass

from autogen_core.models import (
    AssistantMessage,
    FunctionExecutionResult,
    FunctionExecutionResultMessage,
    LLMMessage,
    UserMessage,
)
from autogen_core.tools import ToolSchema
from PIL import Image

from figloop.configs.model_list import ModelEntry
from figloop.errors import ModelError
from figloop.models.client import ModelClient, ToolsRefusedError
from figloop.models.endpoint import Endpoint
from figloop.models.images import ModelImage

_TOOL: ToolSchema = {
    "name": "report_number",
    "description": "Reports a number.",
    "parameters": {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]},
}


@dataclass(frozen=True)
class Abilities:
    sees: bool
    calls_tools: bool


async def try_model(entry: ModelEntry) -> Abilities:
    """Raises if it does not answer at all. Some servers drop pictures in silence, so the answer is checked."""
    client = ModelClient([Endpoint.from_entry(entry.model_copy(update={"cache_seed": None, "max_retries": 0}))])
    try:
        await client.create([UserMessage(content="Reply with the word OK.", source="user")])
        return Abilities(await _sees(client), await _calls_tools(client))
    finally:
        await client.close()


async def _sees(client: ModelClient) -> bool:
    try:
        reply = await client.create([_about_a_picture()])
    except ModelError:
        return False
    return "yellow" in str(reply.content).lower()


async def _calls_tools(client: ModelClient) -> bool:
    """Raises if it calls one and then fails on the result, as it would in the middle of a run."""
    messages: list[LLMMessage] = [UserMessage(content="Report the number 7.", source="user")]
    try:
        reply = await client.create(messages, tools=[_TOOL])
    except ToolsRefusedError:
        return False
    if isinstance(reply.content, str):
        return False
    results = [FunctionExecutionResult(call_id=call.id, name=call.name, content="Noted.") for call in reply.content]
    messages += [
        AssistantMessage(content=reply.content, source="model"),
        FunctionExecutionResultMessage(content=results),
    ]
    await client.create([*messages, *([_about_a_picture()] if client.sees_pictures else [])], tools=[_TOOL])
    return True


def _about_a_picture() -> UserMessage:
    picture = ModelImage(Image.new("RGB", (128, 128), "yellow"))
    return UserMessage(content=["What colour is this picture?", picture], source="user")
