"""Jobs shared among worker processes, which say how far they are.

A worker is a fresh interpreter that takes one job after another. One that dies costs only the job in
hand. Workers ignore Ctrl-C: the parent has it, and ends them.
"""

import multiprocessing
import signal
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

T = TypeVar("T")
Job = Callable[[Callable[[int, int], object]], T]  # it calls its argument with (done, total)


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
        return
    context, waiting = multiprocessing.get_context("spawn"), list(range(len(jobs)))
    processes, busy, idle = list[BaseProcess](), dict[Any, int](), list[Any]()
    try:
        while waiting or busy:
            while waiting and len(busy) < workers:
                if not idle:
                    ours, theirs = context.Pipe()
                    processes.append(context.Process(target=_serve, args=(theirs,)))
                    processes[-1].start()
                    theirs.close()
                    idle.append(ours)
                busy[pipe := idle.pop()] = n = waiting.pop(0)
                pipe.send(jobs[n])
                advance(n, 0, 1)
            ready: list[Any] = wait(list(busy))
            for pipe in ready:
                try:
                    is_result, message = pipe.recv()
                except (EOFError, OSError):
                    yield busy.pop(pipe), None
                    continue
                if is_result:
                    idle.append(pipe)
                    yield busy.pop(pipe), message
                else:
                    advance(busy[pipe], *message)
    finally:
        for process in filter(BaseProcess.is_alive, processes):
            process.kill()
            process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, BrokenPipeError):  # the parent has gone
        while True:
            pipe.send((True, pipe.recv()(lambda *step: pipe.send((False, step)))))
