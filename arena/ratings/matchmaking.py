"""The choice of the games that would teach the most about the ratings. Entrants are numbers.

This module has a fit of its own, with a broad normal prior. The prior gives a spread to an entrant
with no game, and to the gap between groups that have never met. The fit is never shown.
"""

import math
from collections.abc import Sequence

import numpy as np

from arena.ratings.contests import Contests, Floats
from arena.ratings.fit import ELO_PER_UNIT, chance_of

_PRIOR = (400 / ELO_PER_UNIT) ** 2
# A new revision is expected to be about as strong as the last one.
_BETWEEN_VERSIONS = (200 / ELO_PER_UNIT) ** 2
# One bot may suit another by about this much, so each further game between them teaches less.
_OF_A_PAIR = (30 / ELO_PER_UNIT) ** 2


class Matchmaker:
    """A chooser of opponents.

    `playing` are the entrants to choose among, and the methods number them from 0 in that order.
    Each of `versions` pairs an entrant with its previous revision.
    """

    def __init__(
        self,
        size: int,
        contests: Contests,
        playing: Sequence[int],
        versions: Sequence[tuple[int, int]] = (),
    ) -> None:
        prior = np.eye(size) / _PRIOR
        for pair in versions:
            prior[np.ix_(pair, pair)] += np.array([[1, -1], [-1, 1]]) / _BETWEEN_VERSIONS
        strengths, learnt = _fit(size, contests, prior)
        among = np.ix_(playing, playing)
        self._strengths = strengths[playing]
        self._covariance = np.linalg.inv(learnt + prior)[among]
        self._met = -learnt[among]
        self._own_information = np.diag(learnt + prior)[playing]

    def margins(self) -> Floats:
        """Return half of each entrant's 95% interval in Elo, if its opponents' ratings are known.

        Unlike `doubts`, these are not all widened by one entrant that never wins.
        """
        return 1.96 * ELO_PER_UNIT / np.sqrt(self._own_information)

    def doubts(self) -> Floats:
        """Return the variance of each entrant's lead over the average."""
        covariance = self._covariance
        return np.asarray(np.diag(covariance) - 2 * covariance.mean(axis=1) + covariance.mean())

    def choose(self, entrant: int, opponents: int, games: int, alone: bool = False) -> list[int]:
        """Return the opponents against whom `games` games would most lower the total variance.

        The games are then taken as played, so the next choice aims at what will still be unknown.

        With `alone`, only what the games teach about `entrant` counts. Otherwise an entrant that
        never wins would be everyone's opponent for ever, since its rating stays the least certain.
        """
        chosen: list[int] = []
        for _ in range(opponents):
            covariance = self._covariance
            own = covariance[entrant]
            variance = own[entrant] + np.diag(covariance) - 2 * own
            blur = np.sqrt(1 + math.pi / 8 * np.maximum(variance, 0))
            chance = chance_of((self._strengths[entrant] - self._strengths) / blur)
            heard = games * chance * (1 - chance) / blur
            met = np.maximum(self._met[entrant], 0)
            weight = heard / (1 + _OF_A_PAIR * met) / (1 + _OF_A_PAIR * (met + heard))
            share = weight / (1 + weight * variance)
            reach = own @ own - 2 * covariance @ own + np.einsum("ij,ij->i", covariance, covariance)
            gains = share * (1 if alone else reach)
            gains[[entrant, *chosen]] = -np.inf
            best = int(gains.argmax())
            chosen.append(best)
            change = own - covariance[best]
            covariance -= np.outer(change * share[best], change)
            self._met[[entrant, best], [best, entrant]] += heard[best]
        return chosen


def _fit(size: int, contests: Contests, prior: Floats) -> tuple[Floats, Floats]:
    """Return the likeliest strengths, and the information that the games hold about them."""
    strengths, counts = np.zeros(size), contests.counts
    for _ in range(50):
        chance = chance_of(contests.gaps(strengths))
        learnt = contests.sum_squares(size, counts * chance * (1 - chance))
        gradient = contests.sum_rows(size, counts * (contests.scores - chance)) - prior @ strengths
        step = np.linalg.solve(learnt + prior, gradient)
        widest = float(np.abs(step).max())
        strengths += step / max(1, widest)
        if widest < 0.01:
            break
    return strengths, learnt
