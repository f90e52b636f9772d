"""The curve that a search's trials give each parameter, and whether they are enough."""

import math
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from arena.experiments.comparison import within_scale
from arena.experiments.parameters import Parameter, Value
from arena.ratings.clop import Clop, Trial
from arena.ratings.contests import Floats
from arena.ratings.sequential import ELO_PER_SHARE

_POINTS = 21
# A fitted value is known if its 95% interval reaches no further than this many Elo each way.
_MOST_DOUBT = 100
# A search aims to tell apart values that differ by `_AIM` Elo. If it can't even tell apart
# values that differ by `_TOO_COARSE`, it has too little to go on.
_AIM, _TOO_COARSE = 20, 40


class Curve(Struct):
    """The fitted strength of the bot along one parameter, with the others at their best.

    `elo` compares each of `values` with the best value. `tried` is how many of the search's sets
    were played near each value. Where a value is not `known`, its figures are only a guess.
    """

    name: str
    values: list[Value]
    elo: list[float]
    elo_low: list[float]
    elo_high: list[float]
    tried: list[int]
    is_log: bool
    known: list[bool]


class Fit:
    """A fit to a search's trials, which needs at least one. `best` is the best point found."""

    def __init__(self, parameters: Sequence[Parameter], trials: Sequence[Trial]) -> None:
        self._parameters, self._trials = parameters, trials
        self._clop = Clop([parameter.axis for parameter in parameters], trials)
        self.best = self._clop.best()
        # On a slope, CLOP's best point lags behind. So move it to any value that is surely better.
        for number in range(len(parameters)):
            shares, gains, doubts, known = self._profile(number)
            surely = np.where(known, gains - doubts, 0)
            if surely.max() > 0:
                self.best[number] = shares[surely.argmax()]

    def curves(self) -> list[Curve]:
        return [self._curve(number) for number in range(len(self._parameters))]

    def more_needed(self) -> float | None:
        """Return the factor by which the search should grow, or None if it has enough to go on."""
        gains = np.concatenate([trial.gains for trial in self._trials])
        doubt = 1.96 * ELO_PER_SHARE * gains.std() / math.sqrt(len(gains))
        # Each parameter has its share of the trials, and a gap between two values has two errors.
        resolution = 2 * doubt * math.sqrt(len(self._parameters))
        trials_wanted = 8 + 2 * self._clop.terms
        if resolution <= _TOO_COARSE and len(self._trials) >= trials_wanted:
            return None
        return max(2, float(resolution / _AIM) ** 2, trials_wanted / len(self._trials))

    def _shares(self, number: int) -> Floats:
        steps = min(self._parameters[number].axis.levels or _POINTS, _POINTS)
        return (np.arange(steps) + 0.5) / steps

    def _tried(self, number: int) -> list[int]:
        tried = [0] * len(self._shares(number))
        for trial in self._trials:
            for point in (trial.point, trial.rival):
                if point is not None:
                    tried[int(point[number] * len(tried))] += len(trial.gains)
        return tried

    def _profile(self, number: int) -> tuple[Floats, Floats, Floats, list[bool]]:
        """Return the places along one parameter, and their gains, doubts and which are known."""
        shares, tried = self._shares(number), self._tried(number)
        gains, errors = self._clop.profile(self.best, number, shares)
        gains, doubts = ELO_PER_SHARE * gains, 1.96 * ELO_PER_SHARE * errors
        is_named = self._parameters[number].axis.is_named
        known = []
        for place, doubt in enumerate(doubts):
            is_among_trials = any(tried[: place + 1]) and any(tried[place:])
            is_tried = tried[place] > 0 if is_named else is_among_trials
            known.append(is_tried and bool(doubt <= max(_MOST_DOUBT, -gains[place] / 2)))
        return shares, gains, doubts, known

    def _curve(self, number: int) -> Curve:
        parameter, (shares, gains, doubts, known) = self._parameters[number], self._profile(number)
        elo, low, high = (
            [round(within_scale(figure), 1) for figure in figures]
            for figures in (gains, gains - doubts, gains + doubts)
        )
        values, tried = list(map(parameter.at, shares)), self._tried(number)
        return Curve(parameter.name, values, elo, low, high, tried, parameter.is_log, known)
