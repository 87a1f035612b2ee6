"""Several chats in a row, or as their prerequisites allow. Each is a dict of `initiate_chat`'s arguments."""

import asyncio
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import Any

from figloop.classic.core import summaries
from figloop.classic.exceptions import MisuseError
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message

Chat = dict[str, Any]
_EXCLUDED = "finished_chat_indexes_to_exclude_from_carryover"
QUEUE_KEYS = {"sender", "carryover", "chat_id", "prerequisites", "verbose", _EXCLUDED}


@dataclass
class ChatResult:
    chat_history: list[Message] = field(default_factory=list)
    summary: Any = None
    cost: dict[str, Any] = field(default_factory=dict)
    human_input: list[str] = field(default_factory=list)
    chat_id: int | None = None


def initiate_chats(chat_queue: Sequence[Chat]) -> list[ChatResult]:
    """Each chat is given the summaries of those before it."""
    _check(chat_queue)
    results: list[ChatResult] = []
    for chat in chat_queue:
        results.append(chat["sender"].initiate_chat(**_started(chat, dict(enumerate(results)))))
    return results


async def a_initiate_chats(chat_queue: Sequence[Chat]) -> dict[int, ChatResult]:
    """By `chat_id`. A chat waits for its `prerequisites`, and is given their summaries."""
    _check(chat_queue)
    tasks: dict[int, asyncio.Task[ChatResult]] = {}

    async def run(chat: Chat) -> ChatResult:
        earlier = {chat_id: await tasks[chat_id] for chat_id in chat.get("prerequisites", [])}
        result: ChatResult = await chat["sender"].a_initiate_chat(**_started(chat, earlier))
        result.chat_id = chat["chat_id"]
        return result

    for chat in _in_order(chat_queue):
        tasks[chat["chat_id"]] = asyncio.create_task(run(chat))
    try:
        return dict(zip(tasks, await asyncio.gather(*tasks.values()), strict=True))
    finally:
        for task in tasks.values():
            task.cancel()


def _check(chat_queue: Sequence[Chat]) -> None:
    for number, chat in enumerate(chat_queue, 1):
        if missing := {"sender", "recipient"} - chat.keys():
            raise MisuseError(f"Chat {number} needs a {max(missing)}.")
        summaries.check_method(chat.get("summary_method"), chat["sender"], chat["recipient"])
    if len({chat["recipient"] for chat in chat_queue}) < len(chat_queue):
        warnings.warn(
            "A recipient is in several chats. Each clears its history, unless clear_history is False.", stacklevel=3
        )


def _in_order(chat_queue: Sequence[Chat]) -> list[Chat]:
    chats = {chat["chat_id"]: chat for chat in chat_queue if "chat_id" in chat}
    if len(chats) < len(chat_queue):
        raise ValueError("Each chat needs a chat_id of its own.")
    order = TopologicalSorter({chat_id: chat.get("prerequisites", []) for chat_id, chat in chats.items()})
    try:
        return [chats[chat_id] for chat_id in order.static_order()]
    except CycleError as error:
        raise ValueError(f"The chats {error.args[1]} wait for each other. Remove a prerequisite.") from None
    except KeyError as error:
        raise ValueError(f"The prerequisite {error} is no chat's chat_id.") from None


def _started(chat: Chat, earlier: Mapping[int, ChatResult]) -> Chat:
    own = chat.get("carryover") or []
    carried = [result.summary for key, result in earlier.items() if key not in chat.get(_EXCLUDED, [])]
    chat = chat | {"carryover": [own, *carried] if isinstance(own, str) else [*own, *carried]}
    if not chat.get("silent"):
        details = [f"Message:\n{chat.get('message')}", "Carryover:", *map(str, chat["carryover"])]
        transcript.say(
            "\n" + "*" * 80, "Starting a new chat....", *(details if chat.get("verbose") else []), "\n" + "*" * 80
        )
    return chat
