"""The players at the check's table: the bot, which is watched, and stand-ins."""

from collections import Counter
from collections.abc import Container
from typing import Any

import msgspec

from arena.check.casual import casual_move
from arena.check.steps import NEW_FIELD, NEW_NOTICE, step_for
from arena.records.messages import plain
from arena.records.record import Timing, Trail
from arena.referee.seat import Seat
from arena.referee.table import settled
from arena.spades.decisions import Kind, Move, kind_of
from protocol.messages import Notice, Request

_NEW_VALUE: object = {
    "text": 'a "new" field, {with} [brackets]',
    "values": [1.5, -2, None, True, []],
}


class StandIn:
    name = "stand-in"
    thinking_s = 0.0

    def __init__(self, favourites: Container[Move] = ()) -> None:
        self._favourites = favourites

    def tell(self, notice: Notice) -> None:
        pass

    async def ask(self, request: Request) -> Move:
        favourites = (move for move in request.legal if move in self._favourites)
        return next(favourites, casual_move(plain(request)))

    def report(self) -> tuple[Timing, Trail]:
        return Timing(), Trail()


class Watched:
    """A seat, with what it has answered and how long it took."""

    def __init__(self, seat: Seat, bank_ms: int) -> None:
        self.name = seat.name
        self.thinking_s = 0.0
        self.answered: Counter[str] = Counter()
        """Good answers, by the step that they count for."""
        self.due: tuple[Kind, str] = (Kind(), "")
        """The kind and the step of the latest request."""
        self.notices: Counter[str] = Counter()
        self.worst_ms = 0.0
        self.least_bank_ms = bank_ms
        self._seat = seat

    def tell(self, notice: Notice) -> None:
        self.notices[plain(notice)["type"]] += 1
        self._seat.tell(notice)

    async def ask(self, request: Request) -> Move:
        fields = plain(request)
        step = step_for(fields)
        self.due = kind_of(fields), step
        move = await settled(self._seat.ask(request))
        self.answered[step] += 1
        self.thinking_s = self._seat.thinking_s
        return move

    def report(self) -> tuple[Timing, Trail]:
        timing, trail = self._seat.report()
        self.worst_ms = max(self.worst_ms, timing.worst_us / 1000)
        self.least_bank_ms = min([self.least_bank_ms, *trail.banks.values()])
        return timing, trail


def encode_with_unknowns(messages: list[Any]) -> bytes:
    """Encode messages as a later release might send them, with fields and notices that no bot
    knows."""
    text = "A notice has no list of moves, and gets no answer."
    *notices, last = [widened(plain(message)) for message in messages] or [None]
    extra = [{"type": NEW_NOTICE, "text": text}]
    return msgspec.json.Encoder().encode_lines([*notices, *extra, last] if last else [])


def widened(value: Any) -> Any:
    """Return a copy in which every object, however deep, has one more field."""
    if isinstance(value, list):
        return list(map(widened, value))
    if isinstance(value, dict):
        return {key: widened(inner) for key, inner in value.items()} | {NEW_FIELD: _NEW_VALUE}
    return value
