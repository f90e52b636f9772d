import pickle
import random
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from arena import IllegalMove, InputError, learn
from tests.support import ROOT, wayward

pytestmark = [pytest.mark.quick, pytest.mark.smoke]

HOUSE = {"blind_nil": 200, "blind_nil_behind": 0, "max_hands": 2}


def at_random(request, rules):
    return random.Random(request["seed"]).choice(request["legal"])


# Its advice against a dict of observation and mask, which its own card games give.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent probably)")
@pytest.mark.parametrize("players", [2, 3, 4, 6, 8])
def test_pettingzoos_own_tests_pass(players):
    api_test(learn.env("standard", players=players, **HOUSE), num_cycles=100)
    seed_test(lambda: learn.env("standard", players=players, **HOUSE), num_cycles=50)


@pytest.mark.parametrize("bots", [at_random, "greedy"])
def test_gymnasiums_own_check_passes(bots):
    with learn.env("classic", bots, max_hands=1, sandbox="off", move_ms=30_000) as env:
        assert isinstance(env, gymnasium.Env)
        check_env(env, skip_render_check=True)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_an_agent_sees_its_request_and_is_rewarded_for_its_teams_lead(players):
    rules = {"players": players, **HOUSE}
    totals = {}
    for reward in ("points", "win"):
        env, dice = learn.env(rules, reward=reward), random.Random(1)
        env.reset(seed=5)
        totals[reward] = dict.fromkeys(env.agents, 0.0)
        for agent in env.agent_iter():
            seen, gained, is_over, _, _ = env.last()
            totals[reward][agent] += gained
            if is_over:
                env.step(None)
                continue
            request = env.request()
            assert agent == f"player_{request['seat']}"
            assert (seen["observation"] == learn.encode(request, rules)).all()
            assert (seen["action_mask"] == learn.mask(request, rules)).all()
            env.step(learn.actions(rules).index(dice.choice(request["legal"])))
    scores = env._table.game.state.scores
    for seat in range(players):
        others = list(scores)
        own = others.pop(seat % len(scores))
        assert totals["points"][f"player_{seat}"] == pytest.approx((own - np.mean(others)) / 100)
        assert totals["win"][f"player_{seat}"] == np.sign(own - np.array(others)).mean()


def test_programs_and_functions_take_seats_through_many_episodes():
    bots = {0: "heuristic", 1: at_random, 3: "greedy"}
    with learn.env("classic", bots, max_hands=2, target=None, move_ms=30_000) as env:
        for episode in range(4):
            _, info = env.reset(seed=episode)
            steps, is_over = 0, False
            while not is_over and (episode != 1 or steps < 5):  # one is given up half way
                assert env.request()["seat"] == 2
                assert (env.action_masks() == info["action_mask"]).all()
                _, reward, is_over, _, info = env.step(info["action_mask"].argmax())
                steps += 1
            assert steps == (5 if episode == 1 else 28)
            assert reward in (-1, 0, 1)


def test_one_bot_for_every_seat_may_be_a_command():
    bot = {"name": "greedy", "command": [sys.executable, ROOT / "sample_bots/greedy/bot.py"]}
    with learn.env(bots=bot, players=2, sandbox="off", move_ms=30_000) as env:
        assert env.reset(seed=1)[1]["action_mask"].any()


def test_two_learners_against_bots_are_a_pettingzoo_environment():
    assert learn.env(bots={1: at_random, 3: at_random}).possible_agents == ["player_0", "player_2"]


def test_an_illegal_action_raises_at_the_table_and_forfeits_alone():
    table, alone = learn.env(), learn.env(bots=at_random)
    table.reset(seed=1)
    with pytest.raises(IllegalMove, match="2C"):
        table.step(0)
    table.step(55)
    alone.reset(seed=1)
    _, reward, is_over, _, info = alone.step(0)
    assert (reward, is_over) == (-1, True) and "2C" in info["illegal"]
    with pytest.raises(InputError, match="reset"):
        alone.step(55)


def test_a_bots_fault_is_an_error():
    env = learn.env(bots=wayward("revokes"), sandbox="off", move_ms=30_000)
    with env, pytest.raises(InputError, match="wayward"):
        _, info = env.reset(seed=1)
        for _ in range(100):
            *_, info = env.step(info["action_mask"].argmax())
    with pytest.raises(InputError, match="reset"):
        env.step(55)
    with pytest.raises(InputError, match="can't be copied"):
        pickle.dumps(env)


def test_by_points_a_forfeit_is_worse_than_the_worst_play():
    env = learn.env("standard", at_random, reward="points", max_hands=5)
    for seed in range(5):
        _, info = env.reset(seed=seed)
        forfeit = pickle.loads(pickle.dumps(env)).step(0)[1]
        total, is_over = 0, False
        while not is_over:
            _, reward, is_over, _, info = env.step(info["action_mask"].nonzero()[0][-1])
            total += reward
        assert forfeit < total


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: learn.env(reward="elo"), "`reward`"),
        (lambda: learn.env(max_hand=1), "no option"),
        (lambda: learn.env(bots=[at_random] * 4), "seats 0 to 3"),
        (lambda: learn.env(bots="gredy"), "greedy"),
        (lambda: learn.env(sandbox="no"), "`sandbox`"),
        (lambda: learn.env().last(), "reset"),
        (lambda: learn.env().step(55), "reset"),
        (lambda: learn.env().reset(seed=-1), "`seed`"),
    ],
)
def test_a_bad_argument_raises_our_error(call, message):
    with pytest.raises(InputError, match=message):
        call()
