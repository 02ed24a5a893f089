"""Jobs shared among worker processes, which report as they go.

A worker is this module run by a fresh interpreter, with pickles over its pipes. No process is forked,
so a script needs no main guard. A worker that dies costs only the job in hand, and the next job starts
another. Each leads a session of its own, so Ctrl-C reaches only the parent, and whatever a worker has
started, such as pdflatex, ends with it. It ends itself when the parent has gone, however that came about.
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
from threading import Thread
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
            _kill(process)

    def _run(self, job: Job) -> Generator[Any, None, None]:
        process, start = self.process or self._start(), monotonic()
        jobs, answers = cast(tuple[IO[bytes], IO[bytes]], (process.stdin, process.stdout))
        try:
            pickle.dump(pickle.dumps(job), jobs)  # so that the thread that listens imports nothing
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
            start_new_session=True,
        )
        if self.retired or not (process.stdout and process.stdout.read(1)):
            raise SymboundsError(
                f"no worker could be started. Check that `{sys.executable} -m {__name__}` runs."
            )
        return process

    def _stop(self) -> None:
        process, self.process = self.process, None
        if process:
            with suppress(OSError), process:  # which closes its pipes
                _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:  # once it has been waited for, its number may be another's
        _kill_session(process.pid)
    process.wait()


def _kill_session(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _listen(pipe: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    """Pass on each job. When the pipe closes the parent has gone, and the job in hand is for nobody."""
    try:
        while True:
            jobs.put(pickle.load(pipe))
    finally:
        _kill_session(os.getpid())
        os._exit(0)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows has no sessions
    jobs, answers = SimpleQueue[bytes](), os.fdopen(os.dup(1), "wb")
    Thread(target=_listen, args=(os.fdopen(os.dup(0), "rb"), jobs), daemon=True).start()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # so that no job can read or corrupt the pickles
    os.dup2(2, 1)

    def send(message: object) -> None:
        sys.stdout.flush()
        answers.write(pickle.dumps(message))
        answers.flush()

    with suppress(BrokenPipeError):  # the parent has gone
        os.write(answers.fileno(), b".")  # ready
        while True:
            pickle.loads(jobs.get())(send)
            send(None)


if __name__ == "__main__":
    _serve()
