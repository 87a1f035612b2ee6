"""Asks a model or a person who speaks next. None means that they named nobody."""

import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.llm.wrapper import OpenAIWrapper
from figloop.classic.messages import transcript
from figloop.classic.messages.content import Message, calls_in, content_str
from figloop.group_chats.speakers import names_in
from figloop.group_chats.tags import with_placeholders
from figloop.models.cache import Store

if TYPE_CHECKING:
    from figloop.classic.groups.group_chat import GroupChat


def by_person(agents: Sequence[ConversableAgent], ask: Callable[[str], str]) -> ConversableAgent | None:
    listed = ", ".join(f"{number}: {agent.name}" for number, agent in enumerate(agents, 1))
    typed = ask(f"Who speaks next ({listed})? ").strip()
    return next((agent for number, agent in enumerate(agents, 1) if typed in (str(number), agent.name)), None)


def by_model(
    chat: "GroupChat", agents: Sequence[ConversableAgent], client: OpenAIWrapper | None, cache: Store | None
) -> ConversableAgent | None:
    if client is None:
        warnings.warn("The GroupChatManager has no llm_config to choose speakers, so they take turns.", stacklevel=2)
        return None
    said, role = [_as_words(message) for message in chat.messages], chat.role_for_select_speaker_messages
    if chat.select_speaker_transform_messages:
        said = chat.select_speaker_transform_messages._transform_messages(said)
    said = [{"role": "system", "content": chat.select_speaker_msg(list(agents))}, *said]
    said += [{"role": role, "content": prompt}] if (prompt := chat.select_speaker_prompt(list(agents))) else []
    for attempt in range(1, chat.max_retries_for_selecting_speaker + 2):
        reply = client.text_reply(said, cache)
        names = names_in(reply, [agent.name for agent in agents])
        if chat.select_speaker_auto_verbose:
            transcript.announce(f"Attempt {attempt} to select a speaker named: {', '.join(names) or 'nobody'}")
        if len(names) == 1:
            return next(agent for agent in agents if agent.name == names[0])
        again = chat.select_speaker_auto_multiple_template if names else chat.select_speaker_auto_none_template
        said += [
            {"role": "assistant", "content": reply or "…"},
            {"role": role, "content": chat.fill_template(again, agents)},
        ]
    return None


def _as_words(message: Message) -> Message:
    """The chooser is shown neither pictures nor tools."""
    calls = [f"[calls {call['name']}]" for call in calls_in(message)]
    words = " ".join([with_placeholders(content_str(message.get("content"))), *calls]).strip()
    return {"role": "user", "content": f"{message.get('name', '')}: {words}"}
