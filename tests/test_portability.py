import pytest

from tests.support.processes import run_python

pytestmark = pytest.mark.slow

# Libraries that pick their own path by platform are loaded first, so that only figloop's imports are judged.
ELSEWHERE = """
import importlib, pkgutil, sys, figloop
def load():
    for module in pkgutil.walk_packages(figloop.__path__, "figloop."):
        try:
            importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            assert error.name in ("distributed", "playwright", "torch", "transformers", "llguidance"), error
load()
for name in [name for name in sys.modules if name.startswith("figloop.")]:
    del sys.modules[name]
import ctypes, os, signal
sys.platform = "win32"
sys.modules.update(dict.fromkeys(["fcntl", "resource", "pwd", "termios"]))
del os.fork, os.killpg, os.getpgid, os.setpgid, os.O_PATH, signal.SIGKILL, signal.SIGCHLD, ctypes.CDLL
load()
assert not sys.modules["figloop.sandbox.selection"].is_guarded()
"""


def test_every_module_imports_without_what_only_linux_has():
    done = run_python(ELSEWHERE)
    assert done.returncode == 0, done.stderr
