import io
from pathlib import Path

import pytest
from PIL import Image

import figloop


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
