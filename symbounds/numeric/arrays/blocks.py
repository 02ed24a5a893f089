"""Long arrays are worked through in blocks that fit the cache, and each core takes a share of the blocks."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from functools import cache
from math import prod
from typing import TypeVar

import numpy as np

from symbounds.core.deadline import tick
from symbounds.core.workers import cores
from symbounds.numeric.floats import Array

T = TypeVar("T")
BLOCK = 65536  # points
THREADS = min(4, cores())
_WORTH_A_THREAD = 4  # blocks


def aligned(shape: tuple[int, ...]) -> Array:
    """An empty array that starts on a cache line, which halves the time of a vector store."""
    spare = np.empty(prod(shape) + 8)
    return spare[-spare.ctypes.data % 64 // 8 :][: prod(shape)].reshape(shape)


def rows_per_block(shape: tuple[int, ...]) -> int:
    return min(shape[0], max(1, BLOCK // prod(shape[1:])))


def in_blocks(work: Callable[[Iterator[slice]], T], shape: tuple[int, ...]) -> list[T]:
    """Call `work` once in each thread, with the blocks of rows that it is to take.

    NumPy lets other threads run while it computes. Blocks are handed out on demand, so a thread
    that starts late or shares its core just takes fewer.
    """
    rows = rows_per_block(shape)
    starts = range(0, shape[0], rows)
    waiting = iter(starts)

    def share() -> Iterator[slice]:
        for start in waiting:
            tick()
            yield slice(start, min(start + rows, shape[0]))

    jobs: list[Future[T]] = []
    with suppress(RuntimeError):  # once the main thread has ended, a pool takes no work
        for _ in range(min(THREADS, len(starts) // _WORTH_A_THREAD) - 1):
            jobs.append(_pool(os.getpid()).submit(copy_context().run, work, share()))
    try:
        return [work(share()), *(job.result() for job in jobs if not job.cancel())]
    finally:  # after Ctrl-C, leave the other threads no block to take
        deque(waiting, maxlen=0)


@cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """Kept between calls, since starting a thread takes as long as several blocks. A fork gets its own."""
    return ThreadPoolExecutor(THREADS)
