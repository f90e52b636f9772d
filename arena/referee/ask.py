"""Putting requests to a new process, away from any game."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import msgspec
import trio

from arena.bots.sandbox.launch import Launch
from arena.records.fault import Fault
from arena.records.terms import Clock
from arena.referee.faults import BotFault
from arena.referee.seat import Seat
from arena.referee.seating import open_seats
from arena.referee.table import settled
from arena.referee.tasks import open_nursery, run_interruptibly
from arena.referee.trace import tracer
from arena.spades.decisions import Move, Request
from protocol import messages


@dataclass
class Answer:
    """A move or a fault; or neither, if it was interrupted. The log is there in any case."""

    move: Move | None = None
    note: str | None = None
    fault: Fault | None = None
    thinking_ms: float = 0
    log: str = ""
    interrupted: bool = False


def ask_each(
    name: str,
    launch: Launch,
    clock: Clock,
    opening: messages.GameStart,
    requests: Sequence[Request],
    seconds: float,
) -> list[Move]:
    """Its moves, up to its first fault or until it has thought for so long."""
    moves: list[Move] = []

    async def sit() -> None:
        async with open_seats([(name, launch)], clock) as (seat,):
            seat.tell(opening)
            with suppress(BotFault):
                for request in requests:
                    moves.append(
                        await settled(seat.ask(msgspec.convert(request, messages.Request)))
                    )
                    if seat.thinking_s > seconds:
                        break

    run_interruptibly(sit)
    return moves


def ask_again(
    name: str,
    launch: Launch,
    opening: messages.GameStart,
    request: Request,
    warn: Callable[[str], None],
    trace: bool = False,
) -> Answer:
    """The bot gets the request as it stands, but that its `id` is 1. There is no clock."""
    answer = Answer()
    clock = Clock(request["time_ms"], request["bank_ms"], enforced=False)

    async def remark_on_silence(seat: Seat) -> None:
        allowed_ms = request["time_ms"] + request["bank_ms"]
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
                answer.move = await settled(seat.ask(msgspec.convert(request, messages.Request)))
            except BotFault as fault:
                answer.fault = fault.as_fault(name, request)
            nursery.cancel_scope.cancel()

    async def sit() -> None:
        seats: list[Seat] = []
        traces = [tracer(name, request["seat"])] if trace else None
        try:
            async with open_seats([(name, launch)], clock, traces) as seats:
                await consult(seats[0])
        finally:
            for seat in seats:  # after it has left, since a bot's log may be flushed only then
                timing, trail = seat.report()
                answer.note, answer.log = trail.notes.get(1), trail.log
                answer.thinking_ms = timing.total_us / 1000

    try:
        run_interruptibly(sit)
    except KeyboardInterrupt:
        answer.interrupted = True
    return answer
