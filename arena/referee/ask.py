"""Putting requests to a new process, away from any game."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
import trio

from arena.bots.sandbox.launch import Launch
from arena.errors import InputError
from arena.records.fault import Fault
from arena.records.terms import Clock
from arena.records.values import Outcomes, Values, unpacked
from arena.referee.faults import BotFault
from arena.referee.seat import Seat
from arena.referee.seating import open_seats
from arena.referee.table import settled
from arena.referee.tasks import open_nursery, run_interruptibly
from arena.referee.trace import tracer
from arena.spades.decisions import Move, Request
from protocol import messages

# A seat with no time for a move never waits outside trio, so several seats can think at once.
_NO_CLOCK = Clock(move_ms=0, bank_ms=0, enforced=False)
_HUNG_S = 30


class Question(NamedTuple):
    opening: messages.GameStart
    request: Request
    review: messages.MoveReview | None = None


@dataclass
class Answer:
    """A bot's move or its fault, with its log. An interrupted answer has only the log."""

    move: Move | None = None
    note: str | None = None
    values: Values = field(default_factory=dict)
    outcomes: Outcomes = field(default_factory=dict)
    fault: Fault | None = None
    thinking_ms: float = 0
    log: str = ""
    interrupted: bool = False


# Each question may depend on the answers before it.
Interview = Generator[Question, Answer, None]


async def _answer(seat: Seat, request: Request) -> Answer:
    answer, before = Answer(), seat.thinking_s
    try:
        answer.move = await settled(seat.ask(msgspec.convert(request, messages.Request)))
    except BotFault as fault:
        answer.fault = fault.as_fault(seat.name, request)
    timing, trail = seat.report()
    answer.note, answer.log = trail.notes.pop(timing.decisions, None), trail.log
    answer.values = unpacked(trail.values.pop(timing.decisions, b""))
    answer.outcomes, seat.outcomes = seat.outcomes, {}
    answer.thinking_ms = 1000 * (seat.thinking_s - before)
    return answer


async def ask_once(name: str, get_ready: Callable[[], Launch], question: Question) -> Answer:
    """Put one question to a new process, from within a game. `get_ready` may build the bot, so it
    is called in a thread."""
    launch = await trio.to_thread.run_sync(get_ready, abandon_on_cancel=True)
    answer = Answer()
    async with open_seats([(name, launch)], _NO_CLOCK) as (seat,):
        seat.tell(question.opening)
        with trio.move_on_after(_HUNG_S):
            answer = await _answer(seat, question.request | {"bank_ms": 0})
    return answer


def interview(name: str, launch: Launch, processes: int, interviews: Iterator[Interview]) -> None:
    """Conduct each interview with one of several warm processes of a bot.

    There is no clock, but InputError is raised if the bot hangs.
    """

    async def conduct(seat: Seat, questions: Interview) -> None:
        told = None
        with suppress(StopIteration):
            opening, request, review = next(questions)
            while True:
                if opening != told:
                    seat.tell(opening)
                    told = opening
                if review:
                    seat.tell(review)
                with trio.move_on_after(_HUNG_S) as patience:
                    answer = await _answer(seat, request | {"bank_ms": 0})
                if patience.cancelled_caught:
                    raise InputError(f"{name} has not answered for {_HUNG_S} s.")
                opening, request, review = questions.send(answer)
                await trio.lowlevel.checkpoint()

    async def work() -> None:
        async with open_seats([(name, launch)], _NO_CLOCK) as (seat,):
            for questions in interviews:
                await conduct(seat, questions)

    async def sit() -> None:
        async with open_nursery() as nursery:
            for _ in range(processes):
                nursery.start_soon(work)

    run_interruptibly(sit)


def ask_each(
    name: str,
    launch: Launch,
    clock: Clock,
    opening: messages.GameStart,
    requests: Sequence[Request],
    seconds: float,
) -> list[Move]:
    """Return a bot's moves for the requests, stopping at its first fault or once it has thought for
    over `seconds`."""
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


def ask_in_turn(
    name: str,
    launch: Launch,
    clock: Clock,
    questions: Sequence[Question],
    warn: Callable[[str], None],
    trace: bool = False,
) -> list[Answer]:
    """Put the questions to one process, and return its answers.

    Each request follows its own `game_start`, and the process is restarted if it must be. The
    answers stop early at Ctrl-C, or if the bot can't start.
    """
    answers: list[Answer] = []

    async def remark_on_silence(seat: Seat) -> None:
        allowed_ms = clock.move_ms + clock.bank_ms
        await trio.sleep(allowed_ms / 1000)
        log = seat.log.ending()
        warn(
            f"{name} has not answered in the {allowed_ms:,} ms that it had. There is no clock "
            f"here: Ctrl-C stops it.{' Its log ends:' + log if log else ''}"
        )

    async def consult(seat: Seat, question: Question) -> Answer:
        async with open_nursery() as nursery:
            if not (clock.enforced or launch.is_attended):
                nursery.start_soon(remark_on_silence, seat)
            seat.tell(question.opening)
            answer = await _answer(seat, question.request)
            nursery.cancel_scope.cancel()
        return answer

    async def sit() -> None:
        seats: list[Seat] = []
        traces = [tracer(name, questions[0].request["seat"])] if trace else None
        try:
            async with open_seats([(name, launch)], clock, traces) as seats:
                for question in questions:
                    answers.append(Answer(interrupted=True))
                    answers[-1] = answer = await consult(seats[0], question)
                    if answer.fault and answer.fault.kind == "startup":
                        break
                    if answer.fault and answer.fault.kind == "timeout":
                        seats[0].kill()
        finally:
            for seat in seats:  # after it has left, since a bot's log may be flushed only then
                answers[-1].log += seat.report()[1].log

    try:
        run_interruptibly(sit)
    except KeyboardInterrupt:
        answers[-1:] = [
            Answer(log="".join(answer.log for answer in answers[-1:]), interrupted=True)
        ]
    return answers
