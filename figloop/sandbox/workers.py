"""Starts worker processes with a clean environment, and talks to them."""

import atexit
import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from figloop.errors import SandboxError
from figloop.sandbox.backends import Backend
from figloop.sandbox.worker.libraries import PACKAGE
from figloop.text import one_line

# Loads the worker by path, under a name of its own, so that figloop need not be installed.
_BOOTSTRAP = """\
import importlib, sys, types
sys.path[:] = [entry for entry in sys.path if entry]
package = sys.modules["_figloop"] = types.ModuleType("_figloop")
package.__path__ = [sys.argv.pop(1)]
importlib.import_module("_figloop.sandbox.worker.server").main()
"""
_PASSED_ON = (
    "PATH", "HOME", "USERPROFILE", "SYSTEMROOT", "WINDIR", "APPDATA", "LOCALAPPDATA", "LANG", "LC_ALL", "TZ",
    "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "MPLCONFIGDIR", "MATPLOTLIBRC", "PYTHONPATH",
    "LD_LIBRARY_PATH",
)  # fmt: skip
_FIXED = {
    "MPLBACKEND": "agg",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    # Forking is safe only without threads.
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
}


def no_room(error: OSError) -> SandboxError:
    return SandboxError(f"The temporary folder cannot be used ({error.strerror}). Free some space, or set TMPDIR.")


@dataclass
class JobHandle:
    """A job that a worker has been given."""

    pid: int | None = None
    status: int | None = None
    started: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    def kill(self) -> None:
        if self.pid is not None and not self.ended.is_set():
            _kill_tree(self.pid)


class Worker:
    def __init__(self, python: Path, backend: Backend, preload: list[str]) -> None:
        self.backend = backend
        try:
            self.root = Path(tempfile.mkdtemp(prefix="figloop-")).resolve()
        except OSError as error:
            raise no_room(error) from None
        self._python = python
        self._handles: dict[str, JobHandle] = {}
        self._lock = threading.Lock()
        self._gone = self._dismissed = False
        mode = "fork" if backend.forks else "spawn"
        guards = [f"_figloop.sandbox.worker.{backend.module}"] if backend.forks else []  # Or each fork loads them.
        try:
            with (self.root / "log").open("wb") as log:
                self._process = subprocess.Popen(
                    [python, "-c", _BOOTSTRAP, PACKAGE, mode, self.root, *guards, *preload],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    bufsize=0,
                    cwd=self.root,
                    env={name: os.environ[name] for name in _PASSED_ON if name in os.environ} | _FIXED,
                    start_new_session=True,
                )
        except OSError as error:
            shutil.rmtree(self.root, ignore_errors=True)
            raise SandboxError(f"{python} cannot be run ({error.strerror}). Give --python an interpreter.") from None
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return not self._gone and self._process.poll() is None

    @property
    def was_killed(self) -> bool:
        """By a signal that figloop did not send."""
        return not self._dismissed and (self._process.poll() or 0) < 0

    def submit(self, folder: Path, preload: list[str]) -> JobHandle:
        assert self._process.stdin is not None
        handle = JobHandle()
        with self._lock:
            self._handles[str(folder)] = handle
            with contextlib.suppress(OSError, ValueError):  # The listener reports a dead worker.
                self._process.stdin.write(json.dumps({"job": str(folder), "preload": preload}).encode() + b"\n")
            if self._gone:
                self._end_jobs()
        return handle

    def preload(self, modules: list[str]) -> None:
        """For jobs that are still to come. A worker that cannot fork serves one job, and takes no other order."""
        assert self._process.stdin is not None
        if self.backend.forks:
            with self._lock, contextlib.suppress(OSError, ValueError):
                self._process.stdin.write(json.dumps({"preload": modules}).encode() + b"\n")

    def failure_to_start(self) -> SandboxError:
        log = (self.root / "log").read_text(encoding="utf-8", errors="replace").strip()
        cause = one_line(log.rpartition("\n")[2]) or "it gave no reason"
        return SandboxError(
            f"The worker could not start in {self._python} ({cause}). It needs Python 3.9 or newer with matplotlib."
        )

    def close(self) -> None:
        assert self._process.stdin is not None
        with self._lock:
            self._dismissed |= self.alive
            for handle in self._handles.values():
                handle.kill()
            self._process.kill()
            self._process.stdin.close()
        self._listener.join(timeout=5)
        shutil.rmtree(self.root, ignore_errors=True)

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines:
            for line in lines:
                with self._lock, contextlib.suppress(ValueError, KeyError, TypeError):  # Not a line of the worker's.
                    self._hear(json.loads(line))
                if not self.backend.forks and any(handle.pid for handle in self._handles.values()):
                    break
        self._process.wait()
        with self._lock:
            self._gone = True
            self._end_jobs()

    def _hear(self, news: dict[str, int | str]) -> None:
        folder = str(news["job"])
        handle = self._handles[folder]
        if "pid" in news:
            handle.pid = int(news["pid"])
            handle.started.set()
        else:
            handle.status = int(news["status"])
            del self._handles[folder]
            handle.ended.set()

    def _end_jobs(self) -> None:
        for handle in self._handles.values():
            handle.kill()
            handle.status = self._process.returncode
            handle.started.set()
            handle.ended.set()
        self._handles.clear()


def _kill_tree(pid: int) -> None:
    if sys.platform == "win32":
        with contextlib.suppress(psutil.Error):
            for process in (*psutil.Process(pid).children(recursive=True), psutil.Process(pid)):
                process.kill()
    else:
        with contextlib.suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


_waiting: dict[tuple[Path, str], Worker] = {}
_waiting_lock = threading.Lock()


def worker_for(python: Path | None, backend: Backend, preload: list[str], *, take: bool) -> Worker:
    """The interpreter's worker, started if need be. One that cannot fork serves only the job that takes it."""
    key = (python or Path(sys.executable), backend.name)
    with _waiting_lock:
        worker = _waiting.get(key)
        if worker is None or not worker.alive:
            if worker is not None:
                worker.close()
            worker = _waiting[key] = Worker(key[0], backend, preload)
        elif preload and not take:
            worker.preload(preload)
        if take and not backend.forks:
            del _waiting[key]
        return worker


@atexit.register
def close_workers() -> None:
    with _waiting_lock:
        while _waiting:
            _waiting.popitem()[1].close()
