"""Running trio's tasks so that they stop in good order, and fail with one plain exception."""

import signal
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

import trio

Result = TypeVar("Result")


@asynccontextmanager
async def open_nursery() -> AsyncIterator[trio.Nursery]:
    """It raises only the first failure, since a user is told one cause."""
    try:
        async with trio.open_nursery() as nursery:
            yield nursery
    except BaseExceptionGroup as group:
        first: BaseException = group
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from first.__cause__


def run_interruptibly(work: Callable[[], Awaitable[Result]]) -> Result:
    """Either signal raises `KeyboardInterrupt`, once `work` has been cancelled and cleaned up."""

    async def interrupt(signals: AsyncIterator[int]) -> None:
        async for _ in signals:
            raise KeyboardInterrupt

    async def main() -> Result:
        with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
            async with open_nursery() as nursery:
                nursery.start_soon(interrupt, signals)
                result = await work()
                nursery.cancel_scope.cancel()
        return result

    # Only the main thread gets signals.
    return trio.run(main if threading.current_thread() is threading.main_thread() else work)
