"""Gives an agent whose model cannot see a caption for each picture."""

from collections.abc import Callable, Iterator
from typing import Any

from PIL import Image

from figloop.blocking import run_blocking
from figloop.classic.add_ons.capability import AgentCapability, add_instruction
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.exceptions import MisuseError
from figloop.classic.llm.wrapper import OpenAIWrapper
from figloop.classic.messages.content import image_part, text_part, with_images
from figloop.classic.messages.img_utils import get_pil_image
from figloop.classic.messages.model_text import ModelText, joined, marked_like, users_words
from figloop.group_chats.tags import without_base64
from figloop.render.picture_tags import TAG, source_in
from figloop.turns import PLACEHOLDER

DEFAULT_DESCRIPTION_PROMPT = "Describe this picture in detail, for someone who must discuss it and cannot see it."
_CAPTION = " in case you can not see, the caption of this image is: "  # Scripts for 0.2 look for these words.


class VisionCapability(AgentCapability):
    """`custom_caption_func` takes the picture's address, the PIL image and the client, and gives the caption."""

    def __init__(
        self,
        lmm_config: dict[str, Any] | None,
        description_prompt: str = DEFAULT_DESCRIPTION_PROMPT,
        custom_caption_func: Callable[[Any, Image.Image, OpenAIWrapper | None], str] | None = None,
    ) -> None:
        if not (lmm_config or custom_caption_func):
            raise MisuseError("VisionCapability needs an lmm_config or a custom_caption_func.")
        self._lmm_client = OpenAIWrapper(**lmm_config) if lmm_config else None
        self._description_prompt, self._custom_caption_func = description_prompt, custom_caption_func
        self._parent_agent: ConversableAgent | None = None

    def add_to_agent(self, agent: ConversableAgent) -> None:
        self._parent_agent = agent
        add_instruction(agent, "Each picture that you are sent comes with a caption.")
        agent.register_hook("process_last_received_message", self.process_last_received_message)

    def process_last_received_message(self, content: str | list[Any]) -> str:
        if isinstance(content, str):
            return joined(self._captioned_text(content))
        return joined(
            part["text"] if part["type"] == "text" else self._captioned(part["image_url"]["url"]) for part in content
        )

    def _captioned_text(self, text: str) -> Iterator[str]:
        pieces = TAG.split(text)
        for place, piece in enumerate(pieces):
            tag = f"<img {piece}>"
            if place % 2 == 0:
                yield marked_like(text, piece)
            elif pieces[place + 1].startswith(_CAPTION):  # The agent is replying to this message again.
                yield marked_like(text, tag)
            elif tag in users_words(text) or not isinstance(text, ModelText):
                yield self._captioned(source_in(piece))
            else:
                yield self._captioned_for_a_model(tag, source_in(piece))

    def _captioned_for_a_model(self, tag: str, source: str) -> str:
        """A model's tag reaches only the working folders of the chat."""
        parent = self._parent_agent
        members = [parent, *parent.chat_messages] if parent else []
        agents = [member for member in members if isinstance(member, ConversableAgent)]
        folders = [folder for agent in agents for folder in agent.working_folders()]
        part = run_blocking(with_images(ModelText(tag), folders))[1]
        if part["type"] == "text":
            refusal: str = part["text"]
            return refusal
        return ModelText(tag + self._caption(source, part["image_url"]["url"]))

    def _captioned(self, source: Any) -> str:
        """The tag stays, for members of a group who can see."""
        tag = without_base64(f"<img {source}>") if isinstance(source, str) else PLACEHOLDER
        return joined([tag, self._caption(source, get_pil_image(source))])

    def _caption(self, source: Any, picture: Image.Image) -> str:
        if self._custom_caption_func:
            caption = self._custom_caption_func(source, picture, self._lmm_client)
        else:
            assert self._lmm_client is not None
            caption = self._lmm_client.text_reply(
                [{"role": "user", "content": [text_part(self._description_prompt), image_part(picture)]}]
            )
        return ModelText(f"{_CAPTION}{caption}\n")
