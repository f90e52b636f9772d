"""The lifetime of a table's bots. However the table ends, all of its bots are ended too."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

import trio

from arena.bots.sandbox.launch import Launch
from arena.records.fault import Fault
from arena.records.terms import Clock
from arena.referee.faults import BotFault
from arena.referee.monitor import Monitor
from arena.referee.pipes import Trace
from arena.referee.seat import Seat
from arena.referee.tasks import open_nursery


@asynccontextmanager
async def open_seats(
    bots: Sequence[tuple[str, Launch]], clock: Clock, traces: Sequence[Trace] | None = None
) -> AsyncIterator[list[Seat]]:
    """Yield a seat for each name and launch, and close them all afterwards."""
    monitor = Monitor()
    seats = [
        Seat(name, launch, clock, monitor, traces[index] if traces else None)
        for index, (name, launch) in enumerate(bots)
    ]
    try:
        async with watching(monitor, [launch for _, launch in bots]):
            yield seats
    finally:
        await close_seats(seats)


@asynccontextmanager
async def watching(monitor: Monitor, launches: Iterable[Launch]) -> AsyncIterator[None]:
    async with open_nursery() as nursery:
        if any(launch.memory_limit_mb or launch.confinement for launch in launches):
            nursery.start_soon(monitor.keep_watch)
        yield
        nursery.cancel_scope.cancel()


async def close_seats(seats: Iterable[Seat]) -> None:
    with trio.CancelScope(shield=True):
        async with open_nursery() as nursery:
            for seat in seats:
                nursery.start_soon(seat.close)


async def why_it_wont_start(name: str, launch: Launch, clock: Clock) -> Fault | None:
    async with open_seats([(name, launch)], clock) as (seat,):
        try:
            await seat.start()
        except BotFault as fault:
            return fault.as_fault(name)
    return None
