"""A stored game, refereed again by the same `Game` that played it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import InputError
from arena.records.moves import MOVES
from arena.records.record import Fault, GameRecord, Trail
from arena.records.terms import Terms
from arena.spades.decisions import moment
from arena.spades.game import Game
from arena.spades.state import Hand
from protocol.messages import Move, Request


class BrokenRecord(InputError):
    """A record that the rules could not have produced."""

    def __init__(self, game_id: int, problem: str) -> None:
        super().__init__(f"Game {game_id} is damaged: {problem}.")


class Step(NamedTuple):
    """One decision, valid until the next is taken. `move` is None where the game was forfeited.
    A move with a `fault` was made by the referee."""

    request: Request
    move: Move | None
    note: str | None
    fault: Fault | None


class Replay:
    """Go through `steps` or `hands` once; `game` is then as it ended."""

    def __init__(self, terms: Terms, record: GameRecord) -> None:
        self._terms = terms
        self._record = record
        self.game = Game(terms.rules, terms.deals_of(record.key), self._seconds_played)

    def _seconds_played(self) -> float:
        record = self._record
        ran_out = record.end == "time_limit" and self.game.finished_hands == record.hands
        return math.inf if ran_out else 0

    def steps(self) -> Iterator[Step]:
        """Each request as it was sent, but that `id` counts the seat's decisions in this game."""
        game, record, clock = self.game, self._record, self._terms.clock
        seats = range(game.layout.players)
        trails = [record.trails.get(seat) or Trail() for seat in seats]
        asked = [0 for _ in seats]
        banks = [clock.bank_ms for _ in seats]

        def next_request() -> Request:
            if game.ending:
                raise BrokenRecord(record.id, "it goes on after the game was over")
            request = game.decision()
            seat = request.seat
            request.id = asked[seat] = asked[seat] + 1
            request.time_ms = clock.move_ms
            request.bank_ms = banks[seat] = trails[seat].banks.get(request.id, banks[seat])
            return request

        faults = {fault.after_moves: fault for fault in record.faults}
        for index, code in enumerate(record.moves):
            request, move = next_request(), MOVES.get(code)
            if move is None or move not in request.legal:
                raise BrokenRecord(record.id, f"{move} is not legal {moment(request)}")
            yield Step(request, move, trails[request.seat].notes.get(request.id), faults.get(index))
            game.apply(move)

        if record.forfeit:
            request = next_request()
            if record.forfeit.kind != "unplayed":
                yield Step(request, None, None, record.forfeit)
            game.forfeit(record.forfeit.seat)
        elif not game.ending:
            raise BrokenRecord(record.id, "it stops before the game was over")

    def hands(self) -> Iterator[Hand]:
        """Each hand as it ended. One that a forfeit cut short has no `result`."""
        hand = None
        for _ in self.steps():
            if hand is not self.game.hand:
                if hand:
                    yield hand
                hand = self.game.hand
        if hand:
            yield hand
