"""The assistant, the user proxy and the multimodal agent."""

from collections.abc import Callable
from typing import Any

from figloop.blocking import run_blocking
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.core.functions import Function
from figloop.classic.core.human_input import HumanInputMode
from figloop.classic.core.messaging import Messaging
from figloop.classic.messages.content import Message, with_images


class AssistantAgent(ConversableAgent):
    DEFAULT_SYSTEM_MESSAGE = """\
You are a helpful assistant that solves tasks with code and with words.
When a task needs something computed, read or drawn, give one complete fenced python or sh block. The user runs it \
unchanged and sends you what it printed, and can do nothing else for you. To keep it as a file, make its first line \
`# filename: NAME`. If it fails, send the whole corrected block. Check the result before you rely on it.
When everything is done, end your reply with TERMINATE."""
    DEFAULT_DESCRIPTION = "A general assistant that can reason, and write Python and shell code."

    def __init__(
        self,
        name: str,
        system_message: str = DEFAULT_SYSTEM_MESSAGE,
        llm_config: Any = None,
        is_termination_msg: Callable[[Message], Any] | None = None,
        max_consecutive_auto_reply: int | None = None,
        human_input_mode: HumanInputMode = "NEVER",
        description: str | None = None,
        **options: Any,
    ) -> None:
        if description is None and system_message == self.DEFAULT_SYSTEM_MESSAGE:
            description = self.DEFAULT_DESCRIPTION
        options |= {"llm_config": llm_config, "description": description}
        super().__init__(
            name, system_message, is_termination_msg, max_consecutive_auto_reply, human_input_mode, **options
        )


class UserProxyAgent(ConversableAgent):
    def __init__(
        self,
        name: str,
        is_termination_msg: Callable[[Message], Any] | None = None,
        max_consecutive_auto_reply: int | None = None,
        human_input_mode: HumanInputMode = "ALWAYS",
        function_map: dict[str, Function] | None = None,
        code_execution_config: Any = None,
        default_auto_reply: str | Message | None = "",
        llm_config: Any = False,
        system_message: str | list[Any] = "",
        description: str | None = None,
        **options: Any,
    ) -> None:
        runs_code = "" if code_execution_config is False else ", who can run Python and shell code"
        description = f"The user{runs_code}." if description is None else description
        super().__init__(
            name,
            system_message,
            is_termination_msg,
            max_consecutive_auto_reply,
            human_input_mode,
            function_map,
            code_execution_config,
            llm_config,
            default_auto_reply,
            description,
            **options,
        )


class MultimodalConversableAgent(ConversableAgent):
    """It sees the pictures that `<img ...>` tags name. As in 0.2, its messages hold lists of parts."""

    def _as_stored(self, content: Any, partner: Messaging | None) -> Any:
        folders = [*self.working_folders(), *(partner.working_folders() if partner else [])]
        return run_blocking(with_images(content, folders))

    def _for_the_model(self, messages: list[Message], sender: Messaging | None) -> list[Message]:
        """The system message still has its tags, as have messages that were handed straight to `generate_reply`."""
        return [
            message | {"content": self._as_stored(message["content"], sender)}
            if isinstance(message.get("content"), str) and message.get("role", "user") in ("user", "system")
            else message
            for message in super()._for_the_model(messages, sender)
        ]
