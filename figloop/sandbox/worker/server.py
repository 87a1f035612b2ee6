"""The warm worker: it imports matplotlib once, then forks for each job.

Orders arrive on standard input and news leaves on standard output, one JSON object a line. The worker
itself never runs a script. When its input closes, figloop is gone: it ends every job and cleans up.
"""

from __future__ import annotations

import contextlib
import gc
import importlib
import io
import json
import os
import select
import shutil
import signal
import sys
import threading
from typing import Any

from . import job


class Channel:
    """The pipes to figloop, moved off descriptors 0 and 1 so that no `print` can reach them."""

    def __init__(self) -> None:
        self.incoming, self.outgoing = os.dup(0), os.dup(1)
        self._unread = b""
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        os.close(nowhere)

    def send(self, **news: Any) -> None:
        os.write(self.outgoing, json.dumps(news).encode() + b"\n")

    def receive(self) -> list[dict[str, Any]]:
        chunk = os.read(self.incoming, 65536)
        if not chunk:
            raise EOFError
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        return [json.loads(line) for line in lines]


def main() -> None:
    mode, root, *modules = sys.argv[1:]
    channel = Channel()
    gc.disable()
    _warm_up(modules)
    gc.freeze()  # Or each fork would copy every page that its collector looks at.
    gc.enable()
    if mode == "spawn":
        _serve_once(channel, root)
    else:
        _serve_forks(channel, root)


def _warm_up(modules: list[str]) -> None:
    import matplotlib

    matplotlib.use("agg")
    import matplotlib.pyplot as plt
    from PIL import Image

    job.load_task("render.probe.capture")  # What nearly every job does.
    _preload(modules)
    figure = plt.figure(figsize=(1, 1))
    axes = figure.add_subplot(title="a", xlabel="a")  # Each fork would otherwise look up the fonts of these texts.
    axes.plot([0, 1], label="a")
    axes.legend()
    Image.preinit()
    figure.savefig(io.BytesIO(), format="png")
    plt.close(figure)


def _preload(modules: list[str]) -> None:
    for module in modules:
        with contextlib.suppress(Exception):  # The script's own import will report it.
            importlib.import_module(module)


def _serve_once(channel: Channel, root: str) -> None:
    """Where there is no fork, each worker runs one job in its own process."""
    orders: list[dict[str, Any]] = []
    try:
        while not orders:
            orders = channel.receive()
    except EOFError:
        shutil.rmtree(root, ignore_errors=True)
        return

    def end_with_figloop() -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                channel.receive()
        shutil.rmtree(root, ignore_errors=True)
        os._exit(1)

    channel.send(job=orders[0]["job"], pid=os.getpid())
    # A thread that started earlier would be outside Landlock.
    job.run_and_exit(orders[0]["job"], threading.Thread(target=end_with_figloop, daemon=True).start)


def _serve_forks(channel: Channel, root: str) -> None:
    wake_reader, wake_writer = os.pipe()
    os.set_blocking(wake_writer, False)
    signal.set_wakeup_fd(wake_writer)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    private = [channel.incoming, channel.outgoing, wake_reader, wake_writer]
    running: dict[int, str] = {}
    try:
        while True:
            readable, _, _ = select.select([channel.incoming, wake_reader], [], [])
            if wake_reader in readable:
                os.read(wake_reader, 4096)
            for order in channel.receive() if channel.incoming in readable else []:
                _preload(order["preload"])
                if "job" not in order:
                    continue
                pid = _fork(order["job"], private)
                running[pid] = order["job"]
                channel.send(job=order["job"], pid=pid)
            for pid in list(running):
                ended, status = os.waitpid(pid, os.WNOHANG)
                if ended:
                    _kill_group(pid)
                    channel.send(job=running.pop(pid), status=os.waitstatus_to_exitcode(status))
    except (EOFError, BrokenPipeError):
        pass
    for pid in running:
        _kill_group(pid)
        os.waitpid(pid, 0)
    shutil.rmtree(root, ignore_errors=True)
    os._exit(0)


def _fork(folder: str, private: list[int]) -> int:
    pid = os.fork()
    if pid:
        with contextlib.suppress(OSError):  # Both sides set the group, so a kill cannot come too early.
            os.setpgid(pid, pid)
        return pid
    try:
        os.setpgid(0, 0)
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        for descriptor in private:
            os.close(descriptor)
        job.run_and_exit(folder)
    finally:
        os._exit(1)


def _kill_group(pid: int) -> None:
    with contextlib.suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
