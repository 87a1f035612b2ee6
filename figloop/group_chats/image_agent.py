"""An AutoGen agent that sees pictures, and remembers them."""

import os
from collections.abc import Sequence
from pathlib import Path

from autogen_agentchat.agents import BaseChatAgent
from autogen_agentchat.base import Response
from autogen_agentchat.messages import BaseChatMessage, MultiModalMessage, TextMessage
from autogen_core import CancellationToken, Image
from autogen_core.models import AssistantMessage, ChatCompletionClient, LLMMessage, SystemMessage, UserMessage

from figloop.errors import InputError, ModelError
from figloop.group_chats.tags import with_pictures
from figloop.models.base import agent_name, count_pictures, is_from_user
from figloop.models.client import ModelClient, is_whole
from figloop.models.images import ModelImage
from figloop.models.replies import without_thinking
from figloop.render.picture_sources import PictureSource, load_picture
from figloop.text import printable

MAX_PICTURES = 20
_PROMPT = "You answer questions about pictures. Say what you can see, and say so when you cannot tell."
_ASKS = 2


class BlankReplyError(ModelError):
    """The model said nothing, twice."""


class ImageAgent(BaseChatAgent):
    """Takes pictures in a MultiModalMessage, as `<img ...>` tags in text, or through `ask`.

    Tags attach files and URLs only in messages whose source starts with "user". In others they reach only `work_dir`.
    """

    def __init__(
        self,
        name: str,
        model_client: ChatCompletionClient,
        *,
        system_message: str = _PROMPT,
        work_dir: str | os.PathLike[str] | None = None,
    ) -> None:
        super().__init__(agent_name(name), system_message)
        self._client = ModelClient.wrapping(model_client)
        self._folders = [] if work_dir is None else [Path(work_dir)]
        self._opening: list[LLMMessage] = [SystemMessage(content=system_message)]
        self._history: list[LLMMessage] = []

    async def ask(self, text: str, *pictures: PictureSource) -> str:
        """One turn as the user. Pictures are paths, URLs, PIL images or matplotlib figures."""
        loaded = [ModelImage(await load_picture(picture)) for picture in pictures]
        message = MultiModalMessage(content=[text, *loaded], source="user")
        return (await self.on_messages([message], CancellationToken())).chat_message.to_text()

    @property
    def produced_message_types(self) -> Sequence[type[BaseChatMessage]]:
        return (TextMessage,)

    async def on_messages(self, messages: Sequence[BaseChatMessage], cancellation_token: CancellationToken) -> Response:
        heard = [part for message in messages for part in await self._heard(message)]
        # One message for all that was said, since many chat templates insist that the roles alternate.
        content = heard if any(isinstance(part, Image) for part in heard) else "".join(map(str, heard)).strip()
        history = [*self._history, *([UserMessage(content=content, source="user")] if content else [])]
        if not history or isinstance(history[-1], AssistantMessage):
            history.append(UserMessage(content="Go on, with something that has not been said.", source="user"))
        if count_pictures(history) > MAX_PICTURES:
            raise InputError(f"One conversation may hold {MAX_PICTURES} pictures. Start another for more.")
        for _ in range(_ASKS):
            reply = await self._client.create([*self._opening, *history], cancellation_token=cancellation_token)
            if text := printable(without_thinking(reply.content)) if isinstance(reply.content, str) else "":
                self._history = [*history, AssistantMessage(content=text, source=self.name)]
                text += "" if is_whole(reply) else " [cut off]"
                return Response(chat_message=TextMessage(content=text, source=self.name, models_usage=reply.usage))
        raise BlankReplyError(f'{self._client.name} gave an empty reply twice. Raise its "max_tokens", or ask again.')

    async def _heard(self, message: BaseChatMessage) -> list[str | Image]:
        own = is_from_user(message.source)
        content: list[str | Image] = []
        for part in message.content if isinstance(message, MultiModalMessage) else [message.to_model_text()]:
            if isinstance(part, Image):
                content.append(part if isinstance(part, ModelImage) else ModelImage(part.image))
                continue
            said = part if own or not part.strip() else f"\n\n{message.source}: {part}"
            pieces = await with_pictures(said, folders=None if own else self._folders)
            content += [each if isinstance(each, str) else ModelImage(each) for each in pieces]
        return [part for part in content if not isinstance(part, str) or part.strip()]

    async def on_reset(self, cancellation_token: CancellationToken) -> None:
        self._history = []
