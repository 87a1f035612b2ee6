"""The classic agent: its parts put together, and the ways to start a chat."""

import copy
import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Literal

from figloop.classic.core import chat_queues, nested_chats, summaries
from figloop.classic.core.async_bridge import in_thread, method_of, resolved
from figloop.classic.core.chat_queues import Chat, ChatResult
from figloop.classic.core.execution import CodeExecution
from figloop.classic.core.functions import Function
from figloop.classic.core.human_input import HumanInput, HumanInputMode
from figloop.classic.core.model_replies import ModelReplies, caching
from figloop.classic.core.reply_functions import Agent, ReplyFunction, ReplyOutcome
from figloop.classic.core.tool_use import ToolUse
from figloop.classic.exceptions import MisuseError, refuse
from figloop.classic.llm.usage import gather_usage_summary
from figloop.classic.llm.wrapper import OpenAIWrapper, entries_of
from figloop.classic.messages.content import Message, content_str
from figloop.models.cache import Store


class ConversableAgent(HumanInput, ToolUse, CodeExecution, ModelReplies):
    DEFAULT_CONFIG: ClassVar[Any] = False
    DEFAULT_SUMMARY_PROMPT = summaries.PROMPT
    DEFAULT_SUMMARY_METHOD = "last_msg"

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
            raise MisuseError("llm_config must be a dict, False or None.")
        super().__init__(name)
        self.description = content_str(system_message) if description is None else description
        self.human_input_mode, self.silent, self._default_auto_reply = human_input_mode, silent, default_auto_reply
        self._is_termination_msg = is_termination_msg or self._is_termination_msg
        self._oai_system_message[0]["content"] = system_message
        self._oai_messages.update(chat_messages or {})
        self._finished_chats: Any = []
        self.function_map.update(function_map or {})
        if max_consecutive_auto_reply is not None:
            self.update_max_consecutive_auto_reply(max_consecutive_auto_reply)
        if code_execution_config is not False:
            self._set_up_execution({} if code_execution_config is None else code_execution_config)
        self.llm_config = copy.deepcopy(self.DEFAULT_CONFIG if llm_config is None else llm_config)
        if self.llm_config is not False:
            entries_of(self.llm_config)
            self.client = OpenAIWrapper(**self.llm_config)
        self._register_built_in_replies(runs_code=code_execution_config is not False)

    def _register_built_in_replies(self, *, runs_code: bool) -> None:
        last_to_first: list[ReplyFunction] = [
            ConversableAgent.generate_oai_reply,
            _async_twin,
            *([ConversableAgent.generate_code_execution_reply] if runs_code else []),
            ConversableAgent.generate_tool_calls_reply,
            _async_twin,
            ConversableAgent.generate_function_call_reply,
            _async_twin,
            ConversableAgent.check_termination_and_human_reply,
            _async_twin,
        ]
        for function in last_to_first:
            self.register_reply([Agent, None], function)

    def initiate_chat(
        self,
        recipient: "ConversableAgent",
        clear_history: bool = True,
        silent: bool | None = False,
        cache: Store | None = None,
        max_turns: int | None = None,
        summary_method: summaries.SummaryMethod = DEFAULT_SUMMARY_METHOD,
        summary_args: dict[str, Any] | None = None,
        message: Any = None,
        **context: Any,
    ) -> ChatResult:
        """Further keywords are the `carryover`, and the context for a `message` that is a function."""
        summaries.check_method(summary_method, self, recipient)
        if not callable(message) and (unused := context.keys() - chat_queues.QUEUE_KEYS):
            warnings.warn(f"initiate_chat makes no use of {', '.join(sorted(unused))}.", stacklevel=2)
        for agent, partner in ((self, recipient), (recipient, self)):
            agent._prepare_chat(partner, clear_history, reply_at_receive=max_turns is None)
        with caching([self, recipient], cache):
            if callable(message):
                message = resolved(message(self, recipient, context))
            else:
                message = method_of(self, "generate_init_message")(message, **context)
            self._converse(message, recipient, max_turns, silent)
            summary = summaries.summary(summary_method, self, recipient, {"cache": cache} | (summary_args or {}))
        usage = gather_usage_summary([self, recipient])
        return ChatResult(self.chat_messages[recipient], summary, usage, self._human_input)

    def generate_init_message(self, message: Message | str | None, **context: Any) -> Message | str:
        return summaries.with_carryover(self._ask_human(">") if message is None else message, context.get("carryover"))

    def _converse(self, message: Any, recipient: Agent, max_turns: int | None, silent: bool | None) -> None:
        send = method_of(self, "send")
        if max_turns is None:
            send(message, recipient, silent=silent)
        for turn in range(max_turns or 0):
            if turn:
                message = method_of(self, "generate_reply")(messages=self.chat_messages[recipient], sender=recipient)
            if message is None:
                break
            send(message, recipient, request_reply=True, silent=silent)

    async def a_initiate_chat(self, *arguments: Any, **options: Any) -> ChatResult:
        return await in_thread(self.initiate_chat, *arguments, **options)

    async def a_generate_init_message(self, *arguments: Any, **options: Any) -> Message | str:
        return await in_thread(self.generate_init_message, *arguments, **options)

    def initiate_chats(self, chat_queue: Sequence[Chat]) -> list[ChatResult]:
        self._finished_chats = results = chat_queues.initiate_chats(self._as_sender(chat_queue))
        return results

    async def a_initiate_chats(self, chat_queue: Sequence[Chat]) -> dict[int, ChatResult]:
        self._finished_chats = results = await chat_queues.a_initiate_chats(self._as_sender(chat_queue))
        return results

    def _as_sender(self, chat_queue: Sequence[Chat]) -> list[Chat]:
        return [chat | {"sender": chat.get("sender") or self} for chat in chat_queue]

    def get_chat_results(self, chat_index: int | None = None) -> Any:
        return self._finished_chats if chat_index is None else self._finished_chats[chat_index]

    def register_nested_chats(
        self,
        chat_queue: Sequence[Chat],
        trigger: Any,
        reply_func_from_nested_chats: str | ReplyFunction = nested_chats.DEFAULT,
        position: int = 2,
        use_async: bool | None = None,
        **options: Any,
    ) -> None:
        """Further keywords are those of `register_reply`."""
        reply = nested_chats.nested_reply(chat_queue, reply_func_from_nested_chats, use_async=bool(use_async))
        self.register_reply(trigger, reply, position, **options)


def _async_twin(*_: Any, **__: Any) -> ReplyOutcome:
    """Keeps the place of one of 0.2's async reply functions, since scripts count places for `position`."""
    return False, None
