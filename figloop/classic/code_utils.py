"""Finds the code in a message, and runs one block in the sandbox."""

import os
import re
from pathlib import Path

from figloop.blocking import run_blocking
from figloop.classic.exceptions import MisuseError, refuse
from figloop.classic.messages.content import content_str
from figloop.configs.files import read_text
from figloop.configs.settings import load_settings
from figloop.errors import SandboxError
from figloop.models.replies import fenced_blocks
from figloop.sandbox.code_blocks import CodeResult, run_block
from figloop.sandbox.consent import no_sandbox
from figloop.sandbox.policy import limits_for
from figloop.sandbox.selection import is_guarded

__all__ = ["UNKNOWN", "content_str", "execute_code", "extract_code", "infer_lang"]

UNKNOWN = "unknown"
TIMEOUT_MSG = "Timeout"
DEFAULT_FOLDER, _DEFAULT_TIMEOUT = "coding", 600
LANGUAGES = {"python": "python", "py": "python", "python3": "python", "sh": "sh", "shell": "sh", "bash": "bash"}
_FILE_NAME = re.compile(r"(?:#|//|<!--|/\*) ?filename: *(\S.*?)(?: *(?:-->|\*/))? *$")


def extract_code(
    text: str | list[object] | None, pattern: str | None = None, detect_single_line_code: bool = False
) -> list[tuple[str, str]]:
    """The language and the code of each fenced block; with none, the whole text in the language `UNKNOWN`."""
    text = content_str(text)
    if pattern:
        return re.findall(pattern, text, re.DOTALL) or [(UNKNOWN, text)]
    if not detect_single_line_code:
        return [(language, code.removesuffix("\n")) for language, code in fenced_blocks(text)] or [(UNKNOWN, text)]
    spans = re.findall(r"(?s)```[ \t]*(\w*)[ \t]*\r?\n(.*?)```|`([^`]+)`", text)
    return [(language, (block or inline).strip()) for language, block, inline in spans]


def infer_lang(code: str) -> str:
    if re.match(r"(python3?|pip3?) ", code):
        return "sh"
    try:
        compile(code, "block", "exec")
    except (SyntaxError, ValueError):
        return UNKNOWN
    return "python"


def file_named_in(code: str) -> str | None:
    named = _FILE_NAME.match(code.partition("\n")[0].strip())
    return named[1] if named else None


def run_in(
    folder: Path, code: str, language: str | None, filename: str | None, seconds: float, *, local: bool
) -> CodeResult:
    if language and not (local or is_guarded() or load_settings().trust_code):
        raise SandboxError(
            f'{no_sandbox()}. To run it with your own rights, set "use_docker": False in '
            "code_execution_config, or sandbox=False on a LocalCommandLineCodeExecutor."
        )
    folder.mkdir(parents=True, exist_ok=True)
    if filename and ("\0" in filename or not (folder / filename).resolve().is_relative_to(folder.resolve())):
        return CodeResult(status=1, stderr="Filename is not in the workspace")
    return run_blocking(run_block(code, language, folder, limits_for(seconds), filename=filename, local=local))


def refuse_docker_image(use_docker: object) -> None:
    if not isinstance(use_docker, bool | None):
        refuse("code_execution_config, since no Docker image is used", [f"use_docker={use_docker}"])


def execute_code(
    code: str | None = None,
    timeout: float | None = None,
    filename: str | None = None,
    work_dir: str | os.PathLike[str] | None = None,
    use_docker: bool | None = None,
    lang: str = "python",
) -> tuple[int, str, None]:
    """The exit code and the output. The third value was 0.2's Docker image."""
    refuse_docker_image(use_docker)
    folder = Path(work_dir or DEFAULT_FOLDER)
    if lang.lower() not in LANGUAGES:
        return 1, f"unknown language {lang}", None
    if code is None:
        if filename is None:
            raise MisuseError("execute_code needs code or a filename.")
        code = read_text(folder / filename)
    done = run_in(
        folder, code, LANGUAGES[lang.lower()], filename, timeout or _DEFAULT_TIMEOUT, local=use_docker is False
    )
    output = done.stderr if done.status else done.stdout
    return done.status, TIMEOUT_MSG if done.timed_out else output, None
