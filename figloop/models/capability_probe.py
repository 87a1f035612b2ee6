"""Finds out by asking whether a model answers, sees pictures and calls tools."""

from dataclasses import dataclass

from autogen_core.models import UserMessage
from autogen_core.tools import ToolSchema
from PIL import Image

from figloop.configs.model_list import ModelEntry
from figloop.errors import ModelError
from figloop.models.client import ModelClient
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
    picture = ModelImage(Image.new("RGB", (128, 128), "yellow"))
    try:
        reply = await client.create([UserMessage(content=["What colour is this picture?", picture], source="user")])
    except ModelError:
        return False
    return "yellow" in str(reply.content).lower()


async def _calls_tools(client: ModelClient) -> bool:
    try:
        reply = await client.create([UserMessage(content="Report the number 7.", source="user")], tools=[_TOOL])
    except ModelError:
        return False
    return not isinstance(reply.content, str)
