import asyncio
import gzip
import io
import tracemalloc

import pytest
from PIL import Image

from figloop.configs.files import read_bytes
from figloop.render.picture_sources import load_picture
from figloop.streams import read_until_past
from figloop.tables.sources import read_table

MEGABYTE = 2**20


@pytest.mark.parametrize("size", [0, 5, MEGABYTE, MEGABYTE + 1, 2 * MEGABYTE])
def test_a_stream_within_its_limit_is_read_whole(size):
    content = (b"0123456" * size)[:size]
    assert read_until_past(io.BytesIO(content), 2 * MEGABYTE) == content


@pytest.mark.parametrize("limit", [10, MEGABYTE])
def test_a_stream_past_its_limit_shows_that_and_is_not_read_to_its_end(limit):
    stream = io.BytesIO(bytes(5 * MEGABYTE))
    assert len(read_until_past(stream, limit)) > limit
    assert stream.tell() <= limit + MEGABYTE


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("t.csv", read_table),
        ("t.csv.gz", read_table),
        ("t.csv", lambda path: read_bytes(path, 50)),
        ("p.png", lambda path: asyncio.run(load_picture(path))),
    ],
    ids=["table", "archive", "text", "picture"],
)
def test_a_small_file_does_not_take_the_memory_of_its_limit(tmp_path, name, read):
    (tmp_path / "t.csv").write_bytes(table := b"site,count\na,1\nb,2\n")
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(table))
    Image.new("RGB", (8, 8)).save(tmp_path / "p.png")
    read(tmp_path / name)  # What it imports does not count.
    tracemalloc.start()
    try:
        read(tmp_path / name)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * MEGABYTE
