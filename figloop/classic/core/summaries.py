"""The summary of a finished chat, and its carryover into the next."""

from collections.abc import Callable
from typing import Any

from figloop.classic.core.model_replies import ModelReplies
from figloop.classic.exceptions import InvalidCarryOverType, MisuseError
from figloop.classic.llm.wrapper import OpenAIWrapper
from figloop.classic.messages.content import Message, as_dict, content_str, text_part
from figloop.classic.messages.model_text import joined, marked_like

SummaryMethod = str | Callable[..., Any] | None
PROMPT = "Sum up the outcome of the conversation, with no introduction."


def check_method(method: SummaryMethod, sender: ModelReplies, recipient: ModelReplies) -> None:
    """Before the chat, so that a slip costs no model calls."""
    if not callable(method) and method not in (None, "last_msg", "reflection_with_llm"):
        raise MisuseError(f"summary_method {method!r} must be 'last_msg', 'reflection_with_llm', a function or None.")
    if method == "reflection_with_llm" and not (recipient.client or sender.client):
        raise MisuseError("summary_method 'reflection_with_llm' needs an agent with an llm_config.")


def summary(method: SummaryMethod, sender: ModelReplies, recipient: ModelReplies, arguments: dict[str, Any]) -> Any:
    if callable(method):
        return method(sender, recipient, arguments)
    if method == "reflection_with_llm" and (client := recipient.client or sender.client):
        return reflection(client, recipient.chat_messages_for_summary(sender), arguments)
    history = recipient.chat_messages[sender] if method else []
    last = content_str(history[-1].get("content")) if history else ""
    return marked_like(last, last.replace("TERMINATE", ""))


def reflection(client: OpenAIWrapper, messages: list[Message], arguments: dict[str, Any]) -> str:
    prompt, role = arguments.get("summary_prompt") or PROMPT, arguments.get("summary_role") or "system"
    if not (isinstance(prompt, str) and isinstance(role, str)):
        raise ValueError("summary_prompt and summary_role must be text.")
    said = [message | {"content": content_str(message.get("content"))} for message in messages]
    return client.text_reply([*said, {"role": role, "content": prompt}], arguments["cache"])


def with_carryover(message: Message | str, carryover: Any) -> Message | str:
    if not carryover:
        return message
    if not isinstance(carryover, str | list):
        raise InvalidCarryOverType("carryover must be text, or a list of texts.")
    items = [carryover] if isinstance(carryover, str) else carryover
    items = [item["content"] if isinstance(item, dict) and "content" in item else item for item in items]
    context = joined(["\nContext: ", *(item if isinstance(item, str) else str(item) for item in items)], "\n")
    if isinstance(message, str):
        return joined([message, context])
    content = as_dict(message).get("content")
    content = [text_part(context), *content] if isinstance(content, list) else joined([content or "", context])
    return as_dict(message) | {"content": content}
