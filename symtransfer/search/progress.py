"""How long work reports its progress. Library code prints nothing; the command line listens."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Protocol

Advance = Callable[[float], None]


class Listener(Protocol):
    def task(self, description: str, total: float) -> AbstractContextManager[Advance]: ...

    def notice(self, message: str) -> None: ...


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def task(description: str, total: float) -> AbstractContextManager[Advance]:
    """`with task("n = 30", count) as advance:`, then `advance(done)` as work is finished."""
    listener = _listener.get()
    return listener.task(description, total) if listener else nullcontext(lambda _: None)


def notice(message: str) -> None:
    """Tell the user something that cannot wait for the result, such as a time estimate."""
    if listener := _listener.get():
        listener.notice(message)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
