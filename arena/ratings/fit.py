"""Bradley-Terry ratings over all games at once, with intervals that treat a set as one sample.

docs/ratings.md gives the formulas.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena.ratings.contests import Contests, Floats, Integers
from arena.ratings.student import t_975

CENTRE = 1500.0
ELO_PER_UNIT = 400 / math.log(10)
# The weight of a ladder's pull to the middle, at which simulated ratings come out unstretched.
_LADDER_PULL = 0.5
_LEAST_VARIANCE = (100 / ELO_PER_UNIT) ** 2

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Ratings:
    """The fitted ratings, as arrays by entrant.

    Ratings can be compared only within a group, whose members are linked by games.
    """

    elo: Floats
    error: Floats
    group: Integers
    unbeaten: Flags
    winless: Flags
    sets: Integers
    covariance: Floats

    def gap(self, first: int, second: int) -> tuple[float, float]:
        """Return how far `first` is above `second`, and the half-width of its 95% interval."""
        v = self.covariance
        variance = v[first, first] + v[second, second] - 2 * v[first, second]
        spread = _t(min(self.sets[first], self.sets[second])) * math.sqrt(max(variance, 0))
        return float(self.elo[first] - self.elo[second]), spread


def fit(
    size: int,
    contests: Contests,
    anchor: int | None = None,
    shown: Flags | None = None,
    is_ladder: bool = False,
) -> Ratings:
    """Fit ratings to the contests. Every one of the `size` entrants must be in some contest.

    Only the entrants that are `shown` count toward the average. By default, all are.
    """
    met = _who_met(size, contests)
    group = _groups(met)
    share = 1 / met.sum(axis=1)
    prior = _virtual_draws(met * (share[:, None] + share) / 2)
    # Adding one constant to a group changes nothing. This pins that direction, and drops out of
    # every contrast within a group, so a plain inverse serves for the pseudo-inverse.
    pin = (group[:, None] == group) / np.bincount(group)[group]

    strengths, hessian = _newton(np.zeros(size), (contests, prior), pin)
    pull = np.zeros((size, size))
    if is_ladder:  # opponents that are chosen from the results so far stretch the scale
        pull = (np.eye(size) - pin) * _LADDER_PULL / max(strengths.var(), _LEAST_VARIANCE)
        strengths, hessian = _newton(strengths, (contests, prior), pin + pull)
    inverse = np.linalg.inv(hessian)
    spread = _spread(size, contests, strengths) + prior.sum_squares(size, prior.counts) / 2 + pull
    covariance = inverse @ spread @ inverse * ELO_PER_UNIT**2

    won, lost = _ever(size, contests, 1.0), _ever(size, contests, 0.0)
    centre = _centre(group, won & lost, anchor, np.ones(size, bool) if shown is None else shown)
    leaning = centre @ covariance
    variance = np.diag(covariance) - 2 * np.diag(leaning) + (leaning * centre).sum(axis=1)
    sets = _sets_played(size, contests)
    return Ratings(
        elo=CENTRE + (strengths - centre @ strengths) * ELO_PER_UNIT,
        error=np.array([_t(played) for played in sets]) * np.sqrt(np.maximum(variance, 0)),
        group=group,
        unbeaten=won & ~lost,
        winless=lost & ~won,
        sets=sets,
        covariance=covariance,
    )


def _t(sets: int) -> float:
    return t_975(max(1, int(sets) - 1))


def _who_met(size: int, contests: Contests) -> Flags:
    met = np.zeros((size, size), dtype=bool)
    ones, others = np.hsplit(contests.members, 2)
    met[ones[:, :, None], others[:, None, :]] = True
    return met | met.T


def _groups(met: Flags) -> Integers:
    group = np.full(len(met), -1)
    while (unseen := np.flatnonzero(group < 0)).size:
        label, reached = group.max() + 1, unseen[:1]
        while reached.size:
            group[reached] = label
            reached = np.flatnonzero(met[reached].any(axis=0) & (group < 0))
    return group


def _virtual_draws(weights: Floats) -> Contests:
    pairs = np.argwhere(np.triu(weights) > 0)
    return Contests(
        members=pairs,
        weights=np.array([1.0, -1.0]),
        scores=np.full(len(pairs), 0.5),
        sets=np.arange(len(pairs)),
        repeats=weights[pairs[:, 0], pairs[:, 1]],
    )


def chance_of(gaps: Floats) -> Floats:
    return np.asarray((1 + np.tanh(gaps / 2)) / 2)


def _newton(start: Floats, parts: tuple[Contests, ...], penalty: Floats) -> tuple[Floats, Floats]:
    size, strengths = len(start), start.copy()
    for _ in range(200):
        gradient, hessian = -penalty @ strengths, penalty.copy()
        for part in parts:
            chance, counts = chance_of(part.gaps(strengths)), part.counts
            gradient += part.sum_rows(size, counts * (part.scores - chance))
            hessian += part.sum_squares(size, counts * chance * (1 - chance))
        step = np.linalg.solve(hessian, gradient).astype(np.float64)
        # No contest's curvature changes by more than a factor of e^1.5 over a step this short,
        # which is enough for the likelihood to rise.
        widest = max(np.abs(part.gaps(step)).max() for part in parts)
        strengths += step * min(1, 1.5 / max(widest, 1e-9))
        if widest < 1e-5:
            break
    return strengths, hessian


def _by_set(size: int, contests: Contests, terms: Floats) -> tuple[Integers, Integers, Floats]:
    """Sum `terms`, which are shaped like `members`, for each set and entrant. Sorted by set."""
    keys, slots = np.unique(contests.sets[:, None] * size + contests.members, return_inverse=True)
    return keys // size, keys % size, np.bincount(slots.ravel(), terms.ravel()).astype(np.float64)


def _spread(size: int, contests: Contests, strengths: Floats) -> Floats:
    """Return G/(G−1) × Σ u uᵀ over the G sets, where u is a set's pull on each of its entrants."""
    surprise = contests.scores - chance_of(contests.gaps(strengths))
    sets, entrants, pull = _by_set(size, contests, np.outer(surprise, contests.weights))
    total = np.zeros(size * size)
    left = np.arange(len(sets))
    distance = 0
    while left.size:  # each pair of entrants in a set, by how far apart they are listed
        right = left + distance
        products = contests.repeats[sets[left]] * pull[left] * pull[right]
        cells = entrants[left] * size + entrants[right]
        total += np.bincount(cells, products if distance else products / 2, size * size)
        distance += 1
        left = left[left + distance < len(sets)]
        left = left[sets[left] == sets[left + distance]]
    half = total.reshape(size, size)
    count = float(contests.repeats.sum())
    return (half + half.T) * (count / max(count - 1, 1))


def _sets_played(size: int, contests: Contests) -> Integers:
    sets, entrants, _ = _by_set(size, contests, np.ones(contests.members.shape))
    return np.bincount(entrants, contests.repeats[sets], size).astype(np.int64)


def _ever(size: int, contests: Contests, score: float) -> Flags:
    ones, others = np.hsplit(contests.members, 2)
    flags = np.zeros(size, dtype=bool)
    flags[ones[contests.scores == score]] = True
    flags[others[contests.scores == 1 - score]] = True
    return flags


def _centre(group: Integers, mixed_record: Flags, anchor: int | None, shown: Flags) -> Floats:
    """Return a matrix whose row i weights the entrants that average 1500 in i's group."""
    shown = shown | (np.bincount(group, shown)[group] == 0)
    enough = np.bincount(group, mixed_record & shown)[group] >= 2
    counted = shown & (mixed_record | ~enough)
    if anchor is not None:
        counted[group == group[anchor]] = False
        counted[anchor] = True
    weights: Floats = ((group[:, None] == group) & counted).astype(np.float64)
    weights /= weights.sum(axis=1, keepdims=True)
    return weights
