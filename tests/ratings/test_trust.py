"""Small versions of the simulations in tests/benchmarks/trust.py."""

import json

import pytest

from arena.ratings.sequential import log_likelihood_ratio
from tests.ratings.simulation import SCENES, coverage, verdicts
from tests.support import VECTORS


def test_the_log_likelihood_ratio_agrees_with_fishtest():
    for case in json.loads((VECTORS / "sprt.json").read_text())["cases"]:
        llr = log_likelihood_ratio(case["pairs"], case["elo0"], case["elo1"])
        assert llr == pytest.approx(case["llr"], abs=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("scene", SCENES)
def test_intervals_cover_the_truth(scene):
    assert 0.93 <= coverage(scene, sets=10, tournaments=200) <= 0.98


@pytest.mark.parametrize(("elo", "error"), [(0, "stronger"), (60, "not_stronger")])
def test_compare_errs_no_more_often_than_it_says(elo, error):
    found, _ = verdicts(elo, elo0=0, elo1=60, tests=400)
    assert 0 < found[error] <= 0.05 + 2 * (0.05 * 0.95 / 400) ** 0.5
