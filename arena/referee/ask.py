"""Putting one recorded request to a new process, with no clock."""

from collections.abc import Callable
from dataclasses import dataclass

import trio
from msgspec.structs import replace

from arena.bots.sandbox.launch import Launch
from arena.records.terms import Clock
from arena.referee.interrupts import run_interruptibly
from arena.referee.player import BotFault
from arena.referee.seat import Seat
from arena.referee.seating import open_seats
from arena.referee.tasks import open_nursery
from arena.referee.trace import tracer
from protocol.messages import GameStart, Move, Request


@dataclass
class Opinion:
    """A move or a fault; or neither, if it was interrupted. The log is there in any case."""

    move: Move | None = None
    note: str | None = None
    fault: BotFault | None = None
    thinking_ms: float = 0
    log: str = ""
    interrupted: bool = False


def ask_again(
    name: str,
    launch: Launch,
    opening: GameStart,
    request: Request,
    warn: Callable[[str], None],
    trace: bool = False,
) -> Opinion:
    """The bot gets the request as it stands, but that its `id` is 1."""
    opinion = Opinion()
    clock = Clock(request.time_ms, request.bank_ms, enforced=False)

    async def remark_on_silence(seat: Seat) -> None:
        allowed_ms = request.time_ms + request.bank_ms
        await trio.sleep(allowed_ms / 1000)
        log = seat.log.ending()
        warn(
            f"{name} has not answered in the {allowed_ms:,} ms that it had. There is no clock "
            f"here: Ctrl-C stops it.{' Its log ends:' + log if log else ''}"
        )

    async def consult(seat: Seat) -> None:
        async with open_nursery() as nursery:
            nursery.start_soon(remark_on_silence, seat)
            seat.tell(opening)
            try:
                opinion.move = await seat.ask(replace(request))
            except BotFault as fault:
                opinion.fault = fault
            nursery.cancel_scope.cancel()

    async def sit() -> None:
        seats: list[Seat] = []
        traces = [tracer(name, request.seat)] if trace else None
        try:
            async with open_seats([(name, launch)], clock, traces) as seats:
                await consult(seats[0])
        finally:
            for seat in seats:  # after it has left, since a bot's log may be flushed only then
                timing, trail = seat.report()
                opinion.note, opinion.log = trail.notes.get(1), trail.log
                opinion.thinking_ms = timing.total_us / 1000

    try:
        run_interruptibly(sit)
    except KeyboardInterrupt:
        opinion.interrupted = True
    return opinion
