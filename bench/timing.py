"""Wall time and peak memory of a command with all its processes."""

import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def memory_of(process):
    """The proportional size, so that pages which forks share count once."""
    total = 0
    with suppress(psutil.Error):
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += each.memory_full_info().pss
    return total / 2**20


def cost_of(command, cwd, *, memory=False, **options):
    """Sampling memory costs time, so one run gives one or the other."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    )
    while memory and process.poll() is None:
        peak = max(peak, memory_of(process))
        time.sleep(0.05)
    if process.wait():
        raise SystemExit(f"{command} failed in {cwd}")
    return Cost(time.perf_counter() - start, peak)
