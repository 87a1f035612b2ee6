import base64
import io
import json
import threading
from pathlib import Path

import numpy as np
import pytest
from autogen_agentchat.messages import TextMessage
from matplotlib.figure import Figure
from PIL import Image

import figloop
from figloop.render.picture_sources import load_picture
from figloop.render.pictures import in_few_colors
from figloop.testing import ScriptedModel
from tests.support.scripts import reply
from tests.support.server import Raw, error

RED, WHITE = (255, 0, 0), (255, 255, 255)


@pytest.mark.parametrize(
    ("name", "picture", "color"),
    [
        *((f"a.{kind}", Image.new("RGB", (8, 8), "red"), RED) for kind in ("png", "jpg", "webp", "gif", "tiff")),
        ("clear.png", Image.new("RGBA", (8, 8)), WHITE),
        ("cmyk.jpg", Image.new("CMYK", (8, 8), (0, 255, 255, 0)), RED),
        ("deep.png", Image.fromarray(np.full((8, 8), 32896, np.uint16)), (128, 128, 128)),
    ],
    ids=range(8),
)
async def test_formats_and_modes(name, picture, color):
    picture.save(name)
    assert (await load_picture(name)).getpixel((4, 4)) == pytest.approx(color, abs=3)


async def test_every_kind_of_source(server, red):
    content = Path(red).read_bytes()
    server.files["/red"] = Raw(200, content)
    Path("red.svg").write_text('<svg viewBox="0 0 9 9"><rect width="9" height="9" fill="red"/></svg>')
    data_url = "data:image/png;base64," + base64.b64encode(content).decode()
    for source in (
        Path(red),
        f"{server.address}/red",
        data_url,
        content,
        Image.open(red),
        Figure(facecolor="red"),
        "red.svg",
    ):
        assert (await load_picture(source)).getpixel((2, 2)) == RED


def test_a_photograph_is_turned_upright_shrunk_and_stays_a_jpeg(seeing):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (4000, 2000), "red").save("photo.jpg", exif=exif)
    server = seeing("NO_ISSUES")
    figloop.review("photo.jpg")
    (sent,) = server.requests[0].pictures
    assert (sent.size, sent.format) == ((768, 1536), "JPEG")


@pytest.mark.parametrize("trouble", ["missing", "empty", "text", "cut", "huge"])
def test_a_bad_picture_fails_before_any_call_and_is_named(seeing, red, trouble):
    huge = io.BytesIO()
    Image.new("1", (11_000, 11_000)).save(huge, "PNG")
    contents = {"empty": b"", "text": b"hello", "cut": Path(red).read_bytes()[:50], "huge": huge.getvalue()}
    if trouble in contents:
        Path("bad.png").write_bytes(contents[trouble])
    server = seeing()
    with pytest.raises(figloop.FigloopError, match=r"bad\.png"):
        figloop.describe([red, "bad.png"])
    assert server.requests == []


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


def test_chat_keeps_the_first_picture_and_survives_a_slip(cli, seeing, red):
    server = seeing("Red.", "The same.")
    done = cli("chat", red, input="What is this?\nAnd <img gone.png>?\nAnd <img red.png>?\nexit\n")
    assert done.stdout.split() == ["Red.", "The", "same."]
    assert "gone.png" in done.stderr
    assert [len(request.pictures) for request in server.requests] == [1, 2]
    assert "gone" not in server.requests[1].text


def test_describers_take_turns_and_all_get_the_pixels(cli, seeing, red):
    server = seeing("Embers.", "A red oblong.", "Red. Disagreements: none.")
    done = cli("describe", red, red, "--summary")
    assert done.stdout.split("\n\n")[:3] == [
        "poetic: Embers.",
        "factual: A red oblong.",
        "summary: Red. Disagreements: none.",
    ]
    assert [len(request.pictures) for request in server.requests] == [2, 2, 2]
    assert "poetic: Embers." in server.requests[1].text


def test_a_text_only_manager_chooses_and_a_garbled_choice_falls_back(seeing, red):
    server = seeing("One.", "Two.", "Three.", chair=["I pick Art critic-2.", "mumble", "alt_text"])
    result = figloop.describe(
        red, personas=["alt-text", "Art critic=Judge.", "Art critic-2=Judge more."], manager="chair"
    )
    assert [turn.speaker for turn in result.turns] == ["Art critic-2", "alt-text", "Art critic"]
    assert all("<image>" in each.text and not each.pictures for each in server.to("chair"))
    assert all(each.pictures for each in server.to("eye"))


def test_there_are_no_blank_turns_and_an_outage_keeps_the_earlier_ones(seeing, red):
    seeing("", " ", "Red.", error(401))
    result = figloop.describe(red, turns=4)
    assert [(turn.speaker, turn.text) for turn in result.turns] == [("factual", "Red.")]
    assert "passed over" in result.notes[0]
    assert "refused the key" in result.error


def test_a_model_that_cannot_see_is_an_error_not_a_silent_drop(seeing, red):
    seeing(blind=[])
    with pytest.raises(figloop.FigloopError, match="does not accept pictures"):
        figloop.describe(red, model="blind")


def test_review_prints_the_verdict(cli, seeing, red):
    seeing("Looks good. NO_ISSUES", "It has no title.")
    assert [(done.returncode, done.stdout) for done in (cli("review", red), cli("review", red, "a chart"))] == [
        (0, "NO_ISSUES\n"),
        (1, "It has no title.\n"),
    ]


def test_a_panel_reviews_at_once_and_all_must_approve(models, sales):
    together = threading.Barrier(3, timeout=30)

    def critic(request):
        together.wait()
        if len(server.to("coder")) == 1 and "legibility" not in request.text:
            return "1. The title is dull.\n2. " + (
                "Sort the bars." if "mislead: scales" in request.text else "Say when."
            )
        return "NO_ISSUES"

    server = models([reply("A"), reply("B")], [critic] * 6)
    result = figloop.plot(sales, "revenue by region", critics=3)
    assert (result.approved, result.best.index) == (True, 1)
    assert (
        "- The title is dull. (critic_1)\n- Say when. (critic_1)\n- Sort the bars. (critic_3)"
        in server.to("coder")[1].text
    )


def test_named_critics_have_their_own_models_and_concerns(cli, models, red):
    server = models(["NO_ISSUES"], ["Too red."])
    done = cli("review", red, "--critic", "stats@coder=error bars", "--critic", "Art editor=colour", "--json")
    assert [(each["critic"], each["verdict"]) for each in json.loads(done.stdout)["reviews"]] == [
        ("stats", "approved"),
        ("Art editor", "revise"),
    ]
    assert "error bars" in server.to("coder")[0].text
    assert done.returncode == 1


def test_a_chart_is_sent_in_few_colours_only_where_they_keep_it_faithful():
    def sent(picture):
        return Image.open(io.BytesIO(in_few_colors(picture)))

    flat = Image.new("RGB", (200, 200), WHITE)
    flat.paste(RED, (50, 50, 150, 150))
    assert (sent(flat).mode, sent(flat).convert("RGB").tobytes()) == ("P", flat.tobytes())
    ramp = Image.linear_gradient("L")
    smooth = Image.merge("RGB", [ramp, ramp.rotate(90), Image.radial_gradient("L")])
    assert sent(smooth).mode == "RGB"
