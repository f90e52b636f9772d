"""A seat under examination: what it has answered, and how long it took."""

from collections import Counter

from arena.check.steps import BIDS, step_of
from arena.records.record import Timing, Trail
from arena.referee.seat import Seat
from protocol.messages import GameEnd, HandEnd, Move, Notice, Request


class Candidate:
    def __init__(self, seat: Seat, bank_ms: int) -> None:
        self.name = seat.name
        self.thinking_s = 0.0
        self.answered: Counter[str] = Counter()
        """Good answers, by the step that they count for."""
        self.due = BIDS
        """The step of the latest request."""
        self.games = self.hands = 0
        self.worst_ms = 0.0
        self.least_bank_ms = bank_ms
        self._seat = seat

    def tell(self, notice: Notice) -> None:
        self.games += isinstance(notice, GameEnd)
        self.hands += isinstance(notice, HandEnd)
        self._seat.tell(notice)

    async def ask(self, request: Request) -> Move:
        self.due = step_of(request)
        move = await self._seat.ask(request)
        self.answered[self.due] += 1
        self.thinking_s = self._seat.thinking_s
        return move

    def report(self) -> tuple[Timing, Trail]:
        timing, trail = self._seat.report()
        self.worst_ms = max(self.worst_ms, timing.worst_us / 1000)
        self.least_bank_ms = min([self.least_bank_ms, *trail.banks.values()])
        return timing, trail
