"""An integrand that Arb can call safely, whatever timeout or Ctrl-C comes meanwhile."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import current_thread, main_thread
from typing import TypeAlias

from flint import acb

from symbounds.core.deadline import tick
from symbounds.numeric.analytic import Complex

Integrand: TypeAlias = Callable[[Complex, bool], Complex]  # of a point, and whether it must be analytic there

_SIGNALS = [kind for kind in signal.Signals if kind.name in ("SIGINT", "SIGALRM")]


@contextmanager
def shielded(function: Integrand) -> Iterator[Integrand]:
    """No exception may pass through Arb, so each waits until the block ends.

    Python raises a signal's exception on entering a function, where no `try` can catch it. So the
    handlers are wrapped too. Once an exception is waiting the integrand is 0, which ends Arb's work.
    """
    waiting: list[BaseException] = []

    def shield(call: Callable[..., Complex], *args: object) -> Complex:
        try:
            if not waiting:
                return call(*args)
        except BaseException as error:
            waiting.append(error)
        return acb(0)

    def timed(z: Complex, analytic: bool) -> Complex:
        tick()
        return function(z, analytic)

    handlers = {kind: signal.getsignal(kind) for kind in _SIGNALS if current_thread() is main_thread()}
    wrapped = {kind: handler for kind, handler in handlers.items() if callable(handler)}
    try:
        for kind, handler in wrapped.items():
            signal.signal(kind, partial(shield, handler))
        yield partial(shield, timed)
    finally:
        for kind, handler in wrapped.items():
            signal.signal(kind, handler)
    if waiting:
        raise waiting[0]
