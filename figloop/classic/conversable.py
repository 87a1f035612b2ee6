"""The classic agent: it keeps a history with each partner, and replies through a list of functions."""

import copy
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from figloop.classic import async_bridge, functions, summaries, transcript
from figloop.classic.execution import Executor
from figloop.classic.functions import Function
from figloop.classic.llm import Llm, usage_of
from figloop.classic.messages import Message, as_dict, refuse, text_of
from figloop.classic.reply_functions import Agent, Reply, ReplyFunction, ReplyHandler

HumanInputMode = Literal["ALWAYS", "NEVER", "TERMINATE"]
Answer = tuple[bool, Reply]
_KEPT = ("content", "tool_calls", "tool_responses", "tool_call_id", "name")


@dataclass
class ChatResult:
    chat_history: list[Message]
    summary: Any
    cost: dict[str, Any]
    human_input: list[str]
    chat_id: int | None = None


class ConversableAgent(Agent):
    MAX_CONSECUTIVE_AUTO_REPLY = 100
    _is_a_group = False

    def __init__(
        self,
        name: str,
        system_message: str | list[Any] = "You are a helpful AI Assistant.",
        is_termination_msg: Callable[[Message], Any] | None = None,
        max_consecutive_auto_reply: int | None = None,
        human_input_mode: HumanInputMode = "TERMINATE",
        function_map: dict[str, Function] | None = None,
        code_execution_config: dict[str, Any] | Literal[False] | None = False,
        llm_config: Any = None,
        default_auto_reply: str | Message | None = "",
        description: str | None = None,
        chat_messages: dict[Agent, list[Message]] | None = None,
        silent: bool | None = None,
        **unsupported: Any,
    ) -> None:
        refuse(type(self).__name__, unsupported)
        if human_input_mode not in ("ALWAYS", "NEVER", "TERMINATE"):
            raise ValueError(f"human_input_mode {human_input_mode!r} must be ALWAYS, NEVER or TERMINATE.")
        if not (llm_config in (None, False) or isinstance(llm_config, dict)):
            raise ValueError("llm_config must be a dict, False or None.")
        super().__init__(name)
        self.description = text_of(system_message) if description is None else description
        self.human_input_mode, self.silent = human_input_mode, silent
        self.llm_config: Any = False if llm_config is None else copy.deepcopy(llm_config)
        self.function_map = dict(function_map or {})
        self.reply_at_receive: defaultdict[Agent, bool] = defaultdict(bool)
        self._llm = Llm(self.llm_config) if isinstance(self.llm_config, dict) else None
        self._executor = None if code_execution_config is False else Executor(code_execution_config or {})
        self._oai_system_message: list[Message] = [{"content": system_message, "role": "system"}]
        self._oai_messages: defaultdict[Any, list[Message]] = defaultdict(list, chat_messages or {})
        self._is_termination_msg = is_termination_msg or (
            lambda message: text_of(message.get("content")) == "TERMINATE"
        )
        self._default_auto_reply = default_auto_reply
        limit = max_consecutive_auto_reply
        self._auto_reply_limits: dict[Agent | None, int] = {
            None: self.MAX_CONSECUTIVE_AUTO_REPLY if limit is None else limit
        }
        self._auto_replies: defaultdict[Agent | None, int] = defaultdict(int)
        self._human_input: list[str] = []
        self._handlers: list[ReplyHandler] = []
        # 0.2 also had async twins and legacy function calls in this list. Their places stay, for `position`.
        own = ConversableAgent
        built_in = [own.generate_oai_reply, None, *([own.generate_code_execution_reply] if self._executor else [])]
        built_in += [own.generate_tool_calls_reply, None, None, None, own.check_termination_and_human_reply, None]
        for function in built_in:
            self.register_reply([Agent, None], function or (lambda *_, **__: (False, None)))

    @property
    def system_message(self) -> Any:
        return self._oai_system_message[0]["content"]

    def update_system_message(self, system_message: str | list[Any]) -> None:
        self._oai_system_message[0]["content"] = system_message

    @property
    def chat_messages(self) -> dict[Agent, list[Message]]:
        return self._oai_messages

    def chat_messages_for_summary(self, agent: Agent) -> list[Message]:
        return self._oai_messages[agent]

    def last_message(self, agent: Agent | None = None) -> Message | None:
        if agent is None and len(self._oai_messages) > 1:
            raise ValueError(f"{self.name} has several conversations. Say whose last message is wanted.")
        if agent is not None and agent not in self._oai_messages:
            raise KeyError(f"{self.name} has had no conversation with {agent.name}.")
        history = self._oai_messages[agent] if agent else next(iter(self._oai_messages.values()), [])
        return history[-1] if history else None

    def max_consecutive_auto_reply(self, sender: Agent | None = None) -> int:
        return self._auto_reply_limits.get(sender, self._auto_reply_limits[None])

    def update_max_consecutive_auto_reply(self, value: int, sender: Agent | None = None) -> None:
        self._auto_reply_limits = {None: value} if sender is None else self._auto_reply_limits | {sender: value}

    def reset_consecutive_auto_reply_counter(self, sender: Agent | None = None) -> None:
        for each in list(self._auto_replies) if sender is None else [sender]:
            self._auto_replies[each] = 0

    def clear_history(self, recipient: Agent | None = None) -> None:
        (self._oai_messages if recipient is None else self._oai_messages[recipient]).clear()

    def reset(self) -> None:
        self.clear_history()
        self.reset_consecutive_auto_reply_counter()
        self.reply_at_receive.clear()
        for handler in self._handlers:
            handler.reset()

    def register_reply(
        self,
        trigger: Any,
        reply_func: ReplyFunction,
        position: int = 0,
        config: Any = None,
        reset_config: Callable[[Any], None] | None = None,
        *,
        ignore_async_in_sync_chat: bool = False,
        remove_other_reply_funcs: bool = False,
    ) -> None:
        if remove_other_reply_funcs:
            self._handlers.clear()
        self._handlers.insert(
            position, ReplyHandler(trigger, reply_func, config, reset_config, ignore_async_in_sync_chat)
        )

    def register_function(self, function_map: dict[str, Function]) -> None:
        self.function_map |= function_map

    def register_for_llm(
        self, *, name: str | None = None, description: str | None = None
    ) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            if self._llm is None:
                raise RuntimeError(
                    f"{self.name} needs an llm_config before a function can be registered for its model."
                )
            vars(function).update(
                _name=name or _name_of(function), _description=description or vars(function).get("_description")
            )
            if not vars(function)["_description"]:
                raise ValueError(f"The function {_name_of(function)} needs a description.")
            signature = functions.signature_of(function, _name_of(function), vars(function)["_description"])
            others = [
                tool for tool in self.llm_config.get("tools", []) if tool["function"]["name"] != _name_of(function)
            ]
            self.llm_config["tools"] = [*others, signature]
            return function

        return lambda function: register(functions.markable(function))

    def register_for_execution(self, name: str | None = None) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            self.function_map[name or _name_of(function)] = functions.checked(function)
            return function

        return register

    def initiate_chat(
        self,
        recipient: "ConversableAgent",
        clear_history: bool = True,
        silent: bool | None = False,
        cache: None = None,
        max_turns: int | None = None,
        summary_method: summaries.SummaryMethod = "last_msg",
        summary_args: dict[str, Any] | None = None,
        message: Any = None,
        **context: Any,
    ) -> ChatResult:
        """Further keywords are the context for a `message` that is a function."""
        refuse("initiate_chat", ({} if cache is None else {"cache": cache}) | ({} if callable(message) else context))
        summaries.check_method(summary_method, summary_args or {})
        for agent, partner in ((self, recipient), (recipient, self)):
            agent._prepare_chat(partner, clear_history, reply_at_receive=max_turns is None)
        if callable(message):
            message = message(self, recipient, context)
        message = self._ask_human(">") if message is None else message
        if max_turns is None:
            self.send(message, recipient, silent=silent)
        for turn in range(max_turns or 0):
            message = self.generate_reply(messages=self.chat_messages[recipient], sender=recipient) if turn else message
            if message is None:
                break
            self.send(message, recipient, request_reply=True, silent=silent)
        summary = self._summary(summary_method, summary_args or {}, recipient)
        usage = usage_of([agent._llm for agent in (self, recipient) if agent._llm])
        return ChatResult(self.chat_messages[recipient], summary, usage, self._human_input)

    def _summary(
        self, method: summaries.SummaryMethod, arguments: dict[str, Any], recipient: "ConversableAgent"
    ) -> Any:
        if callable(method):
            return method(self, recipient, arguments)
        if method == "reflection_with_llm":
            return summaries.reflection(
                recipient._llm or self._llm, recipient.chat_messages_for_summary(self), arguments
            )
        return summaries.last_message(recipient.chat_messages[self]) if method else ""

    def _prepare_chat(self, partner: "ConversableAgent", clear_history: bool, *, reply_at_receive: bool) -> None:
        self.reset_consecutive_auto_reply_counter(partner)
        self.reply_at_receive[partner] = reply_at_receive
        if clear_history:
            self.clear_history(partner)
            self._human_input = []

    def send(
        self,
        message: Message | str,
        recipient: "ConversableAgent",
        request_reply: bool | None = None,
        silent: bool | None = False,
    ) -> None:
        async_bridge.stop_if_cancelled()
        self._remember(message, recipient, "assistant", self.name)
        recipient.receive(message, self, request_reply, silent)

    def receive(
        self,
        message: Message | str,
        sender: "ConversableAgent",
        request_reply: bool | None = None,
        silent: bool | None = False,
    ) -> None:
        stored = self._remember(message, sender, "user", sender.name)
        if not (silent if sender.silent is None else sender.silent):
            transcript.show(stored, sender.name, self.name)
        if self.reply_at_receive[sender] if request_reply is None else request_reply:
            reply = self.generate_reply(messages=self.chat_messages[sender], sender=sender)
            if reply is not None:
                self.send(reply, sender, silent=silent)

    def _remember(self, message: Message | str, partner: "ConversableAgent", role: str, author: str) -> Message:
        given = as_dict(message)
        refuse("a message", {name: None for name in ("context", "function_call") if given.get(name)})
        if given.get("content") is None and not given.get("tool_calls"):
            raise ValueError("A message needs content or tool calls.")
        stored = {"content": None} | {name: given[name] for name in _KEPT if given.get(name) is not None}
        stored["role"] = "assistant" if "tool_calls" in stored else "tool" if given.get("role") == "tool" else role
        if "tool_calls" not in stored:
            stored = {
                **stored,
                "content": self._as_stored(given["content"], partner),
                "name": given.get("name", author),
            }
        self._oai_messages[partner].append(stored)
        return stored

    def _as_stored(self, content: Any, partner: "ConversableAgent") -> Any:
        return content

    def _working_folders(self) -> list[Path]:
        return [self._executor.folder] if self._executor else []

    def generate_reply(
        self, messages: list[Message] | None = None, sender: Agent | None = None, exclude: Any = ()
    ) -> Reply:
        if messages is None and sender is None:
            raise ValueError("generate_reply needs messages or a sender.")
        messages = self._oai_messages[sender] if messages is None else messages
        for handler in [each for each in self._handlers if each.function not in exclude]:
            final, reply = handler(self, messages, sender)
            if final:
                return reply
        return self._default_auto_reply

    def generate_oai_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> Answer:
        if self._llm is None:
            return False, None
        said = self._for_the_model(self._oai_system_message + (messages or self._oai_messages[sender]), sender)
        return True, self._llm.reply(said, named=sender is not None and sender._is_a_group)

    def _for_the_model(self, messages: list[Message], sender: "ConversableAgent | None") -> list[Message]:
        return [message for message in messages if message.get("role") != "system" or message["content"]]

    def generate_code_execution_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> Answer:
        reply = self._executor.reply(messages or self._oai_messages[sender]) if self._executor else None
        return reply is not None, reply

    def generate_tool_calls_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> Answer:
        reply = functions.answer_calls((messages or self._oai_messages[sender])[-1], self.function_map)
        return reply is not None, reply

    def check_termination_and_human_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> Answer:
        message = (messages or self._oai_messages[sender])[-1]
        ends = self._is_termination_msg(message)
        limit = self.max_consecutive_auto_reply(sender)
        typed = ""
        if self.human_input_mode == "ALWAYS" or ends or self._auto_replies[sender] >= limit:
            typed = "exit" if self.human_input_mode == "NEVER" else self._feedback(sender, ends=bool(ends))
        if typed or limit == 0:
            self._auto_replies[sender] = 0
            interrupted = [
                {"role": "tool", "tool_call_id": call["id"], "content": "USER INTERRUPTED"}
                for call in message.get("tool_calls") or []
            ]
            reply: Message = {"role": "user", "content": typed} | (
                {"tool_responses": interrupted} if interrupted else {}
            )
            return True, None if typed == "exit" else reply
        self._auto_replies[sender] += 1
        if self.human_input_mode != "NEVER":
            transcript.announce("USING AUTO REPLY...")
        return False, None

    def _feedback(self, sender: Agent | None, *, ends: bool) -> str:
        choices = (
            "Press enter or type 'exit' to stop"
            if ends
            else "Press enter to use the auto-reply, or type 'exit' to stop"
        )
        typed = self._ask_human(f"Replying as {self.name} to {sender.name if sender else 'the sender'}. {choices}: ")
        if not typed:
            transcript.announce("NO HUMAN INPUT RECEIVED.")
        return typed or ("exit" if ends else "")

    def _ask_human(self, prompt: str) -> str:
        own = getattr(self, "a_get_human_input", None) if async_bridge.is_async_chat() else None
        return str(async_bridge.resolved((own or self.get_human_input)(prompt)))

    def get_human_input(self, prompt: str) -> str:
        try:
            self._human_input.append(input(prompt))
        except EOFError:  # Nobody is there to answer.
            return "exit"
        return self._human_input[-1]

    async def a_initiate_chat(self, *arguments: Any, **options: Any) -> ChatResult:
        return await async_bridge.in_thread(self.initiate_chat, *arguments, **options)

    async def a_send(self, *arguments: Any, **options: Any) -> None:
        await async_bridge.in_thread(self.send, *arguments, **options)

    async def a_receive(self, *arguments: Any, **options: Any) -> None:
        await async_bridge.in_thread(self.receive, *arguments, **options)

    async def a_generate_reply(self, *arguments: Any, **options: Any) -> Reply:
        return await async_bridge.in_thread(self.generate_reply, *arguments, **options)


def register_function(
    f: Function, *, caller: ConversableAgent, executor: ConversableAgent, name: str | None = None, description: str
) -> None:
    executor.register_for_execution(name=name)(caller.register_for_llm(name=name, description=description)(f))


def _name_of(function: Function) -> str:
    return str(getattr(function, "_name", None) or function.__name__)
