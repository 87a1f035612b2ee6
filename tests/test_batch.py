import json
import os
import signal
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from figloop.apps.batch.jobs import read_jobs
from figloop.errors import InputError
from tests.support.batch import bar_chart, drafts, stops, write_jobs, write_numbered_jobs
from tests.support.processes import started, wait_until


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


def test_every_kind_of_job_runs_and_only_changed_ones_run_again(sales, cli, answering):
    Path("numbers.txt").write_text("1\n3\n2\n")
    Path("p.py").write_text("import matplotlib.pyplot as plt, numpy\nplt.plot(numpy.loadtxt('numbers.txt'))\n")
    circle = '```svg\n<svg width="99" height="99"><circle cx="50" cy="50" r="9"/></svg>\n```'
    answering.replies["coder"] = lambda request: circle if "add_circle" in request.tools else bar_chart()
    write_jobs(
        {"id": 1, "data": "sales.csv", "request": "<script>x</script>"},
        {"id": "script", "script": "p.py", "data": None, "request": None},
        {"id": "a drawing #1", "request": "a dot"},
        {"id": "lost", "data": "none.csv"},
    )
    done = cli("batch", "jobs.jsonl", "--out", "out")
    assert done.returncode == 1 and "line 4" in done.stderr
    assert stops() == {"1": "approved", "script": "approved", "a drawing #1": "approved", "lost": "error"}
    gallery = Path("out/index.html").read_text()
    assert gallery.index("lost/") < gallery.index("1/") and "<script>" not in gallery and "%231/figure.png" in gallery

    calls = len(answering.requests)
    Path("numbers.txt").write_text("5\n3\n9\n")
    Path("out/script/mine.txt").write_text("my notes")
    cli("batch", "jobs.jsonl", "--out", "out")
    assert len(answering.requests) == calls + 1 and ",9\n" in Path("out/script/values.csv").read_text()
    assert Path("out/.earlier/script-1/mine.txt").exists()


def test_others_folders_are_left_alone(sales, cli):
    write_numbered_jobs(1)
    Path("out/j0").mkdir(parents=True)
    assert "which no batch wrote" in cli("batch", "jobs.jsonl", "--out", "out").stderr


def test_calls_overlap_up_to_jobs_within_one_rate_and_budget(sales, cli, answering):
    write_numbered_jobs(6)
    together = threading.Barrier(3)
    answering.replies["coder"] = lambda _: together.wait(60) < 3 and bar_chart()
    done = cli("batch", "jobs.jsonl", "--out", "out", "--jobs", 3, "--rate", 120, "--budget", 300, "--json")
    assert {job["stop"] for job in json.loads(done.stdout)["jobs"]} <= {"budget", "approved"}
    times = [request.at for request in answering.requests]
    assert 3 <= len(times) <= 5 and times[2] - times[0] > 0.4
    answering.replies["coder"] = bar_chart
    assert cli("batch", "jobs.jsonl", "--out", "out").returncode == 0


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_the_same_command_resumes(sales, cli, answering, ending):
    write_numbered_jobs(5)
    answering.replies["critic"] = lambda request: answering.stall(request) if "job 3" in request.text else "NO_ISSUES"
    with ExitStack() as stack:
        process = started(stack, "figloop", "batch", "jobs.jsonl", "--out", "out", "--jobs", 1)
        wait_until(lambda: len(answering.to("critic")) == 4)
        process.send_signal(getattr(signal, ending))
        process.wait(60)
    assert stops().get("j3") == ("cancelled" if ending == "SIGINT" else None)
    answering.replies["critic"] = lambda _: "NO_ISSUES"
    assert cli("batch", "jobs.jsonl", "--out", "out").returncode == 0
    assert drafts(answering) == {"job 0": 1, "job 1": 1, "job 2": 1, "job 3": 2, "job 4": 1}
    assert not Path("out/.work").exists()


def test_a_killed_worker_loses_no_job(sales, answering, tmp_path):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    write_numbered_jobs(6)
    os.remove("OAI_CONFIG_LIST")  # Only the workers have keys, and only the submitter has the table.
    Path("elsewhere").mkdir()
    doomed, found = threading.Event(), tmp_path / "scheduler.json"

    def critic(request):
        if "key-of-worker-0" not in request.headers["authorization"]:
            return doomed.wait(180) and "NO_ISSUES"
        doomed.set()
        return answering.stall(request)

    answering.replies["critic"] = critic
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--scheduler-file", found]
    with ExitStack() as stack:
        started(stack, "dask", "scheduler", "--port", 0, *local, cwd="elsewhere")
        wait_until(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
        workers = []
        for number in range(2):
            entries = [
                answering.entry(role, tags=role, api_key=f"key-of-worker-{number}") for role in ("coder", "critic")
            ]
            own = ["--no-nanny", "--nthreads", 2, "--local-directory", tmp_path / "elsewhere"]
            env = os.environ | {"OAI_CONFIG_LIST": json.dumps(entries)}
            workers.append(started(stack, "dask", "worker", *own, *local, cwd="elsewhere", env=env))
        address = json.loads(found.read_text())["address"]
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        batch = started(stack, "figloop", "batch", "jobs.jsonl", "--out", "out", "--scheduler", address)
        assert doomed.wait(180)
        workers[0].kill()
        assert batch.wait(240) == 0
    assert stops() == {f"j{n}": "approved" for n in range(6)}
    assert 6 < drafts(answering).total() <= 8
    assert Path("out/j5/sales.csv").read_bytes() == sales.read_bytes()


def test_a_local_cluster_takes_a_scripts_neighbours_and_shares_the_budget(sales, cli, answering):
    pytest.importorskip("distributed", reason="needs the cluster extra")
    Path("code").mkdir()
    Path("code/helper.py").write_text("import pandas\ntable = pandas.read_csv('../sales.csv')\n")
    Path("code/p.py").write_text("from helper import table\ntable.revenue.plot()\n")
    write_jobs({"id": "a", "script": "code/p.py"}, {"id": "b", "data": "sales.csv"})
    cli("batch", "jobs.jsonl", "--out", "out", "--scheduler", "local", "--jobs", 1, "--budget", 100)
    assert stops() == {"a": "approved", "b": "budget"}
