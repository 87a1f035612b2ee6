import json
import os
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.batch import drafts, stops, write_jobs, write_numbered_jobs
from tests.support.processes import started, wait_until
from tests.support.user_scripts import write

pytestmark = pytest.mark.slow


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
    write(
        "code/helper.py",
        """
        import pandas
        table = pandas.read_csv("../sales.csv")
        """,
    )
    write(
        "code/p.py",
        """
        from helper import table
        table.revenue.plot()
        """,
    )
    write_jobs({"id": "a", "script": "code/p.py"}, {"id": "b", "data": "sales.csv"})
    cli("batch", "jobs.jsonl", "--out", "out", "--scheduler", "local", "--jobs", 1, "--budget", 100)
    assert stops() == {"a": "approved", "b": "budget"}
