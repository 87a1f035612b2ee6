"""Pictures as PIL images, base64 and data URIs, and prompts with `<img …>` tags."""

import base64
import binascii
import io
import os
import re
from typing import Any, Literal

from PIL import Image

from figloop.blocking import run_blocking
from figloop.classic.exceptions import MisuseError
from figloop.classic.messages.content import Message, image_part, text_part, with_images
from figloop.classic.messages.model_text import ModelText, marked_like
from figloop.render.picture_sources import PictureSource, load_whole_picture
from figloop.render.picture_tags import TAG, source_in
from figloop.turns import PLACEHOLDER

_BASE64 = re.compile(r"[A-Za-z0-9+/\s]{60,}={0,2}\s*")
_SIGNATURES = {rb"\x89PNG": "png", rb"GIF8": "gif", rb"(?s)RIFF....WEBP": "webp"}


def get_pil_image(image_file: PictureSource) -> Image.Image:
    """From a path, a URL, a data URI or bare base64: upright, and in RGB on white."""
    if isinstance(image_file, Image.Image):
        return image_file
    if isinstance(image_file, str):
        image_file = re.sub(r"""(?s)\A(["'])(.*)\1\Z""", r"\2", image_file)
        if _BASE64.fullmatch(image_file) and not os.path.exists(image_file):
            image_file = f"data:;base64,{image_file}"
    return run_blocking(load_whole_picture(image_file))


def get_image_data(image_file: PictureSource, use_b64: bool = True) -> Any:
    """The picture as a PNG: its base64 text, or its bytes."""
    file = io.BytesIO()
    get_pil_image(image_file).save(file, format="PNG")
    return base64.b64encode(file.getvalue()).decode() if use_b64 else file.getvalue()


def _to_pil(data: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(data)))


def convert_base64_to_data_uri(base64_image: str) -> str:
    try:
        start = base64.b64decode(base64_image)[:12]
    except binascii.Error:
        raise ValueError("The picture is not valid base64. Encode it again.") from None
    kind = next((kind for signature, kind in _SIGNATURES.items() if re.match(signature, start)), "jpeg")
    return f"data:image/{kind};base64,{base64_image}"


def pil_to_data_uri(image: Image.Image) -> str:
    return convert_base64_to_data_uri(get_image_data(image))


def gpt4v_formatter(prompt: str, img_format: Literal["uri", "url", "pil"] = "uri") -> list[Message]:
    """The prompt as parts, each picture as a data URI, as the tag's own words, or as a PIL image."""
    if img_format not in ("uri", "url", "pil"):
        raise MisuseError(f"img_format {img_format!r} must be 'uri', 'url' or 'pil'.")
    if isinstance(prompt, ModelText):
        parts = run_blocking(with_images(prompt, []))
    else:
        load = str if img_format == "url" else get_pil_image
        pieces = enumerate(TAG.split(prompt))
        parts = [image_part(load(source_in(piece))) if place % 2 else text_part(piece) for place, piece in pieces]
    return parts if img_format == "pil" else [_with_data_uri(part) for part in parts]


def llava_formatter(prompt: str, order_image_tokens: bool = False) -> tuple[str, list[str]]:
    """The prompt with a token for each picture, and the pictures in base64."""
    text, images = "", list[str]()
    for part in gpt4v_formatter(prompt, "pil"):
        if part["type"] == "text":
            text += part["text"]
        else:
            text += f"<image {len(images)}>" if order_image_tokens else PLACEHOLDER
            images.append(get_image_data(part["image_url"]["url"]))
    return marked_like(prompt, text), images


def extract_img_paths(paragraph: str) -> list[str]:
    return re.findall(r"(?i)\b\S+\.(?:jpe?g|png|gif|bmp)\b", paragraph)


def message_formatter_pil_to_b64(messages: list[Message]) -> list[Message]:
    """Copies, with a data URI in place of each PIL image."""
    return [_with_data_uris(message) for message in messages]


def _with_data_uris(message: Message) -> Message:
    if isinstance(message, dict) and isinstance(message.get("content"), list):
        return message | {"content": [_with_data_uri(part) for part in message["content"]]}
    return message


def _with_data_uri(part: Message) -> Message:
    picture = part.get("image_url", {})
    if not isinstance(picture.get("url"), Image.Image):
        return part
    return part | {"image_url": picture | {"url": pil_to_data_uri(picture["url"])}}
