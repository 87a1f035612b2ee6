"""When a chat ends, and when a person is asked."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Literal

from figloop.classic.core.async_bridge import in_thread, method_of
from figloop.classic.core.messaging import Messaging
from figloop.classic.core.reply_functions import Agent, ReplyOutcome
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message, content_str

HumanInputMode = Literal["ALWAYS", "NEVER", "TERMINATE"]


class HumanInput(Messaging):
    MAX_CONSECUTIVE_AUTO_REPLY = 100

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.human_input_mode: HumanInputMode = "TERMINATE"
        self._is_termination_msg: Callable[[Message], Any] = lambda said: (
            content_str(said.get("content")) == "TERMINATE"
        )
        self._auto_reply_limits: dict[Agent | None, int] = {None: self.MAX_CONSECUTIVE_AUTO_REPLY}
        self._consecutive_auto_reply_counter: defaultdict[Agent | None, int] = defaultdict(int)
        self._human_input: list[str] = []

    def max_consecutive_auto_reply(self, sender: Agent | None = None) -> int:
        return self._auto_reply_limits.get(sender, self._auto_reply_limits[None])

    def update_max_consecutive_auto_reply(self, value: int, sender: Agent | None = None) -> None:
        self._auto_reply_limits = {None: value} if sender is None else self._auto_reply_limits | {sender: value}

    def reset_consecutive_auto_reply_counter(self, sender: Agent | None = None) -> None:
        for partner in list(self._consecutive_auto_reply_counter) if sender is None else [sender]:
            self._consecutive_auto_reply_counter[partner] = 0

    def reset(self) -> None:
        super().reset()
        self.reset_consecutive_auto_reply_counter()

    def _prepare_chat(self, partner: Messaging, clear_history: bool, *, reply_at_receive: bool) -> None:
        super()._prepare_chat(partner, clear_history, reply_at_receive=reply_at_receive)
        self.reset_consecutive_auto_reply_counter(partner)
        if clear_history:
            self._human_input = []

    def check_termination_and_human_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        message, counter = self._last_heard(messages, sender), self._consecutive_auto_reply_counter
        ends, limit = self._is_termination_msg(message), self.max_consecutive_auto_reply(sender)
        typed = ""
        if self.human_input_mode == "ALWAYS" or ends or counter[sender] >= limit:
            typed = "exit" if self.human_input_mode == "NEVER" else self._feedback(sender, ends=bool(ends))
        if typed or limit == 0:
            counter[sender] = 0
            return True, None if typed == "exit" else _interruption(message, typed)
        counter[sender] += 1
        if self.human_input_mode != "NEVER":
            transcript.announce("USING AUTO REPLY...")
        return False, None

    def _feedback(self, sender: Agent | None, *, ends: bool) -> str:
        choices = "Press enter or type 'exit'" if ends else "Press enter to use the auto-reply, or type 'exit'"
        partner = sender.name if sender else "the sender"
        typed = self._ask_human(f"Replying as {self.name} to {partner}. {choices} to stop: ")
        if not typed:
            transcript.announce("NO HUMAN INPUT RECEIVED.")
        return typed or ("exit" if ends else "")

    def _ask_human(self, prompt: str) -> str:
        return str(method_of(self, "get_human_input")(prompt) or "")

    def get_human_input(self, prompt: str) -> str:
        try:
            self._human_input.append(input(prompt))
        except EOFError:  # Nobody is there to answer.
            return "exit"
        return self._human_input[-1]

    async def a_get_human_input(self, prompt: str) -> str:
        return await in_thread(self.get_human_input, prompt)

    async def a_check_termination_and_human_reply(self, *arguments: Any, **options: Any) -> ReplyOutcome:
        return await in_thread(self.check_termination_and_human_reply, *arguments, **options)


def _interruption(message: Message, typed: str) -> Message:
    """Each call that the person cut short still needs a result."""
    calls = [{"role": "tool", "tool_call_id": call["id"]} for call in message.get("tool_calls") or []]
    calls += [{"role": "function", "name": call["name"]}] if (call := message.get("function_call")) else []
    responses = [call | {"content": "USER INTERRUPTED"} for call in calls]
    return {"role": "user", "content": typed} | ({"tool_responses": responses} if responses else {})
