"""The cooperative time limit behind every `timeout`.

Budgets that count steps decide the answers, so that they do not depend on the machine. The
deadline is only the outer guard: every loop that can run long calls `tick`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from symbounds.core.errors import BadInput, OutOfTime

DEFAULT_TIMEOUT = 10.0

_deadline: ContextVar[tuple[float, float]] = ContextVar("deadline", default=(inf, inf))


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Let the block run for this long. An outer limit that ends sooner still applies."""
    if seconds is None:
        seconds = inf
    if not isinstance(seconds, int | float) or not seconds > 0:
        raise BadInput(f"timeout must be a positive number of seconds, not {seconds!r}.")
    token = _deadline.set(min(_deadline.get(), (monotonic() + seconds, seconds)))
    try:
        yield
    finally:
        _deadline.reset(token)


def tick() -> None:
    """Raise `OutOfTime` if the deadline has passed."""
    end, seconds = _deadline.get()
    if monotonic() > end:
        raise OutOfTime(f"no answer within the time limit of {seconds:g} s. Raise `timeout` to try longer.")
