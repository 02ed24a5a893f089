"""Stopwatches."""

import signal
import subprocess
from collections.abc import Callable, Iterable
from contextlib import suppress
from statistics import median
from time import perf_counter

PATIENCE = 10  # a peer that has not answered by then is charged this many seconds


class _Late(BaseException):
    pass


def _give_up(*_: object) -> None:
    raise _Late


def seconds(call: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    call(*arguments)
    return perf_counter() - start


def peer_seconds(call: Callable[..., object], *arguments: object) -> float:
    """A peer's time counts whether it answers, gives up or runs late."""
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(PATIENCE)
    start = perf_counter()
    with suppress(Exception, _Late):
        call(*arguments)
    signal.alarm(0)
    return perf_counter() - start


def first_calls(
    ours: Callable[..., object], peer: Callable[..., object], cases: Iterable[tuple]
) -> tuple[float, float]:
    """The median time of each on a case that it has not seen. The first case only loads their modules."""
    times = [(seconds(ours, *case), peer_seconds(peer, *case)) for case in cases][1:]
    return median(t for t, _ in times), median(t for _, t in times)


def best(call: Callable[[], object], repeats: int = 5) -> float:
    return min(seconds(call) for _ in range(repeats))


def command(*words: str) -> float:
    return best(lambda: subprocess.run(words, stdout=subprocess.DEVNULL, check=True))
