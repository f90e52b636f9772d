"""Worked examples. Each expected score is the arithmetic of docs/rules.md, written out."""

import re

import pytest

from arena.spades.rules import CLASSIC, STANDARD
from arena.spades.scoring import score_team
from tests.support import ROOT

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

TABLE = re.findall(
    r"(?m)^\| (\d) \+ (\d) \| (\d) \+ (\d) \| (-?\d+) \| (-?\d+) \|$",
    (ROOT / "docs/rules.md").read_text(),
)


def score(bids, taken, blind=(), bags=0, rules=CLASSIC, **options):
    result = score_team(rules.replace(**options), range(len(bids)), bids, taken, blind, bags)
    return result.points, result.bags


def test_the_scoring_table_of_the_docs():
    assert len(TABLE) == 7
    for row in TABLE:
        *numbers, classic, standard = map(int, row)
        assert score(numbers[:2], numbers[2:])[0] == classic
        assert score(numbers[:2], numbers[2:], rules=STANDARD)[0] == standard


def test_a_contract_may_exceed_thirteen():
    assert score([8, 7], [7, 6]) == (-150, 0)


def test_the_stake_of_a_nil():
    assert score([0, 3], [0, 3], nil=50) == (50 + 30, 0)
    assert score([0, 3], [1, 3], nil=50) == (-50 + 30 + 1, 1)


def test_the_stake_of_a_double_nil():
    assert score([0, 0], [0, 0], double_nil=250) == (250, 0)
    assert score([0, 0], [0, 1], double_nil=250) == (1, 1)
    assert score([0, 0], [0, 1], double_nil=None) == (100 - 100 + 1, 1)


def test_a_failed_nil_helps_the_contract_only_when_its_tricks_count():
    assert score([0, 4], [2, 2], failed_nil_tricks="count") == (-100 + 40, 0)
    assert score([0, 4], [2, 2], failed_nil_tricks="bags") == (-100 - 40 + 2, 2)
    assert score([0, 4], [2, 5], failed_nil_tricks="bags") == (-100 + 40 + 1 + 2, 3)


@pytest.mark.parametrize(
    ("before", "limit", "penalty", "expected"),
    [
        (6, 10, 100, (20 + 3, 9)),
        (7, 10, 100, (20 + 3 - 100, 0)),
        (9, 10, 100, (20 + 3 - 100, 2)),
        (4, 5, 50, (20 + 3 - 50, 2)),
        (1, 2, 30, (20 + 3 - 30 - 30, 0)),
        (25, None, 100, (20 + 3, 28)),
    ],
)
def test_three_bags(before, limit, penalty, expected):
    assert score([1, 1], [3, 2], bags=before, bag_limit=limit, bag_penalty=penalty) == expected


def test_a_blind_nil_has_its_own_stake():
    assert score([0, 4], [0, 4], blind=[0], blind_nil=200) == (200 + 40, 0)
    assert score([0, 4], [1, 4], blind=[0], blind_nil=200) == (-200 + 40 + 1, 1)


def test_a_blind_nil_is_never_half_of_a_double_nil():
    assert score([0, 0], [0, 0], blind=[0], blind_nil=200) == (200 + 100, 0)
    assert score([0, 0], [0, 2], blind=[0], blind_nil=200) == (200 - 100 + 2, 2)
    assert score([0, 0], [1, 0], blind=[0, 1], blind_nil=150) == (-150 + 150 + 1, 1)


def test_a_player_alone_has_no_double_nil():
    assert score([0], [0]) == (100, 0)
    assert score([0], [3]) == (-100 + 3, 3)
