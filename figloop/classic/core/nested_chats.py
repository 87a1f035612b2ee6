"""A reply function that holds a queue of chats, and answers with the summary of the last."""

import inspect
from collections.abc import Sequence
from functools import partial
from typing import Any

from figloop.classic.core.chat_queues import Chat, a_initiate_chats, initiate_chats
from figloop.classic.core.reply_functions import ReplyFunction, ReplyOutcome
from figloop.classic.messages.content import Message

DEFAULT = "summary_from_nested_chats"


def nested_reply(chat_queue: Sequence[Chat], reply: str | ReplyFunction, *, use_async: bool) -> ReplyFunction:
    if use_async and any(chat.get("chat_id") is None for chat in chat_queue):
        raise ValueError("chat_id is required in each nested chat that is async.")
    reply = (_a_last_summary if use_async else _last_summary) if reply == DEFAULT else reply
    if not callable(reply) or (use_async and not inspect.iscoroutinefunction(reply)):
        raise ValueError(f"reply_func_from_nested_chats must be {'an async' if use_async else 'a'} function.")
    with_queue = partial(reply, chat_queue)
    return lambda recipient, messages, sender, config: with_queue(recipient, messages, sender, config)


def _last_summary(chat_queue: Sequence[Chat], *arguments: Any) -> ReplyOutcome:
    chats = _with_messages(chat_queue, *arguments)
    return True, initiate_chats(chats)[-1].summary if chats else None


async def _a_last_summary(chat_queue: Sequence[Chat], *arguments: Any) -> ReplyOutcome:
    chats = _with_messages(chat_queue, *arguments)
    return True, (await a_initiate_chats(chats))[chats[-1]["chat_id"]].summary if chats else None


def _with_messages(
    chat_queue: Sequence[Chat], recipient: Any, messages: list[Message], sender: Any, config: Any
) -> list[Chat]:
    """The first chat opens with the outer message unless it has its own. One with nothing to say is left out."""
    chats = []
    for place, chat in enumerate(chat_queue):
        message = chat.get("message")
        if callable(message):
            message = message(recipient, messages, sender, config)
        elif message is None and place == 0:
            message = messages[-1].get("content")
        if message:
            chats.append(chat | {"sender": chat.get("sender") or recipient, "message": message})
    return chats
