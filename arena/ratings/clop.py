"""Coulom's Confident Local Optimization (2011), for a noisy function on the unit cube.

A quadratic is fitted to the trials. Places that it puts well below the average lose their weight,
and it is fitted again, until nothing more is clearly worse. New trials go where weight is left. It
keeps no state, so a search resumes from its results.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from arena.ratings.contests import Floats

# Coulom's H: a place that is this many standard errors below the average loses a factor of e.
_CAUTION = 3
# The spread of the prior on each coefficient, in shares of the wins.
_PRIOR = 0.5
_MOST_FITS, _WALKERS, _STEPS = 30, 400, 150


class Axis(NamedTuple):
    """A dimension of the search.

    If `levels` is not 0, the axis is cut into that many equal steps. The steps of a named axis have
    no order.
    """

    levels: int = 0
    is_named: bool = False


class Trial(NamedTuple):
    """The `gains` of `point` over `rival`, or over a fixed opponent if `rival` is None."""

    point: Floats
    rival: Floats | None
    gains: Floats


class Clop:
    def __init__(self, axes: Sequence[Axis], trials: Sequence[Trial]) -> None:
        self._axes = axes
        self.terms = self._features(np.zeros((1, len(axes)))).shape[1]
        self._cuts: list[Floats] = []
        """Coefficients that turn a point's features into the log of a weight."""
        self._fits: list[tuple[Floats, Floats]] = []
        """Coefficients and their covariance, from the widest fit to the most local."""
        if trials:
            self._fit(trials)

    def _features(self, points: Floats) -> Floats:
        columns, numbers = [np.ones(len(points))], []
        for axis, shares in zip(self._axes, points.T, strict=True):
            level = np.minimum(shares * axis.levels, axis.levels - 1).astype(int)
            if axis.is_named:
                columns += [(level == step).astype(float) for step in range(axis.levels)]
            else:
                numbers.append(2 * ((level + 0.5) / axis.levels if axis.levels else shares) - 1)
        squares = [one * other for one, other in combinations_with_replacement(numbers, 2)]
        return np.column_stack([*columns, *numbers, *squares])

    def _fit(self, trials: Sequence[Trial]) -> None:
        sides = [self._features(np.array([trial.point for trial in trials]))]
        if trials[0].rival is not None:
            sides.append(self._features(np.array([trial.rival for trial in trials])))
        rows = sides[0] - sum(sides[1:])
        means, spreads, sizes = np.array(
            [(trial.gains.mean(), trial.gains.var(), len(trial.gains)) for trial in trials]
        ).T
        logs = np.zeros((len(sides), len(trials)))
        for _ in range(_MOST_FITS):
            weights = np.exp(logs.min(axis=0)) * sizes
            noise = np.average(spreads, weights=weights) + 1 / weights.sum()
            precision = (rows.T * weights) @ rows / noise + np.eye(rows.shape[1]) / _PRIOR**2
            covariance = np.linalg.inv(precision)
            coefficients = covariance @ (rows.T @ (weights * means)) / noise
            self._fits.append((coefficients, covariance))

            values = np.array([side @ coefficients for side in sides])
            average = np.average(values, weights=np.exp(logs) * sizes)
            scale = _CAUTION * np.sqrt(noise / weights.sum())
            cut = coefficients.copy()
            cut[0] -= average
            lower = np.minimum(logs, (values - average) / scale)
            if np.exp(lower.min(axis=0)) @ sizes > 0.99 * weights.sum():
                return
            self._cuts.append(cut / scale)
            logs = lower

    def _log_weight(self, points: Floats) -> Floats:
        cuts = np.array([np.zeros(self.terms), *self._cuts])
        return np.asarray((self._features(points) @ cuts.T).min(axis=1))

    def sample(self, dice: np.random.Generator, count: int = _WALKERS) -> Floats:
        """Return `count` random points, drawn in proportion to their weight by Metropolis walks."""
        points = dice.random((count, len(self._axes)))
        logs = self._log_weight(points)
        for step in range(_STEPS if self._cuts else 0):
            moved, axis = points.copy(), step % len(self._axes)
            reach = dice.choice([1, 0.3, 0.05], count)
            moved[:, axis] = (moved[:, axis] + reach * (dice.random(count) - 0.5)) % 1
            new = self._log_weight(moved)
            taken = np.log(dice.random(count)) < new - logs
            points[taken], logs[taken] = moved[taken], new[taken]
        return points

    def best(self) -> Floats:
        """Return the best point. There must have been a trial.

        It is the weighted mean of the points, which is steadier than the top of the quadratic. On
        an axis of names, or of up to three steps, it takes the level that is best there.
        """
        point = self.sample(np.random.default_rng(0), 5 * _WALKERS).mean(axis=0)
        for number, axis in enumerate(self._axes):
            if axis.is_named or 0 < axis.levels <= 3:
                shares = (np.arange(axis.levels) + 0.5) / axis.levels
                gains = self.profile(point, number, shares)[0]
                weights = self._log_weight(_along(point, number, shares))
                point[number] = shares[np.lexsort([gains, weights])[-1]]
        return np.asarray(point)

    def profile(self, point: Floats, axis: int, shares: Floats) -> tuple[Floats, Floats]:
        """Return the gains from moving one coordinate of `point` to `shares`, and their errors."""
        rows = self._features(_along(point, axis, shares)) - self._features(point[None])
        # The last fit knows nothing of a name that has lost its weight.
        coefficients, covariance = self._fits[0 if self._axes[axis].is_named else -1]
        return rows @ coefficients, np.sqrt((rows @ covariance * rows).sum(axis=1))


def _along(point: Floats, axis: int, shares: Floats) -> Floats:
    moved = np.tile(point, (len(shares), 1))
    moved[:, axis] = shares
    return moved
