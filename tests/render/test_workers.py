"""Derivations that are built side by side, and what a report tells them."""

import subprocess
import sys

import pytest

import symbounds as sb

EXPERIMENT = """
from symbounds import Derivation
doc = Derivation("Trial")
doc.progress(1, 4)
doc.text("at full size" if doc.full else "at a quick size")
"""


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("full", [False, True])
def test_a_file_learns_its_size_and_moves_the_bar(tmp_path, workers, full):
    for name in "ab":
        (tmp_path / f"{name}.py").write_text(EXPERIMENT)
    seen = []
    sb.report(
        tmp_path, tmp_path, pdf=False, full=full, workers=workers, progress=lambda *x: seen.append(x[0])
    )
    assert ("at full size" in (tmp_path / "b.tex").read_text()) == full
    assert 0.25 in seen and seen == sorted(seen) and seen[-1] == 2


def test_a_worker_that_dies_costs_only_its_own_derivation(tmp_path):
    for name, source in {"a": EXPERIMENT, "b": "import os\nos._exit(1)", "c": "1/0", "d": EXPERIMENT}.items():
        (tmp_path / f"{name}.py").write_text(source)
    result = sb.report(tmp_path, tmp_path / "out", pdf=False, workers=2)
    assert [(x.name, x.line) for x in result.failed] == [("b", None), ("c", 1)]
    assert [path.name for path in result.written if path.suffix == ".html"] == ["a.html", "d.html"]
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_file_inherits_neither_the_neighbours_nor_the_folder_of_the_last(tmp_path, monkeypatch, workers):
    monkeypatch.chdir(tmp_path)
    words = ["ash", "elm", "oak"]
    for word in words:
        (tmp_path / word).mkdir()
        (tmp_path / word / "_common.py").write_text(f"WORD = 'only{word}'")
        (tmp_path / word / f"{word}.py").write_text(
            EXPERIMENT + f"import os, _common\ndoc.text(_common.WORD)\nos.chdir('{word}')"
        )
    assert sb.report(words, "out", pdf=False, workers=workers).ok
    assert all(f"only{word}" in (tmp_path / "out" / f"{word}.tex").read_text() for word in words)


def test_workers_and_what_they_started_end_when_their_parent_is_killed(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.py").write_text("import os\nos.system('echo begun; sleep 60')")
    script = "import symbounds as sb; sb.report('.', pdf=False, workers=2)"
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stderr=subprocess.PIPE) as parent:
        assert [parent.stderr.readline() for _ in "ab"] == [b"begun\n"] * 2
        parent.kill()
        assert parent.communicate(timeout=30) == (None, b"")  # the pipe closes with the last that holds it
