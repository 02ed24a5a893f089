"""Jobs shared among worker processes, which say how far they are.

A worker is a fresh interpreter that takes one job after another. One that dies costs only the job in
hand. Workers ignore Ctrl-C: the parent has it, and ends them.
"""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Job = Callable[[Callable[[int, int], object]], T]  # it calls its argument with (done, total)


class _Progress(NamedTuple):
    done: int
    total: int


def finished(
    jobs: Sequence[Job[T]], workers: int, advance: Callable[[int, int, int], object]
) -> Generator[tuple[int, T | None], None, None]:
    """The number of each job, with its result: None if its worker died.

    `advance` is told the number of a job, how many of its parts are done, and how many it has.
    """
    if workers < 2:
        for n, job in enumerate(jobs):
            advance(n, 0, 1)
            yield n, job(partial(advance, n))
    else:
        yield from _shared(jobs, workers, advance)


def _shared(
    jobs: Sequence[Job[T]], workers: int, advance: Callable[[int, int, int], object]
) -> Generator[tuple[int, T | None], None, None]:
    waiting, processes = deque(range(len(jobs))), list[BaseProcess]()
    busy, idle = dict[Connection, int](), list[Connection]()  # each worker by its pipe
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                pipe = idle.pop() if idle else _started(processes)
                busy[pipe] = n = waiting.popleft()
                pipe.send(jobs[n])
                advance(n, 0, 1)
            ready = wait(list(busy))
            for pipe in [pipe for pipe in busy if pipe in ready]:
                try:
                    message = pipe.recv()
                except (EOFError, OSError):
                    yield busy.pop(pipe), None
                    continue
                if isinstance(message, _Progress):
                    advance(busy[pipe], *message)
                else:
                    idle.append(pipe)
                    yield busy.pop(pipe), message
    finally:
        for process in filter(BaseProcess.is_alive, processes):
            process.kill()
            process.join()


def _started(processes: list[BaseProcess]) -> Connection:
    """The pipe to a new worker, which joins the list."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    processes.append(context.Process(target=_serve, args=(theirs,)))
    processes[-1].start()
    theirs.close()
    return ours


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        while True:
            job = pipe.recv()
            pipe.send(job(lambda done, total: pipe.send(_Progress(done, total))))
