"""Lets an agent answer a request for a picture with one from an image model."""

import re
from typing import Any, Protocol

from PIL import Image

from figloop.blocking import run_blocking
from figloop.classic.add_ons.capability import AgentCapability, add_instruction
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.core.reply_functions import Agent, ReplyOutcome
from figloop.classic.exceptions import MisuseError
from figloop.classic.llm.wrapper import OpenAIWrapper, entries_of
from figloop.classic.messages.content import Message, content_str, image_part, text_part
from figloop.classic.messages.img_utils import pil_to_data_uri
from figloop.classic.messages.model_text import joined
from figloop.models.cache import Store
from figloop.models.replies import without_thinking

SYSTEM_MESSAGE = "You can generate images."
DESCRIPTION_MESSAGE = "It can generate images."
PROMPT_INSTRUCTIONS = "Write the prompt for an image model that the text asks for, with every detail, and nothing else."
_IS_ASKED = "Does the text ask outright for an image to be generated? ReplyOutcome with one word, yes or no."


class ImageGenerator(Protocol):
    def generate_image(self, prompt: str) -> Image.Image: ...

    def cache_key(self, prompt: str) -> str: ...


class DalleImageGenerator:
    """For OpenAI's image models, at the first entry of the `llm_config`."""

    def __init__(
        self, llm_config: dict[str, Any], resolution: str = "1024x1024", quality: str = "standard", num_images: int = 1
    ) -> None:
        self._entry = entries_of(llm_config)[0]
        if not re.match(r"dall-e-[23]$|gpt-image-", self._entry.model):
            raise ValueError(f"{self._entry.model} is no image model. Name dall-e-2, dall-e-3 or a gpt-image model.")
        if not re.fullmatch(r"\d+x\d+", resolution):
            raise ValueError(f"resolution {resolution!r} must be written as 1024x1024.")
        self._settings: dict[str, Any] = {"size": resolution, "quality": quality, "n": num_images}
        if quality == "standard" and not self._entry.model.startswith("dall-e"):  # Only DALL-E knows that word.
            self._settings["quality"] = "auto"

    def generate_image(self, prompt: str) -> Image.Image:
        from figloop.models.image_generation import generated_picture

        return run_blocking(generated_picture(self._entry, prompt, self._settings))

    def cache_key(self, prompt: str) -> str:
        return ",".join(map(str, (prompt, self._entry.model, *self._settings.values())))


class ImageGeneration(AgentCapability):
    """A model decides whether a message asks for a picture, and writes the prompt for it."""

    def __init__(
        self,
        image_generator: ImageGenerator,
        cache: Store | None = None,
        text_analyzer_llm_config: dict[str, Any] | None = None,
        text_analyzer_instructions: str = PROMPT_INSTRUCTIONS,
        verbosity: int = 0,
        register_reply_position: int = 2,
    ) -> None:
        self._generator, self._cache, self._position = image_generator, cache, register_reply_position
        self._instructions = text_analyzer_instructions
        self._analyzer = OpenAIWrapper(**text_analyzer_llm_config) if text_analyzer_llm_config else None

    def add_to_agent(self, agent: ConversableAgent) -> None:
        agent.register_reply([Agent, None], self._reply, position=self._position)
        add_instruction(agent, SYSTEM_MESSAGE)
        agent.description += f"\n{DESCRIPTION_MESSAGE}"

    def _reply(
        self, agent: ConversableAgent, messages: list[Message], sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        text = content_str(agent._last_heard(messages, sender).get("content"))
        if not (text and re.search(r"(?i)\byes\b", without_thinking(self._analysis(agent, text, _IS_ASKED)))):
            return False, None
        prompt = self._analysis(agent, text, self._instructions)
        words = joined(["I generated an image with the prompt: ", prompt])  # Scripts for 0.2 look for these words.
        return True, {"content": [text_part(words), image_part(self._data_uri(prompt))]}

    def _analysis(self, agent: ConversableAgent, text: str, instructions: str) -> str:
        if (client := self._analyzer or agent.client) is None:
            raise MisuseError(f"ImageGeneration needs a text_analyzer_llm_config, since {agent.name} has no model.")
        return client.text_reply([{"role": "user", "content": f"# TEXT\n{text}\n\n# INSTRUCTIONS\n{instructions}"}])

    def _data_uri(self, prompt: str) -> str:
        if self._cache is None:
            return pil_to_data_uri(self._generator.generate_image(prompt))
        key = self._generator.cache_key(prompt)
        if not str(uri := self._cache.get(key)).startswith("data:image/"):
            self._cache.set(key, uri := pil_to_data_uri(self._generator.generate_image(prompt)))
        return str(uri)
