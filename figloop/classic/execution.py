"""`code_execution_config`: runs the fenced blocks of a message in the sandbox."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from figloop.blocking import run_blocking
from figloop.classic import transcript
from figloop.classic.messages import Message, ModelText, refuse, text_of
from figloop.configs.settings import load_settings
from figloop.errors import SandboxError
from figloop.models.replies import fenced_blocks
from figloop.sandbox.code_blocks import CodeResult, run_block
from figloop.sandbox.policy import limits_for
from figloop.sandbox.workers import is_guarded

_DEFAULT_FOLDER, _DEFAULT_TIMEOUT = "coding", 600
_LANGUAGES = {"python": "python", "py": "python", "python3": "python", "sh": "sh", "shell": "sh", "bash": "bash"}


class Executor:
    def __init__(self, config: Mapping[str, Any]) -> None:
        refuse(
            "code_execution_config",
            dict.fromkeys(config.keys() - {"work_dir", "last_n_messages", "timeout", "use_docker"}),
        )
        if not isinstance(config.get("use_docker"), bool | None):
            refuse("code_execution_config, since no Docker image is used", {f"use_docker={config['use_docker']}": None})
        self.folder = Path(config.get("work_dir") or _DEFAULT_FOLDER)
        self._limits = limits_for(config.get("timeout") or _DEFAULT_TIMEOUT)
        self._local = config.get("use_docker") is False
        self._last = config.get("last_n_messages", "auto")
        if self._last != "auto" and not (isinstance(self._last, int | float) and self._last >= 0):
            raise ValueError("last_n_messages must be a number that is not negative, or 'auto'.")

    def reply(self, messages: Sequence[Message]) -> str | None:
        """For the newest of the scanned messages that holds code."""
        newest_first = list(reversed(messages))
        if self._last == "auto":
            scanned = list(takewhile(lambda message: message.get("role") == "user", newest_first))
        else:
            scanned = newest_first[: int(min(self._last, len(messages)))]
        blocks = next(filter(None, (fenced_blocks(text_of(message.get("content"))) for message in scanned)), None)
        if not blocks:
            return None
        status, logs = 0, ""
        for number, (language, code) in enumerate(blocks):
            status, log = self._run(number, language or _guessed_language(code), code)
            logs += "\n" + log
            if status:
                break
        return ModelText(f"exitcode: {status} (execution {'failed' if status else 'succeeded'})\nCode output: {logs}")

    def _run(self, number: int, language: str, code: str) -> tuple[int, str]:
        transcript.announce(f"EXECUTING CODE BLOCK {number} (inferred language is {language})...")
        if language not in _LANGUAGES:
            return 1, f"unknown language {language}"
        if not (self._local or is_guarded() or load_settings().trust_code):
            raise SandboxError(
                'This system cannot sandbox a model\'s code. Set "use_docker": False in code_execution_config to run '
                "it with your own rights."
            )
        named = re.match(r"# filename: *(\S[^\n]*)", code)
        filename = named[1].strip() if named and _LANGUAGES[language] == "python" else None
        self.folder.mkdir(parents=True, exist_ok=True)
        if filename and not (self.folder / filename).resolve().is_relative_to(self.folder.resolve()):
            return 1, "Filename is not in the workspace"
        done: CodeResult = run_blocking(
            run_block(code, _LANGUAGES[language], self.folder, self._limits, filename=filename, local=self._local)
        )
        return done.status, "Timeout" if done.timed_out else done.stderr if done.status else done.stdout


def _guessed_language(code: str) -> str:
    if re.match(r"(python3?|pip3?) ", code):
        return "sh"
    try:
        compile(code, "block", "exec")
    except (SyntaxError, ValueError):
        return "unknown"
    return "python"
