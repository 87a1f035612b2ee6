from pathlib import Path

import pytest

from figloop.apps.batch.jobs import read_jobs
from figloop.errors import InputError


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('{"id": "A", "request": "x"}', "taken by line 1"),
        ('{"id": "../up", "request": "x"}', "folder's name"),
        ('{"id": "..", "request": "x"}', "folder's name"),
        ('{"id": "index.html", "request": "x"}', "folder's name"),
        ('{"id": "b", "reqest": "x"}', 'Did you mean "request"'),
        ('{"id": "b"}', "none of"),
        ('{"request": "x"}', '"id" is missing'),
        ('{"id": "b",', "no JSON object"),
        ("[" * 100_000, "no JSON object"),
    ],
    ids=lambda each: each[:30],
)
def test_errors_give_the_line(line, words):
    Path("jobs.jsonl").write_bytes(f'{{"id": "a", "request": "x"}}\r\n\r\n{line}'.encode("utf-8-sig"))
    with pytest.raises(InputError, match=f"line 3: .*{words}"):
        read_jobs(Path("jobs.jsonl"))
