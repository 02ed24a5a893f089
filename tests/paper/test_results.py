"""What an audit hands back, and the workers that make it."""

import json
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import symbounds as sb
from symbounds.paper import workers
from symbounds.render.findings import page

PAPER = r"""\[ Q = 2(x+1) = 2x + 2 \]
\[ f(x) \le y \]
\begin{equation}\label{<script>} R = 3a + a \le 2a \end{equation}
"""


def test_suspect_lines_come_first_and_the_rest_are_counted(audited):
    audit = audited(PAPER)
    assert str(audit).startswith("paper.tex:3: refuted (<script>)\n    3a + a ≤ 2a\n")
    assert "5 relations in 1 file: 1 refuted, 0 conditional, 1 proved, 1 unknown, 2 skipped." in str(audit)
    assert "paper.tex:2" not in str(audit)
    assert "paper.tex:2: unknown" in str(audit.showing("unknown"))
    assert json.loads(json.dumps(audit.json()))["counts"]["refuted"] == audit.exit_status() == 1


def test_the_page_is_typeset_and_a_label_stays_text(audited):
    html = page(audited(PAPER))
    assert html.count("<article>") == 5
    assert "<math" in html
    assert "<script>" not in html
    assert "&lt;script&gt;" in html


def test_workers_serve_a_script_with_no_main_guard(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    (tmp_path / "script.py").write_text(
        "import symbounds\nprint(*(f.status for f in symbounds.audit('paper.tex', progress=print).findings))"
    )
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert run.stdout.splitlines()[-2:] == ["3 3", "skipped proved unknown skipped refuted"]


def test_a_step_out_of_time_is_unknown(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    finding = sb.audit(tmp_path / "paper.tex", timeout=1e-9).findings[-1]
    assert (finding.status, finding.reason) == ("unknown", "ran out of time")


def test_an_audit_runs_in_a_thread(tmp_path):
    (tmp_path / "paper.tex").write_text(PAPER)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(sb.audit, tmp_path / "paper.tex").result().findings[-1].status == "refuted"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no timer for processor time")
def test_only_processor_time_counts_against_a_step_with_no_timeout():
    """Waiting for a core is like sleeping: the limit passes by the clock, and the process lives on."""
    script = (
        "import time; from symbounds.paper.workers import _processor_limit\n"
        "with _processor_limit(0.2):\n    time.sleep(0.5); print('awake', flush=True)\n    while True: pass"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (run.stdout, run.returncode) == ("awake\n", -signal.SIGPROF)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no timer for processor time")
def test_a_step_that_ends_its_worker_is_unknown(tmp_path, monkeypatch):
    (tmp_path / "paper.tex").write_text(r"\[ Q = \int_0^1 \ln(1+x)/(1+x^2) dx = \pi \ln(2)/8 \]")
    monkeypatch.setattr(workers, "PROCESSOR_SECONDS", 1e-6)
    finding = sb.audit(tmp_path / "paper.tex").findings[-1]
    assert (finding.status, finding.reason) == ("unknown", "ran out of time")
