"""Outsize input is answered or refused by every verb, within its time limit and with no warning."""

import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import pytest

from symbounds.cli import questions
from symbounds.core import deadline, limits
from symbounds.core.deadline import in_all, tick, time_limit
from symbounds.core.errors import OutOfTime

OUTSIZE = {
    "tower": "9^9^9^9",
    "factorial": "((10^9)!)!",
    "power": "(1+x)^(10^10)",
    "root": "x^(1/10^30)",
    "literal": "0." + "3" * 20_000,
    "deep": "log(1+" * 24 + "x" + ")" * 24,
    "too deep": "(" * 5000 + "x" + ")" * 5000,
    "many names": "+".join(f"a{i}" for i in range(2000)),
}
QUESTIONS = [
    ("eval", "x + {}", "--at", "x=1/3"),
    ("check", "x <= {} + x^2 + 1", "--positive"),
    ("constant", "{} <= c*(1 + x)", "c"),
    ("invert", "x + {} >= 7", "x"),
    ("optimize", "1/x + x + {}", "x"),
    ("rate", "x*({}) + 1", "x -> oo"),
    ("compare", "{}", "x^2", "x"),
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", OUTSIZE)
def test_outsize_formulas_end_in_an_answer_or_a_short_refusal(kind, symbounds):
    for question in QUESTIONS:
        status, _, err = symbounds(*(word.format(OUTSIZE[kind]) for word in question), "--timeout", "0.2")
        assert status in (0, 1, 2, 3), err
        assert len(err) < 1500


def test_the_parts_of_an_answer_share_one_limit(monkeypatch):
    monkeypatch.setattr(deadline, "monotonic", count().__next__)  # a second passes at each look
    with in_all(4):
        with time_limit(10):
            tick()
        with time_limit(10), pytest.raises(OutOfTime, match="4 s"):
            tick()
            tick()
        tick()  # printing goes on


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs an alarm")
def test_a_loop_that_never_looks_at_the_clock_is_ended(symbounds, monkeypatch):
    monkeypatch.setattr(questions, "evaluate", lambda _: any(n < 0 for n in count()))
    status, out, err = symbounds("eval", "1", "--timeout", "0.01")
    assert (status, out) == (3, "")
    assert "Raise --timeout" in err


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs an endless file")
@pytest.mark.parametrize("command", [("class",), ("verify",), ("eval", "1", "--macros")])
def test_an_endless_file_is_refused(command, symbounds):
    status, _, err = symbounds(*command, "/dev/zero")
    assert status == 2
    assert str(limits.FILE_BYTES) in err.replace(",", "")


@pytest.mark.parametrize("module", ["sympy", "sympy.core.basic", "numpy"])
def test_a_library_that_another_thread_is_still_loading_does_no_harm(module):
    program = (
        f"import sys, types, symbounds; sys.modules[{module!r}] = types.ModuleType('half loaded');"
        "print(symbounds.evaluate('x + y', {'x': '1/2', 'y': 1}))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "1.5\n"
