"""The summary of a finished chat."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from figloop.classic.messages import as_dict, refuse, text_of

if TYPE_CHECKING:
    from figloop.classic.conversable import ConversableAgent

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


def summarize(
    method: SummaryMethod, arguments: dict[str, Any], sender: "ConversableAgent", recipient: "ConversableAgent"
) -> Any:
    if callable(method):
        return method(sender, recipient, arguments)
    if method == "last_msg":
        return "".join(text_of(each.get("content")) for each in recipient.chat_messages[sender][-1:]).replace(
            "TERMINATE", ""
        )
    if method is None:
        return ""
    llm = recipient._llm or sender._llm
    if llm is None:
        raise ValueError("summary_method 'reflection_with_llm' needs an agent with an llm_config.")
    question = {"role": arguments.get("summary_role", "system"), "content": arguments.get("summary_prompt", _PROMPT)}
    said = [each | {"content": text_of(each.get("content"))} for each in recipient.chat_messages_for_summary(sender)]
    return text_of(as_dict(llm.reply([*said, question], with_tools=False))["content"])
