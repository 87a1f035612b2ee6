"""The agent that runs a group chat."""

import json
import logging
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from figloop.classic.core.async_bridge import in_thread, method_of
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.core.human_input import HumanInputMode
from figloop.classic.core.messaging import Messaging
from figloop.classic.core.model_replies import caching
from figloop.classic.core.reply_functions import Agent, ReplyOutcome
from figloop.classic.exceptions import NoEligibleSpeaker
from figloop.classic.groups.group_chat import GroupChat
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message, content_str
from figloop.classic.messages.model_text import ModelText, marked_like

_log = logging.getLogger(__name__)


class GroupChatManager(ConversableAgent):
    _is_a_group = True

    def __init__(
        self,
        groupchat: GroupChat,
        name: str = "chat_manager",
        max_consecutive_auto_reply: int = sys.maxsize,
        human_input_mode: HumanInputMode = "NEVER",
        system_message: str = "Group chat manager.",
        silent: bool = False,
        **options: Any,
    ) -> None:
        options |= {"max_consecutive_auto_reply": max_consecutive_auto_reply, "human_input_mode": human_input_mode}
        super().__init__(name, system_message, **options)
        self.groupchat, self._silent = groupchat, silent
        self.last_speaker: Agent | None = None
        self.register_reply(Agent, GroupChatManager.run_chat, reset_config=lambda _: self.groupchat.reset())

    @property
    def _groupchat(self) -> GroupChat:
        """Scripts for 0.2 read it by this name."""
        return self.groupchat

    def chat_messages_for_summary(self, agent: Agent) -> list[Message]:
        return self.groupchat.messages

    def _prepare_chat(self, partner: Messaging, clear_history: bool, *, reply_at_receive: bool) -> None:
        super()._prepare_chat(partner, clear_history, reply_at_receive=reply_at_receive)
        if clear_history:
            self.groupchat.reset()
        for agent in self.groupchat.agents:
            agent._prepare_chat(self, clear_history, reply_at_receive=reply_at_receive)

    def working_folders(self) -> list[Path]:
        return [folder for agent in self.groupchat.agents for folder in agent.working_folders()]

    def run_chat(self, messages: list[Message] | None = None, sender: Any = None, config: Any = None) -> ReplyOutcome:
        """`config` may be another GroupChat."""
        chat, speaker, message = config or self.groupchat, sender, self._last_heard(messages, sender)
        if chat.send_introductions:
            self.tell_members(chat.agents, chat.introductions_msg())
        with caching([] if self.client_cache is None else chat.agents, self.client_cache):
            for turn in range(1, chat.max_round + 1):
                self.last_speaker, content = speaker, message["content"]
                chat.append(message, speaker)  # The chat's own record keeps only text.
                listeners = [agent for agent in chat.agents if agent is not speaker]
                self.tell_members(listeners, message | {"content": content})
                if self._is_termination_msg(message) or turn == chat.max_round:
                    break
                speaker, reply = self._next_turn(chat, speaker)
                if reply is None:
                    break
                if chat.enable_clear_history and isinstance(reply, dict) and isinstance(reply.get("content"), str):
                    reply["content"] = self.clear_agents_history(reply, chat)
                method_of(speaker, "send")(reply, self, request_reply=False, silent=self._silent)
                message = self._oai_messages[speaker][-1]
        return True, None

    async def a_run_chat(self, *arguments: Any, **options: Any) -> ReplyOutcome:
        return await in_thread(self.run_chat, *arguments, **options)

    def tell_members(self, agents: list[ConversableAgent], message: Message | str) -> None:
        for agent in agents:
            method_of(self, "send")(message, agent, request_reply=False, silent=True)

    def _next_turn(self, chat: GroupChat, last_speaker: ConversableAgent) -> tuple[Any, Any]:
        try:
            speaker = method_of(chat, "select_speaker")(last_speaker, self)
            if speaker is not None and not self._silent:
                transcript.say(f"\nNext speaker: {speaker.name}\n")
            return speaker, speaker and method_of(speaker, "generate_reply")(sender=self)
        except NoEligibleSpeaker as reason:
            _log.warning("The chat ends, with nobody eligible to speak. %s", reason)
            return None, None
        except KeyboardInterrupt:  # Ctrl-C gives the word to the admin.
            if (admin := chat.agent_by_name(chat.admin_name)) is None:
                raise
            return admin, admin.generate_reply(sender=self)

    def clear_agents_history(self, reply: Message, groupchat: GroupChat) -> str:
        """Obeys a person's "clear history [AGENT] [MESSAGES TO KEEP]", and gives the rest of their words."""
        names = "|".join(map(re.escape, groupchat.agent_names))
        order = re.search(rf"(?i:\bclear history\b)(?: ({names})(?!\w))?(?: (\d+)\b)?\S*", reply["content"])
        if order is None or isinstance(reply["content"], ModelText):
            return content_str(reply["content"])
        agent, kept = groupchat.agent_by_name(order[1]), int(order[2] or 0) or int("tool_responses" in reply)
        transcript.say(f"Clearing the history of {agent.name if agent else 'all agents'}, but for {kept} messages.")
        if agent is None:
            del groupchat.messages[: max(0, len(groupchat.messages) - kept)]
        for member in [agent] if agent else groupchat.agents:
            member.clear_history(nr_messages_to_preserve=kept)
        return " ".join(reply["content"].replace(order[0], "", 1).split())

    def resume(
        self,
        messages: list[Message] | str,
        remove_termination_string: str | Callable[[str], str] | None = None,
        silent: bool | None = False,
    ) -> tuple[ConversableAgent, Message]:
        """Gives the last speaker and their message, with which to call `initiate_chat(clear_history=False)`."""
        chat = self.groupchat
        *earlier, last = self._resumable(self.messages_from_string(messages) if isinstance(messages, str) else messages)
        for agent in (*chat.agents, self):
            agent.clear_history()
        chat.reset()
        chat.send_introductions = False
        for message in earlier:
            self.tell_members(chat.agents, message)
            chat.messages.append(message | {"content": content_str(message.get("content"))})
        if remove_termination_string and (content := last.get("content")):
            remove = remove_termination_string
            last["content"] = marked_like(content, remove(content) if callable(remove) else content.replace(remove, ""))
        if self._is_termination_msg(last):
            _log.warning("The last message would end the chat again. Pass remove_termination_string.")
        if not silent:
            transcript.say(f"The group chat has {len(earlier) + 1} messages, and {last['name']} spoke last.")
        return chat.agent_by_name(last["name"]) or self, last

    async def a_resume(self, *arguments: Any, **options: Any) -> tuple[ConversableAgent, Message]:
        return await in_thread(self.resume, *arguments, **options)

    def _resumable(self, messages: list[Message]) -> list[Message]:
        """Saved messages no longer show which a model wrote, so all but the opening one count as a model's."""
        if not (messages and isinstance(messages, list) and all(isinstance(message, dict) for message in messages)):
            raise ValueError("resume needs a list of one or more messages, or that as JSON.")
        messages = [{"name": self.name} | message for message in messages]
        known = {*self.groupchat.agent_names, self.groupchat.admin_name, self.name}
        if strangers := {message["name"] for message in messages if message.get("role") != "function"} - known:
            raise ValueError(f"The messages have speakers who are not in the group: {', '.join(sorted(strangers))}.")
        return [messages[0], *(marked_like(ModelText(""), message) for message in messages[1:])]

    def messages_from_string(self, message_string: str) -> list[Message]:
        try:
            messages: list[Message] = json.loads(message_string)
        except (ValueError, RecursionError):
            raise ValueError("The messages are not valid JSON. Save them with messages_to_string.") from None
        return messages

    def messages_to_string(self, messages: list[Message]) -> str:
        return json.dumps(messages)
