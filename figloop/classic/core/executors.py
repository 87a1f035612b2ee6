"""Executors, for `code_execution_config={"executor": …}`."""

import hashlib
import inspect
import os
import re
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import Template
from typing import Any, Protocol, runtime_checkable

from pydantic import BaseModel

from figloop.classic.code_utils import LANGUAGES, TIMEOUT_MSG, UNKNOWN, extract_code, file_named_in, infer_lang, run_in
from figloop.classic.core.functions import Function
from figloop.classic.exceptions import refuse

_ONLY_SAVED = ("javascript", "html", "css")
_TIMED_OUT = 124
_DESTRUCTIVE = re.compile(
    r"\brm\s+-(rf|fr)\b|\bmv\b.*\s/dev/null|(^|[;&|])\s*(sudo\s+)?dd\s|>\s*/dev/sd|:\(\)\s*\{", re.MULTILINE
)


class CodeBlock(BaseModel):
    code: str
    language: str


class CodeResult(BaseModel):
    exit_code: int
    output: str


class CommandLineCodeResult(CodeResult):
    code_file: str | None = None


class CodeExtractor(Protocol):
    def extract_code_blocks(self, message: str | list[Any] | None) -> list[CodeBlock]: ...


@runtime_checkable
class CodeExecutor(Protocol):
    @property
    def code_extractor(self) -> CodeExtractor: ...

    def execute_code_blocks(self, code_blocks: list[CodeBlock]) -> CodeResult: ...

    def restart(self) -> None: ...


class MarkdownCodeExtractor:
    def extract_code_blocks(self, message: str | list[Any] | None) -> list[CodeBlock]:
        found = [
            (language or infer_lang(code), code) for language, code in extract_code(message) if language != UNKNOWN
        ]
        return [CodeBlock(code=code, language="" if language == UNKNOWN else language) for language, code in found]


class LocalCommandLineCodeExecutor:
    """Saves each block in `work_dir` and runs it in the sandbox. `sandbox=False` opens the network and your files."""

    FUNCTION_PROMPT_TEMPLATE = "Your code can import these functions from the module `$module_name`:\n\n$functions"

    def __init__(
        self,
        timeout: float = 60,
        virtual_env_context: None = None,
        work_dir: str | os.PathLike[str] = ".",
        functions: Sequence[Function] = (),
        functions_module: str = "functions",
        execution_policies: Mapping[str, bool] | None = None,
        *,
        sandbox: bool = True,
    ) -> None:
        refuse(type(self).__name__, [] if virtual_env_context is None else ["virtual_env_context"])
        if timeout < 1:
            raise ValueError("timeout must be at least 1 second.")
        if not functions_module.isidentifier():
            raise ValueError(f"functions_module {functions_module!r} must be a name that Python can import.")
        self.timeout, self.work_dir, self._sandbox = timeout, Path(work_dir), sandbox
        self.functions, self.functions_module = list(functions), functions_module
        self.execution_policies = dict.fromkeys(LANGUAGES, True) | dict.fromkeys(_ONLY_SAVED, False)
        self.execution_policies |= execution_policies or {}
        self.work_dir.mkdir(parents=True, exist_ok=True)

    @property
    def code_extractor(self) -> CodeExtractor:
        return MarkdownCodeExtractor()

    def restart(self) -> None:
        """Each block runs in a process of its own, so there is nothing to restart."""

    def format_functions_for_prompt(self, prompt_template: str = FUNCTION_PROMPT_TEMPLATE) -> str:
        stubs = "\n\n".join(map(_stub, self.functions))
        return Template(prompt_template).substitute(module_name=self.functions_module, functions=stubs)

    @staticmethod
    def sanitize_command(lang: str, code: str) -> None:
        """The sandbox lets code delete what is in `work_dir`, which by default is the user's own folder."""
        if LANGUAGES.get(lang) in ("sh", "bash") and (found := _DESTRUCTIVE.search(code)):
            raise ValueError(f"A block was not run, since {found[0].strip()!r} is a dangerous command.")

    def execute_code_blocks(self, code_blocks: list[CodeBlock]) -> CommandLineCodeResult:
        if self.functions:
            module = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in self.functions)
            run_in(self.work_dir, module, None, f"{self.functions_module}.py", self.timeout, local=not self._sandbox)
        whole = CommandLineCodeResult(exit_code=0, output="")
        for block in code_blocks:
            one = self._execute(block.code, block.language.lower())
            whole.exit_code, whole.code_file = one.exit_code, whole.code_file or one.code_file
            whole.output += one.output
            if one.exit_code:
                break
        return whole

    def _execute(self, code: str, language: str) -> CommandLineCodeResult:
        self.sanitize_command(language, code)
        language = "python" if LANGUAGES.get(language) == "python" else language
        runs = self.execution_policies.get(language, True)
        if runs and language not in LANGUAGES:
            return CommandLineCodeResult(exit_code=1, output=f"\nunknown language {language}")
        digest = hashlib.md5(code.encode(), usedforsecurity=False).hexdigest()
        name = file_named_in(code) or f"tmp_code_{digest}.{'py' if language == 'python' else language}"
        done = run_in(
            self.work_dir, code, LANGUAGES[language] if runs else None, name, self.timeout, local=not self._sandbox
        )
        file = str((self.work_dir / name).resolve()) if os.path.isfile(self.work_dir / name) else None
        if done.timed_out:
            return CommandLineCodeResult(exit_code=_TIMED_OUT, output=f"\n{TIMEOUT_MSG}", code_file=file)
        output = done.stderr + done.stdout if runs or done.status else f"Code saved to {file}\n"
        return CommandLineCodeResult(exit_code=done.status, output=output, code_file=file)


def _stub(function: Function) -> str:
    summary = f'"""{inspect.getdoc(function)}"""\n' if function.__doc__ else ""
    return f"def {function.__name__}{inspect.signature(function)}:\n{textwrap.indent(summary + '...', '    ')}"


class CodeExecutorFactory:
    @staticmethod
    def create(code_execution_config: Mapping[str, Any]) -> CodeExecutor:
        executor = code_execution_config.get("executor")
        if isinstance(executor, CodeExecutor):
            return executor
        refuse("code_execution_config", [] if executor == "commandline-local" else [f"executor={executor}"])
        return LocalCommandLineCodeExecutor(**code_execution_config.get("commandline-local", {}))
