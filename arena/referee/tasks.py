"""Running trio's tasks so that they stop in good order, and fail with one plain exception."""

import signal
import threading
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial
from types import FrameType
from typing import Any, TypeVar

import trio

Result = TypeVar("Result")


@asynccontextmanager
async def open_nursery() -> AsyncIterator[trio.Nursery]:
    """Open a nursery that raises only its first failure, since a user is told one cause."""
    try:
        async with trio.open_nursery() as nursery:
            yield nursery
    except BaseExceptionGroup as group:
        first: BaseException = group
        while isinstance(first, BaseExceptionGroup):
            first = first.exceptions[0]
        raise first from first.__cause__


def run_interruptibly(work: Callable[[], Awaitable[Result]]) -> Result:
    """Run `work` in trio, and return its result.

    SIGINT or SIGTERM raises `KeyboardInterrupt`, once `work` has been cancelled and cleaned up.
    """

    async def interrupt(signals: AsyncIterator[int]) -> None:
        async for _ in signals:
            raise KeyboardInterrupt

    async def main() -> Result:
        with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
            # Trio puts the old handler back when it is done.
            signal.signal(signal.SIGINT, partial(_interrupt, signal.getsignal(signal.SIGINT)))
            async with open_nursery() as nursery:
                nursery.start_soon(interrupt, signals)
                result = await work()
                nursery.cancel_scope.cancel()
        return result

    # Only the main thread gets signals.
    return run_briefly(lambda: main() if _is_main_thread() else work())


def run_briefly(work: Callable[[], Awaitable[Result]]) -> Result:
    """Call `trio.run` in a way that works for any caller.

    A notebook's event loop has a claim on signals, and a program that uses trio itself can't start
    it twice in one thread.
    """
    if trio.lowlevel.in_trio_run():
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as pool:
            return pool.submit(trio.run, work).result()
    claim = signal.set_wakeup_fd(-1) if _is_main_thread() else -1
    try:
        return trio.run(work)
    finally:
        if claim != -1:
            signal.set_wakeup_fd(claim)


def call_interruptibly(function: Callable[..., Result], *arguments: object) -> Result:
    """Call a user's function, and let Ctrl-C stop it at once, since it may never return.

    Our own code is only ever stopped between two of its steps.
    """
    return function(*arguments)


def _interrupt(later: Any, number: int, frame: FrameType | None) -> None:
    stack = traceback.walk_stack(frame) if frame else ()
    if any(caller.f_code is call_interruptibly.__code__ for caller, _ in stack):
        raise KeyboardInterrupt
    later(number, frame)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
