"""Bad input gets status 2, nothing on standard output, and a message in the words of the command line."""

import runpy
import shlex

import pytest

from symbounds.core import limits


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("chek 'x <= 1'", "did you mean check?"),
        ("check", "a claim is needed"),
        ("check 'x < 1' --asume 'x < 0'", "did you mean --assume?"),
        ("eval 2 + 3", "Quote each formula"),
        ("invert '1/m <= eps'", "For example:  symbounds invert"),
        ("check '-x <= (1'", "\n    -x <= (1\n"),
        ("check 'log(x) <= x' --assume 'x >= 0'", 'Add "x > 0" to --assume.'),
        ("check 'x < 1' --assume 'x > 1' --assume 'x < 0'", "contradictory"),
        (r"eval '\half + 1'", "--macros"),
        ("eval 1 --macros absent.tex", "cannot read absent.tex"),
        ("eval 'x + y' --at x=1", "value for y"),
        ("eval ''", "empty"),
        ("eval 1/x --at x=0", "divides by zero. Change the values."),
        ("eval x --at x=1 --at x=2", "two values"),
        ("eval pi --digits 0", "1 or more"),
        ("eval pi --digits 100001", "limit is 100000"),
        ("eval pi --timeout -1", "positive number of seconds"),
        ("eval pi --format csv", "'text', 'latex', 'json'"),
        ("eval hoefding", "Did you mean hoeffding"),
        ("eval anthony-3.2", "Did you mean anthony-3.1"),
        ("eval sauer --at m=1,d=3", "needs m ≥ d"),
        ("invert hoeffding m", "--at-most delta"),
        ("rate 'x^2 = m' 'm -> oo'", "--solve-for"),
        ("table x --over x=1,y=2", "an --over of its own"),
        ("table x --over x=10,000", "thousands"),
        ("table x --over x=1..999999999999", "at most 100000 values"),
        ("table x --over x=1 --over x=2", "two lists"),
        ("table x --over x=1 --forms simple", "--invert"),
        ("plot x --against x -o x.png", "m=10..1000"),
        ("plot x --against x=2..1 -o x.png", "--against must be a lower and a higher number"),
        ("catalog show hoefding", "error: the catalog has no"),
        ("check 'x^2 => 0'", "write >= for"),
        ("eval 'sqr(2)'", "did you mean sqrt?"),
        ("rate x 'x -> 1-'", "from below"),
        ("check step.tex", "write - < step.tex"),
        ("report --templates .", "no file in . replaces a template"),
        ("catalog show", "catalog show NAME"),
        ("class absent.csv", "cannot read absent.csv"),
        ("report absent", "absent does not exist"),
        ("audit absent.tex --show foo", "'foo' is not a status"),
        ("verify -", "symbounds check --format json"),
    ],
)
def test_a_refusal_names_the_cause_or_the_way_out(command, message, symbounds):
    status, out, err = symbounds(*shlex.split(command))
    assert (status, out) == (2, "")
    assert err.startswith("error: ") and message in err


def test_input_past_the_limit_is_refused(symbounds):
    status, _, err = symbounds("check", "-", stdin=" " * (limits.FILE_BYTES + 1))
    assert status == 2 and "standard input has over" in err


def test_a_question_that_is_sound_but_too_hard_is_unknown(symbounds):
    status, out, err = symbounds("eval", "9^9^9^9")
    assert (status, out) == (3, "") and err.startswith("unknown: ")


@pytest.mark.parametrize(
    "error",
    [
        "MemoryError()",
        "ImportError('libz.so: failed to map segment from shared object')",
        """RuntimeError("can't start new thread")""",
    ],
)
def test_want_of_memory_is_not_taken_for_a_bug(error, symbounds, monkeypatch, tmp_path):
    (file := tmp_path / "hungry.py").write_text(f"raise {error}")
    assert "memory ran out" in symbounds("report", str(file), "-o", str(tmp_path))[1]
    monkeypatch.setattr("symbounds.check", lambda *_, **__: runpy.run_path(str(file)))
    status, _, err = symbounds("check", "x <= x")
    assert status == 3 and "memory ran out" in err


def test_a_bug_is_not_taken_for_a_refutation(symbounds, monkeypatch):
    monkeypatch.setattr("symbounds.check", lambda *_, **__: 1 / 0)
    status, out, err = symbounds("check", "x <= x")
    assert (status, out) == (70, "") and "ZeroDivisionError" in err


def test_no_option_is_advised_that_the_verb_lacks(symbounds, tmp_path):
    source = "import symbounds as sb; sb.Derivation('A', assume='x >= 0').claim('log(x) <= x')"
    (file := tmp_path / "a.py").write_text(source)
    assert "to `assume`" in symbounds("report", str(file), "-o", str(tmp_path))[1]
    assert "--over" not in symbounds("optimize", "x + 1/x", "x", "x")[2]
