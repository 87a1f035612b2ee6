import asyncio
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from figloop.errors import SandboxError
from figloop.sandbox.policy import MB, Limits, ScriptLocation
from figloop.sandbox.worker.packing import unpack
from figloop.sandbox.workers import worker_for
from tests.support.paths import ROOT
from tests.support.sandbox import run_script


def is_running(pid):
    for _ in range(100):
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] == "Z":
                return False
        except OSError:
            return False
        time.sleep(0.05)
    return True


@pytest.fixture(params=["guarded", "unguarded"])
def either(request):
    request.getfixturevalue(request.param)


async def test_keys_are_withheld(either, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    worker_for(None, [], take=False).close()
    result = await run_script("import os; print(os.getpid(), dict(os.environ))")
    assert result.error is None
    assert "sk-very-secret" not in result.output
    assert int(result.output.split()[0]) != os.getpid()


async def test_time_is_limited(either):
    result = await run_script("print('started')\nwhile True: pass", limits=Limits(seconds=0.5))
    assert "time limit of 0.5 s" in result.error
    assert result.output == "started"


async def test_one_script_cannot_affect_the_next(either):
    await run_script("import builtins; builtins.left = 1; plt.rcParams['font.size'] = 30; open('note', 'w').close()")
    result = await run_script(
        "import builtins, os; print(hasattr(builtins, 'left'), plt.rcParams['font.size'], os.listdir())"
    )
    assert result.output == "False 10.0 []"


async def test_inputs_show_under_their_names_and_stay_unchanged(either, sales):
    before = sales.read_text()
    result = await run_script(
        "print(open('sales.csv').readline())\nopen('sales.csv', 'w')", inputs={"sales.csv": sales}
    )
    assert result.output == "date,region,revenue,profit"
    assert sales.read_text() == before


@pytest.mark.parametrize(
    "attempt",
    [
        "print(open(path).read())",
        "print(os.listdir(os.path.dirname(path)))",
        "open(path, 'a').write('x')",
        "open(path + '.new', 'w')",
        "os.remove(path)",
        "os.truncate(path, 0)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine'); print(open('mine').read())",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "os.setxattr(path, 'user.x', b'1')",
        "print(open(f'/proc/{owner}/environ').read())",
    ],
)
async def test_other_files_are_out_of_reach(guarded, tmp_path, attempt):
    private = tmp_path / "private.txt"
    private.write_text("hidden")
    before = private.stat()
    result = await run_script(f"import os\npath, owner = {str(private)!r}, {os.getpid()}\n{attempt}")
    assert "PermissionError" in result.error or "cross-device" in result.error
    assert result.output == ""
    assert private.stat()[:7] + private.stat()[8:] == before[:7] + before[8:]
    assert os.listdir(tmp_path) == ["private.txt"]


async def test_the_folder_that_figloop_is_installed_from_is_out_of_reach(guarded):
    result = await run_script(f"open({str(ROOT / 'pyproject.toml')!r})")
    assert "PermissionError" in result.error


@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
async def test_there_is_no_network(guarded, family, kind):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else f"\0figloop-test-{os.getpid()}")
        listener.setblocking(False)
        if kind == "SOCK_STREAM":
            listener.listen()
        result = await run_script(
            f"import socket\ns = socket.socket(socket.{family}, socket.{kind})\n"
            f"s.connect({listener.getsockname()!r})\ns.send(b'x')"
        )
        assert "no network" in result.error
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)


async def test_only_stream_socket_pairs_are_allowed(guarded):
    assert (await run_script("import asyncio; asyncio.run(asyncio.sleep(0))")).error is None
    assert "not permitted" in (await run_script("import socket; socket.socketpair(type=socket.SOCK_DGRAM)")).error


@pytest.mark.parametrize("attempt", ["os.kill(pid, 9)", "resource.prlimit(pid, resource.RLIMIT_CPU, (0, 0))"])
async def test_other_processes_cannot_be_harmed(guarded, attempt):
    bystander = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    result = await run_script(f"import os, resource\npid = {bystander.pid}\n{attempt}")
    bystander.communicate(b"\n")
    assert "PermissionError" in result.error
    assert bystander.returncode == 0


