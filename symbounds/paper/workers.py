"""Steps judged in worker processes, one to a core, so that each has a hard limit.

A worker is this module run by a fresh interpreter, with pickles over its pipes. No process is
forked, so a script needs no main guard. A worker that overruns is ended by a timer that needs no
lock, and the next step starts another. Unless the user gives a timeout, that timer counts processor
time, so that a busy machine reaches the same findings as an idle one.
"""

import faulthandler
import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from time import monotonic
from typing import IO, cast

from symbounds.core.errors import SymboundsError
from symbounds.paper.facts import Question
from symbounds.paper.outcome import NO_TIME, STOPPED, Outcome

PROCESSOR_SECONDS = 30.0  # for a step with no timeout
_GRACE = 2.0  # seconds past a timeout, after which a worker that has not noticed it is ended
_LONGEST_TIMER = 1e6
_STEPS_PER_WORKER, _MOST_WORKERS = 8, 8


def judged(questions: Sequence[Question], timeout: float | None) -> Iterator[tuple[Question, Outcome]]:
    """Each question with its outcome, as they finish."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    workers = [_Worker() for _ in range(min(cores, _MOST_WORKERS, 1 + len(questions) // _STEPS_PER_WORKER))]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def ask(question: Question) -> tuple[Question, Outcome]:
        worker = idle.get()
        try:
            return question, worker.ask(question, timeout)
        finally:
            idle.put(worker)

    pool = ThreadPoolExecutor(len(workers))
    try:
        for future in as_completed([pool.submit(ask, question) for question in questions]):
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

    def ask(self, question: Question, timeout: float | None) -> Outcome:
        """The last outcome that the worker sends, even if it is ended before it has finished."""
        process, outcome = self.process or self._start(), None
        questions, answers = cast(tuple[IO[bytes], IO[bytes]], (process.stdin, process.stdout))
        seconds, start = timeout or PROCESSOR_SECONDS, monotonic()
        try:
            pickle.dump((question, timeout, seconds), questions)
            questions.flush()
            while better := pickle.load(answers):
                outcome = better
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
        reason = NO_TIME if monotonic() - start >= seconds else STOPPED
        return outcome or Outcome("unknown", reason, question.readings[0])

    def _start(self) -> subprocess.Popen[bytes]:
        settings = {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "PYTHONHASHSEED": "0",
            "OPENBLAS_NUM_THREADS": "1",
        }
        self.process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings,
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
            with suppress(OSError), process:  # which closes its pipes and waits for it
                process.kill()


# In the worker


@contextmanager
def _processor_limit(seconds: float) -> Iterator[None]:
    """End this process once the block has used so much processor time. Windows counts by the clock."""
    if sys.platform == "win32":
        with _clock_limit(seconds):
            yield
    else:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def _clock_limit(seconds: float) -> Iterator[None]:
    """End this process if the block has not finished soon after so many seconds."""
    faulthandler.dump_traceback_later(min(seconds + _GRACE, _LONGEST_TIMER), exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()


def _serve() -> None:
    from symbounds.paper.judge import judge

    with os.fdopen(os.dup(1), "wb", buffering=0) as answers, suppress(EOFError):
        os.dup2(2, 1)  # so that a stray print cannot corrupt the pickles
        answers.write(b".")  # ready
        while True:
            question, timeout, seconds = pickle.load(sys.stdin.buffer)
            with _clock_limit(seconds) if timeout else _processor_limit(seconds):
                for outcome in judge(question, timeout):
                    pickle.dump(outcome, answers)
            pickle.dump(None, answers)


if __name__ == "__main__":
    _serve()
