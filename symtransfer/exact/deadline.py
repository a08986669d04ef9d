"""A time limit that any layer can honour without being handed a clock."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

# Loops that call `tick` stop at the limit. The alarm is for library calls that cannot.
GRACE_SECONDS = 0.5

_end: ContextVar[float] = ContextVar("deadline", default=inf)


class OutOfTime(BaseException):
    """Not an `Exception`, so that no library's broad handler can swallow it."""


def seconds_left() -> float:
    return _end.get() - time.monotonic()


def tick() -> None:
    """Raise `OutOfTime` if the limit has passed."""
    if seconds_left() <= 0:
        raise OutOfTime


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Limit the block to `seconds`, or to what an enclosing limit leaves if that is less."""
    if seconds is None or seconds >= seconds_left():
        yield
        return
    token = _end.set(time.monotonic() + seconds)
    try:
        with _alarm(seconds + GRACE_SECONDS):
            yield
    finally:
        _end.reset(token)


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    if not hasattr(signal, "setitimer") or threading.current_thread() != threading.main_thread():
        yield
        return
    start = time.monotonic()
    handler = signal.signal(signal.SIGALRM, lambda *_: tick())
    outer, interval = signal.setitimer(signal.ITIMER_REAL, min(seconds, 1e8), GRACE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, handler)
        if outer:
            left = max(outer - (time.monotonic() - start), 1e-3)
            signal.setitimer(signal.ITIMER_REAL, left, interval)
