"""The chance of winning a two-team game from any score, under the rules in force.

Some real hands are drawn again and again, to make a few thousand possible futures. The chance is
the share of those that the team wins. They are always the same futures, so the gap between two
chances has little noise.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arena.ratings.contests import Floats, Integers

# A future is judged by its lead after this many hands.
MAX_HANDS = 100
_FIRST_HANDS, _FUTURES_EACH = 140, 8
_STARTS = 1000
# The swing in points by which a start's leverage is measured, and the least that one is given.
_SWING, _LEAST_LEVERAGE = 25, 0.3

# The number of the next hand, and each team's score and bags.
Standing = tuple[int, tuple[int, ...], tuple[int, ...]]


class Endings(NamedTuple):
    """The rules whose effects outlast a hand. None means that a rule is off."""

    target: int | None
    mercy: int | None
    max_hands: int
    bag_limit: int | None
    bag_penalty: int


class Winning:
    """A model of the chance of winning, made from real hands.

    `points` and `bags` have a row for each hand and a column for each team. The points leave out
    any penalty for bags.
    """

    def __init__(self, points: Integers, bags: Integers, endings: Endings) -> None:
        self._endings, self._dice = endings, np.random.default_rng(0)
        size = (_FIRST_HANDS * _FUTURES_EACH, min(endings.max_hands, MAX_HANDS))
        drawn = self._dice.integers(2 * len(points), size=size)
        firsts = np.resize(self._dice.permutation(len(points)), _FIRST_HANDS)
        drawn[:, 0] = firsts.repeat(_FUTURES_EACH)

        def totals(hands: Integers) -> NDArray[np.int32]:
            """Return running totals by team, future and hand. Each future comes both ways round."""
            one_way = np.vstack([hands, hands[:, ::-1]])[drawn].cumsum(axis=1).transpose(2, 0, 1)
            # With the teams swapped too, neither is favoured.
            return np.hstack([one_way, one_way[::-1]]).astype(np.int32)

        self._points, self._bags = totals(points), totals(bags)
        self._gains = lru_cache(maxsize=64)(self._gains_from)
        self._lengths = 1 + self._play_out((1, (0, 0), (0, 0)))[1]
        self.hands_a_game = float(self._lengths.mean())
        longest = int(self._lengths.max())
        self._points, self._bags = self._points[..., :longest], self._bags[..., :longest]
        self._gains.cache_clear()

    def _gains_from(self, team: int, bags: int) -> NDArray[np.int32]:
        limit, penalty = self._endings.bag_limit, self._endings.bag_penalty
        lost = penalty * ((self._bags[team] + bags) // limit) if limit else 0
        return np.ascontiguousarray(self._points[team] - lost)

    def _play_out(self, standing: Standing) -> tuple[Floats, Integers]:
        """Return, for each future, the first team's share of the win and the hand that ends it."""
        number, scores, bags = standing
        target, mercy, max_hands, limit, _ = self._endings
        ours, theirs = (
            scores[team]
            + self._gains(team, bags[team] if limit else 0)[:, : max_hands - number + 1]
            for team in (0, 1)
        )
        is_over = np.zeros(ours.shape, dtype=bool)
        if target is not None:
            is_over |= np.maximum(ours, theirs) >= target
        if mercy is not None:
            is_over |= np.minimum(ours, theirs) <= mercy
        is_over &= ours != theirs
        is_over[:, -1] = True
        last = np.arange(len(ours)), is_over.argmax(axis=1)
        return (1 + np.sign(ours[last] - theirs[last])) / 2, last[1]

    def chance(self, standing: Standing) -> float:
        """Return the first team's chance of winning a game that is not over."""
        return float(self._play_out(standing)[0].mean())

    def starts(self) -> tuple[list[Standing], list[float]]:
        """Return standings at which hands begin, and how many of a game's hands each stands for.

        The standings at which a hand matters most come up more often, and count for less. So a
        weighted mean is unchanged, and few hands are spent on games that are as good as over.
        """
        futures = np.repeat(np.arange(len(self._lengths)), self._lengths)
        played = np.concatenate([np.arange(length) for length in self._lengths])
        picks = self._dice.integers(len(futures), size=_STARTS)
        found = [self._standing(int(futures[pick]), int(played[pick])) for pick in picks]
        leverage = np.array(list(map(self._leverage, found)))
        leverage = np.maximum(leverage, _LEAST_LEVERAGE * leverage.mean() + 1e-9)
        shares = leverage / leverage.mean()
        chosen = np.searchsorted(shares.cumsum(), np.arange(_STARTS) + 0.5)
        return [found[index] for index in chosen], (self.hands_a_game / shares[chosen]).tolist()

    def _standing(self, future: int, played: int) -> Standing:
        if not played:
            return 1, (0, 0), (0, 0)
        scores = (int(self._gains(team, 0)[future, played - 1]) for team in (0, 1))
        bags, limit = self._bags[:, future, played - 1], self._endings.bag_limit
        return played + 1, tuple(scores), tuple((bags % limit if limit else bags).tolist())

    def _leverage(self, standing: Standing) -> float:
        """Return the root mean square of what a swing in the next hand does to the chance."""
        number, (ours, theirs), bags = standing
        up, down = (
            self._play_out((number, (ours + swing, theirs - swing), bags))[0]
            for swing in (_SWING, -_SWING)
        )
        changes = (up - down).reshape(-1, _FUTURES_EACH)  # a row shares its first hand
        products = changes.sum(axis=1) ** 2 - (changes**2).sum(axis=1)
        return float(np.sqrt(max(0, products.mean())))
