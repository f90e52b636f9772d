"""A marking scheme: from an entrant's share of wins against each house bot to a mark."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

_Z = 1.96
# An entrant plays on while luck could move its mark by more than this share of the total.
MOST_LUCK = 0.05


class Estimate(NamedTuple):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float

    def times(self, factor: float) -> "Estimate":
        return Estimate(self.value * factor, self.low * factor, self.high * factor)


class Won(NamedTuple):
    """The wins in some games. A draw counts as half a win."""

    wins: float
    games: int


def share_of(won: Won) -> Estimate:
    """Return the share of wins, with Wilson's interval.

    That takes the games as independent, which is cautious: a set's games cancel some of their luck.
    """
    if not won.games:
        return Estimate(0, 0, 1)
    share, spread = won.wins / won.games, _Z**2 / won.games
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return Estimate(share, max(0, centre - half), min(1, centre + half))


class Scheme(Struct, frozen=True):
    """The [marks] table. `max_sets` is the most that an entrant plays against each house bot."""

    points: dict[str, float]
    full_at: float
    none_at: float
    late: float
    max_sets: int

    @property
    def total(self) -> float:
        return sum(self.points.values())

    def earned_by(self, share: float) -> float:
        """Return the part of a house bot's points that this share of wins earns, from 0 to 1."""
        return min(1, max(0, (share - self.none_at) / (self.full_at - self.none_at)))

    def part(self, house_bot: str, won: Won) -> Estimate:
        """Return the points that were earned against one house bot."""
        earned = Estimate(*map(self.earned_by, share_of(won)))
        return earned.times(self.points.get(house_bot, 0))

    def mark(self, against: Mapping[str, Won]) -> Estimate:
        """Return the mark before any loss for lateness.

        Each house bot is met on other deals, so the parts' errors add as squares.
        """
        parts = [self.part(name, against.get(name, Won(0, 0))) for name in self.points]
        mark = sum(part.value for part in parts)
        below = math.hypot(*(part.value - part.low for part in parts))
        above = math.hypot(*(part.high - part.value for part in parts))
        return Estimate(mark, mark - below, mark + above)

    def is_settled(self, against: Mapping[str, Won]) -> bool:
        """Say whether luck can move this mark too little to be worth more games."""
        mark, low, high = self.mark(against)
        return max(mark - low, high - mark) <= MOST_LUCK * self.total

    def kept_after(self, days_late: int) -> float:
        """Return the share of its mark that a hand-in keeps when it is this many days late."""
        return max(0, round(1 - self.late * days_late, 9))
