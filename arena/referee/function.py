"""A Python function at the table. It runs in this process, with no clock, so that a debugger can
stop in it."""

import json
from collections.abc import Callable
from time import monotonic
from typing import Any

from arena.errors import HostError
from arena.records.messages import plain
from arena.records.record import Timing, Trail
from arena.records.terms import Clock
from arena.referee.faults import BotFault
from arena.referee.replies import spelt
from arena.referee.tasks import call_interruptibly
from arena.spades.decisions import Move
from arena.spades.rules import Rules
from protocol.messages import GameStart, Notice, Request

Function = Callable[[dict[str, Any], Rules], Any]


class FunctionFailed(HostError):
    """A wrapper that carries a function's own exception past the handlers for our errors."""

    def __init__(self, error: BaseException) -> None:
        super().__init__(repr(error))
        self.error = error


class FunctionPlayer:
    def __init__(self, name: str, function: Function, rules: Rules, clock: Clock) -> None:
        self.name = name
        self.thinking_s = 0.0
        self._function, self._rules, self._clock = function, rules, clock
        self._timing = Timing()

    def tell(self, notice: Notice) -> None:
        if isinstance(notice, GameStart):
            self.thinking_s, self._timing = 0.0, Timing()

    async def ask(self, request: Request) -> Move:
        timing, legal = self._timing, request.legal
        request.id = timing.decisions = timing.decisions + 1
        request.time_ms, request.bank_ms = self._clock.move_ms, self._clock.bank_ms
        asked, started = plain(request), monotonic()
        try:
            move = call_interruptibly(self._function, asked, self._rules)
        except (Exception, SystemExit) as error:
            error.add_note(
                f"{self.name} raised this when it was asked: {json.dumps(plain(request))}"
            )
            raise FunctionFailed(error) from None
        spent = monotonic() - started
        self.thinking_s += spent
        timing.total_us = round(self.thinking_s * 1e6)
        timing.worst_us = max(timing.worst_us, round(spent * 1e6))
        move = move.item() if getattr(move, "shape", None) == () else move  # unwrap a numpy scalar
        if isinstance(move, str | int | float) and not isinstance(move, bool):
            for legal_move in legal:
                if legal_move == move:
                    return legal_move
        reply = f'{{"id":{request.id},"move":{spelt(move)}}}'
        raise BotFault("illegal", "illegal_move", request, reply, move=spelt(move))

    def report(self) -> tuple[Timing, Trail]:
        return self._timing, Trail()
