"""Starting programs, and waiting for them."""

import os
import subprocess
import sys
import time
from pathlib import Path

from tests.support.scripts import lines

FIGLOOP = [sys.executable, "-m", "figloop"]


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def started(stack, *arguments, **options):
    command = [sys.executable, "-m", *map(str, arguments)]
    process = stack.enter_context(
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    )
    stack.callback(process.kill)
    return process


def output_of(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path}, timeout=600)
    assert done.returncode == 0, f"{command[-1]}\n{done.stdout}\n{done.stderr}"
    return done.stdout


def run_python(*parts):
    """Runs a script in a fresh interpreter."""
    return subprocess.run([sys.executable, "-c", lines(*parts)], capture_output=True, text=True)


def modules_loaded_by(code):
    done = run_python(code, "import sys", "print(*sys.modules)")
    assert done.returncode == 0, done.stderr
    return set(done.stdout.split())


def rerun_figure(folder):
    """Runs a delivered figure.py as its user would."""
    done = subprocess.run([sys.executable, "figure.py"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
