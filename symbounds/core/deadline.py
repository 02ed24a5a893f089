"""The cooperative time limit behind every `timeout`.

Budgets that count steps decide the answers, so that they do not depend on the machine. The
deadline is only the outer guard: every loop that can run long calls `tick`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic
from typing import NamedTuple

from symbounds.core.errors import BadInput, OutOfTime

DEFAULT_TIMEOUT = 10.0


class _Deadline(NamedTuple):
    end: float = inf  # by the monotonic clock
    seconds: float = inf  # the limit as it was given, for the message


_NEVER = _Deadline()
_deadline = ContextVar("deadline", default=_NEVER)
_latest = ContextVar("latest", default=_NEVER)  # no `time_limit` may end after it


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Let the block run for this long. An outer limit that ends sooner still applies."""
    if seconds is None:
        seconds = inf
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise BadInput(f"timeout must be a positive number of seconds, not {seconds!r}.")
    token = _deadline.set(min(_deadline.get(), _latest.get(), _Deadline(monotonic() + seconds, seconds)))
    try:
        yield
    finally:
        _deadline.reset(token)


@contextmanager
def in_all(seconds: float) -> Iterator[None]:
    """End every `time_limit` in the block within this long. Work outside them, such as printing, goes on."""
    token = _latest.set(_Deadline(monotonic() + seconds, seconds))
    try:
        yield
    finally:
        _latest.reset(token)


def out_of_time(seconds: float) -> OutOfTime:
    return OutOfTime(f"no answer within the time limit of {seconds:g} s. Raise `timeout` to try longer.")


def tick() -> None:
    """Raise `OutOfTime` if the deadline has passed."""
    end, seconds = _deadline.get()
    if monotonic() > end:
        raise out_of_time(seconds)
