"""Writing ./jobs.jsonl, and reading what a batch left in ./out."""

import json
from collections import Counter
from pathlib import Path

from tests.support.server import call


def write_jobs(*jobs):
    Path("jobs.jsonl").write_text("".join(f"{json.dumps(job)}\n" for job in jobs))


def write_numbered_jobs(count):
    write_jobs(*({"id": f"j{n}", "data": "sales.csv", "request": f"job {n}!"} for n in range(count)))


def stops():
    return {file.parent.name: json.loads(file.read_text())["stop"] for file in Path("out").glob("[!.]*/run.json")}


def drafts(server):
    return Counter(request.text.split("Request: ")[1].partition("!")[0] for request in server.to("coder"))


def bar_chart(_=None):
    return call("draw_chart", kind="bar", x="region", y="revenue", aggregate="sum")
