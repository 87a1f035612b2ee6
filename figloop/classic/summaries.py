"""The summary of a finished chat."""

from collections.abc import Callable
from typing import Any

from figloop.classic.llm import Llm
from figloop.classic.messages import Message, as_dict, refuse, text_of

SummaryMethod = str | Callable[..., Any] | None
_PROMPT = "Sum up the outcome of the conversation, with no introduction."


def check_method(method: SummaryMethod, arguments: dict[str, Any]) -> None:
    """Before the chat, so that a slip costs no model calls."""
    if not callable(method):
        refuse("summary_args", dict.fromkeys(arguments.keys() - {"summary_prompt", "summary_role"}))
        if method not in (None, "last_msg", "reflection_with_llm"):
            raise ValueError(
                f"summary_method {method!r} must be 'last_msg', 'reflection_with_llm', a function or None."
            )


def last_message(messages: list[Message]) -> str:
    return text_of(messages[-1].get("content")).replace("TERMINATE", "") if messages else ""


def reflection(llm: Llm | None, messages: list[Message], arguments: dict[str, Any]) -> str:
    if llm is None:
        raise ValueError("summary_method 'reflection_with_llm' needs an agent with an llm_config.")
    question = {"role": arguments.get("summary_role", "system"), "content": arguments.get("summary_prompt", _PROMPT)}
    said = [each | {"content": text_of(each.get("content"))} for each in messages]
    return text_of(as_dict(llm.reply([*said, question], with_tools=False))["content"])
