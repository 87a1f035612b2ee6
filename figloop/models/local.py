"""A model that runs in this process, through transformers. It needs the `local` extra."""

import asyncio
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from typing import Any

from autogen_core import Image
from autogen_core.models import AssistantMessage, CreateResult, LLMMessage, ModelInfo, RequestUsage
from pydantic import BaseModel

from figloop.errors import ConfigError
from figloop.models.base import SimpleClient
from figloop.text import one_line

DEFAULT_MAX_TOKENS = 400
_ONE_AT_A_TIME = threading.Lock()  # Two generations at once would only share the same cores.


class LocalClient(SimpleClient):
    def __init__(self, name: str) -> None:
        """`name` is a model on the Hugging Face hub, or a folder. Its weights load at the first call."""
        super().__init__(name)
        if not all(map(find_spec, ("transformers", "torch", "llguidance"))):
            raise ConfigError(f"The local model {name} needs an extra. Install it with: pip install 'figloop[local]'")
        import transformers

        transformers.logging.set_verbosity_error()
        try:
            self._sees = hasattr(
                transformers.AutoConfig.from_pretrained(name, trust_remote_code=False), "vision_config"
            )
        except (OSError, ValueError) as error:
            cause = one_line(str(error).partition("\n")[0])
            raise ConfigError(
                f'The local model {name} cannot be loaded ({cause}). Check "model": a hub name or a folder.'
            ) from None

    @property
    def model_info(self) -> ModelInfo:
        return ModelInfo(
            vision=self._sees, function_calling=False, json_output=True, structured_output=True, family="unknown"
        )

    async def create(
        self,
        messages: Sequence[LLMMessage],
        *,
        json_output: bool | type[BaseModel] | None = None,
        extra_create_args: Mapping[str, Any] = {},
        **_: Any,
    ) -> CreateResult:
        schema = extra_create_args.get("response_format", {}).get("json_schema", {}).get("schema")
        if json_output:
            schema = {"type": "object"} if json_output is True else json_output.model_json_schema()
        cancelled = threading.Event()
        try:
            return await asyncio.to_thread(self._generate, messages, schema, extra_create_args, cancelled)
        finally:
            cancelled.set()

    def _generate(
        self, messages: Sequence[LLMMessage], schema: Any, settings: Mapping[str, Any], cancelled: threading.Event
    ) -> CreateResult:
        import torch

        from figloop.models.constrained import SchemaConstraint

        with _ONE_AT_A_TIME, torch.inference_mode():
            processor, model = _loaded(self.name, self._sees)
            tokenizer = getattr(processor, "tokenizer", processor)
            inputs = processor.apply_chat_template(
                _conversation(messages, self._sees),
                add_generation_prompt=True,
                tokenize=True,
                return_dict=True,
                return_tensors="pt",
            ).to(model.device)
            limit, temperature = settings.get("max_tokens", DEFAULT_MAX_TOKENS), settings.get("temperature", 0)
            sampling = {"temperature": temperature, "top_p": settings.get("top_p", 1.0)} if temperature else {}
            if "seed" in settings:
                torch.manual_seed(settings["seed"])
            ends = model.generation_config.eos_token_id
            ends = [*(ends if isinstance(ends, list) else [ends]), tokenizer.eos_token_id]
            tokens = model.generate(
                **inputs,
                **sampling,
                do_sample=bool(temperature),
                max_new_tokens=limit,
                eos_token_id=ends,
                logits_processor=[SchemaConstraint(tokenizer, schema)] if schema else [],
                stopping_criteria=[lambda ids, *_, **__: torch.tensor([cancelled.is_set()], device=ids.device)],
            )[0]
        asked = inputs["input_ids"].shape[1]
        return CreateResult(
            finish_reason="stop" if int(tokens[-1]) in ends else "length",
            content=tokenizer.decode(tokens[asked:], skip_special_tokens=True).strip(),
            usage=RequestUsage(asked, len(tokens) - asked),
            cached=False,
        )


@cache
def _loaded(name: str, sees: bool) -> tuple[Any, Any]:
    """transformers shows the download's progress on standard error."""
    import torch
    import transformers

    device = torch.accelerator.current_accelerator(check_available=True)
    kind = transformers.AutoModelForImageTextToText if sees else transformers.AutoModelForCausalLM
    model = kind.from_pretrained(name, dtype="auto" if device else torch.float32, trust_remote_code=False)
    if sees:  # Splitting a picture into tiles makes a CPU several times slower.
        processor = transformers.AutoProcessor.from_pretrained(
            name, **({} if device else {"do_image_splitting": False})
        )
    else:
        processor = transformers.AutoTokenizer.from_pretrained(name)
    return processor, model.to(device or "cpu")


def _conversation(messages: Sequence[LLMMessage], sees: bool) -> list[dict[str, Any]]:
    """Roles alternate, and a vision model gets the system prompt as the user's, since many templates demand both."""
    turns: list[dict[str, Any]] = []
    for message in messages:
        role = "assistant" if isinstance(message, AssistantMessage) else "user"
        if message.type == "SystemMessage" and not sees:
            role = "system"
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        for part in [message.content] if isinstance(message.content, str) else message.content:
            if isinstance(part, Image):
                turns[-1]["content"].append({"type": "image", "image": part.image})
            else:
                turns[-1]["content"].append({"type": "text", "text": f"{part}\n"})
    if sees:
        return turns
    return [turn | {"content": "".join(part["text"] for part in turn["content"]).strip()} for turn in turns]
