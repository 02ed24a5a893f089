"""Steps judged in worker processes, one to a core, so that each has a hard time limit.

A worker is this module run by a fresh interpreter, with pickles over its pipes. No process is
forked, so a script needs no main guard. A watchdog that needs no lock ends a worker that overruns,
and the next step starts another.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic

from symbounds.core.errors import SymboundsError
from symbounds.paper.facts import Question
from symbounds.paper.outcome import NO_TIME, STOPPED, Outcome

_GRACE = 2.0  # seconds past the cooperative limit
_STEPS_PER_WORKER, _MOST_WORKERS = 8, 8


def judged(questions: Sequence[Question], seconds: float | None) -> Iterator[tuple[int, Outcome]]:
    """The number of each question with its outcome, as they finish."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [_Worker() for _ in range(min(cores, _MOST_WORKERS, 1 + len(questions) // _STEPS_PER_WORKER))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def ask(n: int) -> tuple[int, Outcome]:
        worker = idle.get()
        try:
            return n, worker.ask(questions[n], seconds)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(workers))
    try:
        for future in as_completed([pool.submit(ask, n) for n in range(len(questions))]):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.retired = True
            worker.stop()


class _Worker:
    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None
        self.retired = False

    def ask(self, question: Question, seconds: float | None) -> Outcome:
        process = self.process or self._start()
        assert process.stdin and process.stdout
        start = monotonic()
        try:
            pickle.dump((question, seconds), process.stdin)
            process.stdin.flush()
            outcome: Outcome = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            late = seconds is not None and monotonic() - start > seconds
            return Outcome("unknown", NO_TIME if late else STOPPED, question.readings[0])
        return outcome

    def _start(self) -> subprocess.Popen[bytes]:
        self.process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        )
        if self.retired or not (process.stdout and process.stdout.read(1)):
            self.stop()
            raise SymboundsError(
                f"no worker could be started. Check that `{sys.executable} -m {__name__}` runs."
            )
        return process

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                pass


def _serve() -> None:
    from symbounds.paper.judge import judge

    with os.fdopen(os.dup(1), "wb", buffering=0) as answers, suppress(EOFError):
        os.dup2(2, 1)  # so that a stray print cannot corrupt the pickles
        answers.write(b".")
        while True:
            question, seconds = pickle.load(sys.stdin.buffer)
            if seconds is not None:
                faulthandler.dump_traceback_later(min(seconds + _GRACE, 1e6), exit=True)
            outcome = judge(question, seconds)
            faulthandler.cancel_dump_traceback_later()
            pickle.dump(outcome, answers)


if __name__ == "__main__":
    _serve()
