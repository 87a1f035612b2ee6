import signal
import subprocess
import sys
import time

import pytest

# It says when it has begun, since Ctrl-C before that is the interpreter's own affair.
COMMAND = "from figloop.__main__ import main\nprint(flush=True)\nmain()"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send SIGINT to one process")
@pytest.mark.parametrize("delay", [0.02, 0.1, 0.3, 0.6, 0.9])
def test_ctrl_c_in_the_first_second_prints_no_traceback(sales, delay):
    command = [sys.executable, "-c", COMMAND, "plot", sales, "total revenue by region"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(delay)
        process.send_signal(signal.SIGINT)
        errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors and "unexpectedly" not in errors
    assert process.returncode >= 0
