"""These download a small real model, and run it."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import pytest
from autogen_core.models import UserMessage
from PIL import Image
from pydantic import BaseModel

import figloop
from figloop.models import local

ENTRY = {"model": "HuggingFaceTB/SmolVLM-256M-Instruct", "api_type": "local", "max_tokens": 30}
needs_the_extra = pytest.mark.skipif(not find_spec("transformers"), reason="needs the local extra")


@pytest.mark.slow
@needs_the_extra
def test_describe_really_depends_on_the_picture():
    Path("OAI_CONFIG_LIST").write_text(json.dumps([ENTRY]))
    for color, other in (("red", "blue"), ("blue", "red")):
        picture = Image.new("RGB", (64, 64), color)
        (turn,) = figloop.describe(picture, "What colour is this picture?", personas=["factual"]).turns
        assert (color in turn.text.lower(), other in turn.text.lower()) == (True, False)


@pytest.mark.slow
@needs_the_extra
async def test_output_is_held_to_a_schema():
    class Answer(BaseModel):
        model_config = {"extra": "forbid"}
        animal: Literal["cat", "dog"]
        is_pet: bool

    client = figloop.model_client(config=[ENTRY])
    reply = await client.create([UserMessage(content="Write a poem.", source="user")], json_output=Answer)
    assert Answer.model_validate_json(reply.content).animal in ("cat", "dog")
    assert reply.finish_reason == "stop"


@pytest.mark.slow
@needs_the_extra
def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(figloop.FigloopError, match="a hub name or a folder"):
        figloop.model_client(config=[ENTRY | {"model": str(tmp_path)}])


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setattr(local, "find_spec", lambda _: None)
    with pytest.raises(figloop.FigloopError, match=r"figloop\[local\]"):
        figloop.model_client(config=[ENTRY])
