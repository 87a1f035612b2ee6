import base64
import io
from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from figloop.render.picture_sources import load_picture
from figloop.render.pictures import in_few_colors
from tests.support.server import Raw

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


def test_a_chart_is_sent_in_few_colours_only_where_they_keep_it_faithful():
    def sent(picture):
        return Image.open(io.BytesIO(in_few_colors(picture)))

    flat = Image.new("RGB", (200, 200), WHITE)
    flat.paste(RED, (50, 50, 150, 150))
    assert (sent(flat).mode, sent(flat).convert("RGB").tobytes()) == ("P", flat.tobytes())
    ramp = Image.linear_gradient("L")
    smooth = Image.merge("RGB", [ramp, ramp.rotate(90), Image.radial_gradient("L")])
    assert sent(smooth).mode == "RGB"
