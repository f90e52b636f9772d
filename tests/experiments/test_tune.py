import random
import re
import shlex

import numpy as np
import pytest

import arena as library
from arena.experiments.curves import Fit
from arena.experiments.parameters import parameter, read_parameter
from arena.ratings.clop import Axis, Clop, Trial
from tests.experiments.versions import sample
from tests.support import BOTS, ROOT, wait_until

GREEDY = sample("greedy")
TUNABLE = shlex.join([str(BOTS / "tunable.py"), f"--sample={ROOT}/sample_bots/greedy/bot.py"])


def planted(request, rules, x, y):
    """It bids wildly the further x is from 0.7, and y from 30."""
    wildness = 4 * (x - 0.7) ** 2 + 4 * ((y - 30) / 100) ** 2
    is_wild = request["type"] == "bid" and random.Random(request["seed"]).random() < wildness
    return 9 if is_wild else GREEDY(request, rules)


@pytest.mark.slow
def test_a_planted_optimum_is_found_and_shown_to_be_a_gain(tmp_path):
    ranges, start = {"x": (0.0, 1.0), "y": (0, 100)}, {"x": 0.3}
    found = library.tune(planted, ranges, start=start, games=2600, max_hands=1, seed=1)
    assert abs(found.best["x"] - 0.7) < 0.1 and abs(found.best["y"] - 30) < 10
    assert found.gain and found.start == {"x": 0.3, "y": 50} and "are a gain" in repr(found)
    found.plot(tmp_path / "curves.png")
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")


def hopeless(request, rules, bid):
    return bid if request["type"] == "bid" else request["legal"][-1]


@pytest.mark.slow
def test_a_huge_gain_is_a_gain_and_is_given_no_figure():
    found = library.tune(
        hopeless, {"bid": (1, 7)}, start={"bid": 7}, against=GREEDY, games=120, seed=1
    )
    assert found.gain and found.more_needed is None and found.test.elo == 200
    assert "over +200 Elo" in repr(found) and not re.search(r"[+-]\d{4}", repr(found))


def test_no_value_that_is_known_lies_clearly_above_the_best():
    for seed in range(5):
        dice = np.random.default_rng(seed)
        pairs = dice.random((12, 2, 1))
        trials = [
            Trial(one, other, dice.normal((one - other) / 5, 0.4, 40)) for one, other in pairs
        ]
        [curve] = Fit([parameter("x", "argument", (0.0, 1.0))], trials).curves()
        assert all(low <= 0 for low, known in zip(curve.elo_low, curve.known, strict=True) if known)


def test_a_name_that_is_clearly_worse_is_never_chosen():
    for seed in range(5):
        dice, trials, axes = np.random.default_rng(seed), [], [Axis(3, True), Axis()]
        for _ in range(8):
            for one, other in Clop(axes, trials).sample(dice, 16).reshape(8, 2, 2):
                gain = (int(one[0] * 3) == 1) - (int(other[0] * 3) == 1)
                trials.append(Trial(one, other, dice.normal(gain / 2, 0.4, 50)))
        assert int(Clop(axes, trials).best()[0] * 3) == 1


@pytest.mark.slow
def test_parameters_that_do_nothing_give_no_gain_and_a_killed_search_resumes(arena):
    arena.tournament([], rules={"max_hands": 1})
    asked = ["tune", TUNABLE, "--arg", "idle=a,b", "--env", "UNUSED=-1.0:1.0", "--games", 250]
    asked += ["--for", "t.toml", "--seed", "x", "--out", "t.db"]
    killed = arena.start(*asked)
    wait_until((arena.folder / "t.db.hands").exists)
    killed.kill()
    wait_until(lambda: not arena.processes())
    found = arena.json(*asked)
    assert not found["gain"] and found["trials"] == 2
    again = arena(*asked)
    assert found["more_needed"] >= 2
    assert "too little to go on" in again.stdout and "Played 0 games" in again.stderr


def test_a_bot_that_does_not_take_the_parameter_is_refused_with_its_own_words(arena):
    refusal = arena.refuses("tune", TUNABLE, "--arg", "depth=1:3", "--sandbox", "off")
    assert "unrecognized arguments: --depth 2" in refusal and "finished no hand" in refusal


@pytest.mark.parametrize(
    ("text", "start", "ends"),
    [
        ("depth=1:8", 5, (1, 8)),
        ("depth = -2..2 @ -1", -1, (-2, 2)),
        ("bold=0:1.0", 0.5, (0.0, 1.0)),
        ("bold=0:1@0.25", 0.25, (0.0, 1.0)),
        ("rate=1e-4:1:log", 0.01, (0.0001, 1.0)),
        ("style=safe, wild@wild", "wild", ("safe", "wild")),
    ],
)
def test_a_range_is_read(text, start, ends):
    found = read_parameter(text, "argument")
    assert repr((found.start, found.at(0), found.at(1))) == repr((start, *ends))


@pytest.mark.parametrize(
    ("span", "start", "ends"),
    [
        ((np.int64(1), np.int64(8)), 5, (1, 8)),
        ((np.float32(0), np.float64(1)), 0.5, (0.0, 1.0)),
        (range(1, 9), 5, (1, 8)),
        (range(0, 101, 25), 0, (0, 100)),
        (np.linspace(0, 1, 5), 0.0, (0.0, 1.0)),
        ([3, None], 3, (3, None)),
    ],
)
def test_a_range_may_be_given_as_python_or_numpy_makes_it(span, start, ends):
    found = parameter("x", "argument", span)
    assert repr((found.start, found.at(0), found.at(1))) == repr((start, *ends))


@pytest.mark.parametrize("text", ["x", "x=1", "x=3:1", "x=0:1:log", "x=1:3@4", "x=a,a", "=1:2"])
def test_a_wrong_range_is_refused(text):
    with pytest.raises(library.InputError):
        read_parameter(text, "argument")
