"""Ends a discussion in one text, whose numbers are held against the figure."""

from collections.abc import Sequence
from typing import Literal

from autogen_agentchat.messages import TextMessage
from autogen_core import CancellationToken

from figloop.group_chats.figure_facts import FigureFacts, unsupported_numbers
from figloop.group_chats.image_agent import ImageAgent
from figloop.text import listing

FinalKind = Literal["alt-text", "caption", "long-description"]
_KINDS: dict[FinalKind, str] = {
    "alt-text": "alt text for a screen reader: one or two plain sentences, without 'image of'. For a chart, give its "
    "kind, what it shows, and the main finding",
    "caption": "a caption for a paper: one sentence that names what is shown, then what a reader needs to read it, "
    "such as units, statistics and sample sizes where they are known",
    "long-description": "a long description for someone who cannot see it: its kind and layout, the axes, and then "
    "the values and patterns in order, in short paragraphs",
}


def editors_prompt(kind: FinalKind) -> str:
    return (
        f"Describers have discussed the pictures. From what they said, corrected by the pictures and any facts, write "
        f"{_KINDS[kind]}. Reply with that text alone, with no heading, quotation marks or Markdown."
    )


async def checked(text: str, author: ImageAgent, facts: Sequence[FigureFacts]) -> tuple[str, list[str]]:
    """It goes back to its author once. Gives the last version, and the numbers that are still not borne out."""
    if not facts or not (wrong := unsupported_numbers(text, facts)):
        return text, []
    remark = f"The drawn values do not bear out {listing(wrong, 12)}. "
    remark += "Write the whole text again, with exact numbers from the facts or without those."
    reply = await author.on_messages([TextMessage(content=remark, source="checker")], CancellationToken())
    text = reply.chat_message.to_text()
    return text, unsupported_numbers(text, facts)
