import random
from collections import Counter

import numpy as np
import pytest

from arena.ratings.sequential import BOUND, ELO_PER_SHARE, HandsTest
from arena.ratings.winning import Endings, Winning
from arena.spades.rules import STANDARD
from tests.experiments.versions import by_games, by_hands, careless, gambler, version

# One team or the other gets 100 points and 3 bags.
COIN = np.array([[100, 0], [0, 100]]), np.array([[3, 0], [0, 3]])


@pytest.mark.parametrize(
    ("endings", "standing", "chance"),
    [
        (Endings(300, None, 100, None, 0), (4, (200, 100), (0, 0)), 0.75),
        (Endings(300, None, 100, None, 0), (3, (200, 0), (0, 0)), 0.875),
        (Endings(None, None, 5, None, 0), (5, (100, 0), (0, 0)), 0.75),
        (Endings(None, None, 5, 10, 500), (5, (150, 0), (7, 0)), 0.5),
        (Endings(None, -100, 2, 3, 200), (1, (0, 0), (0, 0)), 0.5),
    ],
)
def test_the_chance_of_winning_follows_the_rules_in_force(endings, standing, chance):
    assert Winning(*COIN, endings).chance(standing) == pytest.approx(chance, abs=0.025)


def test_weighted_starts_stand_for_a_games_hands_and_favour_those_that_matter():
    winning = Winning(*COIN, Endings(350, None, 100, None, 0))
    starts, weights = winning.starts()
    firsts = sum(weight for start, weight in zip(starts, weights, strict=True) if start[0] == 1)
    assert firsts / len(starts) == pytest.approx(1, abs=0.2)
    assert np.mean(weights) == pytest.approx(winning.hands_a_game, rel=0.02)


@pytest.mark.parametrize(("elo", "right"), [(0, "not_stronger"), (40, "stronger")])
def test_the_verdict_is_seldom_wrong(elo, right):
    dice, verdicts = np.random.default_rng(elo), Counter()
    for _ in range(100):
        test = HandsTest(0, 40, unseen=1.8)
        for gain in dice.laplace(2 * elo / ELO_PER_SHARE, 0.35, 3000) * (dice.random(3000) < 0.5):
            test.add(gain)
        verdicts[test.verdict] += 1
    assert verdicts[right] >= 88


@pytest.mark.slow
def test_a_bot_that_loses_points_and_wins_games_is_the_stronger():
    rules, bots = (
        STANDARD.replace(max_hands=2),
        (gambler(version("counter"), 100), careless(version("counter"), 0.05)),
    )
    random.seed(0)
    assert np.mean(by_games(rules, *bots, 300, "test")[0], axis=0)[1] < 0
    gains = np.array(by_hands(rules, *bots, 900, "test")[0])
    assert gains.mean() > 2 * gains.std() / len(gains) ** 0.5


@pytest.mark.slow
def test_by_hands_resumes_ignores_jobs_meets_no_deal_twice_and_leaves_standings_to_real_games(
    arena,
):
    arena.write("mine.py", MARKER)
    variant = f"outputs=out LOG={arena.folder}/out ./mine.py"
    asked = ["compare", "heuristic", variant, "--by", "hands"]
    asked += ["--seed", "x", "--sandbox", "off", "--target", 120, "--elo1", 100, "--move-ms", 30000]
    early = arena.json(*asked, "--max-games", 48, "--elo1", 1, "--jobs", 1, "--out", "a.db")
    found = arena.json(*asked, "--jobs", 1, "--out", "a.db", "--plot", "course.svg")
    assert (found["verdict"], found["by"]) == ("stronger", "hands")
    assert early["llr"] < BOUND <= found["llr"]
    assert found == arena.json(*asked, "--jobs", 2, "--out", "b.db")
    assert "heuristic against mine" in (arena.folder / "course.svg").read_text()

    assert arena.json("standings", "a.db")["games"] == found["games"] == 24 < found["hands"]
    assert "single hands" in arena.refuses("standings", "a.db.hands")
    arena("verify", "a.db.hands")
    assert "Hand " in arena("replay", 1, "a.db.hands").stdout
    met = Counter((arena.folder / "out").read_text().splitlines())
    assert len(met) > 100 and set(met.values()) == {1}


# It bids 1, and notes each hand that its process is dealt.
MARKER = """\
import json, os, sys
for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "bid":
        with open(os.environ["LOG"], "a") as seen:
            seen.write(f"{os.getpid()} {asked['seed']} {asked['hand']}\\n")
    if "legal" in asked:
        move = 1 if asked["type"] == "bid" else asked["legal"][0]
        print(json.dumps({"id": asked["id"], "move": move}), flush=True)
"""
