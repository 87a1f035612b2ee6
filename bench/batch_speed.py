"""How well `figloop batch` overlaps its jobs, and whether its memory grows with their number.

python bench/batch_speed.py
"""

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

from timing import cost_of

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))
from tests.support.server import ModelServer, call  # noqa: E402

JOBS, AT_ONCE, CALLS_A_JOB = 96, 16, 2


def batch(count, *, seconds_a_call, memory=False):
    """Each job is one draft and one approval."""

    def answer(request):
        time.sleep(seconds_a_call)
        return call("draw_chart", kind="bar", x="weather", y="wind", aggregate="mean") if request.tools else "NO_ISSUES"

    with ModelServer() as server, tempfile.TemporaryDirectory() as folder:
        server.replies["m"] = answer
        jobs = [{"id": n, "data": "seattle-weather.csv", "request": f"wind by weather, take {n}"} for n in range(count)]
        Path(folder, "jobs.jsonl").write_text("\n".join(map(json.dumps, jobs)))
        Path(folder, "OAI_CONFIG_LIST").write_text(json.dumps([server.entry("m")]))
        shutil.copy(ROOT / "examples" / "seattle-weather.csv", folder)
        command = [sys.executable, "-m", "figloop", "batch", "jobs.jsonl", "--out", "out", "--jobs", AT_ONCE]
        cost = cost_of(command, folder, memory=memory)
    assert len(server.requests) == count * CALLS_A_JOB
    return cost


def main():
    render_bound = batch(JOBS, seconds_a_call=0).seconds
    for seconds in (1, 10):  # On a small machine the first is bound by rendering, and the second by the model.
        model_bound, whole = JOBS * CALLS_A_JOB * seconds / AT_ONCE, batch(JOBS, seconds_a_call=seconds).seconds
        print(f"model-bound {model_bound:.1f} s, render-bound {render_bound:.1f} s, the batch {whole:.1f} s")
        print(f"the batch to the larger bound: {whole / max(model_bound, render_bound):.2f} (goal: at most 1.3)")
    few, many = (batch(count, seconds_a_call=0, memory=True).megabytes for count in (JOBS, 10 * JOBS))
    print(f"peak memory, {10 * JOBS:,} jobs to {JOBS}: {many / few:.2f}; {many:,.0f} MB against {few:,.0f}")


if __name__ == "__main__":
    main()
