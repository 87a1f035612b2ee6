"""`code_execution_config`: an agent that runs the code in the messages that it gets."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal

from figloop.classic import code_utils
from figloop.classic.core.executors import CodeExecutor, CodeExecutorFactory
from figloop.classic.core.messaging import Messaging
from figloop.classic.core.reply_functions import ReplyOutcome
from figloop.classic.exceptions import refuse
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message
from figloop.classic.messages.model_text import ModelText

_WITHOUT_EXECUTOR = {"work_dir", "timeout", "use_docker"}


class CodeExecution(Messaging):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._code_execution_config: dict[str, Any] | Literal[False] = False
        self.code_executor: CodeExecutor | None = None

    def _set_up_execution(self, config: dict[str, Any]) -> None:
        if not isinstance(config, dict):
            raise ValueError("code_execution_config must be a dict or False.")
        if config.get("executor") is not None:
            if stray := config.keys() & _WITHOUT_EXECUTOR:
                raise ValueError(f"'{min(stray)}' cannot stand beside 'executor'. Give it to the executor.")
            self.code_executor = CodeExecutorFactory.create(config)
        known = {"executor", "commandline-local", "last_n_messages", *_WITHOUT_EXECUTOR}
        refuse("code_execution_config", config.keys() - known)
        code_utils.refuse_docker_image(config.get("use_docker"))
        _scanned([], config)  # Raises on a bad last_n_messages.
        self._code_execution_config = dict(config)

    @property
    def use_docker(self) -> bool | None:
        return (self._code_execution_config or {}).get("use_docker")

    def working_folders(self) -> list[Path]:
        if self.code_executor is not None:
            return [Path(folder)] if (folder := getattr(self.code_executor, "work_dir", None)) else []
        config = self._code_execution_config
        return [] if config is False else [Path(config.get("work_dir") or code_utils.DEFAULT_FOLDER)]

    def generate_code_execution_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        """For the newest of the scanned messages that holds code."""
        config = self._code_execution_config if config is None else config
        for message in [] if config is False else _scanned(self._heard(messages, sender), config):
            if message.get("content") and (done := self._execute(message["content"])):
                status, output = done
                outcome = "failed" if status else "succeeded"
                return True, ModelText(f"exitcode: {status} (execution {outcome})\nCode output: {output}")
        return False, None

    def _execute(self, content: str | list[Any]) -> tuple[int, str] | None:
        if self.code_executor is None:
            found = [block for block in code_utils.extract_code(content) if block[0] != code_utils.UNKNOWN]
            return self.execute_code_blocks(found) if found else None
        if not (blocks := self.code_executor.code_extractor.extract_code_blocks(content)):
            return None
        languages = ", ".join(block.language for block in blocks)
        transcript.announce(f"EXECUTING CODE BLOCK (inferred language is {languages})...")
        result = self.code_executor.execute_code_blocks(blocks)
        return result.exit_code, result.output

    def execute_code_blocks(self, code_blocks: Sequence[tuple[str, str]]) -> tuple[int, str]:
        """Each is a language and its code. The first that fails ends the run."""
        config = self._code_execution_config or {}
        settings = {name: value for name, value in config.items() if name in _WITHOUT_EXECUTOR}
        status, logs = 0, ""
        for number, (language, code) in enumerate(code_blocks):
            language = language or code_utils.infer_lang(code)
            transcript.announce(f"EXECUTING CODE BLOCK {number} (inferred language is {language})...")
            is_python = code_utils.LANGUAGES.get(language.lower()) == "python"
            filename = code_utils.file_named_in(code) if is_python else None
            status, log, _ = self.run_code(code, lang=language, filename=filename, **settings)
            logs += "\n" + log
            if status:
                break
        return status, logs

    def run_code(self, code: str, **options: Any) -> tuple[int, str, Any]:
        """Override it to run code in another way."""
        return code_utils.execute_code(code, **options)


def _scanned(messages: Sequence[Message], config: dict[str, Any]) -> list[Message]:
    """The newest first."""
    count, newest_first = config.get("last_n_messages", "auto"), list(reversed(messages))
    if count == "auto":
        return list(takewhile(lambda message: message.get("role") == "user", newest_first))
    if not (isinstance(count, int | float) and count >= 0):
        raise ValueError("last_n_messages must be a number that is not negative, or 'auto'.")
    return newest_first[: int(min(count, len(messages)))]
