"""Asks an image model for a picture."""

import base64
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from openai import OpenAIError
from PIL import Image

from figloop.configs.model_list import ModelEntry
from figloop.errors import ModelError
from figloop.fetch import FetchPolicy, fetch
from figloop.models.endpoint import Endpoint
from figloop.models.failures import read_failure
from figloop.models.keys import key_for
from figloop.models.openai_client import service_for
from figloop.render.picture_sources import MAX_BYTES, load_whole_picture


async def generated_picture(entry: ModelEntry, prompt: str, settings: Mapping[str, Any]) -> Image.Image:
    endpoint = Endpoint.from_entry(entry)
    try:
        async with service_for(entry, key_for(entry)).with_options(max_retries=entry.max_retries) as service:
            made = (await service.images.generate(model=entry.model, prompt=prompt, **settings)).data
    except OpenAIError as error:
        failure = read_failure(error, sent_images=False, sent_tools=False)
        raise ModelError(f"The model {endpoint.title} {endpoint.redacted(failure.problem)}. {failure.advice}") from None
    finally:
        await endpoint.client.close()
    if made and made[0].b64_json:
        return await load_whole_picture(base64.b64decode(made[0].b64_json))
    if not (made and made[0].url):
        raise ModelError(f"The model {endpoint.title} sent no picture. Try again, or reword the prompt.")
    if made[0].url.startswith("data:"):
        return await load_whole_picture(made[0].url)
    own_host = frozenset({urlsplit(endpoint.address).hostname or ""})
    policy = FetchPolicy(MAX_BYTES, public_only=True, allowed_hosts=own_host, permit="base_url")
    return await load_whole_picture((await fetch(made[0].url, policy)).content)
