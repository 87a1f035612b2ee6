"""An agent that is a whole group chat inside."""

from collections.abc import Callable
from typing import Any

from figloop.classic.core import summaries
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.core.reply_functions import ReplyOutcome
from figloop.classic.groups.manager import GroupChatManager
from figloop.classic.messages.content import Message, content_str
from figloop.classic.messages.model_text import marked_like

_PROMPT = "ReplyOutcome the first request from what the team found, and do not mention their discussion."


class SocietyOfMindAgent(ConversableAgent):
    """`response_preparer` makes its reply from the group's messages: a prompt for its model, or a function."""

    def __init__(
        self,
        name: str,
        chat_manager: GroupChatManager,
        response_preparer: str | Callable[[ConversableAgent, list[Message]], Any] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name, "", **options)
        self.chat_manager, self.response_preparer = chat_manager, response_preparer
        self.replace_reply_func(ConversableAgent.generate_oai_reply, SocietyOfMindAgent.generate_inner_monologue_reply)

    def update_chat_manager(self, chat_manager: GroupChatManager) -> None:
        self.chat_manager = chat_manager

    def generate_inner_monologue_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        *earlier, request = self._heard(messages, sender)
        manager = self.chat_manager
        for agent in (manager, *manager.groupchat.agents):
            agent.reset()
        for message in earlier:
            manager.tell_members(manager.groupchat.agents, message)
        self.initiate_chat(manager, message=request, clear_history=False, cache=self.client_cache)
        if callable(self.response_preparer):
            return True, self.response_preparer(self, manager.groupchat.messages)
        if self.client is None:
            last = content_str(manager.groupchat.messages[-1]["content"])
            return True, marked_like(last, last.replace("TERMINATE", "").strip())
        asked = {"summary_prompt": self.response_preparer or _PROMPT}
        return True, summaries.reflection(self.client, manager.groupchat.messages, asked | {"cache": self.client_cache})
