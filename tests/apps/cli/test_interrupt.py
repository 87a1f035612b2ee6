import signal
import subprocess
import sys
import time

import pytest


def program_whose_first_import_does(action):
    return f"""
import ctypes, signal, sys
from figloop.__main__ import main

class FirstImport:
    def find_spec(self, *_):
        sys.meta_path.remove(self)
        {action}

sys.meta_path.insert(0, FirstImport())
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
@pytest.mark.parametrize("delay", [0.02, 0.1, 0.3, 0.6, 0.9])
def test_ctrl_c_in_the_first_second_prints_no_traceback(sales, delay):
    # It says when it has begun, since Ctrl-C before that is the interpreter's own affair.
    program = program_whose_first_import_does("print(flush=True)")
    command = [sys.executable, "-c", program, "plot", sales, "total revenue by region"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(delay)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors and "unexpectedly" not in errors
    assert process.returncode >= 0


def test_ctrl_c_while_a_compiled_module_loads_prints_no_traceback():
    # As numpy's import_array does: C code prints the error, and raises another.
    program = program_whose_first_import_does(
        "ctypes.pythonapi.PyRun_SimpleString(b'signal.raise_signal(signal.SIGINT)'); raise ImportError"
    )
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (130, "")
