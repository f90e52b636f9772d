"""The lifetime of a table's bots. However the table ends, they all do."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import trio

from arena.bots.sandbox.launch import Launch
from arena.records.terms import Clock
from arena.referee.monitor import Warden
from arena.referee.pipes import Trace
from arena.referee.seat import Seat
from arena.referee.tasks import open_nursery


@asynccontextmanager
async def open_seats(
    bots: Sequence[tuple[str, Launch]], clock: Clock, traces: Sequence[Trace] | None = None
) -> AsyncIterator[list[Seat]]:
    """A seat for each name and launch."""
    warden = Warden()
    seats = [
        Seat(name, launch, clock, warden, traces[index] if traces else None)
        for index, (name, launch) in enumerate(bots)
    ]
    try:
        async with open_nursery() as nursery:
            if any(launch.confinement for _, launch in bots):
                nursery.start_soon(warden.patrol)
            yield seats
            nursery.cancel_scope.cancel()
    finally:
        with trio.CancelScope(shield=True):
            async with open_nursery() as nursery:
                for seat in seats:
                    nursery.start_soon(seat.close)
