"""Jobs shared among worker processes, which report as they go.

A worker is this module run by a fresh interpreter, with pickles over its pipes. No process is forked,
so a script needs no main guard. A worker that dies costs only the job in hand, and the next job starts
another. Workers ignore Ctrl-C: the parent has it, and ends them.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from time import monotonic
from typing import IO, Any, NamedTuple, TypeAlias, cast

from symbounds.core.errors import SymboundsError

Send: TypeAlias = Callable[[Any], object]
Job: TypeAlias = Callable[[Send], object]  # it is pickled, and calls its argument with each message

_SETTINGS = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}


class Ended(NamedTuple):
    """The last message about each job, whether it returned or its worker died."""

    seconds: float


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def messages(jobs: Sequence[Job], count: int, quiet: bool = False) -> Generator[tuple[int, Any], None, None]:
    """Each message with the number of its job, from so many workers. What a job prints goes to stderr."""
    waiting, mail = deque(enumerate(jobs)), SimpleQueue[tuple[int, Any] | None]()
    workers = [_Worker(quiet) for _ in range(count)]
    pool = ThreadPoolExecutor(count)
    try:
        shifts = [pool.submit(worker.work_through, waiting, mail) for worker in workers]
        for _ in workers:
            yield from iter(mail.get, None)
        for shift in shifts:
            shift.result()
    finally:
        waiting.clear()
        for worker in workers:
            worker.retire()
        pool.shutdown(wait=False)


class _Worker:
    def __init__(self, quiet: bool) -> None:
        self.quiet, self.retired = quiet, False
        self.process: subprocess.Popen[bytes] | None = None

    def work_through(
        self, waiting: deque[tuple[int, Job]], mail: SimpleQueue[tuple[int, Any] | None]
    ) -> None:
        """Take jobs until there is none left, and then post None."""
        try:
            with suppress(IndexError):
                while True:
                    n, job = waiting.popleft()
                    for message in self._run(job):
                        mail.put((n, message))
        finally:
            self._stop()
            mail.put(None)

    def retire(self) -> None:
        self.retired = True
        if process := self.process:
            process.kill()
            process.wait()

    def _run(self, job: Job) -> Generator[Any, None, None]:
        process, start = self.process or self._start(), monotonic()
        jobs, answers = cast(tuple[IO[bytes], IO[bytes]], (process.stdin, process.stdout))
        try:
            pickle.dump(job, jobs)
            jobs.flush()
            while (message := pickle.load(answers)) is not None:
                yield message
        except (EOFError, OSError, pickle.UnpicklingError):
            self._stop()
        yield Ended(monotonic() - start)

    def _start(self) -> subprocess.Popen[bytes]:
        self.process = process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self.quiet else None,
            env={**os.environ, **_SETTINGS, "PYTHONPATH": os.pathsep.join(sys.path)},
        )
        if self.retired or not (process.stdout and process.stdout.read(1)):
            raise SymboundsError(
                f"no worker could be started. Check that `{sys.executable} -m {__name__}` runs."
            )
        return process

    def _stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError), process:  # which closes its pipes and waits for it
                process.kill()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that no job can read or corrupt the pickles
    os.dup2(2, 1)

    def send(message: object) -> None:
        sys.stdout.flush()
        answers.write(pickle.dumps(message))
        answers.flush()

    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        os.write(answers.fileno(), b".")  # ready
        while True:
            pickle.load(jobs)(send)
            send(None)


if __name__ == "__main__":
    _serve()
