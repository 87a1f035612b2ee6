"""An agent's model: its system message, its replies, its cache and its usage."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from figloop.classic.core.async_bridge import in_thread
from figloop.classic.core.messaging import Messaging
from figloop.classic.core.reply_functions import Agent, ReplyOutcome
from figloop.classic.exceptions import refuse
from figloop.classic.llm.model_messages import with_speaker
from figloop.classic.llm.usage import Summary
from figloop.classic.llm.wrapper import OpenAIWrapper
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message
from figloop.models.cache import Store

_caches: ContextVar[Mapping[Agent, Store | None] | None] = ContextVar("caches", default=None)


@contextmanager
def caching(agents: Iterable[Agent], cache: Store | None) -> Iterator[None]:
    """For one chat. It is not set on the agents, which may be in other chats meanwhile."""
    token = _caches.set({**(_caches.get() or {}), **dict.fromkeys(agents, cache)})
    try:
        yield
    finally:
        _caches.reset(token)


class ModelReplies(Messaging):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.client: OpenAIWrapper | None = None
        self._oai_system_message: list[Message] = [{"content": "", "role": "system"}]
        self._own_cache: Store | None = None

    @property
    def system_message(self) -> Any:
        return self._oai_system_message[0]["content"]

    def update_system_message(self, system_message: str | list[Any]) -> None:
        self._oai_system_message[0]["content"] = system_message

    @property
    def client_cache(self) -> Store | None:
        return (_caches.get() or {}).get(self, self._own_cache)

    @client_cache.setter
    def client_cache(self, cache: Store | None) -> None:
        self._own_cache = cache

    def generate_oai_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        """`config` may be another OpenAIWrapper."""
        client = config if isinstance(config, OpenAIWrapper) else self.client
        if client is None:
            return False, None
        said = self._for_the_model(self._oai_system_message + self._heard(messages, sender), sender)
        if getattr(sender, "_is_a_group", False):
            said = [with_speaker(message) for message in said]
        # Tools are registered after the client is made.
        tools = {name: (self.llm_config or {}).get(name) for name in ("tools", "functions") if client is self.client}
        context = self._last_heard(messages, sender).get("context")
        return True, client.reply(said, context=context, cache=self.client_cache, **tools)

    async def a_generate_oai_reply(self, *arguments: Any, **options: Any) -> ReplyOutcome:
        return await in_thread(self.generate_oai_reply, *arguments, **options)

    def _for_the_model(self, messages: list[Message], sender: Messaging | None) -> list[Message]:
        return [message for message in messages if message.get("role") != "system" or message["content"]]

    def register_model_client(self, *arguments: Any, **options: Any) -> None:
        refuse(type(self).__name__, ["register_model_client"])

    def reset(self) -> None:
        super().reset()
        if self.client:
            self.client.clear_usage_summary()

    def get_actual_usage(self) -> Summary | None:
        return self.client.actual_usage_summary if self.client else None

    def get_total_usage(self) -> Summary | None:
        return self.client.total_usage_summary if self.client else None

    def print_usage_summary(self, mode: str | Sequence[str] = ("actual", "total")) -> None:
        transcript.say(f"Agent '{self.name}':" if self.client else f"Agent '{self.name}' has no model, and so no cost.")
        if self.client:
            self.client.print_usage_summary(mode)
