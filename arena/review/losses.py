"""The loss in one hand, added up from judgements, with its interval."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.ratings.student import half_width
from arena.review.judgement import Judgement
from arena.review.store import JudgedGame

Test = Callable[[Judgement], bool]


class Loss(NamedTuple):
    """A share of a win, give or take `doubt`. The doubt is infinite if there was only one hand."""

    value: float
    doubt: float

    def bounded(self) -> tuple[float, float | None, float | None]:
        """Return the loss and the two ends of its 95% interval, each from 0 to 1. The judge's
        noise can take an estimate below 0, where no true loss is."""

        def share(value: float) -> float:
            return round(min(1.0, max(0.0, value)), 5)

        if math.isinf(self.doubt):
            return share(self.value), None, None
        return share(self.value), share(self.value - self.doubt), share(self.value + self.doubt)


class Losses:
    """The hands that have been judged. Each hand is one sample, with all the bot's seats in it."""

    def __init__(self, games: Sequence[JudgedGame]) -> None:
        hands: dict[tuple[int, int], list[Judgement]] = defaultdict(list)
        stakes: dict[tuple[int, int], float] = defaultdict(float)
        for game in games:
            for (number, _), hand in game.hands.items():
                if hand.judgements:
                    key = game.played.game, number
                    hands[key] += hand.judgements
                    stakes[key] += hand.judgements[0].stake / len(game.played.seats)
        self.judged = [(game, judgement) for (game, _), hand in hands.items() for judgement in hand]
        self.hands = len(hands)
        self._hands, self._stakes = list(hands.values()), list(stakes.values())
        # Losses add up over a hand, but no more than the whole game can be lost.
        total = sum(judgement.loss for _, judgement in self.judged)
        self._divisor = max(sum(self._stakes), total) or 1

    def among(self, test: Test) -> list[Judgement]:
        return [judgement for _, judgement in self.judged if test(judgement)]

    def of(self, test: Test) -> Loss:
        """Return the loss from the judgements that pass the test."""
        return self._estimate(
            [sum(judgement.loss for judgement in hand if test(judgement)) for hand in self._hands]
        )

    def gap(self, first: Test, second: Test) -> Loss:
        """Return how much more is lost by the first sort of judgement than by the second."""
        sums = [
            sum(judgement.loss * (first(judgement) - second(judgement)) for judgement in hand)
            for hand in self._hands
        ]
        return self._estimate(sums)

    def _estimate(self, sums: list[float]) -> Loss:
        loss = sum(sums) / self._divisor
        if len(sums) < 2:
            return Loss(loss, math.inf)
        usual = sum(sums) / sum(self._stakes)
        surprises = [total - usual * stake for total, stake in zip(sums, self._stakes, strict=True)]
        return Loss(loss, half_width(surprises) * len(sums) / self._divisor)
