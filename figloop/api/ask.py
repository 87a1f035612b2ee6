"""`figloop.ask`."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from figloop.blocking import run_blocking
from figloop.configs.model_list import Config
from figloop.creators.options import checked_request, resolve
from figloop.errors import InputError
from figloop.models.roles import ModelChoice
from figloop.sandbox.policy import DEFAULT_TIMEOUT
from figloop.solvers.plan_solver import MAX_ITERATIONS
from figloop.solvers.question import QuestionSolver
from figloop.solvers.records import Answer
from figloop.solvers.trace import Trace
from figloop.tools.protocols.base import ProtocolName
from figloop.tools.web import WebReader
from figloop.tools.workbenches import ToolSource

MAX_STEPS = 200


def ask(
    question: str,
    *,
    files: Sequence[str | os.PathLike[str]] = (),
    tools: Sequence[ToolSource] = (),
    protocol: ProtocolName = "native",
    plan: bool = False,
    steps: int | None = None,
    iterations: int = MAX_ITERATIONS,
    web: bool = False,
    allow_hosts: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    budget: int | None = None,
    config: Config | None = None,
    model: ModelChoice | None = None,
    trust_code: bool | None = None,
    on_trace: Callable[[Trace], None] = lambda _: None,
) -> Answer:
    """Answer a question with the maths tools, the attached files, and `tools`: functions, or MCP commands and URLs."""
    if not checked_request(question):
        raise InputError("Ask a question, as in 'What is 17% of 480?'.")
    if not (1 <= iterations <= MAX_ITERATIONS and (steps is None or 1 <= steps <= MAX_STEPS)):
        raise InputError(f"--iterations must be from 1 to {MAX_ITERATIONS}, and --steps from 1 to {MAX_STEPS}.")
    options = resolve(
        {
            "protocol": protocol,
            "out": out,
            "timeout": timeout,
            "budget": budget,
            "config": config,
            "model": model,
            "trust_code": trust_code,
        }
    )
    paths = [Path(file).expanduser() for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    reader = WebReader(allow_hosts) if web else None
    asking = QuestionSolver(
        checked_request(question), options, paths, tools, iterations if plan else None, steps, reader, on_trace
    )
    try:
        run_blocking(asking.run())
    except KeyboardInterrupt:
        if asking.answer.stop != "cancelled":
            raise
    return asking.answer
