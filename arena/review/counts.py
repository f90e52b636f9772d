"""Exact counts from a bot's finished hands, as evidence for its habits."""

from collections import Counter
from typing import NamedTuple

from arena.spades.rules import Rules
from arena.spades.state import State


class Count(NamedTuple):
    """The number of `times` that something happened, out of a number of `chances`."""

    times: int
    chances: int


class Counts:
    """The counts for one bot. Each has a name, by which a habit's sentence can use it."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._times: Counter[str] = Counter()
        self._chances: Counter[str] = Counter()

    def __getitem__(self, name: str) -> Count:
        return Count(self._times[name], self._chances[name])

    def add(self, hand: State, seats: tuple[int, ...]) -> None:
        """Count a finished hand, in which the bot had these seats."""
        own_teams = set(map(hand.team_of, seats))
        for team, score in enumerate(hand.result):
            if team in own_teams:
                self._note("bags", score.new_bags)
            if score.contract and team in own_teams:
                self._note("set", not score.made)
            elif score.contract:
                self._note("opponents_just_made", score.made and not score.new_bags)
        for seat, (bid, taken) in enumerate(zip(hand.bids, hand.taken, strict=True)):
            partner = hand.rules.layout.partner_of(seat)
            if seat in seats and bid:
                self._note("took_no_trick", taken == 0)
            elif seat in seats:
                self._note("nil_failed", taken > 0)
            if not bid and partner != seat and partner in seats:
                self._note("partners_nil_failed", taken > 0)
            if not bid and hand.team_of(seat) not in own_teams:
                self._note("opponents_nil_made", taken == 0)

    def _note(self, name: str, times: int) -> None:
        self._times[name] += times
        self._chances[name] += 1
