"""One time limit for a whole command.

The parts of an answer share it, so those that were found in time are printed beside those that
were not. Should anything outlast it, an alarm ends the command a moment later.
"""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

from symbounds.core.deadline import in_all, out_of_time

_GRACE = 0.6  # seconds in which to write up what was found
_LONGEST_ALARM = 1e8


class _Alarm(BaseException):
    """No search catches it, as it would a refusal."""


def _ring(*_: object) -> NoReturn:
    raise _Alarm


@contextmanager
def whole_limit(seconds: float) -> Iterator[None]:
    alarmed = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
    with in_all(seconds):
        if not alarmed or seconds > _LONGEST_ALARM:
            yield
            return
        handler = signal.signal(signal.SIGALRM, _ring)
        outer = signal.setitimer(signal.ITIMER_REAL, seconds + _GRACE)
        try:
            yield
        except _Alarm:
            raise out_of_time(seconds) from None
        finally:
            signal.setitimer(signal.ITIMER_REAL, *outer)
            signal.signal(signal.SIGALRM, handler)
