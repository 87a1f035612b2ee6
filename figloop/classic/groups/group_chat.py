"""A group's members and messages, and its rules for who speaks next."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from figloop.classic.add_ons.transforms import TransformMessages
from figloop.classic.core.async_bridge import in_thread
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.core.reply_functions import Agent
from figloop.classic.exceptions import AgentNameConflict, NoEligibleSpeaker, UndefinedNextAgent
from figloop.classic.graph_utils import Graph, check_graph_validity, invert_disallowed_to_allowed
from figloop.classic.groups import speaker_choice
from figloop.classic.llm.wrapper import OpenAIWrapper
from figloop.classic.messages.content import Message, calls_in, content_str

_METHODS = ("auto", "manual", "random", "round_robin")
Members = Sequence[ConversableAgent] | None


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
    allowed_or_disallowed_speaker_transitions: Graph | None = None
    speaker_transitions_type: Literal["allowed", "disallowed"] | None = None
    enable_clear_history: bool = False
    send_introductions: bool = False
    select_speaker_message_template: str = (
        "You chair a conversation, and choose whoever can add the most now. The members are:\n{roles}"
    )
    select_speaker_prompt_template: str | None = "Who speaks next? Reply with one name only: {agentlist}."
    select_speaker_auto_multiple_template: str = "That was several names. Who speaks next? Give one of {agentlist}."
    select_speaker_auto_none_template: str = "That was no member's name. Who speaks next? Give one of {agentlist}."
    select_speaker_transform_messages: TransformMessages | None = None
    select_speaker_auto_verbose: bool = False
    select_speaker_auto_llm_config: dict[str, Any] | None = field(default=None, kw_only=True, repr=False)
    role_for_select_speaker_messages: str = field(default="system", kw_only=True)

    DEFAULT_INTRO_MSG = "These are the members of this conversation:"

    def __post_init__(self) -> None:
        for name in ("message_template", "auto_multiple_template", "auto_none_template"):
            if not getattr(self, f"select_speaker_{name}"):
                raise ValueError(f"select_speaker_{name} cannot be empty or None.")
        if not self.role_for_select_speaker_messages:
            raise ValueError("role_for_select_speaker_messages cannot be empty or None.")
        if not isinstance(retries := self.max_retries_for_selecting_speaker, int) or retries < 0:
            raise ValueError("max_retries_for_selecting_speaker must be a whole number that is not negative.")
        if not isinstance(self.select_speaker_auto_verbose, bool):
            raise ValueError("select_speaker_auto_verbose must be True or False.")
        if not isinstance(self.select_speaker_transform_messages, TransformMessages | None):
            raise ValueError("select_speaker_transform_messages must be a TransformMessages or None.")
        self.select_speaker_prompt_template = self.select_speaker_prompt_template or None
        self.allowed_speaker_transitions_dict = self._transitions()
        check_graph_validity(self.allowed_speaker_transitions_dict, self.agents)
        config = self.select_speaker_auto_llm_config
        self._ask: Callable[..., str] = input
        self._chooser = OpenAIWrapper(**config) if config else None

    def _transitions(self) -> Graph:
        given, kind = self.allowed_or_disallowed_speaker_transitions, (self.speaker_transitions_type or "").lower()
        if not isinstance(self.allow_repeat_speaker, bool | list | None):
            raise ValueError("allow_repeat_speaker must be a bool or a list of agents.")
        if (kind or given is not None) and kind not in ("allowed", "disallowed"):
            raise ValueError("speaker_transitions_type must be 'allowed' or 'disallowed'.")
        if given is None:
            self.allow_repeat_speaker = True if self.allow_repeat_speaker is None else self.allow_repeat_speaker
            return {agent: self._followers_of(agent) for agent in self.agents}
        if self.allow_repeat_speaker is not None:
            raise ValueError("Give allowed_or_disallowed_speaker_transitions or allow_repeat_speaker, and not both.")
        return given if kind == "allowed" else invert_disallowed_to_allowed(given, self.agents)

    def _followers_of(self, agent: ConversableAgent) -> list[ConversableAgent]:
        others = [other for other in self.agents if other is not agent]
        return [*others, agent] if self._may_repeat(agent) else others

    def _may_repeat(self, agent: Agent) -> bool:
        repeats = self.allow_repeat_speaker
        return agent in repeats if isinstance(repeats, list) else repeats is not False

    @property
    def agent_names(self) -> list[str]:
        return [agent.name for agent in self.agents]

    def nested_agents(self) -> list[ConversableAgent]:
        """With the members of any group that is itself a member."""
        groups = [vars(agent)["groupchat"] for agent in self.agents if getattr(agent, "_is_a_group", False)]
        return [*self.agents, *(agent for group in groups for agent in group.nested_agents())]

    def agent_by_name(
        self, name: str, recursive: bool = False, raise_on_name_conflict: bool = False
    ) -> ConversableAgent | None:
        named = [agent for agent in (self.nested_agents() if recursive else self.agents) if agent.name == name]
        if raise_on_name_conflict and len(named) > 1:
            raise AgentNameConflict(f"{len(named)} agents are named {name!r}. Give each its own name.")
        return named[0] if named else None

    def reset(self) -> None:
        self.messages.clear()

    def append(self, message: Message, speaker: Agent) -> None:
        if message.get("role") != "function":
            message["name"] = speaker.name
        message["content"] = content_str(message["content"])
        self.messages.append(message)

    def introductions_msg(self, agents: Members = None) -> str:
        return f"{self.DEFAULT_INTRO_MSG}\n\n{self.fill_template('{roles}', agents)}"

    def select_speaker_msg(self, agents: Members = None) -> str:
        return self.fill_template(self.select_speaker_message_template, agents)

    def select_speaker_prompt(self, agents: Members = None) -> str | None:
        return self.select_speaker_prompt_template and self.fill_template(self.select_speaker_prompt_template, agents)

    def fill_template(self, template: str, agents: Members) -> str:
        agents = self.agents if agents is None else agents
        return template.format(roles=self._participant_roles(agents), agentlist=[agent.name for agent in agents])

    def _participant_roles(self, agents: Members = None) -> str:
        """Subclasses call it from their own `select_speaker_msg`."""
        members = self.agents if agents is None else agents
        return "\n".join(f"{agent.name}: {agent.description}".strip() for agent in members)

    def next_agent(self, agent: Agent, agents: Members = None) -> ConversableAgent:
        agents = self.agents if agents is None else agents
        if not agents or not all(candidate in self.agents for candidate in agents):
            raise UndefinedNextAgent("The candidates must be one or more of the group's agents.")
        start = self.agent_names.index(agent.name) + 1 if agent.name in self.agent_names else 0
        return next(member for member in self.agents[start:] + self.agents[:start] if member in agents)

    def random_select_speaker(self, agents: Members = None) -> ConversableAgent:
        return random.choice(agents or self.agents)

    def manual_select_speaker(self, agents: Members = None) -> ConversableAgent | None:
        return speaker_choice.by_person(agents or self.agents, self._ask)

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
        if choice.lower() not in _METHODS:
            raise ValueError(f"speaker_selection_method {choice!r} must be a function or one of {', '.join(_METHODS)}.")
        eligible, chosen = self._eligible(last_speaker), None
        if len(eligible) == 1:
            return eligible[0]
        match choice.lower():
            case "random":
                chosen = self.random_select_speaker(eligible)
            case "manual":
                self._ask = selector._ask_human
                chosen = self.manual_select_speaker(eligible)
            case "auto":
                chosen = speaker_choice.by_model(
                    self, eligible, self._chooser or selector.client, selector.client_cache
                )
        return chosen or self.next_agent(last_speaker, eligible)

    async def a_select_speaker(
        self, last_speaker: ConversableAgent, selector: ConversableAgent
    ) -> ConversableAgent | None:
        return await in_thread(self.select_speaker, last_speaker, selector)

    def _eligible(self, last_speaker: ConversableAgent) -> list[ConversableAgent]:
        if not self.agents:
            raise ValueError("The GroupChat has no agents. Add some.")
        agents = self._able_to_run_calls() or self.agents
        if len(agents) == 1:
            return agents
        has_other_members = set(self.allowed_speaker_transitions_dict) != set(self.agents)
        if has_other_members and self.allowed_or_disallowed_speaker_transitions is None:
            self.allowed_speaker_transitions_dict = self._transitions()
        graph = self.allowed_speaker_transitions_dict
        if last_speaker not in graph and last_speaker in self.agents:
            raise NoEligibleSpeaker(f"No transition leads from {last_speaker.name}.")
        agents = [agent for agent in agents if agent is not last_speaker or self._may_repeat(agent)]
        return [agent for agent in agents if agent in graph.get(last_speaker, [])] or agents

    def _able_to_run_calls(self) -> list[ConversableAgent]:
        calls = calls_in(self.messages[-1]) if self.messages and self.func_call_filter else []
        names = [call["name"] for call in calls]
        if not names:
            return []
        able = [agent for agent in self.agents if agent.can_execute_function(names)]
        if able := able or [agent for agent in self.agents if agent.function_map]:
            return able
        raise ValueError(f"No agent can run {', '.join(sorted(set(names)))}. Register it with register_for_execution.")
