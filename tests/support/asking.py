"""One call to the models of a list."""

from autogen_core.models import UserMessage

from figloop.configs.model_list import find_entries
from figloop.models.roles import model_for


async def ask(*entries, content="hello", **options):
    client = model_for("coder", find_entries(entries), None, None).client
    try:
        return await client.create([UserMessage(content=content, source="user")], **options)
    finally:
        await client.close()
