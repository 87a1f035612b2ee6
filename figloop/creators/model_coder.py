"""What the coders that are models have in common, and their life as AutoGen agents."""

import asyncio
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage, TextMessage
from autogen_core import CancellationToken
from autogen_core.models import ChatCompletionClient

from figloop.creators.protocols import Brief, NoDraftError, QuestionError
from figloop.errors import ImagesRefusedError
from figloop.models.base import agent_name
from figloop.models.client import ModelClient, ToolsRefusedError
from figloop.notes import tell_user
from figloop.records import Draft, Round
from figloop.text import fenced


class ModelCoder(BaseChatAgent):
    """In a team it answers the first message with a fenced draft, and takes later ones as changes to make."""

    language = "python"

    def __init__(self, name: str, description: str, model_client: ChatCompletionClient, protocol: str) -> None:
        super().__init__(agent_name(name), description)
        self._client = ModelClient.wrapping(model_client)
        self._protocol = protocol
        self._conversation = Brief([])

    @property
    def _has_tools(self) -> bool:
        return self._protocol != "native" or self._client.model_info["function_calling"]

    @abstractmethod
    async def _write(self, brief: Brief) -> Draft:
        """One turn, with tools if it `_has_tools`."""

    async def write(self, brief: Brief) -> Draft:
        """What the model refuses is left out, and it is asked again."""
        if not self._client.sees_pictures:
            if brief.reference:
                tell_user(f"{self._client.name} does not accept pictures, so the coder does not see the reference.")
            brief = replace(brief, picture=None, reference=None)
        try:
            draft = await self._write(brief)
        except ToolsRefusedError:
            tell_user(f"{self._client.name} does not accept tools, so it answers in text.")
            return await self.write(brief)
        except ImagesRefusedError:
            if not (brief.picture or brief.reference):
                raise
            return await self.write(brief)
        return draft.model_copy(update={"author": f"{self.name} ({self._client.name})"})

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage,)

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        requests = [*self._conversation.requests, *(message.to_model_text() for message in messages)]
        self._conversation = Brief(requests, self._conversation.history)
        try:
            draft = await cancellation_token.link_future(asyncio.ensure_future(self.write(self._conversation)))
        except QuestionError as asked:
            return Response(chat_message=TextMessage(content=str(asked), source=self.name))
        except NoDraftError as error:
            return Response(chat_message=TextMessage(content=f"I have no draft. {error}", source=self.name))
        self._conversation = Brief(requests, [Round(index=0, parent=None, request=None, draft=draft)])
        return Response(chat_message=TextMessage(content=fenced(draft.source, self.language), source=self.name))

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        self._conversation = Brief([])
