"""The classic group chat and its manager."""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from figloop.blocking import run_blocking
from figloop.classic import transcript
from figloop.classic.conversable import Answer, ConversableAgent, HumanInputMode
from figloop.classic.messages import Message, text_of
from figloop.classic.reply_functions import Agent
from figloop.group_chats.speakers import choose_speaker

_METHODS = ("auto", "manual", "random", "round_robin")


@dataclass
class GroupChat:
    agents: list[ConversableAgent]
    messages: list[Message] = field(default_factory=list)
    max_round: int = 10
    """The opening message counts."""
    admin_name: str = "Admin"
    func_call_filter: bool = True
    speaker_selection_method: str | Callable[[ConversableAgent, "GroupChat"], Any] = "auto"
    max_retries_for_selecting_speaker: int = 2
    allow_repeat_speaker: bool | list[ConversableAgent] | None = None

    def __post_init__(self) -> None:
        if not callable(self.speaker_selection_method):
            _checked(self.speaker_selection_method)

    @property
    def agent_names(self) -> list[str]:
        return [agent.name for agent in self.agents]

    def agent_by_name(self, name: str) -> ConversableAgent | None:
        return next((agent for agent in self.agents if agent.name == name), None)

    def reset(self) -> None:
        self.messages.clear()

    def append(self, message: Message, speaker: Agent) -> None:
        message.update(name=speaker.name, content=text_of(message["content"]))
        self.messages.append(message)

    def next_agent(self, agent: Agent, agents: list[ConversableAgent] | None = None) -> ConversableAgent:
        start = self.agent_names.index(agent.name) + 1 if agent.name in self.agent_names else 0
        return next(each for each in self.agents[start:] + self.agents[:start] if each in (agents or self.agents))

    def select_speaker(self, last_speaker: ConversableAgent, selector: ConversableAgent) -> ConversableAgent | None:
        """None ends the chat."""
        method = self.speaker_selection_method
        choice: ConversableAgent | str | None = method(last_speaker, self) if callable(method) else method
        if not isinstance(choice, str):
            if choice is not None and choice not in self.agents:
                raise ValueError(
                    f"speaker_selection_method gave {getattr(choice, 'name', choice)!r}, who is not in the chat."
                )
            return choice
        eligible, chosen = self._eligible(last_speaker), None
        if len(eligible) == 1:
            return eligible[0]
        if _checked(choice) == "random":
            return random.choice(eligible)
        if _checked(choice) == "manual":
            listed = ", ".join(f"{number}: {agent.name}" for number, agent in enumerate(eligible, 1))
            typed = selector.get_human_input(f"Who speaks next ({listed})? ").strip()
            chosen = next(
                (agent.name for number, agent in enumerate(eligible, 1) if typed in (str(number), agent.name)), None
            )
        elif _checked(choice) == "auto":
            chosen = self._managers_choice(eligible, selector)
        return self.agent_by_name(chosen or "") or self.next_agent(last_speaker, eligible)

    def _eligible(self, last_speaker: ConversableAgent) -> list[ConversableAgent]:
        calls = self.messages[-1].get("tool_calls") if self.messages and self.func_call_filter else None
        if calls:
            names = {call["function"]["name"] for call in calls}
            able = [agent for agent in self.agents if names <= agent.function_map.keys()]
            if able := able or [agent for agent in self.agents if agent.function_map]:
                return able
            raise ValueError(f"No agent can run {', '.join(sorted(names))}. Register it with register_for_execution.")
        repeats = self.allow_repeat_speaker
        may_repeat = last_speaker in repeats if isinstance(repeats, list) else repeats is not False
        return [agent for agent in self.agents if may_repeat or agent is not last_speaker] or self.agents

    def _managers_choice(self, eligible: list[ConversableAgent], selector: ConversableAgent) -> str | None:
        if selector._llm is None:
            raise ValueError("The GroupChatManager needs an llm_config to choose speakers; or use 'round_robin'.")
        roles = {agent.name: agent.description for agent in eligible}
        turns = [(message.get("name", ""), text_of(message["content"])) for message in self.messages]
        return run_blocking(
            choose_speaker(selector._llm.client, roles, turns, asks=1 + self.max_retries_for_selecting_speaker)
        )


def _checked(method: str) -> str:
    if method.lower() not in _METHODS:
        raise ValueError(f"speaker_selection_method {method!r} must be a function or one of {', '.join(_METHODS)}.")
    return method.lower()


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
        self.register_reply(Agent, GroupChatManager.run_chat, reset_config=lambda _: groupchat.reset())

    def chat_messages_for_summary(self, agent: Agent) -> list[Message]:
        return self.groupchat.messages

    def _prepare_chat(self, partner: ConversableAgent, clear_history: bool, *, reply_at_receive: bool) -> None:
        super()._prepare_chat(partner, clear_history, reply_at_receive=reply_at_receive)
        if clear_history:
            self.groupchat.reset()
        for agent in self.groupchat.agents:
            agent._prepare_chat(self, clear_history, reply_at_receive=reply_at_receive)

    def _working_folders(self) -> list[Path]:
        return [folder for agent in self.groupchat.agents for folder in agent._working_folders()]

    def run_chat(self, messages: list[Message] | None = None, sender: Any = None, config: Any = None) -> Answer:
        chat, speaker = self.groupchat, sender
        message = (messages or self._oai_messages[sender])[-1]
        for turn in range(1, chat.max_round + 1):
            whole = dict(message, name=speaker.name)  # The chat's own record keeps only text.
            chat.append(message, speaker)
            for agent in (agent for agent in chat.agents if agent is not speaker):
                self.send(whole, agent, request_reply=False, silent=True)
            if self._is_termination_msg(message) or turn == chat.max_round:
                break
            speaker, reply = self._next_turn(speaker)
            if reply is None:
                break
            speaker.send(reply, self, request_reply=False, silent=self._silent)
            message = self._oai_messages[speaker][-1]
        return True, None

    def _next_turn(self, last_speaker: ConversableAgent) -> tuple[Any, Any]:
        try:
            speaker = self.groupchat.select_speaker(last_speaker, self)
            if speaker is not None and not self._silent:
                transcript.say(f"\nNext speaker: {speaker.name}\n")
            return speaker, speaker and speaker.generate_reply(sender=self)
        except KeyboardInterrupt:  # Ctrl-C gives the word to the admin.
            if (admin := self.groupchat.agent_by_name(self.groupchat.admin_name)) is None:
                raise
            return admin, admin.generate_reply(sender=self)
