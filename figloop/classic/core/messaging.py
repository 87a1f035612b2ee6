"""The core of a classic agent: it keeps a history with each partner, and replies through a list of functions."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from figloop.classic.core.async_bridge import in_thread, method_of, stop_if_cancelled
from figloop.classic.core.hooks import Hooks
from figloop.classic.core.reply_functions import Agent, Reply, ReplyFunction, ReplyHandler
from figloop.classic.exceptions import MisuseError
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message, as_dict, calls_in, filled_in

_KEPT = ("content", "function_call", "tool_calls", "tool_responses", "tool_call_id", "name", "context")


class Messaging(Hooks):
    _is_a_group = False

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.silent: bool | None = None
        self.llm_config: dict[str, Any] | Literal[False] = False
        self.reply_at_receive: defaultdict[Agent, bool] = defaultdict(bool)
        self._oai_messages: defaultdict[Any, list[Message]] = defaultdict(list)
        self._default_auto_reply: Reply = ""
        self._reply_func_list: list[ReplyHandler] = []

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

    def clear_history(self, recipient: Agent | None = None, nr_messages_to_preserve: int | None = None) -> None:
        """The last messages are preserved only where every history is cleared, and a tool's result keeps its call."""
        if recipient is not None:
            self._oai_messages[recipient].clear()
        elif not nr_messages_to_preserve:
            self._oai_messages.clear()
        else:
            for partner, history in self._oai_messages.items():
                start = max(0, len(history) - nr_messages_to_preserve)
                if start > 0 and "tool_responses" in history[start]:
                    start -= 1
                self._oai_messages[partner] = history[start:]

    def stop_reply_at_receive(self, sender: Agent | None = None) -> None:
        for partner in list(self.reply_at_receive) if sender is None else [sender]:
            self.reply_at_receive[partner] = False

    def reset(self) -> None:
        self.clear_history()
        self.reply_at_receive.clear()
        for handler in self._reply_func_list:
            handler.reset()

    def _prepare_chat(self, partner: "Messaging", clear_history: bool, *, reply_at_receive: bool) -> None:
        self.reply_at_receive[partner] = reply_at_receive
        if clear_history:
            self.clear_history(partner)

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
        handler = ReplyHandler(trigger, reply_func, config, reset_config, ignore_async_in_sync_chat)
        if remove_other_reply_funcs:
            self._reply_func_list.clear()
        self._reply_func_list.insert(position, handler)

    def replace_reply_func(self, old_reply_func: ReplyFunction, new_reply_func: ReplyFunction) -> None:
        for handler in self._reply_func_list:
            if handler.function == old_reply_func:
                handler.function = new_reply_func

    def send(
        self,
        message: Message | str,
        recipient: "Messaging",
        request_reply: bool | None = None,
        silent: bool | None = False,
    ) -> None:
        stop_if_cancelled()
        message = self._before_send(message, recipient, silent if self.silent is None else self.silent)
        self._remember(message, recipient, "assistant", self.name)
        method_of(recipient, "receive")(message, self, request_reply, silent)

    def receive(
        self,
        message: Message | str,
        sender: "Messaging",
        request_reply: bool | None = None,
        silent: bool | None = False,
    ) -> None:
        self._process_received_message(message, sender, silent)
        if self.reply_at_receive[sender] if request_reply is None else request_reply:
            reply = method_of(self, "generate_reply")(messages=self.chat_messages[sender], sender=sender)
            if reply is not None:
                method_of(self, "send")(reply, sender, silent=silent)

    def _process_received_message(self, message: Message | str, sender: "Messaging", silent: bool | None) -> None:
        stored = self._remember(message, sender, "user", sender.name)
        if not (silent if sender.silent is None else sender.silent):
            self._print_received_message(message if isinstance(message, str) else as_dict(message) | stored, sender)

    # Private in 0.2, but its guides tell scripts to override or call these three.

    def _print_received_message(self, message: Message | str, sender: "Messaging") -> None:
        given, may_format = as_dict(message), (self.llm_config or {}).get("allow_format_str_template", False)
        content = filled_in(given.get("content"), given.get("context"), may_format)
        transcript.show(given | {"content": content}, sender.name, self.name)

    _message_to_dict = staticmethod(as_dict)

    def _append_oai_message(
        self, message: Message | str, role: str, conversation_id: "Messaging", is_sending: bool = True
    ) -> bool:
        try:
            return bool(self._remember(message, conversation_id, role, (self if is_sending else conversation_id).name))
        except ValueError:
            return False

    def _remember(self, message: Message | str, partner: "Messaging", role: str, author: str) -> Message:
        given = as_dict(message)
        stored = {"content": None} | {name: given[name] for name in _KEPT if given.get(name) is not None}
        if calls_in(given):
            stored["role"] = "assistant"
        elif stored["content"] is None:
            raise ValueError("A message needs content or tool calls.")
        else:
            role = given["role"] if given.get("role") in ("tool", "function") else given.get("override_role", role)
            stored = {"name": author} | stored | {"content": self._as_stored(given["content"], partner), "role": role}
        self._oai_messages[partner].append(stored)
        return stored

    def _as_stored(self, content: Any, partner: "Messaging | None") -> Any:
        return content

    def working_folders(self) -> list[Path]:
        """Where a model's tags may attach pictures from."""
        return []

    def _heard(self, messages: list[Message] | None, sender: Agent | None) -> list[Message]:
        return self._oai_messages[sender] if messages is None else messages

    def _last_heard(self, messages: list[Message] | None, sender: Agent | None) -> Message:
        return (self._heard(messages, sender) or [{}])[-1]

    def generate_reply(
        self, messages: list[Message] | None = None, sender: Agent | None = None, exclude: Any = (), **unused: Any
    ) -> Reply:
        if messages is None and sender is None:
            raise MisuseError("generate_reply needs messages or a sender.")
        messages = self.process_last_received_message(self._heard(messages, sender))
        messages = self.process_all_messages_before_reply(messages)
        handlers = [handler for handler in self._reply_func_list if handler.function not in (exclude or ())]
        for handler in handlers:
            final, reply = handler(self, messages, sender)
            if final:
                return reply
        return self._default_auto_reply

    async def a_send(self, *arguments: Any, **options: Any) -> None:
        await in_thread(self.send, *arguments, **options)

    async def a_receive(self, *arguments: Any, **options: Any) -> None:
        await in_thread(self.receive, *arguments, **options)

    async def a_generate_reply(self, *arguments: Any, **options: Any) -> Reply:
        return await in_thread(self.generate_reply, *arguments, **options)
