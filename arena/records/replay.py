"""A stored game, refereed again by the same `Game` that played it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from arena.errors import InputError
from arena.records.fault import Fault
from arena.records.messages import HandMessages, plain
from arena.records.record import GameRecord, Trail
from arena.records.replay_flags import why_not_asked
from arena.records.terms import Terms
from arena.records.values import Values, unpacked
from arena.spades.decisions import MOVES, Kind, Move, Request, moment
from arena.spades.game import Game
from arena.spades.state import State


class BrokenRecord(InputError):
    """A record that the rules could not have produced."""

    def __init__(self, game_id: int, problem: str) -> None:
        super().__init__(f"Game {game_id} is damaged: {problem}.")


class Decision(NamedTuple):
    """A decision in a replayed game.

    `state` is valid only until the next decision is taken from the replay. `move` is None if the
    game was forfeited here. A move with a `fault` was made by the referee. `number` counts the
    game's moves before this one.
    """

    state: State
    request: Request
    move: Move | None
    note: str | None
    fault: Fault | None
    values: Values
    number: int


class Replay:
    """A stored game, played again from its moves.

    Go through `decisions` or `hands` once, and `game` is then as it ended. Both raise BrokenRecord
    if the rules could not have produced the record.
    """

    def __init__(self, terms: Terms, record: GameRecord) -> None:
        self._terms = terms
        self._record = record
        self.game = Game(terms.rules, terms.deals_of(record.key), self._seconds_played)

    def _seconds_played(self) -> float:
        record = self._record
        ran_out = record.end == "time_limit" and self.game.finished_hands == record.hands
        return math.inf if ran_out else 0

    def decisions(self) -> Iterator[Decision]:
        """Yield each decision, with its request as it was sent.

        Only the request's `id` differs: here it counts the seat's decisions in this game.
        """
        record, clock = self._record, self._terms.clock
        seats = range(self.game.rules.players)
        trails = [record.trails.get(seat) or Trail() for seat in seats]
        asked = [0 for _ in seats]
        banks = [clock.bank_ms for _ in seats]
        faults = {fault.after_moves: fault for fault in record.faults}
        hand = None
        for index, (state, move) in enumerate(self._moves()):
            if hand is not state:
                hand, messages = state, HandMessages(self.game)
            request, seat = messages.request(), state.seat
            request.id = asked[seat] = asked[seat] + 1
            request.time_ms = clock.move_ms
            request.bank_ms = banks[seat] = trails[seat].banks.get(request.id, banks[seat])
            if move is None:
                yield Decision(state, plain(request), None, None, record.forfeit, {}, index)
            else:
                note = trails[seat].notes.get(request.id)
                values = unpacked(trails[seat].values.get(request.id, b""))
                yield Decision(state, plain(request), move, note, faults.get(index), values, index)

    def hands(self) -> Iterator[State]:
        """Yield each hand as it ended. A hand that a forfeit cut short has `is_over` false."""
        hand = None
        for state, _ in self._moves():
            if hand and hand is not state:
                yield hand
            hand = state
        if hand:
            yield hand

    def _moves(self) -> Iterator[tuple[State, Move | None]]:
        game, record = self.game, self._record
        for code in record.moves:
            state, move = self._in_play(), MOVES.get(code)
            if move is None or move not in state.moves:
                raise BrokenRecord(record.id, f"{move} is not legal {moment(state.request())}")
            yield state, move
            game.apply(move)
        if record.forfeit:
            state = self._in_play()
            if record.forfeit.kind != "unplayed":
                yield state, None
            game.forfeit(record.forfeit.seat)
        elif not game.ending:
            raise BrokenRecord(record.id, "it stops before the game was over")

    def _in_play(self) -> State:
        if self.game.ending:
            raise BrokenRecord(self._record.id, "it goes on after the game was over")
        return self.game.state

    def find(self, hand: int, seat: int, kind: Kind, number: int = 1) -> Decision:
        """Replay up to one decision, and return it. Raise InputError if there is no such decision.

        `seat` must be at the table.
        """
        last = "before any decision"
        for decision in self.decisions():
            state = decision.state
            is_its_turn = (state.hand_number, state.seat, state.kind) == (hand, seat, kind)
            if is_its_turn and kind.number(decision.request) == number:
                return decision
            last = moment(decision.request)
        rules = self.game.rules
        is_cut_off = hand > self.game.finished_hands and number <= kind.most(rules)
        why = f"the game ended {last}" if is_cut_off else why_not_asked(kind, rules, seat, hand)
        raise InputError(f"There is no such decision: {why}.")
