"""One time limit for a whole command.

The parts of an answer share it, so those that were found in time are printed beside those that
were not. Should anything outlast it, an alarm ends the command a moment later.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from symbounds.core.deadline import in_all, out_of_time

_GRACE = 0.6  # seconds in which to write up what was found
_AGAIN = 0.1  # seconds between rings
_LONGEST_ALARM = 1e8


class _Alarm(BaseException):
    """No search catches it, as it would a refusal."""


def _ring(_: int, frame: FrameType | None) -> None:
    """Python drops an exception raised in a weak reference's callback, so then wait for the next ring."""
    if not frame or frame.f_globals.get("__name__") != "weakref":
        raise _Alarm


@contextmanager
def whole_limit(seconds: float) -> Iterator[None]:
    alarmed = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    with in_all(seconds):
        if not alarmed or seconds > _LONGEST_ALARM:
            yield
            return
        handler = signal.signal(signal.SIGALRM, _ring)
        outer = signal.setitimer(signal.ITIMER_REAL, seconds + _GRACE, _AGAIN)
        try:
            yield
        except _Alarm:
            raise out_of_time(seconds) from None
        finally:
            signal.setitimer(signal.ITIMER_REAL, *outer)
            signal.signal(signal.SIGALRM, handler)
