"""The commander as an AutoGen agent."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from typing import Unpack

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseAgentEvent, BaseChatMessage, MultiModalMessage, TextMessage
from autogen_core import CancellationToken
from autogen_core.models import RequestUsage

from figloop.creators.conversation import Conversation
from figloop.creators.options import Options, resolve
from figloop.errors import FigloopError
from figloop.models.base import agent_name, is_from_user
from figloop.models.images import ModelImage
from figloop.records import Event, Listener, Noted, RoundDone, Usage
from figloop.render import pictures
from figloop.runs import summary
from figloop.runs.result import Result
from figloop.tables.sources import Data, as_list
from figloop.text import printable

_DESCRIPTION = "Makes a reviewed figure from a table and a request, and revises it when asked."


class FigureCreator(BaseChatAgent):
    """Runs the figure loop on each message, and replies with the picture. A follow-up revises the last figure.

    Tables come from `data`, or from paths and URLs in messages whose source starts with "user".
    """

    def __init__(
        self,
        name: str = "figure_creator",
        *,
        data: Data | None = None,
        description: str = _DESCRIPTION,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(agent_name(name), description)
        self._data, self._options = as_list(data), resolve(options)
        self._conversation = Conversation(self._data, self._options)

    @property
    def result(self) -> Result | None:
        """The run so far, also after a cancellation."""
        return self._conversation.result

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (MultiModalMessage, TextMessage)

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        *_, response = [item async for item in self.on_messages_stream(messages, cancellation_token)]
        assert isinstance(response, Response)
        return response

    async def on_messages_stream(
        self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken
    ) -> AsyncGenerator[BaseAgentEvent | BaseChatMessage | Response]:
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        spent = self.result.usage if self.result else Usage()
        work = asyncio.ensure_future(self._answer(messages, events.put_nowait))
        work.add_done_callback(lambda _: events.put_nowait(None))
        cancellation_token.link_future(work)
        told: list[BaseAgentEvent | BaseChatMessage] = []
        try:
            while (event := await events.get()) is not None:
                self._options.listener(event)
                if text := _as_text(event):
                    told.append(TextMessage(content=text, source=self.name))
                    yield told[-1]
        finally:
            work.cancel()
            await asyncio.wait([work])
        yield Response(chat_message=work.result() or self._reply(spent), inner_messages=told)

    async def _answer(self, messages: Sequence[BaseChatMessage], listener: Listener) -> TextMessage | None:
        """A refusal, or None when the loop ran."""
        request = "\n".join(filter(None, map(_words, messages)))
        users_words = "\n".join(_words(each) for each in messages if is_from_user(each.source))
        if not request and self.result is not None:
            return None
        try:
            await self._conversation.ask(request, users_words, listener)
        except FigloopError as error:
            return TextMessage(content=printable(str(error)), source=self.name, metadata={"stop": "error"})
        return None

    def _reply(self, spent: Usage) -> BaseChatMessage:
        result = self.result
        assert result is not None
        text, usage = "\n".join(summary.closing(result)), result.usage - spent
        tokens = RequestUsage(usage.prompt_tokens, usage.completion_tokens)
        facts = {"stop": result.stop.value, "folder": str(result.folder)}
        if result.figure is None or summary.unchanged(result):  # An earlier picture is no answer to this message.
            return TextMessage(content=text, source=self.name, metadata=facts, models_usage=tokens)
        picture = ModelImage(pictures.decode(result.figure.read_bytes(), str(result.figure)))
        facts["figure"] = str(result.figure)
        return MultiModalMessage(content=[text, picture], source=self.name, metadata=facts, models_usage=tokens)

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        await self._conversation.close()
        self._conversation = Conversation(self._data, self._options)

    async def close(self) -> None:
        await self._conversation.close()


def _words(message: BaseChatMessage) -> str:
    if isinstance(message, MultiModalMessage):
        return " ".join(part for part in message.content if isinstance(part, str))
    return message.to_model_text()


def _as_text(event: Event) -> str | None:
    if isinstance(event, RoundDone):
        return summary.as_text(event.round)
    return event.note if isinstance(event, Noted) else None
