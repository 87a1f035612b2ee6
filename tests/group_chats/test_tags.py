from pathlib import Path

import pytest
from autogen_agentchat.messages import TextMessage
from PIL import Image

import figloop
from figloop.testing import ScriptedModel


@pytest.mark.parametrize(
    "tag",
    [
        "<img my dir/a b.png>",
        '<img "my dir/a b.png">',
        "<IMG alt='x' src='my dir/a b.png' />",
        r"<img src=my dir\a b.png>",
        r"<img my\ dir/a\ b.png>",
    ],
)
async def test_tags_as_people_write_them(tag):
    Path("my dir").mkdir()
    Image.new("RGB", (8, 8)).save("my dir/a b.png")
    model = ScriptedModel(["Black."])
    await figloop.ImageAgent("image-explainer", model).run(task=f"What is {tag}?")
    assert len(model.calls[0].images) == 1


async def test_a_models_tag_reaches_only_the_working_folder(server, red):
    Path("work").mkdir()
    Path("work/own.png").write_bytes(Path(red).read_bytes())
    Path("work/link.png").symlink_to(Path(red).absolute())
    fetched = []
    server.files["/x.png"] = fetched.append
    model = ScriptedModel(["Seen."])
    tags = f"<img own.png> <img red.png> <img ../red.png> <img link.png> <img {server.address}/x.png>"
    await figloop.ImageAgent("eye", model, work_dir="work").run(task=TextMessage(content=tags, source="coder"))
    assert (len(model.calls[0].images), model.calls[0].text.count("not attached"), fetched) == (1, 4, [])
