"""A game: one hand after another, until it ends."""

from collections.abc import Callable
from typing import NamedTuple

from arena.spades.dealing import Deals
from arena.spades.decisions import Move
from arena.spades.rules import Rules
from arena.spades.scoring import End, places_by_score
from arena.spades.state import State


class Ending(NamedTuple):
    scores: list[int]
    places: list[int]
    end: End


class Game:
    """A game of Spades. `state` is the hand in play, or the last hand once the game has ended."""

    def __init__(
        self, rules: Rules, deals: Deals, seconds_played: Callable[[], float] = float
    ) -> None:
        self.rules = rules
        self.deals = deals
        self.ending: Ending | None = None
        self.finished_hands = 0
        self._seconds_played = seconds_played
        nothing = (0,) * rules.layout.teams
        self._first_hand, scores, bags = deals.start or (1, nothing, nothing)
        self._deal(list(scores), list(bags))

    def apply(self, move: Move) -> None:
        self.state.apply(move)
        if self.state.is_over:
            self.finish_hand()

    def finish_hand(self) -> None:
        """End the game or deal the next hand. Call this when `state` is over."""
        self.finished_hands += 1
        scores, end, limit = self.state.scores, self.state.end, self.rules.time_limit_s
        if not end and limit is not None and self._seconds_played() >= limit:
            end = "time_limit"
        if not end and self.deals.start:
            end = "hand_limit"
        if end:
            self.ending = Ending(scores, places_by_score(scores), end)
        else:
            self._deal(scores, self.state.bags)

    def forfeit(self, seat: int) -> None:
        teams, loser = self.rules.layout.teams, self.state.team_of(seat)
        places = [teams if team == loser else 1 for team in range(teams)]
        self.ending = Ending(self.state.scores, places, "forfeit")

    def _deal(self, scores: list[int], bags: list[int]) -> None:
        number = self._first_hand + self.finished_hands
        deal = self.deals.deal(self.rules.layout, number)
        self.state = State(self.rules, deal, number, scores, bags)
