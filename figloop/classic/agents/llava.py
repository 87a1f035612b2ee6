"""LLaVA, through the streaming route of its model worker."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import httpx2

from figloop.classic.agents.basic import MultimodalConversableAgent
from figloop.classic.core.conversable import ConversableAgent
from figloop.classic.core.reply_functions import ReplyOutcome
from figloop.classic.exceptions import MisuseError, refuse
from figloop.classic.messages.content import Message, content_str
from figloop.classic.messages.img_utils import get_image_data, llava_formatter
from figloop.classic.messages.model_text import ModelText
from figloop.errors import ModelError
from figloop.fetch import is_url, without_secrets
from figloop.text import one_line

SEP = "###"
_SECONDS = 600


class LLaVAAgent(MultimodalConversableAgent):
    """Each entry of its `llm_config` has a worker's `model` and `base_url`."""

    def __init__(
        self,
        name: str,
        system_message: str | list[Any] = "You are an assistant who can see pictures.",
        is_termination_msg: Callable[[Message], Any] | None = None,
        *,
        llm_config: dict[str, Any] | None = None,
        **options: Any,
    ) -> None:
        if not llm_config:
            raise MisuseError("LLaVAAgent needs an llm_config with the base_url of a LLaVA worker.")
        super().__init__(name, system_message, is_termination_msg, **options)
        self.llm_config = dict(llm_config)
        self.replace_reply_func(ConversableAgent.generate_oai_reply, LLaVAAgent._image_reply)

    def _image_reply(
        self, messages: list[Message] | None = None, sender: Any = None, config: Any = None
    ) -> ReplyOutcome:
        said = self._for_the_model(self._oai_system_message + self._heard(messages, sender), sender)
        speakers = {"system": "", "user": f"{SEP}Human: "}
        turns, parts = [], []
        for message in said:
            speaker = speakers.get(message.get("role", "user"), f"{SEP}Assistant: ")
            turns.append(speaker + content_str(message["content"]))
            if isinstance(message["content"], list):
                parts += message["content"]
        images = [get_image_data(part["image_url"]["url"]) for part in parts if part["type"] == "image_url"]
        return True, _call("\n".join([*turns, "", f"{SEP}Assistant: "]), images, self.llm_config or {})


def llava_call(prompt: str, llm_config: Mapping[str, Any]) -> str:
    """The prompt may hold `<img …>` tags."""
    return _call(*llava_formatter(prompt), llm_config)


def _call(prompt: str, images: list[str], llm_config: Mapping[str, Any]) -> str:
    tokens, temperature = llm_config.get("max_new_tokens", 2000), llm_config.get("temperature", 0.5)
    return llava_call_binary(prompt, images, llm_config.get("config_list") or [llm_config], tokens, temperature)


def llava_call_binary(
    prompt: str,
    images: list[str],
    config_list: Sequence[Mapping[str, Any]],
    max_new_tokens: int = 1000,
    temperature: float = 0.5,
    seed: int | None = 1,
) -> str:
    """The pictures are in base64, and later entries are fallbacks. A worker takes no seed."""
    request = {
        "prompt": prompt,
        "max_new_tokens": max_new_tokens,
        "temperature": temperature,
        "stop": SEP,
        "images": images,
    }
    problems = []
    for entry in config_list:
        address = str(entry.get("base_url"))
        refuse("LLaVA, whose base_url must be a worker's http address", [] if is_url(address) else ["Replicate"])
        try:
            return _reply(address, {"model": entry.get("model"), **request})
        except ModelError as error:
            problems.append(f"The LLaVA worker at {without_secrets(address)} {error}.")
    raise ModelError(" ".join([*problems, "Check that a worker runs at the base_url."]))


def _reply(address: str, request: dict[str, Any]) -> str:
    """Each chunk repeats the prompt and all that is written so far."""
    try:
        response = httpx2.post(f"{address.rstrip('/')}/worker_generate_stream", json=request, timeout=_SECONDS)
        last = json.loads(response.raise_for_status().content.rstrip(b"\0").rpartition(b"\0")[2])
        text, failed = str(last["text"]), last.get("error_code")
    except httpx2.HTTPStatusError as error:
        raise ModelError(f"answered {error.response.status_code}") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ModelError(f"could not be reached ({type(error).__name__})") from None
    except (ValueError, KeyError, TypeError):
        raise ModelError("sent a reply that is not a worker's") from None
    if failed or not (answer := text.removeprefix(request["prompt"]).partition(SEP)[0].strip()):
        raise ModelError(f"failed: {one_line(text, 300)}" if failed else "sent an empty reply")
    return ModelText(answer)
