"""The command as a process: pipes, encodings, terminals and Ctrl-C."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

pty = pytest.importorskip("pty")
COMMAND = [sys.executable, "-m", "symbounds"]


def test_a_closed_pipe_is_no_error_and_keeps_the_verdict():
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*COMMAND, "check", "x < x"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (1, b"")


def test_a_stream_without_unicode_gets_plain_text():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = subprocess.run(
        [*COMMAND, "rate", "sqrt(eps + eps^2)", "eps -> 0"], env=environment, capture_output=True
    )
    assert (run.returncode, run.stderr) == (0, b"")
    assert b"as eps -> 0" in run.stdout and b"leading   sqrt(eps)\n" in run.stdout


def test_a_table_without_unicode_stays_aligned():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    run = subprocess.run(
        [*COMMAND, "table", "sqrt(eps)", "--over", "eps=4"], env=environment, capture_output=True
    )
    assert run.stdout.splitlines()[-2:] == [b"eps  sqrt(eps)", b"  4          2"]


def on_a_terminal(*arguments, **settings):
    screen, device = pty.openpty()
    environment = {name: x for name, x in os.environ.items() if "COLOR" not in name}
    environment |= {"TERM": "xterm", "PYTHONIOENCODING": "utf-8", **settings}
    shown = b""
    with subprocess.Popen([*COMMAND, *arguments], stdout=device, stderr=device, env=environment):
        os.close(device)
        with suppress(OSError), open(screen, "rb", buffering=0) as output:
            while part := output.read(4096):
                shown += part
    return shown.decode()


def test_only_text_on_a_terminal_has_colour():
    assert "32mproved" in on_a_terminal("check", "x <= x")
    assert "32m" not in on_a_terminal("check", "x <= x", NO_COLOR="1")
    assert on_a_terminal("eval", "1", "--format", "json").startswith('{\r\n  "value": "1"')


def test_a_long_line_goes_on_under_its_words():
    lines = on_a_terminal("check", "log(1+x) <= x", COLUMNS="50").splitlines()
    assert len(lines) > 2
    assert all(len(line) <= 50 and line.startswith(" " * 10) for line in lines[1:])


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_leaves_no_output_and_no_traceback(tmp_path, sent):
    (tmp_path / "slow.py").write_text(
        "import time\nprint('begun', flush=True)\nfor _ in range(99): time.sleep(1)\n"
    )
    with subprocess.Popen(
        [*COMMAND, "report", "slow.py"],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        assert process.stderr.readline() == b"begun\n"
        process.send_signal(sent)
        assert process.communicate() == (b"", b"")
    assert process.returncode == 130
    assert list(tmp_path.glob("build/*")) == []
