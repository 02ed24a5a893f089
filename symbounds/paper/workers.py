"""Steps judged in worker processes, one to a core, so that each has a hard limit.

A worker that overruns is ended by a timer that needs no lock. Unless the user gives a timeout, that
timer counts processor time, so that a busy machine reaches the same findings as an idle one.
"""

import faulthandler
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial

from symbounds.core.workers import Ended, Send, cores, messages
from symbounds.paper.facts import Question
from symbounds.paper.outcome import NO_TIME, STOPPED, Outcome

PROCESSOR_SECONDS = 30.0  # for a step with no timeout
_GRACE = 2.0  # seconds past a timeout, after which a worker that has not noticed it is ended
_LONGEST_TIMER = 1e6
_STEPS_PER_WORKER, _MOST_WORKERS = 8, 8


def judged(questions: Sequence[Question], timeout: float | None) -> Iterator[tuple[Question, Outcome]]:
    """Each question as it finishes, with the last outcome that its worker sent."""
    seconds, best = timeout or PROCESSOR_SECONDS, dict[int, Outcome]()
    jobs = [partial(_judge, question, timeout, seconds) for question in questions]
    workers = min(cores(), _MOST_WORKERS, 1 + len(questions) // _STEPS_PER_WORKER)
    with closing(messages(jobs, workers, quiet=True)) as mail:
        for n, message in mail:
            if isinstance(message, Ended):
                reason = NO_TIME if message.seconds >= seconds else STOPPED
                yield questions[n], best.get(n) or Outcome("unknown", reason, questions[n].readings[0])
            else:
                best[n] = message


def _judge(question: Question, timeout: float | None, seconds: float, send: Send) -> None:
    from symbounds.paper.judge import judge

    with _clock_limit(seconds) if timeout else _processor_limit(seconds):
        for outcome in judge(question, timeout):
            send(outcome)


@contextmanager
def _processor_limit(seconds: float) -> Iterator[None]:
    """End this process once the block has used so much processor time. Windows counts by the clock."""
    if sys.platform == "win32":
        with _clock_limit(seconds):
            yield
    else:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)


@contextmanager
def _clock_limit(seconds: float) -> Iterator[None]:
    """End this process if the block has not finished soon after so many seconds."""
    faulthandler.dump_traceback_later(min(seconds + _GRACE, _LONGEST_TIMER), exit=True)
    yield
    faulthandler.cancel_dump_traceback_later()
