"""figloop's loop as a classic agent."""

import sys
from typing import Any

from figloop.blocking import run_blocking
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.core.messaging import Messaging
from figloop.classic.core.reply_functions import Agent, ReplyOutcome
from figloop.classic.llm.wrapper import entries_of
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message, content_str
from figloop.classic.messages.model_text import ModelText, users_words
from figloop.creators.conversation import Conversation
from figloop.creators.options import Options, resolve
from figloop.models.client import ModelClient
from figloop.records import Event, Noted, RoundDone
from figloop.runs import summary
from figloop.runs.closing import closing, unchanged
from figloop.runs.result import Result


class FigureCreator(ConversableAgent):
    """Runs the figure loop on a message that names its table, and replies with the figure's path.

    `n_iters` counts the revisions after the first draft. A later message in the same chat revises the figure.
    """

    def __init__(
        self,
        name: str = "Figure Creator",
        llm_config: Any = None,
        critic_llm_config: Any = None,
        n_iters: int = 2,
        **options: Any,
    ) -> None:
        if n_iters < 0:
            raise ValueError("n_iters counts revisions, and cannot be negative.")
        options = {"human_input_mode": "NEVER", "description": "Makes a reviewed figure from a table."} | options
        super().__init__(name, llm_config=llm_config, **options)
        self._critic = entries_of(critic_llm_config) if critic_llm_config else None
        self._rounds = n_iters + 1
        self._conversation: Conversation | None = None
        # After the test for the end of the chat, and before the model would answer in words.
        self.register_reply(
            [Agent, None], FigureCreator._make_figure, position=2, reset_config=lambda _: self._forget()
        )

    @property
    def result(self) -> Result | None:
        return self._conversation.result if self._conversation else None

    def _forget(self) -> None:
        self._conversation = None

    def _prepare_chat(self, partner: Messaging, clear_history: bool, *, reply_at_receive: bool) -> None:
        super()._prepare_chat(partner, clear_history, reply_at_receive=reply_at_receive)
        if clear_history:
            self._forget()

    def _options(self) -> Options:
        coder = self.client.model_client() if self.client else None
        options: Options = {"rounds": self._rounds, "coder_model": coder}
        if self._critic:
            options["critic_model"] = ModelClient.of_entries(self._critic)
        return options

    def _make_figure(self, messages: list[Message], sender: Agent | None = None, config: Any = None) -> ReplyOutcome:
        request = content_str(messages[-1].get("content"))
        if not request.strip():
            messages.pop()  # A proxy's empty auto-reply: nothing more is wanted, and the path stays the last word.
            return True, None
        self._conversation = self._conversation or Conversation([], resolve(self._options()))
        result = run_blocking(self._conversation.ask(request, users_words(request), self._show))
        self._tell(*closing(result))
        if result.figure is None:
            return True, ModelText(f"No figure was made. {result.reason}")
        if standing := unchanged(result):
            return True, ModelText("\n".join([*standing, result.reason]))
        return True, str(result.figure)

    def _tell(self, *lines: str) -> None:
        if not self.silent:
            transcript.say(*lines)

    def _show(self, event: Event) -> None:
        if isinstance(event, Noted):
            self._tell(event.note)
        elif isinstance(event, RoundDone):
            self._tell(summary.as_text(event.round))
            shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
            if event.picture and hasattr(shell, "kernel"):
                display = sys.modules["IPython.display"]
                display.display(display.Image(filename=event.picture))