def test_seccomp_guards_signals_where_landlock_is_too_old(guarded):
    code = (
        "import os\nfrom figloop.sandbox.worker import kernel, seccomp\nkernel.prctl(38, 1)\n"
        "seccomp.restrict(signals_are_scoped=False, ignore_metadata_changes=False)\n"
        "os.kill(os.getpid(), 0); print('self'); os.kill(os.getppid(), 0)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "self\n"
    assert "PermissionError" in done.stderr


async def test_children_die_with_the_script(guarded):
    result = await run_script(
        "import contextlib, os, time\npid = os.fork()\nif not pid:\n"
        "    with contextlib.suppress(OSError): os.setsid()\n    time.sleep(60)\ntime.sleep(0.1); print(pid)"
    )
    assert result.error is None
    assert not is_running(int(result.output))


@pytest.mark.parametrize(
    ("source", "limits", "words"),
    [
        ("x = bytearray(600 * 2**20)", Limits(memory_bytes=200 * MB), "200 MB of memory"),
        ("open('big', 'wb').write(bytes(9 * 2**20))", Limits(file_bytes=4 * MB), "4 MB"),
        (
            "for i in range(9): open(str(i), 'wb').write(bytes(2**20))\ntime.sleep(30)",
            Limits(file_bytes=4 * MB),
            "4 MB",
        ),
        ("while True: os.write(1, bytes(9999))", Limits(), "printed more than"),
        ("os.fork(); os.fork(); os.fork(); time.sleep(30)", Limits(processes=4), "more than 4 processes"),
    ],
)
async def test_resources_are_limited(guarded, source, limits, words):
    assert words in (await run_script(f"import os, time\n{source}", limits=limits)).error


async def test_a_chatty_script_still_draws():
    result = await run_script("for _ in range(50_000): print('x' * 100)")
    assert result.error is None
    assert len(result.output) < 2100


@pytest.mark.parametrize(
    "source", ["import os; os._exit(0)", "import os; os.abort()", "raise SystemExit(3)", "input()"]
)
async def test_an_abrupt_end_is_a_failure_and_the_next_script_runs(source):
    assert (await run_script(source)).error
    assert (await run_script("")).error is None


async def test_a_worker_that_died_is_replaced(guarded):
    running = asyncio.ensure_future(run_script("import time; time.sleep(30)"))
    await run_script("")
    worker_for(None, [], take=False)._process.kill()
    assert "was killed" in (await running).error
    assert (await run_script("")).error is None


@pytest.mark.parametrize("kills", [3, 99])
async def test_a_worker_that_is_killed_as_it_starts_is_tried_again_within_a_bound(guarded, tmp_path, kills):
    python, starts = tmp_path / "python", tmp_path / "starts"
    python.write_text(
        f'#!/bin/sh\necho >> "{starts}"\n[ $(wc -l < "{starts}") -le {kills} ] && kill -9 $$\n'
        f'exec "{sys.executable}" "$@"'
    )
    python.chmod(0o755)
    if kills == 3:
        assert (await run_script("", python=python)).error is None
    else:
        with pytest.raises(SandboxError, match="killed 8 times"):
            await run_script("", python=python)


async def test_cancelling_ends_the_script_and_removes_its_folder(guarded):
    await run_script("")
    running = asyncio.ensure_future(run_script("import time; time.sleep(60)"))
    await asyncio.sleep(0.3)
    running.cancel()
    with pytest.raises(asyncio.CancelledError):
        await asyncio.wait_for(running, 20)
    assert os.listdir(worker_for(None, [], take=False).root) == ["log"]


async def test_a_forged_result_is_refused(guarded):
    forge = "import sys; sys.modules['_figloop.sandbox.worker.job'].pack = lambda _: [b'\\2\\0\\0\\0\\0\\0\\0\\0{}']"
    assert "cannot be read" in (await run_script(forge)).error


@given(st.binary(max_size=40) | st.sampled_from([b'{"$raw": 1}', b'{"$raw": [0, 9], "shape": [5]}', b"[" * 10**5]))
def test_malformed_bytes_raise_only_value_error(document):
    try:
        value = unpack(len(document).to_bytes(8, "little") + document)
    except ValueError:
        return
    assert isinstance(value, int | float | str | list | dict | None)


async def test_the_last_saved_figure_is_judged_else_the_last_open():
    titled = "plt.figure(); plt.plot([1, 2]); plt.title({!r})\n"
    saved = await run_script(titled.format("saved") + "plt.savefig('a.pdf')\n" + titled.format("open"))
    unsaved = await run_script(titled.format("first") + titled.format("last"))
    assert [each.shot.scene.panels[0].title for each in (saved, unsaved)] == ["saved", "last"]


async def test_a_confined_script_finds_its_inputs_where_the_original_did(guarded, tmp_path, sales):
    (tmp_path / "code").mkdir()
    (tmp_path / "other.csv").write_text("hidden")
    home = ScriptLocation(tmp_path / "code" / "plot.py", tmp_path / "code", readable=(sales,))
    source = f"import os; print(os.listdir('..'), len(open('../sales.csv').read()) == len(open({str(sales)!r}).read()))"
    assert (await run_script(source, home=home)).output in ("['code', 'sales.csv'] True", "['sales.csv', 'code'] True")
    assert "PermissionError" in (await run_script(f"open({str(tmp_path / 'other.csv')!r})", home=home)).error
