"""A game in progress, in the replay viewer's form, with only what one seat may know.

This is all that a person's browser is sent until the game is over. So it starts from nothing, and
adds what is public or the seat's own.
"""

from typing import Any

from arena.records.key import GameKey
from arena.records.record import GameRecord
from arena.records.replay import Decision
from arena.spades.decisions import BLIND, PLAY, Request
from arena.spades.game import Game
from arena.spades.rules import Rules
from arena.spades.state import State
from arena.views.faults import fault_text
from arena.views.html.viewer import before_play, ending_data, hand_data, table_data
from arena.views.privacy import Reader

HIDDEN = "??"
_OF_A_TURN = ("type", "legal", "card", "discards", "count", "passed", "received")


class SeatView:
    def __init__(self, rules: Rules, key: GameKey, seat: int) -> None:
        self._table = table_data(rules, key)
        self._table |= {"bag_limit": rules.bag_limit, "has_person": True}
        self._seat = seat
        self._hands: list[tuple[State, list[list[Any]]]] = []
        self._ending: dict[str, Any] | None = None

    def begin(self, game: Game) -> None:
        self._game, self._hands = game, []

    def add(self, decision: Decision) -> None:
        """Add a decision to the game's steps.

        A decision with no move was a fault. The referee then moves, unless the game is forfeited.
        """
        more = {}
        if decision.move is None:
            decision = decision._replace(move=decision.state.kind.default(decision.request))
            more["fault"] = True
        state, move = decision.state, decision.move
        if state.kind is not PLAY:
            told = before_play(decision)
            if self._seat not in (state.seat, told.get("gives", {}).get("to")):
                told = _from_outside(told)
            more, move = more | told, HIDDEN
        self._steps_of(state).append([state.seat, move, more])

    def end(self, record: GameRecord, reader: Reader) -> None:
        if record.forfeit:
            step = self._hands[-1][1][-1]
            step[1:] = None, {key: step[2][key] for key in step[2].keys() & {"heading"}}
        faults = [fault_text(fault, reader) for fault in record.faults if fault.seat != self._seat]
        self._ending = ending_data(record) | {"faults": faults}

    def turn(self, request: Request) -> dict[str, Any]:
        return {key: request[key] for key in _OF_A_TURN if key in request}

    def data(self) -> dict[str, Any]:
        """Return the game so far, for the browser.

        Only the last two hands have their steps, since the page is never further behind.
        """
        self._steps_of(self._game.state)
        hands = [
            hand_data(state, steps if number > len(self._hands) - 3 else [])
            | {"deal": self._deal(state)}
            for number, (state, steps) in enumerate(self._hands)
        ]
        return self._table | {"hands": hands, "ending": self._ending}

    def _steps_of(self, state: State) -> list[list[Any]]:
        if not self._hands or self._hands[-1][0] is not state:
            self._hands.append((state, []))
        return self._hands[-1][1]

    def _deal(self, state: State) -> list[list[str]]:
        may_go_blind = (BLIND, self._seat) in ((state.kind, state.seat), *state.agenda)
        if state.stock:  # two players draw their hands, so nothing is dealt
            return [[] for _ in state.dealt]
        return [
            cards if seat == self._seat and not may_go_blind else [HIDDEN] * len(cards)
            for seat, cards in enumerate(state.dealt)
        ]


def _from_outside(told: dict[str, Any]) -> dict[str, Any]:
    public: dict[str, Any]
    public = {key: told[key] for key in ("heading", "bid", "blind") if key in told}
    public |= {"deed": told.get("unseen", told["deed"])}
    public |= {"gains": [HIDDEN] * len(told.get("gains", ()))}
    return public | ({"gives": told["gives"] | {"card": HIDDEN}} if "gives" in told else {})
