"""The limits that the kernel cannot enforce for a job as a whole: its time, its processes and its files."""

import contextlib
import os
import sys
from pathlib import Path

import psutil

from figloop.command_line import option_advice
from figloop.sandbox.policy import MB, Limits
from figloop.sandbox.worker.job import OUTPUT_FILE, SCRATCH

_MAX_FILES = 10_000
_WORKER_MEMORY = 512 * MB


def breach(pid: int, folder: Path, limits: Limits, seconds: float) -> str | None:
    """How the job has broken a limit, if it has."""
    if seconds > limits.seconds:
        hint = "" if limits.are_fixed else option_advice(" (--timeout)")
        return f"ran past the time limit of {limits.seconds:g} s{hint}"
    with contextlib.suppress(OSError):
        if (folder / OUTPUT_FILE).stat().st_size > 2 * limits.output_bytes:
            return f"printed more than {limits.output_bytes / MB:g} MB"
    if _is_too_full(folder / SCRATCH, limits.file_bytes):
        return f"wrote more than {limits.file_bytes / MB:g} MB or {_MAX_FILES:,} files"
    members = _members(pid) if sys.platform == "linux" else _tree(pid)
    if len(members) > limits.processes:
        return f"started more than {limits.processes} processes"
    # On Linux the kernel limits a lone process.
    if (len(members) > 1 or sys.platform != "linux") and sum(
        map(_memory, members)
    ) > limits.memory_bytes + _WORKER_MEMORY:
        return f"used more than {limits.memory_bytes / MB:g} MB of memory"
    return None


def _is_too_full(scratch: Path, limit: int) -> bool:
    size = count = 0
    folders = [str(scratch)]
    while folders and size <= limit and count <= _MAX_FILES:
        with contextlib.suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
    return size > limit or count > _MAX_FILES


def _members(group: int) -> list[int]:
    """By process group, since a job's orphans are no longer its children."""
    members = []
    for pid in psutil.pids():
        with contextlib.suppress(OSError):
            members += [pid] if os.getpgid(pid) == group else []
    return members


def _tree(pid: int) -> list[int]:
    with contextlib.suppress(psutil.Error, OSError):
        return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    return []


def _memory(pid: int) -> int:
    """On Linux, the proportional size: pages that forks share count once."""
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        return int(process.memory_full_info().pss if sys.platform == "linux" else process.memory_info().rss)
    return 0
