"""Running a table in this process, so that Ctrl-C and SIGTERM end its bots in good order."""

import signal
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TypeVar

import trio

from arena.referee.tasks import open_nursery

Result = TypeVar("Result")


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
