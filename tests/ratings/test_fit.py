import json

import numpy as np
import pytest

from arena.ratings.contests import Contests
from arena.ratings.fit import ELO_PER_UNIT, fit
from arena.ratings.student import t_975
from tests.support import VECTORS

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

CASES = json.loads((VECTORS / "ratings.json").read_text())["cases"]


def duels(*results):
    """From (first, second, score, how many): each game is a set of its own."""
    return Contests.of(([((a,), (b,), score)], n) for a, b, score, n in results if n)


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
def test_the_fit_agrees_with_choix_within_one_elo(case):
    index = case["bots"].index
    results = [
        (index(result["a"]), index(result["b"]), score, result[key])
        for result in case["results"]
        for key, score in (("wins_a", 1), ("draws", 0.5), ("wins_b", 0))
    ]
    elo = fit(len(case["bots"]), duels(*results)).elo - 1500
    assert elo == pytest.approx([case["elo"][bot] for bot in case["bots"]], abs=1)


@pytest.mark.parametrize(
    ("freedom", "value"),
    [(1, 12.706), (2, 4.303), (5, 2.571), (10, 2.228), (30, 2.042), (120, 1.980), (1000, 1.962)],
)
def test_t_is_as_in_the_tables(freedom, value):
    assert t_975(freedom) == pytest.approx(value, abs=0.001)


def test_intervals_follow_the_formulas_written_out_in_full():
    dice, size = np.random.default_rng(1), 5
    sets = []
    for _ in range(40):
        a, b, c, d = dice.permutation(size)[:4]
        sets.append([((a, b), (c, d), dice.choice([0, 0.5, 1])) for _ in range(2)])
    ratings = fit(size, Contests.of((contests, 1) for contests in sets))

    unit, theta = np.eye(size), (ratings.elo - 1500) / ELO_PER_UNIT
    slope, hessian, meat = np.zeros(size), np.zeros((size, size)), np.zeros((size, size))
    for contests in sets:
        pull = np.zeros(size)
        for ones, others, score in contests:
            x = (unit[list(ones)].sum(0) - unit[list(others)].sum(0)) / 2
            p = 1 / (1 + np.exp(-x @ theta))
            hessian += p * (1 - p) * np.outer(x, x)
            pull += x * (score - p)
        slope += pull
        meat += 40 / 39 * np.outer(pull, pull)
    for x in (unit[i] - unit[j] for i in range(size) for j in range(i)):
        p = 1 / (1 + np.exp(-x @ theta))
        slope += x * (0.5 - p) / 4
        hessian += p * (1 - p) * np.outer(x, x) / 4
        meat += np.outer(x, x) / 8
    inverse = np.linalg.pinv(hessian, hermitian=True, rcond=1e-9)
    played = [sum(n in (*c[0][0], *c[0][1]) for c in sets) for n in range(size)]
    errors = np.sqrt(np.diag(inverse @ meat @ inverse)) * [t_975(n - 1) for n in played]
    assert slope == pytest.approx(0, abs=1e-6)
    assert ratings.error == pytest.approx(errors * ELO_PER_UNIT, rel=1e-3)


def test_unbeaten_and_winless_are_finite_and_left_out_of_the_mean():
    ratings = fit(4, duels((0, 1, 1, 10**6), (1, 2, 1, 60), (1, 2, 0, 40), (2, 3, 1, 50)))
    assert np.isfinite([ratings.elo, ratings.error]).all()
    assert (list(ratings.unbeaten), list(ratings.winless)) == ([1, 0, 0, 0], [0, 0, 0, 1])
    assert list(np.argsort(-ratings.elo)) == [0, 1, 2, 3]
    assert ratings.elo[1:3].mean() == pytest.approx(1500)


def test_a_long_chain_of_whitewashes_converges():
    ratings = fit(60, duels(*((n, n + 1, 1, 1000) for n in range(59))))
    assert -np.diff(ratings.elo)[1:-1] == pytest.approx(400 * np.log10(1000.25 / 0.25), abs=0.1)


def test_identical_bots_do_not_get_an_interval_of_nothing():
    ratings = fit(2, Contests.of([([((0,), (1,), 1), ((0,), (1,), 0)], 20)]))
    assert list(ratings.elo) == [1500, 1500] and ratings.error.min() > 1


def test_groups_that_never_met_are_rated_apart_and_an_anchor_holds_its_own():
    contests = duels((0, 1, 1, 30), (0, 1, 0, 10), (2, 3, 1, 30), (2, 3, 0, 10))
    ratings = fit(4, contests, anchor=1)
    assert list(ratings.group) == [0, 0, 1, 1]
    assert (ratings.elo[1], ratings.error[1]) == pytest.approx((1500, 0), abs=1e-3)
    assert ratings.elo[2:].mean() == pytest.approx(1500)
    assert ratings.gap(0, 1) == pytest.approx(ratings.gap(2, 3))
